#include "daemon/client/link.h"

#include "connectors/error.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <time.h>

enum {
    CONNECT_TIMEOUT_S = 10,
    REPLY_TIMEOUT_S = 300, /* a change waits for its Kafka transaction */
    MOST_REDIRECTS = 64,
    PAUSE_MS = 250,
    MOST_REPLY_BYTES = 1 << 30,
};

struct link {
    CURL *curl;
    struct curl_slist *headers;
    struct doorplate_text server, token;
    struct buffer url, received;
    char failure[CURL_ERROR_SIZE];
};

void url_append_encoded(struct buffer *url, canond_bytes text)
{
    if (text.size == 0)
        return; /* curl would take that to mean "up to the NUL" */
    char *encoded = curl_easy_escape(NULL, text.data, (int)text.size);
    if (encoded)
        buffer_append_text(url, encoded);
    else
        url->failed = true;
    curl_free(encoded);
}

bool link_is_possible(const struct client_options *options)
{
    struct doorplate_text url;
    return options->server || (options->state && doorplate_read_url(options->state, &url));
}

static bool find_server(struct link *link, const struct client_options *options, canond_error *error)
{
    char *url = link->server.text;
    if (options->server)
        snprintf(url, sizeof link->server.text, "%s%s", strstr(options->server, "://") ? "" : "http://",
                 options->server);
    else if (!doorplate_read_url(options->state, &link->server))
        return error_set(error, "no daemon serves HTTP from %s", options->state);
    if (strchr(url, '@'))
        return error_set(error,
                         "the server's URL takes no user or password: use --token-file or CANOND_TOKEN");
    for (size_t size = strlen(url); size > 0 && url[size - 1] == '/'; size--)
        url[size - 1] = '\0';
    return true;
}

static bool find_token(struct link *link, const struct client_options *options, canond_error *error)
{
    const char *variable = getenv("CANOND_TOKEN");
    if (options->token_file)
        return doorplate_read_file(options->token_file, &link->token, error);
    if (variable && *variable)
        snprintf(link->token.text, sizeof link->token.text, "%.*s", (int)strcspn(variable, "\r\n"), variable);
    else if (options->state)
        doorplate_read_token(options->state, &link->token);
    return true;
}

static size_t receive(char *bytes, size_t size, size_t count, void *context)
{
    struct buffer *received = context;
    buffer_append(received, bytes, size * count);
    return received->failed || received->size > MOST_REPLY_BYTES ? 0 : size * count;
}

static bool set_up_curl(struct link *link, canond_error *error)
{
    CURL *curl = link->curl = curl_easy_init();
    link->headers = curl_slist_append(NULL, "Content-Type: application/json");
    if (!curl || !link->headers)
        return error_set(error, "out of memory");
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, link->headers);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    /* A proxy from the environment would see the token and the strings. */
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "canond/" CANOND_VERSION);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_TIMEOUT_S);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)REPLY_TIMEOUT_S);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, link->failure);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &link->received);
    if (link->token.text[0]) {
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, link->token.text);
    }
    return true;
}

struct link *link_open(const struct client_options *options, canond_error *error)
{
    struct link *link = calloc(1, sizeof *link);
    if (!link)
        error_set(error, "out of memory");
    else if (find_server(link, options, error) && find_token(link, options, error) &&
             set_up_curl(link, error))
        return link;
    link_close(link);
    return NULL;
}

void link_close(struct link *link)
{
    if (!link)
        return;
    curl_easy_cleanup(link->curl);
    curl_slist_free_all(link->headers);
    buffer_free(&link->url);
    buffer_free(&link->received);
    free(link);
}

const char *link_server(const struct link *link)
{
    return link->server.text;
}

const char *link_token(const struct link *link)
{
    return link->token.text;
}

static bool aim(struct link *link, const char *target, canond_error *error)
{
    link->url.size = 0;
    buffer_append_text(&link->url, target[0] == '/' ? link->server.text : "");
    buffer_append(&link->url, target, strlen(target) + 1);
    if (link->url.failed)
        return error_set(error, "out of memory");
    if (strncmp(link->server.text, "https:", 6) == 0 && strncmp(link->url.data, "https:", 6) != 0)
        return error_set(error, "%s redirects from HTTPS to plain HTTP: see its http.advertise",
                         link->server.text);
    curl_easy_setopt(link->curl, CURLOPT_URL, link->url.data);
    return true;
}

/* Instances of a pipeline share their token, so unlike curl this sends it on after a redirect. */
static bool follow(struct link *link, const char *target, long *status, canond_error *error)
{
    for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
        if (!aim(link, target, error))
            return false;
        link->received.size = 0;
        link->failure[0] = '\0';
        CURLcode code = curl_easy_perform(link->curl);
        /* Nothing has changed, and the first instance will soon know the next writer. */
        *status = code == CURLE_COULDNT_CONNECT && redirects > 0 ? 503 : 0;
        if (code != CURLE_OK)
            return error_set(error, "no answer from %s: %s",
                             redirects ? "the instance that holds the shard" : link->server.text,
                             link->failure[0] ? link->failure : curl_easy_strerror(code));
        curl_easy_getinfo(link->curl, CURLINFO_RESPONSE_CODE, status);
        curl_easy_getinfo(link->curl, CURLINFO_REDIRECT_URL, &target);
        if (*status != 307 || !target)
            return true;
    }
    return error_set(error, "the instances do not agree on which holds the shard; try again");
}

void link_pause(void)
{
    nanosleep(&(struct timespec){.tv_nsec = PAUSE_MS * 1000000L}, NULL);
}

static bool perform(struct link *link, const char *target, long *status, canond_error *error)
{
    bool answered = follow(link, target, status, error);
    for (int pauses = 0; *status == 503 && pauses < LINK_MOST_PAUSES; pauses++) {
        link_pause();
        *status = 0;
        answered = follow(link, target, status, error);
    }
    return answered;
}

bool link_request(struct link *link, const char *method, const char *target, canond_bytes body,
                  struct link_reply *reply, canond_error *error)
{
    if (body.data) {
        curl_easy_setopt(link->curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body.size);
        curl_easy_setopt(link->curl, CURLOPT_POSTFIELDS, body.data);
    } else {
        curl_easy_setopt(link->curl, CURLOPT_HTTPGET, 1L);
    }
    curl_easy_setopt(link->curl, CURLOPT_CUSTOMREQUEST, method);
    long status = 0;
    if (!perform(link, target, &status, error))
        return false;
    reply->text = buffer_bytes(&link->received);
    if (!json_parse(reply->text, UINT32_MAX, &reply->json, error))
        return error_set(error, "%s does not answer as canond does (HTTP status %ld)", link->server.text,
                         status);
    if (status / 100 == 2)
        return true;
    const char *message = json_c_string(reply->json.root, "error");
    if (status == 401)
        error_set(error, "%s; give it with --token-file FILE or in CANOND_TOKEN", message);
    else if (message[0])
        error_set(error, "%s", message);
    else
        error_set(error, "%s answers with HTTP status %ld", link->server.text, status);
    json_free(&reply->json);
    return false;
}
