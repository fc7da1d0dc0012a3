#include "core/query/prepare.h"

#include "core/query/tally.h"
#include "core/runtimes/dependencies.h"
#include "core/runtimes/enclosed.h"
#include "core/runtimes/identify.h"

struct contender {
    enum side side;
    double total;
    const struct function *function;
    uint32_t id;
};

/* So that an index does not depend on the order in which files were given. */
static int order_of_functions(const struct function *a, const struct function *b)
{
    int order = strcmp(a->name, b->name);
    if (order == 0)
        order = strcmp(a->module, b->module);
    if (order == 0)
        order = strcmp(a->file, b->file);
    return order ? order : ORDER_OF(a->line, b->line);
}

static int by_total(const void *left, const void *right)
{
    const struct contender *a = left, *b = right;
    if (a->side != b->side)
        return a->side == AFTER ? -1 : 1;
    if (a->total != b->total)
        return ORDER_OF(b->total, a->total);
    const int order = order_of_functions(a->function, b->function);
    return order ? order : ORDER_OF(a->id, b->id);
}

static void number_functions(struct profile *profile)
{
    ARRAY(struct contender) contenders = {0};
    uint32_t last = 0;
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = profile_function(profile, i);
        const struct function_totals *totals = &profile->totals->functions[i];
        const enum side side = function->flags & FUNCTION_GONE ? BEFORE : AFTER;
        const double total = known_or(totals->total.on[side], known_or(totals->self.on[side], -INFINITY));
        last = MAX_OF(last, function->index);
        if (function->index == 0)
            array_push(&contenders, (struct contender){side, total, function, i});
    }
    sort_items(contenders.items, contenders.count, sizeof *contenders.items, by_total);
    for (uint32_t i = 0; i < contenders.count; i++)
        profile->functions.items[contenders.items[i].id].index = ++last;
    free(contenders.items);
}

/* Returns false if cancelled. */
static bool study(struct profile *profile, const struct progress *progress)
{
    struct task task = {progress, "adding up"};
    runtimes_identify(profile, &task);
    if (task.is_cancelled)
        return false;
    profile->totals = totals_new(profile, &(struct selection){.metric = profile->default_metric}, progress);
    if (!profile->totals)
        return false;
    enclosed_move_home(profile, &task);
    dependencies_settle(profile, &task);
    return !task.is_cancelled;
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
    if (!study(profile, progress)) {
        error_cancel(error);
        profile_free(profile);
        return NULL;
    }
    number_functions(profile);
    if (roster)
        roster_learn(roster, profile);
    return profile;
}
