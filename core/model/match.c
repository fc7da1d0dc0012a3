#include "core/model/match.h"

#include "core/util/buffer.h"

/* What two functions must share, besides the name. The rounds go from strict to lenient, and each
 * pairs only what those before it left. */
enum likeness { SAME_MODULE = 1, SAME_FILE = 2, SAME_PATHS_AND_TAG = 4, ANY_MODULE = 8 };

static const unsigned rounds[] = {
    SAME_MODULE | SAME_FILE | SAME_PATHS_AND_TAG,
    SAME_MODULE | SAME_FILE,
    SAME_MODULE,
    SAME_FILE,
    0,
    ANY_MODULE | SAME_FILE,
    ANY_MODULE,
};

struct matching {
    const struct profile *from, *to;
    uint32_t *matches;
    bool *taken;
    struct buffer key;
};

/* Base names, since the same program is built and run in different folders. */
static struct text place(const char *path, unsigned likeness)
{
    return likeness & SAME_PATHS_AND_TAG ? text_of(path) : text_base_name(text_of(path));
}

static struct text key_of(struct buffer *key, const struct function *function, unsigned likeness)
{
    const struct text separator = {"", 1};
    buffer_set(key, text_of(function->name));
    buffer_add(key, separator);
    if (likeness & SAME_MODULE)
        buffer_add(key, place(function->module, likeness));
    buffer_add(key, separator);
    if (likeness & SAME_FILE)
        buffer_add(key, place(function->file, likeness));
    if (likeness & SAME_PATHS_AND_TAG)
        buffer_add(key, (struct text){(const char *)&function->tag, sizeof function->tag});
    return buffer_text(key);
}

static bool agree(const char *a, const char *b)
{
    return !*a || !*b || text_same(place(a, 0), place(b, 0));
}

static bool may_match(const struct function *a, const struct function *b, unsigned likeness)
{
    const bool module_is_free = likeness & ANY_MODULE && !(a->flags & FUNCTION_UNNAMED) &&
                                (a->flags & FUNCTION_KERNEL) == (b->flags & FUNCTION_KERNEL);
    return agree(a->file, b->file) && (module_is_free || agree(a->module, b->module));
}

/* Returns whether any function is still without a match. */
static bool match_round(struct matching *matching, unsigned likeness)
{
    struct dictionary first = {0};
    uint32_t *next = alloc_ids(matching->to->functions.count);
    for (uint32_t i = matching->to->functions.count; i-- > 0;) {
        const struct function *function = profile_function(matching->to, i);
        if (matching->taken[i] || function->flags & FUNCTION_CYCLE)
            continue;
        uint32_t *head = dictionary_value(&first, key_of(&matching->key, function, likeness));
        next[i] = *head;
        *head = i;
    }
    bool left = false;
    for (uint32_t i = 0; i < matching->from->functions.count; i++) {
        const struct function *function = profile_function(matching->from, i);
        if (matching->matches[i] != NO_ID || function->flags & FUNCTION_CYCLE)
            continue;
        uint32_t *head = dictionary_value(&first, key_of(&matching->key, function, likeness));
        if (*head != NO_ID && may_match(function, profile_function(matching->to, *head), likeness)) {
            matching->matches[i] = *head;
            matching->taken[*head] = true;
            *head = next[*head];
        } else {
            left = true;
        }
    }
    dictionary_free(&first);
    free(next);
    return left;
}

/* Cycles are numbered anew in each run, so they are known by their members. */
static void match_cycles(struct matching *matching)
{
    for (uint32_t i = 0; i < matching->from->functions.count; i++) {
        const uint32_t ours = profile_function(matching->from, i)->cycle, member = matching->matches[i];
        const uint32_t theirs = member != NO_ID ? profile_function(matching->to, member)->cycle : NO_ID;
        if (ours != NO_ID && theirs != NO_ID && matching->matches[ours] == NO_ID &&
            !matching->taken[theirs]) {
            matching->matches[ours] = theirs;
            matching->taken[theirs] = true;
        }
    }
}

uint32_t *match_functions(const struct profile *from, const struct profile *to, bool any_module)
{
    struct matching matching = {from, to, alloc_ids(from->functions.count),
                                alloc_zeroed(to->functions.count, sizeof(bool))};
    bool left = to->functions.count > 0;
    for (size_t i = 0; i < COUNT_OF(rounds) && left && (any_module || !(rounds[i] & ANY_MODULE)); i++)
        left = match_round(&matching, rounds[i]);
    match_cycles(&matching);
    buffer_free(&matching.key);
    free(matching.taken);
    return matching.matches;
}
