#include "core/query/filter.h"

#include <assert.h>

#include "core/model/capability.h"
#include "core/query/precedence.h"
#include "core/query/samples.h"
#include "core/text/pattern.h"
#include "core/text/shorten.h"

/* About what a regular expression takes over one byte of a name. */
enum { STEPS_PER_MATCHED_BYTE = 2 };

/* One call of filters_apply. */
struct filtering {
    const struct profile *profile;
    const struct filter *filters;
    uint32_t count;
    struct selection *selection;
    struct task *task;
    struct error *error;
};

/* One filter's pass over the samples. */
struct sieve {
    const struct profile *profile;
    const struct filter *filter;
    bool *dropped;
    uint8_t *marks; /* for each frame, or label set, as the subject needs */
    uint8_t rank;   /* of the category, if that is the subject */
};

static bool *match_pattern(const struct filtering *filtering, const char *expression)
{
    const struct profile *profile = filtering->profile;
    struct pattern *pattern = pattern_new(expression, filtering->error);
    if (!pattern)
        return NULL;
    bool *chosen = alloc_zeroed(profile->functions.count, sizeof *chosen);
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        const char *name = profile_function(profile, i)->name;
        if (!task_goes_on(filtering->task, 1 + strlen(name) * STEPS_PER_MATCHED_BYTE))
            break;
        chosen[i] = pattern_matches(pattern, name);
    }
    pattern_free(pattern);
    return chosen;
}

static void choose_category(const struct filtering *filtering, enum category category, bool *chosen)
{
    uint8_t *ranks = function_ranks(filtering->profile, filtering->selection->metric);
    const uint8_t wanted = category_rank(category);
    for (uint32_t i = 0; i < filtering->profile->functions.count; i++)
        chosen[i] = ranks[i] == wanted;
    free(ranks);
}

/* Whether each function is the filter's subject, or NULL on error. */
static bool *choose_functions(const struct filtering *filtering, const struct filter *filter)
{
    const struct profile *profile = filtering->profile;
    if (filter->subject == SUBJECT_PATTERN)
        return match_pattern(filtering, filter->text);
    bool *chosen = alloc_zeroed(profile->functions.count, sizeof *chosen);
    if (filter->subject == SUBJECT_FUNCTION) {
        assert(filter->id < profile->functions.count);
        chosen[filter->id] = true;
    } else if (filter->subject == SUBJECT_CATEGORY) {
        choose_category(filtering, (enum category)filter->id, chosen);
    } else {
        assert(filter->subject == SUBJECT_LIBRARY);
        for (uint32_t i = 0; i < profile->functions.count; i++)
            chosen[i] = profile_function(profile, i)->flags & FUNCTION_LIBRARY;
    }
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

static uint8_t *mark_label_sets(const struct filtering *filtering, const struct filter *filter)
{
    const struct profile *profile = filtering->profile;
    uint8_t *marks = alloc_zeroed(profile->label_sets.count, 1);
    for (uint32_t nth = 0; nth < filtering->count; nth++) {
        const struct filter *other = &filtering->filters[nth];
        if (!are_alternatives(filter, other))
            continue;
        for (uint32_t set = 0; set < profile->label_sets.count; set++) {
            const struct range labels = profile->label_sets.items[set];
            for (uint32_t i = labels.begin; i < labels.end && task_goes_on(filtering->task, 1); i++)
                marks[set] |= label_is(profile->labels.items[i], other->text);
        }
    }
    return marks;
}

static bool is_subject(const struct sieve *sieve, uint32_t sample)
{
    if (sieve->filter->subject == SUBJECT_LABEL)
        return sieve->marks[sieve->profile->sample_labels.items[sample]];
    const struct stack stack = profile_stack(sieve->profile, sample);
    if (sieve->filter->subject == SUBJECT_CATEGORY)
        return stack_rank(stack, sieve->marks) == sieve->rank;
    return stack_find_marked(stack, sieve->marks, 0) < stack.depth;
}

static void sift(void *context, unsigned part, struct range samples, struct task *task)
{
    (void)part;
    const struct sieve *sieve = context;
    const bool drops_subject = sieve->filter->verb == FILTER_DROP;
    for (uint32_t i = samples.begin; i < samples.end && !task->is_cancelled; i++)
        if (!sieve->dropped[i] && task_goes_on(task, stack_steps(profile_stack(sieve->profile, i))))
            sieve->dropped[i] = is_subject(sieve, i) == drops_subject;
}

/* A sieve's marks, or NULL on error. */
static uint8_t *mark_subject(const struct filtering *filtering, const struct filter *filter)
{
    if (filter->subject == SUBJECT_LABEL)
        return mark_label_sets(filtering, filter);
    void *by_function = filter->subject == SUBJECT_CATEGORY
                            ? (void *)function_ranks(filtering->profile, filtering->selection->metric)
                            : (void *)choose_functions(filtering, filter);
    uint8_t *marks = by_function ? marks_by_frame(filtering->profile, by_function) : NULL;
    free(by_function);
    return marks;
}

static bool choose_samples(const struct filtering *filtering, const struct filter *filter)
{
    const struct profile *profile = filtering->profile;
    struct selection *selection = filtering->selection;
    if (!selection->dropped)
        selection->dropped = alloc_zeroed(profile_sample_count(profile), sizeof *selection->dropped);
    struct sieve sieve = {profile, filter, selection->dropped, mark_subject(filtering, filter)};
    if (!sieve.marks)
        return false;
    if (filter->subject == SUBJECT_CATEGORY)
        sieve.rank = category_rank((enum category)filter->id);
    scan_samples(profile, sift, &sieve, filtering->task);
    free(sieve.marks);
    return true;
}

static bool hide(const struct filtering *filtering, const struct filter *filter)
{
    struct selection *selection = filtering->selection;
    if (filter->subject == SUBJECT_LABEL)
        return error_set(filtering->error, "a label is no frame, so it cannot be hidden; drop it instead");
    bool *chosen = choose_functions(filtering, filter);
    if (!chosen)
        return false;
    for (uint32_t i = 0; i < filtering->profile->functions.count; i++)
        chosen[i] |= selection_hides(selection, i);
    free(selection->hidden);
    selection->hidden = chosen;
    return true;
}

/* Arcs cannot say whose callback a library made. So a library function that leads back to the user's code
 * stays in view, and every figure stays exact. */
static void keep_ways_back(const struct profile *profile, bool *hidden, struct task *task)
{
    id_list pending = {0};
    for (uint32_t i = 0; i < profile->functions.count; i++)
        if (!hidden[i])
            array_push(&pending, i);
    while (pending.count && task_goes_on(task, 1)) {
        const uint32_t function = pending.items[--pending.count];
        for (uint32_t i = 0;
             i < totals_arc_count(profile->totals, function, CALLERS) && task_goes_on(task, 1); i++) {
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

static bool apply_without_stacks(const struct filtering *filtering, const struct filter *filter)
{
    if (filtering->profile->totals->arcs.count == 0)
        return error_set(filtering->error,
                         "filters need whole stacks, and this profile has not even callers");
    if (filter->subject != SUBJECT_LIBRARY)
        return error_set(filtering->error,
                         "filters need whole stacks, and this profile has only callers and callees");
    if (!hide(filtering, filter))
        return false;
    keep_ways_back(filtering->profile, filtering->selection->hidden, filtering->task);
    return true;
}

static bool apply(const struct filtering *filtering, const struct filter *filter)
{
    if (!profile_has(filtering->profile, HAS_STACKS))
        return apply_without_stacks(filtering, filter);
    return filter->verb == FILTER_HIDE ? hide(filtering, filter) : choose_samples(filtering, filter);
}

bool filters_apply(const struct profile *profile, const struct filter *filters, uint32_t count,
                   struct selection *selection, struct task *task, struct error *error)
{
    const struct filtering filtering = {profile, filters, count, selection, task, error};
    for (uint32_t i = 0; i < count; i++) {
        if (!apply(&filtering, &filters[i]))
            return false;
        if (!task_report(task))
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
