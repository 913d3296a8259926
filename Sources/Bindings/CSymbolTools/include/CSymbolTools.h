// What naming addresses needs of the system, where Swift cannot import it or systems differ.
#pragma once

#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The readable form of a C++ name, for the caller to free; NULL if it is not one.
char *hangar_demangle_cxx(const char *name);

/// As `memmem`, which Swift does not import from glibc.
const void *hangar_find(const void *bytes, size_t count, const void *mark, size_t markCount);

/// The path of the Swift runtime that this process has loaded, or NULL.
const char *hangar_swift_runtime_path(void);

/// Starts the program `arguments[0]` in `folder`, with an empty environment and no descriptors but the standard three.
/// Its input and output are the other end of `*channel`, and its errors go to `errors`. Returns 0 or an errno.
int hangar_spawn(char *const *arguments, const char *folder, int errors, pid_t *child, int *channel);

/// Sends what fits without waiting. A dead peer gives EPIPE, never SIGPIPE.
ssize_t hangar_send(int channel, const void *bytes, size_t count);

#ifdef __cplusplus
}
#endif
