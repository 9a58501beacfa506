/* libmicrohttpd with a handler that does nothing: bench_empty_server PORT threads|epoll */
#include <arpa/inet.h>
#include <err.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static enum MHD_Result on_request(void *response, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *upload,
                                  size_t *upload_size, void **kept)
{
    (void)path, (void)method, (void)version, (void)upload, (void)upload_size;
    /* An answer to the first call would close the connection. */
    if (!*kept) {
        *kept = connection;
        return MHD_YES;
    }
    return MHD_queue_response(connection, MHD_HTTP_OK, response);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(2, "usage: PORT threads|epoll");
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)strtoul(argv[1], NULL, 10)),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    unsigned mode = strcmp(argv[2], "epoll") == 0
                        ? MHD_USE_EPOLL_INTERNAL_THREAD
                        : MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD;
    struct MHD_Response *response = MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT);
    if (!MHD_start_daemon(mode, 0, NULL, NULL, on_request, response, MHD_OPTION_SOCK_ADDR, &address,
                          MHD_OPTION_END))
        err(1, "cannot listen");
    pause();
}
