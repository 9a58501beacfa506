/* HTTP's routes, parameters and bodies, on a dictionary in memory and with no socket. Each line is a request:
 *
 *   METHOD PATH?NAME=VALUE&NAME=VALUE BODY
 *   :HOST|ORIGIN|FETCH_SITE|AUTHORIZATION      for the guard */
#include <stdlib.h>

#include "daemon/client/folder.h"
#include "daemon/http/routes.h"
#include "fuzz.h"

#define MOST_VALUES 1000

static char *take_text(canond_bytes *input, char separator)
{
    canond_bytes text = take_until(input, separator);
    return strndup(text.data, text.size);
}

static void judge(canond_bytes line)
{
    struct config config = {.http = {.host = "127.0.0.1", .token = "secret"}};
    canond_error error;
    char *texts[4];
    for (size_t i = 0; i < 4; i++)
        texts[i] = take_text(&line, '|');
    struct guard *guard = guard_new(&config, true, &error);
    struct verdict verdict = guard_check(guard, &(struct credentials){texts[0], texts[1], texts[2], texts[3]},
                                         ACCESS_CHANGE, &error);
    assert(verdict.refusal || strstr(texts[3], "secret"));
    guard_free(guard);
    for (size_t i = 0; i < 4; i++)
        free(texts[i]);
}

static void serve(const struct host *host, canond_bytes line)
{
    char *method = take_text(&line, ' ');
    canond_bytes query = take_until(&line, ' ');
    char *path = take_text(&query, '?'), *texts[2 * REQUEST_MAX_PARAMETERS];
    struct request request = {.path = path,
                              .has_token = true,
                              .max_body_bytes = 1 << 20,
                              .site.host = host,
                              .json = yajl_gen_alloc(NULL)};
    size_t count = 0;
    while (query.size && request.parameter_count < REQUEST_MAX_PARAMETERS) {
        canond_bytes name = bytes_of(texts[count++] = take_text(&query, '='));
        canond_bytes value = bytes_of(texts[count++] = take_text(&query, '&'));
        if (name.size)
            request.parameters[request.parameter_count++] = (struct parameter){name, value};
        else
            query.size = 0;
    }
    struct route_match match = route_find(method, path);
    struct json_document body = {0};
    if (match.route &&
        (strcmp(method, "POST") != 0 || json_parse(line, MOST_VALUES, &body, &request.error))) {
        request.body = body.root;
        assert(route_run(&match, &request) != OUTCOME_FAILED);
    }
    json_free(&body);
    yajl_gen_free(request.json);
    buffer_free(&request.text);
    while (count)
        free(texts[--count]);
    free(method);
    free(path);
}

void fuzz_http(canond_bytes input)
{
    canond_error error;
    struct state *state;
    struct state_dictionary *dictionary;
    struct state_dictionary_options options = {.name = "d", .profile = "text", .engine.transactional = true};
    assert(state_open(&(struct state_options){.access = STATE_WRITE}, &state, &error) == CANOND_OK);
    assert(state_dictionary_open(state, &options, &dictionary, &error) == CANOND_OK);
    struct folder *folder = folder_new(state, "fuzz");
    play(state_engine(dictionary), bytes_of("Mill Lane\nMILL LANE\nMill Lame\nOak Road\n"));
    while (input.size) {
        canond_bytes line = take_until(&input, '\n');
        if (line.size && line.data[0] == ':')
            judge((canond_bytes){line.data + 1, line.size - 1});
        else
            serve(folder_host(folder), line);
    }
    survey(state_engine(dictionary));
    folder_free(folder);
    state_close(state, &error);
}
