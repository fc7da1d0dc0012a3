#include "core/query/groups.h"

#include "core/base/sort.h"
#include "core/model/builder_parts.h"

enum { ONE_SIDED = FUNCTION_NEW | FUNCTION_GONE };

static void copy_description(const struct grouping *grouping)
{
    const struct profile *from = grouping->view->profile;
    struct builder *builder = grouping->builder;
    builder_describe(builder, from->title, from->format, from->caveat);
    builder->profile->base = builder_string(builder, text_of(from->base));
    for (uint32_t i = 0; i < from->notes.count; i++)
        builder_note_as(builder, from->notes.items[i].kind, "%s", from->notes.items[i].text);
    for (uint32_t i = 0; i < from->metrics.count; i++) {
        const struct metric *metric = &from->metrics.items[i];
        const struct metric_spec spec = {text_of(metric->name), metric->unit,     metric->kind,
                                         metric->about,         metric->measures, text_of(metric->unit_word)};
        builder_define_metric(builder, builder_reserve_metric(builder), spec, 1);
        builder_metric_total(builder, i, metric->total.on[AFTER], metric->total_is_estimate);
        builder_metric_base_total(builder, i, metric->total.on[BEFORE]);
        builder->profile->metrics.items[i].samples = metric->samples;
        builder->profile->metrics.items[i].is_estimate = metric->is_estimate;
    }
    builder_stated_default_metric(builder, grouping->view->selection.metric);
}

/* It starts as a library that only one side has, until some member shows otherwise. */
static uint32_t add_group(const struct grouping *grouping, enum field by, struct text value,
                          const struct function *first)
{
    struct profile *profile = grouping->builder->profile;
    const struct text none = text_of("");
    const struct function_spec spec = {field_group_name(by, value), none, by == FIELD_FILE ? value : none};
    const uint32_t count = profile->functions.count, id = builder_function(grouping->builder, spec);
    if (id < count)
        return id;
    struct function *group = &profile->functions.items[id];
    group->flags = FUNCTION_LIBRARY | ONE_SIDED;
    group->runtime = first->runtime;
    group->home = id;
    array_push(&profile->homes, (struct home){group->name, STANDING_LIBRARY, first->runtime});
    return id;
}

static void add_groups(struct grouping *grouping, enum field by)
{
    const struct profile *from = grouping->view->profile;
    struct profile *to = grouping->builder->profile;
    struct field_values values = field_values_find(from, by, grouping->task);
    for (uint32_t i = 0; i < from->functions.count && task_goes_on(grouping->task, 1); i++) {
        const struct function *function = profile_function(from, i);
        if (function->flags & FUNCTION_CYCLE)
            continue;
        uint32_t *group = &values.distinct.entries.items[values.of_functions[i]].value;
        if (*group == NO_ID)
            *group =
                add_group(grouping, by, dictionary_key(&values.distinct, values.of_functions[i]), function);
        grouping->of_functions[i] = *group;
        to->functions.items[*group].flags &= function->flags | (uint16_t)~ONE_SIDED;
        if (view_is_mine(grouping->view, i)) {
            to->functions.items[*group].flags &= (uint16_t)~FUNCTION_LIBRARY;
            to->homes.items[*group].standing = STANDING_MINE;
        }
    }
    field_values_free(&values);
}

/* In the order of their first functions. */
static void number_groups(const struct grouping *grouping)
{
    const struct profile *from = grouping->view->profile;
    const uint32_t count = grouping->builder->profile->functions.count;
    struct keyed *order = alloc(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (struct keyed){NO_ID, i};
    for (uint32_t i = 0; i < from->functions.count; i++) {
        const uint32_t group = grouping->of_functions[i];
        if (group != NO_ID)
            order[group].key = MIN_OF(order[group].key, profile_function(from, i)->index);
    }
    sort_keyed_in_task(order, count, grouping->task);
    for (uint32_t i = 0; i < count; i++)
        builder_index(grouping->builder, order[i].id, i + 1);
    free(order);
}

/* Takes over all that the grouping has made. */
static struct profile *finish(struct grouping *grouping, struct error *error)
{
    const struct view *view = grouping->view;
    struct profile *profile = builder_finish(grouping->builder, error);
    if (!profile)
        return NULL;
    profile->sampling = view->profile->sampling;
    for (uint32_t i = 0; i < profile->label_sets.count; i++)
        array_push(&profile->label_clues,
                   i < grouping->label_clues.count ? grouping->label_clues.items[i] : 0);
    profile->totals =
        totals_new(profile, &(struct selection){view->selection.metric}, grouping->task->progress);
    if (!profile->totals) {
        error_cancel(error);
        profile_free(profile);
        return NULL;
    }
    if (!profile_has(profile, HAS_STACKS))
        groups_mend_totals(grouping, profile);
    return profile;
}

struct profile *groups_profile(const struct view *view, enum field by, struct task *task, struct error *error)
{
    struct grouping grouping = {view, task, builder_new(NULL), alloc_ids(view->profile->functions.count)};
    copy_description(&grouping);
    add_groups(&grouping, by);
    number_groups(&grouping);
    if (!task->is_cancelled && profile_has(view->profile, HAS_STACKS))
        groups_add_stacks(&grouping);
    else if (!task->is_cancelled)
        groups_add_arcs(&grouping);
    struct profile *profile = NULL;
    if (task->is_cancelled) {
        error_cancel(error);
        builder_discard(grouping.builder);
    } else {
        profile = finish(&grouping, error);
    }
    free(grouping.of_functions);
    free(grouping.label_clues.items);
    free(grouping.guesses);
    return profile;
}
