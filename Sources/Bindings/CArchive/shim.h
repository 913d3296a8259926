#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

/// libarchive converts an entry's name to the thread's locale, which in a Swift program is ASCII.
static inline locale_t hangar_utf8_locale(void) {
#ifdef __APPLE__
    return newlocale(LC_CTYPE_MASK, "UTF-8", (locale_t)0);
#else
    return newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
#endif
}
