#include "CHTTP.h"

#include <errno.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

int hangar_http_listen(const struct sockaddr *address, socklen_t length, uint16_t *port) {
    const int listener = socket(address->sa_family, SOCK_STREAM, 0);
    if (listener < 0)
        return -1;
    const int on = 1;
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } bound;
    socklen_t size = sizeof bound;
    if (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) || bind(listener, address, length) ||
        listen(listener, SOMAXCONN) || getsockname(listener, &bound.any, &size)) {
        const int failure = errno;
        close(listener);
        errno = failure;
        return -1;
    }
    *port = ntohs(address->sa_family == AF_INET6 ? bound.v6.sin6_port : bound.v4.sin_port);
    return listener;
}

struct MHD_Daemon *hangar_http_start(int listener, unsigned connectionLimit, void *context,
                                     MHD_NotifyConnectionCallback onConnection, MHD_AccessHandlerCallback onRequest,
                                     MHD_RequestCompletedCallback onCompletion) {
    const unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC;
    return MHD_start_daemon(flags, 0, NULL, NULL, onRequest, context, MHD_OPTION_LISTEN_SOCKET, listener,
                            MHD_OPTION_CONNECTION_LIMIT, connectionLimit, MHD_OPTION_NOTIFY_CONNECTION, onConnection,
                            context, MHD_OPTION_NOTIFY_COMPLETED, onCompletion, context, MHD_OPTION_END);
}

int hangar_http_socket(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

void *hangar_http_socket_context(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}
