#include "core/query/filter.h"

#include <assert.h>

#include "core/model/capability.h"
#include "core/model/threads.h"
#include "core/query/matching.h"
#include "core/query/ranges.h"
#include "core/query/samples.h"
#include "core/runtimes/clues.h"
#include "core/text/shorten.h"

/* One filter's pass over the samples. */
struct sieve {
    const struct profile *profile;
    const struct filter *filter;
    bool *dropped;
    uint8_t *marks;      /* for each frame, or label set, as the subject needs */
    uint32_t *set_clues; /* if the subject is a category, and then the marks are clues */
};

static void note_if_unmatched(const struct filtering *filtering, const struct filter *filter,
                              const void *marks, uint32_t count)
{
    if (!memchr(marks, true, count))
        *filtering->unmatched = (uint32_t)(filter - filtering->filters);
}

static bool *choose_category(const struct filtering *filtering, enum category category)
{
    uint8_t *clues = function_clues(filtering->profile, filtering->selection->metric);
    bool *chosen = alloc(filtering->profile->functions.count, sizeof *chosen);
    for (uint32_t i = 0; i < filtering->profile->functions.count; i++)
        chosen[i] = clue_category(clues[i]) == category;
    free(clues);
    return chosen;
}

static bool is_chosen(const struct filtering *filtering, const struct filter *filter, uint32_t id)
{
    const struct function *function = profile_function(filtering->profile, id);
    if (filter->subject == SUBJECT_FUNCTION)
        return id == filter->id;
    if (filter->subject == SUBJECT_HOME)
        return function->home == filter->id;
    if (filter->subject == SUBJECT_INLINED)
        return is_only_inlined(function);
    assert(filter->subject == SUBJECT_LIBRARY);
    return filtering->selection->mine ? !filtering->selection->mine[id] : function->flags & FUNCTION_LIBRARY;
}

/* Whether each function is the filter's subject, or NULL on error. */
static bool *choose_functions(const struct filtering *filtering, const struct filter *filter)
{
    const struct profile *profile = filtering->profile;
    if (filter->subject == SUBJECT_CATEGORY)
        return choose_category(filtering, (enum category)filter->id);
    if (filter->subject == SUBJECT_GROUP)
        return field_choose_group(profile, (enum field)filter->id, text_of(filter->text), filtering->task);
    if (filter->subject == SUBJECT_PATTERN) {
        bool *matches = matching_functions(profile, filter->text, filtering->task, filtering->error);
        if (matches)
            note_if_unmatched(filtering, filter, matches, profile->functions.count);
        return matches;
    }
    bool *chosen = alloc(profile->functions.count, sizeof *chosen);
    for (uint32_t i = 0; i < profile->functions.count; i++)
        chosen[i] = is_chosen(filtering, filter, i);
    return chosen;
}

static bool label_is(struct label label, const char *assignment, struct buffer *room)
{
    const size_t length = strlen(label.key);
    if (strncmp(assignment, label.key, length) != 0 || assignment[length] != '=')
        return false;
    const struct text wanted = text_of(assignment + length + 1);
    buffer_cut(room, 0);
    return text_is(wanted, label.value) || thread_is_named(label, wanted) ||
           (text_ends(wanted, "*") && thread_add_pool(room, label) && text_same(buffer_text(room), wanted));
}

static bool are_alternatives(const struct filter *a, const struct filter *b)
{
    return a == b || (b->subject == SUBJECT_LABEL && a->verb == FILTER_FOCUS && b->verb == FILTER_FOCUS &&
                      strncmp(a->text, b->text, strcspn(a->text, "=") + 1) == 0);
}

/* Returns whether any set has the label. */
static bool mark_label(const struct filtering *filtering, const char *assignment, uint8_t *marks)
{
    const struct profile *profile = filtering->profile;
    struct buffer room = {0};
    bool is_found = false;
    for (uint32_t set = 0; set < profile->label_sets.count; set++) {
        const struct range labels = profile->label_sets.items[set];
        for (uint32_t i = labels.begin; i < labels.end && task_goes_on(filtering->task, 1); i++)
            if (label_is(profile->labels.items[i], assignment, &room)) {
                marks[set] = true;
                is_found = true;
            }
    }
    buffer_free(&room);
    return is_found;
}

static uint8_t *mark_label_sets(const struct filtering *filtering, const struct filter *filter)
{
    uint8_t *marks = alloc_zeroed(filtering->profile->label_sets.count, 1);
    for (uint32_t nth = 0; nth < filtering->count; nth++) {
        const struct filter *other = &filtering->filters[nth];
        if (are_alternatives(filter, other) && !mark_label(filtering, other->text, marks) && other == filter)
            *filtering->unmatched = nth;
    }
    return marks;
}

static bool is_subject(const struct sieve *sieve, uint32_t sample)
{
    if (sieve->filter->subject == SUBJECT_LABEL)
        return sieve->marks[sieve->profile->sample_labels.items[sample]];
    if (sieve->filter->subject == SUBJECT_CATEGORY)
        return sample_category(sieve->profile, sample, sieve->marks, sieve->set_clues) == sieve->filter->id;
    const struct stack stack = profile_stack(sieve->profile, sample);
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

/* Leaves the sieve without marks on error. */
static void mark_subject(const struct filtering *filtering, struct sieve *sieve)
{
    if (sieve->filter->subject == SUBJECT_LABEL) {
        sieve->marks = mark_label_sets(filtering, sieve->filter);
        return;
    }
    void *by_function;
    if (sieve->filter->subject == SUBJECT_CATEGORY) {
        const struct clues clues = clues_find(filtering->profile, filtering->selection->metric);
        by_function = clues.of_functions;
        sieve->set_clues = clues.of_label_sets;
    } else {
        by_function = choose_functions(filtering, sieve->filter);
    }
    sieve->marks = by_function ? marks_by_frame(filtering->profile, by_function) : NULL;
    free(by_function);
    /* A function that was picked from a view without inlined frames is what that view shows of it. */
    if (sieve->filter->subject == SUBJECT_FUNCTION && filtering->selection->hides_inlined)
        for (uint32_t i = 0; sieve->marks && i < filtering->profile->frames.count; i++)
            sieve->marks[i] &= !(filtering->profile->frames.items[i].flags & FRAME_INLINED);
}

static bool choose_samples(const struct filtering *filtering, const struct filter *filter)
{
    const struct profile *profile = filtering->profile;
    struct selection *selection = filtering->selection;
    if (!selection->dropped)
        selection->dropped = alloc_zeroed(profile_sample_count(profile), sizeof *selection->dropped);
    struct sieve sieve = {profile, filter, selection->dropped};
    mark_subject(filtering, &sieve);
    if (!sieve.marks)
        return false;
    scan_samples(profile, sift, &sieve, filtering->task);
    free(sieve.marks);
    free(sieve.set_clues);
    return true;
}

/* A cycle is hidden when all its members are. */
static void hide_cycles(const struct profile *profile, bool *hidden)
{
    for (uint32_t i = 0; i < profile->functions.count; i++)
        if (profile_function(profile, i)->flags & FUNCTION_CYCLE)
            hidden[i] = true;
    for (uint32_t i = 0; i < profile->functions.count; i++)
        if (profile_function(profile, i)->cycle != NO_ID && !hidden[i])
            hidden[profile_function(profile, i)->cycle] = false;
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
    if (!profile_has(filtering->profile, HAS_STACKS))
        hide_cycles(filtering->profile, chosen);
    free(selection->hidden);
    selection->hidden = chosen;
    selection->hides_inlined |= filter->subject == SUBJECT_INLINED;
    return true;
}

static bool change_owner(const struct filtering *filtering, const struct filter *filter)
{
    const struct profile *profile = filtering->profile;
    struct selection *selection = filtering->selection;
    bool *chosen = choose_functions(filtering, filter);
    if (!chosen)
        return false;
    for (uint32_t i = 0; i < profile->functions.count; i++)
        chosen[i] = chosen[i] ? filter->verb == FILTER_OWN
                              : !is_chosen(filtering, &(struct filter){.subject = SUBJECT_LIBRARY}, i);
    free(selection->mine);
    selection->mine = chosen;
    return true;
}

bool filter_is_possible(const struct profile *profile, enum filter_verb verb, struct error *error)
{
    const char *lack = NULL;
    if (profile_has(profile, HAS_STACKS))
        return true;
    if (verb == FILTER_FOCUS || verb == FILTER_DROP)
        lack = "focusing and dropping need whole stacks, and this profile has none";
    else if (verb == FILTER_HIDE && profile->arcs.count == 0)
        lack = "hiding needs callers, and this profile has none";
    if (lack && error)
        error_set(error, "%s", lack);
    return !lack;
}

static bool is_about_owners(const struct filter *filter)
{
    return filter->verb == FILTER_OWN || filter->verb == FILTER_DISOWN;
}

static bool apply(const struct filtering *filtering, const struct filter *filter)
{
    if (filter->subject == SUBJECT_TIME ||
        (filter->subject == SUBJECT_INLINED && !profile_has(filtering->profile, HAS_INLINING)))
        return true;
    if (!filter_is_possible(filtering->profile, filter->verb, filtering->error))
        return false;
    bool ok = true;
    if (is_about_owners(filter))
        ok = change_owner(filtering, filter);
    else if (filter->verb == FILTER_HIDE)
        ok = hide(filtering, filter);
    else if (filter->verb != FILTER_GROUP)
        ok = choose_samples(filtering, filter);
    return ok && (task_report(filtering->task) || error_cancel(filtering->error));
}

bool filters_apply(const struct filtering *filtering)
{
    for (uint32_t i = 0; i < filtering->count; i++)
        if (is_about_owners(&filtering->filters[i]) && !apply(filtering, &filtering->filters[i]))
            return false;
    for (uint32_t i = 0; i < filtering->count; i++)
        if (!is_about_owners(&filtering->filters[i]) && !apply(filtering, &filtering->filters[i]))
            return false;
    return true;
}

enum field filters_grouping(const struct filter *filters, uint32_t count)
{
    while (count-- > 0)
        if (filters[count].verb == FILTER_GROUP)
            return (enum field)filters[count].id;
    return FIELD_NAME;
}

static const char *subject_name(const struct filter *filter, const struct profile *profile)
{
    if (filter->subject == SUBJECT_FUNCTION)
        return profile_function(profile, filter->id)->name;
    if (filter->subject == SUBJECT_HOME)
        return home_name(&profile->homes.items[filter->id]);
    return filter->subject == SUBJECT_CATEGORY ? category_name((enum category)filter->id) : filter->text;
}

void filter_describe(const struct filter *filter, const struct profile *profile, struct buffer *to)
{
    static const char *const verbs[] = {[FILTER_FOCUS] = "focus",
                                        [FILTER_DROP] = "drop",
                                        [FILTER_HIDE] = "hide",
                                        [FILTER_OWN] = "mine:",
                                        [FILTER_DISOWN] = "not mine:"};
    enum { NAME_COLUMNS = 32 };
    if (filter->verb == FILTER_GROUP) {
        buffer_printf(to, "by %s", field_word((enum field)filter->id));
    } else if (filter->verb == FILTER_COMPARE) {
        buffer_add_string(to, "against the rest");
    } else if (filter->verb == FILTER_RECENT) {
        buffer_printf(to, "last %d %s", RECENT_LENGTH, profile->times.base == BY_DUMP ? "dumps" : "s");
    } else if (filter->subject == SUBJECT_TIME) {
        buffer_add_string(to, filter->verb == FILTER_DROP ? "drop " : "");
        range_describe(to, range_parse(filter->text, profile->times.base), profile->times.base);
    } else if (filter->subject == SUBJECT_LIBRARY) {
        buffer_add_string(to, "only my code");
    } else if (filter->subject == SUBJECT_INLINED) {
        buffer_add_string(to, "no inlining");
    } else if (filter->subject == SUBJECT_FUNCTION) {
        buffer_printf(to, "%s ", verbs[filter->verb]);
        shorten_name(to, subject_name(filter, profile), NAME_COLUMNS, true);
    } else {
        buffer_printf(to, "%s %s", verbs[filter->verb], subject_name(filter, profile));
    }
}

void filter_describe_unmatched(const struct filter *filter, struct buffer *to)
{
    if (filter->subject == SUBJECT_LABEL)
        buffer_printf(to, "No sample has the label %s.", filter->text);
    else if (filter->subject == SUBJECT_TIME && filter->verb == FILTER_DROP)
        buffer_printf(to, "No sample lies outside the range %s.", filter->text);
    else if (filter->subject == SUBJECT_TIME)
        buffer_printf(to, "No sample lies in the range %s.", filter->text);
    else
        matching_describe_none(to, filter->text);
}
