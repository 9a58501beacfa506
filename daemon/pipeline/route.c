#include "daemon/pipeline/route.h"

#include "daemon/pipeline/house_number.h"
#include "index/base/hash.h"

const char *route_name(enum config_route rule)
{
    static const char *const names[] = {
        [CONFIG_ROUTE_NONE] = "none",
        [CONFIG_ROUTE_SCOPE] = "scope/1",
        [CONFIG_ROUTE_HOUSE_NUMBER] = "house_number/1",
    };
    return names[rule];
}

unsigned route_shard(enum config_route rule, unsigned shards, const canond_input *input)
{
    uint64_t hash = hash_bytes(input->scope.data, input->scope.size, 0);
    if (rule == CONFIG_ROUTE_HOUSE_NUMBER)
        hash = hash_mix(hash, house_number_of(input->string));
    return (unsigned)(hash % shards);
}
