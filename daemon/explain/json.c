#include "daemon/explain/json.h"

#include "daemon/client/wire.h"

static void put_words(yajl_gen json, const canond_explanation *explanation)
{
    json_open_array(json, "words");
    for (size_t i = 0; i < explanation->word_count; i++) {
        yajl_gen_map_open(json);
        json_put_bytes(json, "text", explanation->words[i].text);
        json_put_text(json, "role", explanation->words[i].role);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
}

static void put_graph(yajl_gen json, const canond_explanation *explanation)
{
    json_open_object(json, "graph");
    json_open_array(json, "sizes");
    for (unsigned overlap = 0; overlap <= CANOND_GRAPH_LEVELS; overlap++)
        yajl_gen_integer(json, explanation->graph[overlap]);
    yajl_gen_array_close(json);
    json_put_integer(json, "border", explanation->border);
    yajl_gen_map_close(json);
}

static void put_neighbours(yajl_gen json, const canond_explanation *explanation)
{
    json_open_array(json, "neighbours");
    for (size_t i = 0; i < explanation->neighbour_count; i++) {
        const canond_neighbour *neighbour = &explanation->neighbours[i];
        yajl_gen_map_open(json);
        json_put_id(json, "cluster", neighbour->cluster);
        json_put_bytes(json, "canonical", neighbour->canonical);
        json_put_bytes(json, "nearest", neighbour->nearest);
        json_put_integer(json, "overlap", neighbour->overlap);
        json_put_text(json, "verdict",
                      neighbour->chosen    ? "chosen"
                      : neighbour->refused ? "refused"
                                           : "outside");
        json_put_key(json, "reason");
        if (neighbour->reason.size)
            yajl_gen_string(json, (const unsigned char *)neighbour->reason.data, neighbour->reason.size);
        else
            yajl_gen_null(json);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
}

void explanation_write_json(yajl_gen json, const canond_input *input, const canond_explanation *explanation)
{
    yajl_gen_map_open(json);
    json_put_bytes(json, "input", input->string);
    json_put_bytes(json, "scope", input->scope);
    json_put_flag(json, "known", explanation->known);
    json_put_bytes(json, "summary", explanation->summary);
    json_put_key(json, "answer");
    if (!answer_write_json(json, &explanation->answer, NULL))
        yajl_gen_null(json);
    put_words(json, explanation);
    put_graph(json, explanation);
    put_neighbours(json, explanation);
    yajl_gen_map_close(json);
}
