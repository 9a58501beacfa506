/* canond review: a link to the review page, which it serves itself where no daemon does. */
#include "connectors/error.h"
#include "daemon/cli/target.h"
#include "daemon/client/link.h"
#include "daemon/http/server.h"
#include "daemon/pipeline/standalone.h"
#include "daemon/service/log.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool print_link(const struct client_options *options, canond_error *error)
{
    struct link *link = link_open(options, error);
    struct link_reply reply;
    if (!link || !link_request(link, "GET", "/v1/dictionaries", (canond_bytes){0}, &reply, error)) {
        link_close(link);
        return false;
    }
    struct buffer url = {0};
    buffer_append_text(&url, link_server(link));
    buffer_append_byte(&url, '/');
    /* Browsers keep the fragment to themselves, so the token reaches no log on the way. */
    if (json_flag(reply.json.root, "may_change")) {
        buffer_append_text(&url, "#token=");
        url_append_encoded(&url, bytes_of(link_token(link)));
    } else {
        fputs("canond: without the daemon's token, this link allows no changes\n", stderr);
    }
    bool printed = (!url.failed && printf("%.*s\n", (int)url.size, url.data) > 0 && fflush(stdout) == 0) ||
                   error_set(error, "cannot print the link: %m");
    buffer_free(&url);
    json_free(&reply.json);
    link_close(link);
    return printed;
}

static bool serve_until_stopped(const struct config *config, const struct host *host, const sigset_t *stops,
                                canond_error *error)
{
    const char *path = config->state;
    struct http_server *server = http_server_start(config, host, error);
    struct doorplate_text token_file;
    snprintf(token_file.text, sizeof token_file.text, "%s/token", path);
    bool serving =
        server && print_link(&(struct client_options){.state = path, .token_file = token_file.text}, error);
    if (serving) {
        fputs("Open this link in a browser. Each decision is saved at once. Press Ctrl-C when you have "
              "finished.\n",
              stderr);
        int number;
        sigwait(stops, &number);
        fprintf(stderr, "\nTo apply your decisions to a file: canond lookup --state %s < FILE\n", path);
    }
    http_server_stop(server);
    return serving;
}

static bool serve_folder(const char *path, uint64_t port, canond_error *error)
{
    /* Blocked before any thread starts, so that only sigwait sees them. */
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &stops, NULL);
    log_configure(LOG_LEVEL_WARNING, false);

    if (access(path, F_OK) != 0)
        return error_set(error, "cannot open the state folder %s: %m", path);
    struct config *defaults =
        config_parse("review", bytes_of("{name: review, state: ., http: {listen: '127.0.0.1:1'}}"), error);
    if (!defaults)
        return false;
    struct config config = *defaults;
    config.state = path;
    config.http.port = port;
    config.http.listen = "that port";
    config.http.advertise = NULL;
    struct standalone *standalone = standalone_open(&config, error);
    bool served = standalone && serve_until_stopped(&config, standalone_host(standalone), &stops, error);
    bool saved = standalone_close(standalone, served ? error : &(canond_error){0});
    config_free(defaults);
    return served && saved;
}

static int run_review(const struct arguments *arguments)
{
    struct client_options options = {.state = argument_text(arguments, "state", NULL),
                                     .server = argument_text(arguments, "server", NULL),
                                     .token_file = argument_text(arguments, "token-file", NULL)};
    if (!options.state && !options.server)
        return command_misuse(arguments, "give --state DIR or --server URL");
    canond_error error;
    bool done = link_is_possible(&options)
                    ? print_link(&options, &error)
                    : serve_folder(options.state, argument_number(arguments, "port", 0), &error);
    return done ? EXIT_SUCCESS : command_fail("%s", error.message);
}

const struct command review_command = {
    .name = "review",
    .summary = "Search clusters and settle close calls in a browser",
    .details =
        "Prints a link to the review page. The link holds the token, so keep it to yourself. Where no daemon "
        "runs on the state folder, this command serves the page on loopback until it is stopped.",
    .options =
        (const struct command_option[]){
            {.name = "state", .value = "DIR", .help = "a state folder"},
            {.name = "server", .value = "URL", .help = "a running daemon"},
            TOKEN_FILE_OPTION,
            {.name = "port",
             .value = "PORT",
             .help = "on which to serve a folder; by default any free one",
             .least = 1,
             .most = 65535},
            {0},
        },
    .run = run_review,
};
