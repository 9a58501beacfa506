#include "index/corrections/wording.h"

#include <stdio.h>

#include "index/state/rules.h"
#include "index/state/spellings.h"

#define LONGEST_QUOTE 160

/* Cut between characters, so that the message stays UTF-8. */
static canond_bytes shortened(canond_bytes text)
{
    if (text.size > LONGEST_QUOTE)
        for (text.size = LONGEST_QUOTE; text.size && (text.data[text.size] & 0xc0) == 0x80;)
            text.size--;
    return text;
}

void rule_describe(const canond_dictionary *d, uint32_t slot, const char *lead, canond_error *error)
{
    const struct rule *rule = rule_at(d, slot);
    canond_bytes a = shortened(spelling_input(d, rule->a).string),
                 b = shortened(spelling_input(d, rule->b).string);
    canond_bytes note = shortened(rule_note(d, rule));
    char id[CANOND_ID_SIZE], *out = error->message;
    canond_id_format(rule->id, id);
    size_t room = sizeof error->message;
    if (rule->kind == RULE_MERGE)
        (void)snprintf(out, room, "%srule %s (merge \"%.*s\" with \"%.*s\")", lead, id, BYTES(a), BYTES(b));
    else if (rule->kind == RULE_SEPARATE)
        (void)snprintf(out, room, "%srule %s (separate \"%.*s\" from \"%.*s\")", lead, id, BYTES(a),
                       BYTES(b));
    else if (rule->kind == RULE_PIN)
        (void)snprintf(out, room, "%srule %s (pin \"%.*s\")", lead, id, BYTES(a));
    else if (note.size)
        (void)snprintf(out, room, "%sthe master entry \"%.*s\" (id %.*s)", lead, BYTES(a), BYTES(note));
    else
        (void)snprintf(out, room, "%sthe master entry \"%.*s\"", lead, BYTES(a));
}

canond_status refuse_for_rule(const canond_dictionary *d, uint32_t rule, canond_error *error)
{
    rule_describe(d, rule, "that contradicts ", error);
    return CANOND_CONFLICT;
}

canond_status refuse(canond_status status, const char *cause, canond_error *error)
{
    (void)snprintf(error->message, sizeof error->message, "%s", cause);
    return status;
}

canond_status with_failure(const canond_dictionary *d, canond_status status, canond_error *error)
{
    return d->failure ? refuse(d->failure, canond_status_text(d->failure), error) : status;
}
