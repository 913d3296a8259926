// SQLite trusts its file: a flipped bit in a value, a key or a pointer changes an answer, and nothing says so. These
// two VFSes lie over the system's own. They add a checksum to each page on its way into the database file, and verify
// it on the way out. The write-ahead log is left alone, since SQLite has checksums of its own there.

#include "CSQLite.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { ContentSize = HangarPageSize - HangarPageReserve, HeaderSize = 100, ReserveField = 20 };

/// The system's own file object, with a copy of its methods in which reading and writing are replaced.
typedef struct {
    sqlite3_io_methods methods;
    const sqlite3_io_methods *original;
    bool isSalvaging;
} Overlay;

static sqlite3_vfs *systemVFS;
static sqlite3_vfs checkingVFS, salvagingVFS;

static const Overlay *overlayOf(sqlite3_file *file) { return (const Overlay *)file->pMethods; }

/// The page's place is the seed, so a page that was written to the wrong place fails too.
static uint64_t checksum(const uint8_t *page, sqlite3_int64 offset) {
    if (offset > 0) {
        return XXH3_64bits_withSeed(page, ContentSize, (uint64_t)offset);
    }
    // A copy by SQLite's own tools has other counters in its header, and a newer format must be readable as newer.
    // So these are left out, in turn: the change counter, the schema cookie, `user_version` and SQLite's own versions.
    uint8_t first[ContentSize];
    memcpy(first, page, ContentSize);
    memset(first + 24, 0, 4);
    memset(first + 40, 0, 4);
    memset(first + 60, 0, 4);
    memset(first + 92, 0, 8);
    return XXH3_64bits(first, ContentSize);
}

static bool isSound(const uint8_t *page, sqlite3_int64 offset) {
    XXH64_canonical_t expected;
    XXH64_canonicalFromHash(&expected, checksum(page, offset));
    return memcmp(page + ContentSize, &expected, sizeof expected) == 0;
}

/// Tries each bit in turn, which takes some tens of milliseconds.
static bool mendOneBit(uint8_t *page, sqlite3_int64 offset) {
    for (int bit = 0; bit < HangarPageSize * 8; bit++) {
        page[bit / 8] ^= 1 << bit % 8;
        if (isSound(page, offset)) {
            return true;
        }
        page[bit / 8] ^= 1 << bit % 8;
    }
    return false;
}

static int readWholePage(sqlite3_file *file, uint8_t *page, sqlite3_int64 offset) {
    // After another program has rewritten the file, no page is sound, and trying to mend each would take hours.
    static _Thread_local int failuresInARow;
    const Overlay *overlay = overlayOf(file);
    int status = overlay->original->xRead(file, page, HangarPageSize, offset);
    if (status != SQLITE_OK) {
        return status;
    }
    if (isSound(page, offset)) {
        failuresInARow = 0;
        return SQLITE_OK;
    }
    if (!overlay->isSalvaging) {
        return SQLITE_IOERR_DATA;
    }
    if (failuresInARow < 16 && !mendOneBit(page, offset)) {
        failuresInARow++;
    }
    return SQLITE_OK;
}

/// SQLite also reads parts of pages: the header, and from version 3.45 the overflow of long values.
static int readPages(sqlite3_file *file, void *buffer, int count, sqlite3_int64 offset) {
    int start = offset % HangarPageSize;
    if (start == 0 && count == HangarPageSize) {
        return readWholePage(file, buffer, offset);
    }
    // The header is read before the log is open, when the page may be one that a crash left half written.
    if (offset + count <= HeaderSize && !overlayOf(file)->isSalvaging) {
        return overlayOf(file)->original->xRead(file, buffer, count, offset);
    }
    if (start + count > HangarPageSize) {
        return SQLITE_IOERR_DATA;
    }
    uint8_t page[HangarPageSize];
    int status = readWholePage(file, page, offset - start);
    memcpy(buffer, page + start, count);
    return status;
}

static int writePage(sqlite3_file *file, const void *buffer, int count, sqlite3_int64 offset) {
    if (count != HangarPageSize || offset % HangarPageSize != 0) {
        return SQLITE_IOERR_WRITE;
    }
    uint8_t page[HangarPageSize];
    memcpy(page, buffer, ContentSize);
    XXH64_canonicalFromHash((XXH64_canonical_t *)(page + ContentSize), checksum(page, offset));
    return overlayOf(file)->original->xWrite(file, page, count, offset);
}

/// A database that has no room for checksums, as one of format 1 has not, must be left as it is. An empty one will have
/// room.
static bool hasChecksums(sqlite3_file *file, bool isSalvaging) {
    uint8_t page[HangarPageSize];
    sqlite3_int64 size = 0;
    if (file->pMethods->xFileSize(file, &size) == SQLITE_OK && size == 0) {
        return true;
    }
    if (file->pMethods->xRead(file, page, HangarPageSize, 0) != SQLITE_OK) {
        return false;
    }
    return page[ReserveField] == HangarPageReserve || (isSalvaging && mendOneBit(page, 0));
}

static int openFile(sqlite3_vfs *vfs, const char *path, sqlite3_file *file, int flags, int *usedFlags) {
    int status = systemVFS->xOpen(systemVFS, path, file, flags, usedFlags);
    if (status != SQLITE_OK || !(flags & SQLITE_OPEN_MAIN_DB) || !hasChecksums(file, vfs == &salvagingVFS)) {
        return status;
    }
    Overlay *overlay = (Overlay *)((char *)file + systemVFS->szOsFile);
    *overlay = (Overlay){*file->pMethods, file->pMethods, vfs == &salvagingVFS};
    overlay->methods.xRead = readPages;
    overlay->methods.xWrite = writePage;
    // Version 3 adds memory mapping, which would go around the checksums.
    if (overlay->methods.iVersion > 2) {
        overlay->methods.iVersion = 2;
    }
    file->pMethods = &overlay->methods;
    return SQLITE_OK;
}

static void registerVFS(sqlite3_vfs *vfs, const char *name) {
    *vfs = *systemVFS;
    vfs->zName = name;
    vfs->szOsFile += sizeof(Overlay);
    vfs->xOpen = openFile;
    sqlite3_vfs_register(vfs, false);
}

static void registerBoth(void) {
    systemVFS = sqlite3_vfs_find(NULL);
    registerVFS(&checkingVFS, "hangar-checking");
    registerVFS(&salvagingVFS, "hangar-salvaging");
}

static const char *registeredName(const sqlite3_vfs *vfs) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, registerBoth);
    return vfs->zName;
}

const char *hangar_checking_vfs(void) { return registeredName(&checkingVFS); }
const char *hangar_salvaging_vfs(void) { return registeredName(&salvagingVFS); }
