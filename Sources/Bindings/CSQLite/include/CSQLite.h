#ifndef HANGAR_CSQLITE_H
#define HANGAR_CSQLITE_H

#include <sqlite3.h>

enum {
    HangarPageSize = 8192,
    /// What SQLite must leave unused at the end of each page, for the checksum.
    HangarPageReserve = 8,
};

/// The name of a VFS that ends each page of a database with a checksum. Reading a page that fails its checksum gives
/// `SQLITE_IOERR_DATA`.
const char *_Nonnull hangar_checking_vfs(void);

/// The name of a VFS for reading a damaged database. It puts right a page in which one bit has flipped, and hands out
/// any other page as it is.
const char *_Nonnull hangar_salvaging_vfs(void);

#endif
