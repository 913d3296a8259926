#include "CSymbolTools.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

// A socket and not two pipes, because only a socket can decline SIGPIPE without changing the whole process.
static int open_channel(int ends[2]) {
#ifdef __APPLE__
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return errno;
    int on = 1;
    setsockopt(ends[0], SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    return 0;
#else
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? 0 : errno;
#endif
}

int hangar_spawn(char *const *arguments, const char *folder, int errors, pid_t *child, int *channel) {
    int ends[2];
    if (int failure = open_channel(ends))
        return failure;

    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_init(&attributes);
    posix_spawn_file_actions_init(&actions);
    int failure = posix_spawn_file_actions_addchdir_np(&actions, folder);
    if (!failure)
        failure = posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    if (!failure)
        failure = posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    if (!failure)
        failure = posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
        // The child lives long, and would hold open any pipe or connection that other code forgot to mark.
#if defined(__APPLE__)
    if (!failure)
        failure = posix_spawnattr_setflags(&attributes, POSIX_SPAWN_CLOEXEC_DEFAULT);
#elif defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 34)
    if (!failure)
        failure = posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
#endif
    char *const environment[] = {nullptr};
    if (!failure)
        failure = posix_spawn(child, arguments[0], &actions, &attributes, arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);

    close(ends[1]);
    if (failure) {
        close(ends[0]);
        return failure;
    }
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    *channel = ends[0];
    return 0;
}

ssize_t hangar_send(int channel, const void *bytes, size_t count) {
#ifdef __APPLE__
    return send(channel, bytes, count, 0);
#else
    return send(channel, bytes, count, MSG_NOSIGNAL);
#endif
}
