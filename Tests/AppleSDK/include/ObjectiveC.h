#include "Darwin.h"
#include <objc/NSObject.h>
