#include "CSymbolTools.h"

#include <cstring>
#include <cxxabi.h>
#include <dlfcn.h>

char *hangar_demangle_cxx(const char *name) { return abi::__cxa_demangle(name, nullptr, nullptr, nullptr); }

const char *hangar_swift_runtime_path(void) {
    void *function = dlsym(RTLD_DEFAULT, "swift_retain");
    Dl_info image;
    return function && dladdr(function, &image) ? image.dli_fname : nullptr;
}

const void *hangar_find(const void *bytes, size_t count, const void *mark, size_t markCount) {
    return memmem(bytes, count, mark, markCount);
}
