#include "daemon/http/listener.h"

#include "connectors/error.h"

#include <inttypes.h>
#include <netdb.h>
#include <stdio.h>
#include <unistd.h>

union address {
    struct sockaddr any;
    struct sockaddr_in four;
    struct sockaddr_in6 six;
};

static bool describe(struct listener *listener)
{
    union address address = {0};
    socklen_t size = sizeof address;
    if (getsockname(listener->socket, &address.any, &size) != 0)
        return false;
    bool six = address.any.sa_family == AF_INET6;
    if (six) {
        listener->loopback = IN6_IS_ADDR_LOOPBACK(&address.six.sin6_addr);
        if (IN6_IS_ADDR_UNSPECIFIED(&address.six.sin6_addr))
            address.six.sin6_addr = in6addr_loopback;
    } else {
        listener->loopback = ntohl(address.four.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
        if (address.four.sin_addr.s_addr == htonl(INADDR_ANY))
            address.four.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    }
    char host[80], port[8];
    if (getnameinfo(&address.any, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        return false;
    snprintf(listener->url, sizeof listener->url, "http://%s%s%s:%s", six ? "[" : "", host, six ? "]" : "",
             port);
    return true;
}

bool listener_open(const struct config_http *http, struct listener *listener, canond_error *error)
{
    char port[24];
    snprintf(port, sizeof port, "%" PRIu64, http->port);
    struct addrinfo *found, hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_PASSIVE | AI_NUMERICSERV};
    int failure = getaddrinfo(http->host, port, &hints, &found);
    if (failure)
        return error_set(error, "cannot listen on %s: %s", http->listen, gai_strerror(failure));
    /* Of a name's addresses, as of localhost's, more clients reach the IPv4 one. */
    const struct addrinfo *chosen = found;
    while (chosen->ai_family != AF_INET && chosen->ai_next)
        chosen = chosen->ai_next;
    int on = 1;
    listener->socket = socket(chosen->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    bool open = listener->socket >= 0 &&
                setsockopt(listener->socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
                bind(listener->socket, chosen->ai_addr, chosen->ai_addrlen) == 0 &&
                listen(listener->socket, SOMAXCONN) == 0 && describe(listener);
    if (!open)
        error_set(error, "cannot listen on %s: %m", http->listen);
    if (!open && listener->socket >= 0)
        close(listener->socket);
    freeaddrinfo(found);
    return open;
}
