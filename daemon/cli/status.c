/* canond status: what /v1/status says, for a person. */
#include "daemon/cli/target.h"
#include "daemon/client/link.h"
#include "daemon/service/terminal.h"

#include <inttypes.h>
#include <stdlib.h>

#define USUAL_SERVER "http://127.0.0.1:8470"
#define MEBIBYTE (1024.0 * 1024.0)

static void print_member(const struct json *object, const char *key)
{
    terminal_print(stdout, json_string(object, key));
}

static void print_heading(const struct json *status)
{
    print_member(status, "name");
    printf(": %s", json_flag(status, "ready") ? "ready" : "NOT READY, because ");
    print_member(status, "cause");
    printf(" (canond ");
    print_member(status, "version");
    printf(", %.0f MiB of memory)\n", json_real(status, "memory_bytes") / MEBIBYTE);
    for (const struct json *fault = json_first(json_member(status, "faults")); fault;
         fault = json_next(fault)) {
        printf("FAULT in ");
        terminal_print(stdout, fault->key);
        printf(": ");
        terminal_print(stdout, fault->text);
        putchar('\n');
    }
}

static void print_stream(const struct json *status)
{
    printf("\nSince the start\n  records        %" PRId64 ", and %" PRId64 " rejected\n  answers        ",
           json_integer(status, "records"), json_integer(status, "rejected"));
    for (const struct json *kind = json_first(json_member(status, "answers")); kind; kind = json_next(kind)) {
        printf("%s ", kind->type == JSON_NUMBER ? kind->text.data : "?");
        terminal_print(stdout, kind->key);
        fputs(kind->last ? "" : ", ", stdout);
    }
    printf("\n  mean commit    %.1f ms\n", 1000 * json_real(status, "mean_commit_seconds"));
    printf("\nWaiting\n  input          %" PRId64 " records\n  changelog      %" PRId64 " records\n"
           "  Redis          %" PRId64 " bytes%s\n",
           json_integer(status, "lag"), json_integer(status, "standby_lag"),
           json_integer(status, "redis_backlog_bytes"),
           json_flag(status, "redis_refilling") ? ", and a refill" : "");
}

static void print_shard(const struct json *shard)
{
    printf("\nShard %" PRId64 ": ", json_integer(shard, "shard"));
    print_member(shard, "role");
    if (json_member(shard, "writer") && !bytes_are(json_string(shard, "role"), "writer")) {
        printf("; the writer is ");
        print_member(shard, "writer");
    }
    putchar('\n');
    for (const struct json *held = json_first(json_member(shard, "dictionaries")); held;
         held = json_next(held)) {
        printf("  ");
        print_member(held, "name");
        printf(": %" PRId64 " strings in %" PRId64 " clusters, %.1f MiB%s\n", json_integer(held, "strings"),
               json_integer(held, "clusters"), json_real(held, "memory_bytes") / MEBIBYTE,
               json_flag(held, "full") ? "; FULL, so it has stopped learning" : "");
    }
}

static int run_status(const struct arguments *arguments)
{
    struct client_options options = {.state = argument_text(arguments, "state", NULL),
                                     .token_file = argument_text(arguments, "token-file", NULL)};
    options.server = argument_text(arguments, "server", options.state ? NULL : USUAL_SERVER);
    canond_error error;
    struct link_reply reply;
    struct link *link = link_open(&options, &error);
    if (!link || !link_request(link, "GET", "/v1/status", (canond_bytes){0}, &reply, &error)) {
        link_close(link);
        return command_fail("%s", error.message);
    }
    const struct json *status = reply.json.root;
    if (argument_given(arguments, "json")) {
        fwrite(reply.text.data, 1, reply.text.size, stdout);
    } else {
        print_heading(status);
        for (const struct json *shard = json_first(json_member(status, "shards")); shard;
             shard = json_next(shard))
            print_shard(shard);
        print_stream(status);
    }
    bool ready = json_flag(status, "ready");
    json_free(&reply.json);
    link_close(link);
    return ready ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command status_command = {
    .name = "status",
    .summary = "Show how a running daemon is doing",
    .details = "Exits with 0 if the daemon is ready, and with 1 if it is not or cannot be reached.",
    .options =
        (const struct command_option[]){
            {.name = "server", .value = "URL", .help = "the daemon; by default " USUAL_SERVER},
            {.name = "state", .value = "DIR", .help = "the daemon that runs on this state folder"},
            TOKEN_FILE_OPTION,
            {.name = "json", .help = "print the daemon's own JSON"},
            {0},
        },
    .run = run_status,
};
