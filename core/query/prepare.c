#include "core/query/prepare.h"

#include "core/base/sort.h"
#include "core/query/tally.h"
#include "core/runtimes/dependencies.h"
#include "core/runtimes/enclosed.h"
#include "core/runtimes/go_depth.h"
#include "core/runtimes/identify.h"

/* So that an index does not depend on the order in which files were given. */
static int by_place(const void *left, const void *right)
{
    const struct function *a = *(const struct function *const *)left,
                          *b = *(const struct function *const *)right;
    int order = strcmp(a->module, b->module);
    if (order == 0)
        order = strcmp(a->file, b->file);
    if (order == 0)
        order = ORDER_OF(a->line, b->line);
    return order ? order : ORDER_OF(a, b);
}

static void order_namesakes(const struct profile *profile, struct keyed *namesakes, uint32_t count)
{
    const struct function **functions = alloc(count, sizeof(const struct function *));
    for (uint32_t i = 0; i < count; i++)
        functions[i] = profile_function(profile, namesakes[i].id);
    sort_items((void *)functions, count, sizeof(const struct function *), by_place);
    for (uint32_t i = 0; i < count; i++)
        namesakes[i].id = (uint32_t)(functions[i] - profile->functions.items);
    free((void *)functions);
}

/* Equal names have equal pointers. */
static void order_by_name(const struct profile *profile, const char *const *names, struct keyed *tied,
                          uint32_t count)
{
    sort_by_string(tied, count, names, &(struct task){0});
    for (uint32_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && names[tied[end].id] == names[tied[begin].id])
            end++;
        if (end - begin > 1)
            order_namesakes(profile, tied + begin, end - begin);
    }
}

/* Those of that side that have no index yet, the largest total first. */
static keyed_list rank_functions(const struct profile *profile, const char *const *names, enum side side)
{
    keyed_list order = {0};
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = profile_function(profile, i);
        const struct function_totals *totals = &profile->totals->functions[i];
        if (function->index == 0 && (function->flags & FUNCTION_GONE ? BEFORE : AFTER) == side)
            array_push(
                &order,
                (struct keyed){key_descending(known_or(totals->total.on[side], totals->self.on[side])), i});
    }
    sort_keyed(order.items, order.count);
    for (uint32_t begin = 0, end = 0; begin < order.count; begin = end) {
        end = end_of_run(order.items, order.count, begin);
        if (end - begin > 1)
            order_by_name(profile, names, order.items + begin, end - begin);
    }
    return order;
}

static void number_functions(struct profile *profile)
{
    const char **names = profile_names(profile);
    uint32_t last = 0;
    for (uint32_t i = 0; i < profile->functions.count; i++)
        last = MAX_OF(last, profile_function(profile, i)->index);
    for (enum side side = AFTER; side < SIDES; side++) {
        const keyed_list order = rank_functions(profile, names, side);
        for (uint32_t i = 0; i < order.count; i++)
            profile->functions.items[order.items[i].id].index = ++last;
        free(order.items);
    }
    free((void *)names);
}

bool prepare_finished(struct profile *profile, const struct progress *progress, struct error *error)
{
    struct task task = {progress, "adding up"};
    runtimes_identify(profile, &task);
    if (!task.is_cancelled)
        profile->totals =
            totals_new(profile, &(struct selection){.metric = profile->default_metric}, progress);
    if (!profile->totals)
        return error_cancel(error);
    go_note_cut_stacks(profile, &task);
    enclosed_move_home(profile, &task);
    dependencies_settle(profile, &task);
    number_functions(profile);
    return !task.is_cancelled || error_cancel(error);
}

struct profile *prepare_profile(struct builder *builder, const struct progress *progress, struct error *error)
{
    return prepare_edition(builder, NULL, progress, error);
}

struct profile *prepare_edition(struct builder *builder, struct roster *roster,
                                const struct progress *progress, struct error *error)
{
    struct profile *profile = builder_finish(builder, error);
    if (!profile)
        return NULL;
    if (roster)
        roster_apply(roster, profile);
    if (!prepare_finished(profile, progress, error)) {
        profile_free(profile);
        return NULL;
    }
    if (roster)
        roster_learn(roster, profile);
    return profile;
}
