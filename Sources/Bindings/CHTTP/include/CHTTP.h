#pragma once

#include <microhttpd.h>
#include <stdbool.h>

// For `malloc_trim`, which Swift's own module for glibc leaves out.
#ifdef __GLIBC__
#include <malloc.h>
#endif

// The calls of libmicrohttpd that Swift cannot make, since they are variadic, and the socket that they need.

/// Returns a listening socket, or -1 with errno set. `port` gets the one that was bound.
int hangar_http_listen(const struct sockaddr *address, socklen_t length, uint16_t *port);

/// Serves each connection on a thread of its own. Every callback gets `context` first.
struct MHD_Daemon *hangar_http_start(int listener, unsigned connectionLimit, void *context,
                                     MHD_NotifyConnectionCallback onConnection, MHD_AccessHandlerCallback onRequest,
                                     MHD_RequestCompletedCallback onCompletion);

int hangar_http_socket(struct MHD_Connection *connection);

/// What `onConnection` left as the socket's context.
void *hangar_http_socket_context(struct MHD_Connection *connection);
