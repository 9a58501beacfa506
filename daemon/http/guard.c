#include "daemon/http/guard.h"

#include "connectors/buffer.h"
#include "connectors/error.h"
#include "daemon/client/doorplate.h"
#include "daemon/service/log.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#define SOUND_TOKEN_SIZE 16

struct policy {
    struct doorplate_text token;
    bool configured;     /* the token is the config's, not the state folder's */
    struct buffer names; /* that a Host header may hold, each with a NUL */
};

struct guard {
    pthread_rwlock_t lock;
    bool loopback;
    struct policy policy;
};

/* The host of "name", "name:port/path" or "[address]:port". */
static canond_bytes host_of(const char *authority)
{
    if (authority[0] == '[')
        return (canond_bytes){authority + 1, strcspn(authority + 1, "]")};
    return (canond_bytes){authority, strcspn(authority, ":/")};
}

static const char *after_scheme(const char *url)
{
    const char *mark = strstr(url, "://");
    return mark ? mark + 3 : url;
}

static void add_name(struct policy *policy, canond_bytes name)
{
    buffer_append_bytes(&policy->names, name);
    buffer_append_byte(&policy->names, '\0');
}

static bool read_policy(struct policy *policy, const struct config *config, bool loopback,
                        canond_error *error)
{
    const struct config_http *http = &config->http;
    *policy = (struct policy){.configured = http->token && http->token[0]};
    if (!policy->configured && !loopback)
        return error_set(error, "http.token is needed to listen on %s, which is not loopback", http->listen);
    if (!policy->configured && !doorplate_ensure_token(config->state, &policy->token, error)) {
        if (!policy->token.text[0])
            return false;
        log_warning("%s; nobody knows the token, so HTTP takes no changes until a reload", error->message);
    }
    if (policy->configured && snprintf(policy->token.text, sizeof policy->token.text, "%s", http->token) >=
                                  (int)sizeof policy->token.text)
        return error_set(error, "http.token is longer than %zu bytes", sizeof policy->token.text - 1);
    log_hide_secret(policy->token.text);
    if (strlen(policy->token.text) < SOUND_TOKEN_SIZE)
        log_warning("http.token is short enough to guess; `openssl rand -hex 16` makes a good one");

    add_name(policy, bytes_of(http->host));
    add_name(policy, bytes_of("localhost"));
    if (http->advertise)
        add_name(policy, host_of(after_scheme(http->advertise)));
    for (size_t i = 0; i < http->hosts.count; i++)
        add_name(policy, host_of(after_scheme(http->hosts.items[i])));
    char machine[NI_MAXHOST];
    if (!loopback && gethostname(machine, sizeof machine) == 0)
        add_name(policy, bytes_of(machine));
    if (!policy->names.failed)
        return true;
    buffer_free(&policy->names);
    return error_set(error, "out of memory");
}

struct guard *guard_new(const struct config *config, bool loopback, canond_error *error)
{
    struct guard *guard = calloc(1, sizeof *guard);
    if (!guard) {
        error_set(error, "out of memory");
        return NULL;
    }
    guard->loopback = loopback;
    pthread_rwlock_init(&guard->lock, NULL);
    if (guard_reload(guard, config, error))
        return guard;
    guard_free(guard);
    return NULL;
}

bool guard_reload(struct guard *guard, const struct config *config, canond_error *error)
{
    struct policy policy;
    if (!read_policy(&policy, config, guard->loopback, error))
        return false;
    pthread_rwlock_wrlock(&guard->lock);
    buffer_free(&guard->policy.names);
    guard->policy = policy;
    pthread_rwlock_unlock(&guard->lock);
    return true;
}

void guard_free(struct guard *guard)
{
    if (!guard)
        return;
    pthread_rwlock_destroy(&guard->lock);
    buffer_free(&guard->policy.names);
    free(guard);
}

/* A page elsewhere can point a name of its own at this machine, but never a bare address. */
static bool is_own_address(const struct guard *guard, canond_bytes host)
{
    char text[INET6_ADDRSTRLEN];
    struct in_addr four;
    struct in6_addr six;
    if (snprintf(text, sizeof text, "%.*s", (int)host.size, host.data) >= (int)sizeof text)
        return false;
    if (inet_pton(AF_INET, text, &four) == 1)
        return !guard->loopback || ntohl(four.s_addr) >> 24 == IN_LOOPBACKNET;
    return inet_pton(AF_INET6, text, &six) == 1 && (!guard->loopback || IN6_IS_ADDR_LOOPBACK(&six));
}

static bool is_own_host(const struct guard *guard, const char *header)
{
    canond_bytes host = host_of(header);
    const struct buffer *names = &guard->policy.names;
    for (const char *name = names->data; name < names->data + names->size; name += strlen(name) + 1)
        if (strlen(name) == host.size && strncasecmp(name, host.data, host.size) == 0)
            return true;
    return is_own_address(guard, host);
}

static bool is_foreign_origin(const struct credentials *credentials, enum access access)
{
    if (credentials->origin &&
        (!credentials->host || strcasecmp(after_scheme(credentials->origin), credentials->host) != 0))
        return true;
    /* Browsers send no Origin for an image or a script. A link from elsewhere may still open the page. */
    const char *site = credentials->fetch_site;
    return site && access != ACCESS_PUBLIC && strcmp(site, "same-origin") != 0 && strcmp(site, "none") != 0;
}

/* Takes as long for a near miss as for a far one. */
static bool is_token(const char *token, const char *authorization)
{
    if (!authorization || strncasecmp(authorization, "Bearer ", 7) != 0)
        return false;
    const char *given = authorization + 7 + strspn(authorization + 7, " ");
    size_t size = strlen(token), given_size = strlen(given);
    volatile size_t difference = size ^ given_size;
    for (size_t i = 0; i < given_size; i++)
        difference |= (unsigned char)(given[i] ^ token[i % size]);
    return difference == 0;
}

static unsigned refusal_of(const struct guard *guard, const struct credentials *credentials,
                           enum access access, bool has_token, canond_error *error)
{
    if (credentials->host && !is_own_host(guard, credentials->host)) {
        error_set(error, "the Host header names another server; list this server's names in http.hosts");
        return 403;
    }
    if (is_foreign_origin(credentials, access)) {
        error_set(error, "requests from other web origins are refused");
        return 403;
    }
    if (has_token || access == ACCESS_PUBLIC || (access == ACCESS_READ && !guard->policy.configured))
        return 0;
    error_set(error, "%s %s", credentials->authorization ? "wrong token: this needs" : "this needs",
              guard->policy.configured ? "the token of the daemon's http.token"
                                       : "the token in the file `token` of the daemon's state folder");
    return 401;
}

struct verdict guard_check(struct guard *guard, const struct credentials *credentials, enum access access,
                           canond_error *error)
{
    pthread_rwlock_rdlock(&guard->lock);
    struct verdict verdict = {.has_token = is_token(guard->policy.token.text, credentials->authorization)};
    verdict.refusal = refusal_of(guard, credentials, access, verdict.has_token, error);
    pthread_rwlock_unlock(&guard->lock);
    return verdict;
}
