#include "core/model/roster.h"

#include <assert.h>

#include "core/base/buffer.h"

/* Its tag, and then three strings, each with its NUL. */
static void spell_key(struct buffer *key, const struct function *function)
{
    const char *const strings[] = {function->name, function->module, stated_file(function)};
    buffer_set(key, (struct text){(const char *)&function->tag, sizeof function->tag});
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        buffer_add(key, (struct text){strings[i], strlen(strings[i]) + 1});
}

static struct function function_of_key(struct profile *profile, const char *key)
{
    struct function function = {.calls = COST_UNKNOWN, .cycle = NO_ID};
    const char **const strings[] = {&function.name, &function.module, &function.file};
    memcpy(&function.tag, key, sizeof function.tag);
    key += sizeof function.tag;
    for (size_t i = 0; i < COUNT_OF(strings); key += strlen(key) + 1, i++)
        *strings[i] = profile_string(profile, text_of(key));
    return function;
}

void roster_apply(struct roster *roster, struct profile *profile)
{
    assert(profile->body == BODY_STACKS);
    uint32_t *ids = alloc_ids(profile->functions.count);
    struct buffer key = {0};
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        spell_key(&key, profile_function(profile, i));
        ids[i] = dictionary_add(&roster->functions, buffer_text(&key));
    }
    const uint32_t count = roster->functions.entries.count;
    struct function *functions = alloc_zeroed(count, sizeof *functions);
    for (uint32_t i = 0; i < profile->functions.count; i++)
        functions[ids[i]] = profile->functions.items[i];
    for (uint32_t i = 0; i < count; i++) {
        const struct dictionary_entry *entry = &roster->functions.entries.items[i];
        if (!functions[i].name)
            functions[i] = function_of_key(profile, entry->string);
        functions[i].index = entry->value != NO_ID ? entry->value : 0;
    }
    for (uint32_t i = 0; i < profile->frames.count; i++)
        profile->frames.items[i].function = ids[profile->frames.items[i].function];
    free(profile->functions.items);
    profile->functions.items = functions;
    profile->functions.count = profile->functions.capacity = count;
    profile->is_in_series = true;
    buffer_free(&key);
    free(ids);
}

void roster_learn(struct roster *roster, const struct profile *profile)
{
    assert(profile->functions.count == roster->functions.entries.count);
    for (uint32_t i = 0; i < profile->functions.count; i++)
        roster->functions.entries.items[i].value = profile_function(profile, i)->index;
}

void roster_free(struct roster *roster)
{
    dictionary_free(&roster->functions);
}
