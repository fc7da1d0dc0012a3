#include "core/query/filter.h"

#include "core/query/samples.h"
#include "core/runtimes/runtimes.h"
#include "core/text/pattern.h"
#include "core/text/shorten.h"

struct sieve {
    const struct profile *profile;
    const struct filter *filter;
    bool *dropped;
    uint8_t *marks; /* for each frame, or label set, as the subject needs */
};

static bool *match_pattern(const struct profile *profile, const char *expression, struct error *error)
{
    struct pattern *pattern = pattern_new(expression, error);
    if (!pattern)
        return NULL;
    bool *chosen = alloc(profile->functions.count, sizeof *chosen);
    for (uint32_t i = 0; i < profile->functions.count; i++)
        chosen[i] = pattern_matches(pattern, profile_function(profile, i)->name);
    pattern_free(pattern);
    return chosen;
}

static bool *choose_functions(const struct profile *profile, const struct filter *filter, uint32_t metric,
                              struct error *error)
{
    if (filter->subject == SUBJECT_PATTERN)
        return match_pattern(profile, filter->text, error);
    bool *chosen = alloc(profile->functions.count, sizeof *chosen);
    uint8_t *categories = runtimes_categories(profile, metric);
    for (uint32_t i = 0; i < profile->functions.count; i++)
        chosen[i] = filter->subject == SUBJECT_FUNCTION ? i == filter->id
                    : filter->subject == SUBJECT_CATEGORY
                        ? categories[i] == filter->id
                        : profile_function(profile, i)->flags & FUNCTION_LIBRARY;
    free(categories);
    return chosen;
}

static bool label_is(struct label label, const char *assignment)
{
    const size_t length = strlen(label.key);
    return strncmp(assignment, label.key, length) == 0 && assignment[length] == '=' &&
           strcmp(assignment + length + 1, label.value) == 0;
}

static bool are_alternatives(const struct filter *a, const struct filter *b)
{
    return a == b || (b->subject == SUBJECT_LABEL && a->verb == FILTER_FOCUS && b->verb == FILTER_FOCUS &&
                      strncmp(a->text, b->text, strcspn(a->text, "=") + 1) == 0);
}

static uint8_t *mark_label_sets(const struct profile *profile, const struct filter *filter,
                                const struct filter *filters, uint32_t count)
{
    uint8_t *marks = alloc_zeroed(profile->label_sets.count, 1);
    for (const struct filter *other = filters; other < filters + count; other++)
        for (uint32_t set = 0; set < profile->label_sets.count && are_alternatives(filter, other); set++)
            for (uint32_t i = profile->label_sets.items[set].begin; i < profile->label_sets.items[set].end;
                 i++)
                marks[set] |= label_is(profile->labels.items[i], other->text);
    return marks;
}

static bool is_subject(const struct sieve *sieve, uint32_t sample)
{
    if (sieve->filter->subject == SUBJECT_LABEL)
        return sieve->marks[sieve->profile->sample_labels.items[sample]];
    const struct stack stack = profile_stack(sieve->profile, sample);
    if (sieve->filter->subject == SUBJECT_CATEGORY)
        return stack_category(stack, sieve->marks) == sieve->filter->id;
    return stack_find_marked(stack, sieve->marks, 0) < stack.depth;
}

static void sift(void *context, unsigned part, struct range samples)
{
    (void)part;
    const struct sieve *sieve = context;
    for (uint32_t i = samples.begin; i < samples.end; i++)
        sieve->dropped[i] =
            sieve->dropped[i] || is_subject(sieve, i) != (sieve->filter->verb == FILTER_FOCUS);
}

static uint8_t *mark_frames(const struct profile *profile, const struct filter *filter, uint32_t metric,
                            struct error *error)
{
    void *by_function = filter->subject == SUBJECT_CATEGORY
                            ? (void *)runtimes_categories(profile, metric)
                            : (void *)choose_functions(profile, filter, metric, error);
    uint8_t *marks = by_function ? marks_by_frame(profile, by_function) : NULL;
    free(by_function);
    return marks;
}

static bool hide(const struct profile *profile, const struct filter *filter, struct selection *selection,
                 struct error *error)
{
    if (filter->subject == SUBJECT_LABEL)
        return error_set(error, "a label is no frame, so it cannot be hidden; drop it instead");
    bool *chosen = choose_functions(profile, filter, selection->metric, error);
    if (!chosen)
        return false;
    for (uint32_t i = 0; selection->hidden && i < profile->functions.count; i++)
        chosen[i] |= selection->hidden[i];
    free(selection->hidden);
    selection->hidden = chosen;
    return true;
}

/* Arcs cannot say whose callback a library made. So a library function that leads back to the user's code
 * stays in view, and every figure stays exact. */
static void keep_ways_back(const struct profile *profile, bool *hidden)
{
    id_list pending = {0};
    for (uint32_t i = 0; i < profile->functions.count; i++)
        if (!hidden[i])
            array_push(&pending, i);
    while (pending.count) {
        const uint32_t function = pending.items[--pending.count];
        for (uint32_t i = 0; i < totals_arc_count(profile->totals, function, CALLERS); i++) {
            const uint32_t caller = totals_arc(profile->totals, function, CALLERS, i)->caller;
            if (hidden[caller])
                array_push(&pending, caller);
            hidden[caller] = false;
        }
    }
    for (uint32_t i = 0; i < profile->functions.count; i++)
        if (profile_function(profile, i)->cycle != NO_ID)
            hidden[profile_function(profile, i)->cycle] = hidden[i];
    free(pending.items);
}

static bool apply_to_arcs(const struct profile *profile, const struct filter *filters, uint32_t count,
                          struct selection *selection, struct error *error)
{
    for (uint32_t i = 0; i < count; i++) {
        if (profile->arcs.count == 0)
            return error_set(error, "filters need whole stacks, and this profile has not even callers");
        if (filters[i].subject != SUBJECT_LIBRARY)
            return error_set(error,
                             "filters need whole stacks, and this profile has only callers and callees");
        if (hide(profile, &filters[i], selection, error))
            keep_ways_back(profile, selection->hidden);
    }
    return true;
}

bool filters_apply(const struct profile *profile, const struct filter *filters, uint32_t count,
                   struct selection *selection, const struct progress *progress, struct error *error)
{
    if (profile->body == BODY_ARCS)
        return apply_to_arcs(profile, filters, count, selection, error);
    const uint32_t samples = profile_sample_count(profile);
    for (const struct filter *filter = filters; count && filter < filters + count; filter++) {
        if (filter->verb == FILTER_HIDE) {
            if (!hide(profile, filter, selection, error))
                return false;
            continue;
        }
        if (!selection->dropped)
            selection->dropped = alloc_zeroed(samples, sizeof *selection->dropped);
        struct sieve sieve = {profile, filter, selection->dropped,
                              filter->subject == SUBJECT_LABEL
                                  ? mark_label_sets(profile, filter, filters, count)
                                  : mark_frames(profile, filter, selection->metric, error)};
        const bool done = sieve.marks && parallel_for((struct range){0, samples}, sift, &sieve, progress);
        free(sieve.marks);
        if (!done)
            return error_cancel(error);
    }
    return true;
}

void filter_describe(const struct filter *filter, const struct profile *profile, struct buffer *to)
{
    static const char *const verbs[] = {
        [FILTER_FOCUS] = "focus", [FILTER_DROP] = "drop", [FILTER_HIDE] = "hide"};
    enum { NAME_COLUMNS = 32 };
    if (filter->subject == SUBJECT_LIBRARY) {
        buffer_add_string(to, "only my code");
        return;
    }
    buffer_printf(to, "%s ", verbs[filter->verb]);
    if (filter->subject == SUBJECT_FUNCTION)
        shorten_name(to, profile_function(profile, filter->id)->name, NAME_COLUMNS, true);
    else if (filter->subject == SUBJECT_CATEGORY)
        buffer_add_string(to, category_name((enum category)filter->id));
    else
        buffer_add_string(to, filter->text);
}
