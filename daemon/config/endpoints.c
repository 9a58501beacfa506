/* The addresses of Redis, the registry and canond's own HTTP server. */
#include <arpa/inet.h>
#include <curl/curl.h>
#include <string.h>
#include <unistd.h>

#include "daemon/config/loader.h"

/* NULL where the URL lacks that part. */
static const char *url_part(struct loader *loader, CURLU *url, CURLUPart part)
{
    char *text;
    if (curl_url_get(url, part, &text,
                     part == CURLUPART_URL || part == CURLUPART_SCHEME || part == CURLUPART_PORT
                         ? 0
                         : CURLU_URLDECODE) != CURLUE_OK)
        return NULL;
    const char *copy = *text ? loader_format(loader, "%s", text) : NULL;
    curl_free(text);
    return copy;
}

static const char *without_brackets(struct loader *loader, const char *host, size_t size)
{
    bool bracketed = size >= 2 && host[0] == '[' && host[size - 1] == ']';
    return loader_format(loader, "%.*s", (int)size - 2 * bracketed, host + bracketed);
}

/* Moves the user and password out of the URL, so that what is left may be logged. */
static bool take_login(struct loader *loader, CURLU *url, const char **text, const char **user,
                       const char **password)
{
    const char *url_user = url_part(loader, url, CURLUPART_USER);
    const char *url_password = url_part(loader, url, CURLUPART_PASSWORD);
    if (url_password && !loader_origin(loader, loader->key)->indirect)
        return loader_fail(loader, "a password does not belong in this file; give `password`, or the whole "
                                   "URL, as {file: PATH} or {env: NAME}");
    if ((url_user && *user) || (url_password && *password))
        return loader_fail(loader, "holds a user or password that is also given beside it");
    if (url_part(loader, url, CURLUPART_QUERY) || url_part(loader, url, CURLUPART_FRAGMENT))
        return loader_fail(loader, "takes no ? or # part");
    *user = url_user ? url_user : *user;
    *password = url_password ? url_password : *password;
    curl_url_set(url, CURLUPART_USER, NULL, 0);
    curl_url_set(url, CURLUPART_PASSWORD, NULL, 0);
    return (*text = url_part(loader, url, CURLUPART_URL));
}

static bool resolve_redis(struct loader *loader, CURLU *url)
{
    struct redis_options *redis = &loader->config->redis;
    loader_at(loader, "redis.url");
    if (strncmp(redis->url, "unix:///", 8) == 0) {
        redis->socket_path = redis->url + 7;
        return !strchr(redis->url, '?') || loader_fail(loader, "takes no ? part; see redis.database");
    }
    if (strncasecmp(redis->url, "rediss:", 7) == 0)
        return loader_fail(loader,
                           "TLS to Redis is not supported; reach it through a tunnel such as stunnel");
    if (strncasecmp(redis->url, "redis://", 8) != 0 ||
        curl_url_set(url, CURLUPART_URL, redis->url, CURLU_NON_SUPPORT_SCHEME) != CURLUE_OK)
        return loader_fail(loader, "must be redis://HOST[:PORT][/DATABASE] or unix:///PATH; Sentinel and "
                                   "Cluster are not supported");
    if (!take_login(loader, url, &redis->url, &redis->user, &redis->password))
        return false;

    const char *host = url_part(loader, url, CURLUPART_HOST), *port = url_part(loader, url, CURLUPART_PORT);
    const char *path = url_part(loader, url, CURLUPART_PATH);
    if (!host || !value_whole_number(port ? port : "6379", UINT16_MAX, &redis->port))
        return loader_fail(loader, "lacks a host or port");
    if (path && path[1] && loader_origin(loader, "redis.database")->line)
        return loader_fail(loader, "names a database, and so does redis.database");
    if (path && path[1] && !value_whole_number(path + 1, UINT16_MAX, &redis->database))
        return loader_fail(loader, "its path must be a database number");
    return (redis->host = without_brackets(loader, host, strlen(host)));
}

static bool parse_http_url(struct loader *loader, CURLU *url, const char *text)
{
    return ((strncasecmp(text, "http://", 7) == 0 || strncasecmp(text, "https://", 8) == 0) &&
            curl_url_set(url, CURLUPART_URL, text, 0) == CURLUE_OK) ||
           loader_fail(loader, "must be a URL that starts with http:// or https://");
}

static bool resolve_registry(struct loader *loader, CURLU *url)
{
    struct registry_options *registry = &loader->config->records.registry;
    return parse_http_url(loader_at(loader, "registry.url"), url, registry->url) &&
           take_login(loader, url, &registry->url, &registry->user, &registry->password);
}

static bool is_loopback(const char *host)
{
    struct in_addr v4;
    struct in6_addr v6;
    if (inet_pton(AF_INET, host, &v4) == 1)
        return ntohl(v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return inet_pton(AF_INET6, host, &v6) == 1 ? IN6_IS_ADDR_LOOPBACK(&v6)
                                               : strcasecmp(host, "localhost") == 0;
}

/* No client can be sent to an address that stands for all, so the machine's name takes its place. */
static const char *usual_advertisement(struct loader *loader, const struct config_http *http)
{
    char machine[256];
    bool everywhere = strcmp(http->host, "0.0.0.0") == 0 || strcmp(http->host, "::") == 0;
    if (everywhere && gethostname(machine, sizeof machine) == 0)
        return loader_format(loader, "http://%s%s", machine, strrchr(http->listen, ':'));
    return loader_format(loader, "http://%s", http->listen);
}

static bool resolve_listener(struct loader *loader)
{
    struct config_http *http = &loader->config->http;
    const char *colon = strrchr(http->listen, ':');
    loader_at(loader, "http.listen");
    if (!colon || colon == http->listen || strchr(http->listen, '/') ||
        !value_whole_number(colon + 1, UINT16_MAX, &http->port))
        return loader_fail(loader, "must be HOST:PORT, such as 127.0.0.1:8470");
    if (!(http->host = without_brackets(loader, http->listen, (size_t)(colon - http->listen))))
        return false;
    if (!http->advertise && !(http->advertise = usual_advertisement(loader, http)))
        return false;
    return http->token || is_loopback(http->host) ||
           loader_fail(loader, "is not a loopback address, so http.token must be set");
}

bool endpoints_resolve(struct loader *loader)
{
    const struct config *config = loader->config;
    CURLU *url = curl_url();
    if (!url)
        return loader_fail(loader, "out of memory");
    bool sound = (!config->redis.url || resolve_redis(loader, url)) &&
                 (!config->records.registry.url || resolve_registry(loader, url)) &&
                 (!config->http.listen || resolve_listener(loader)) &&
                 (!config->http.advertise ||
                  parse_http_url(loader_at(loader, "http.advertise"), url, config->http.advertise));
    curl_url_cleanup(url);
    return sound;
}
