#include "core/runtimes/dependencies.h"

#include "core/model/capability.h"
#include "core/model/totals.h"
#include "core/runtimes/runtime.h"

struct family {
    bool is_mine;
    bool meets_mine; /* by a direct call, either way */
    double first;    /* the cost of the stacks on which it comes before any other that could be the user's */
    double heaviest; /* the largest total of its functions */
};

struct inquest {
    struct profile *profile;
    struct task *task;
    uint32_t *of_homes; /* each home's family, or NO_ID for a library's */
    struct family *families;
    bool knows_some_mine;
};

static bool is_library(const struct inquest *inquest, uint32_t function)
{
    return inquest->of_homes[profile_function(inquest->profile, function)->home] == NO_ID;
}

static struct family *family_of(const struct inquest *inquest, uint32_t function)
{
    return &inquest->families[inquest->of_homes[profile_function(inquest->profile, function)->home]];
}

static void find_families(struct inquest *inquest)
{
    const struct profile *profile = inquest->profile;
    struct dictionary names = {0};
    for (uint32_t i = 0; i < profile->homes.count && task_goes_on(inquest->task, 1); i++) {
        const struct home *home = &profile->homes.items[i];
        const struct runtime *runtime = runtimes[home->runtime];
        if (home->standing == STANDING_LIBRARY)
            continue;
        const struct text family = runtime->family ? runtime->family(text_of(home->name)) : text_of("");
        inquest->of_homes[i] = dictionary_add(&names, family);
        inquest->families[inquest->of_homes[i]].is_mine |= home->standing == STANDING_MINE;
        inquest->knows_some_mine |= home->standing == STANDING_MINE && (home->has_entry || family.length);
    }
    dictionary_free(&names);
}

static bool is_private(const struct profile *profile, uint32_t function)
{
    const struct home *home = &profile->homes.items[profile_function(profile, function)->home];
    const char *mark = runtimes[home->runtime]->private_mark;
    return mark && strstr(home->name, mark);
}

static void follow_arcs(const struct inquest *inquest)
{
    const struct profile *profile = inquest->profile;
    for (uint32_t i = 0; i < profile->totals->arcs.count && task_goes_on(inquest->task, 1); i++) {
        const struct arc_totals *arc = &profile->totals->arcs.items[i];
        if (is_library(inquest, arc->caller) || is_library(inquest, arc->callee))
            continue;
        struct family *caller = family_of(inquest, arc->caller), *callee = family_of(inquest, arc->callee);
        if (caller == callee)
            continue;
        caller->meets_mine |= callee->is_mine;
        callee->meets_mine |= caller->is_mine;
        callee->is_mine |= caller->is_mine && is_private(profile, arc->callee);
        if (!profile_has(profile, HAS_STACKS))
            callee->first -= cost_weight(arc->total);
    }
}

static void weigh_functions(const struct inquest *inquest)
{
    const struct profile *profile = inquest->profile;
    for (uint32_t i = 0; i < profile->functions.count && task_goes_on(inquest->task, 1); i++) {
        if (is_library(inquest, i))
            continue;
        struct family *family = family_of(inquest, i);
        const double total = cost_weight(profile->totals->functions[i].total);
        if (total <= family->heaviest)
            continue;
        /* Without stacks, a family comes first with all that no other family calls it for. */
        if (!profile_has(profile, HAS_STACKS))
            family->first += total - family->heaviest;
        family->heaviest = total;
    }
}

static void follow_stacks(const struct inquest *inquest)
{
    const struct profile *profile = inquest->profile;
    const double *values = profile->metrics.items[profile->default_metric].values.items;
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++) {
        const struct stack stack = profile_stack(profile, sample);
        /* A stack that was cut short could start anywhere. */
        if (stack.depth && inquest->knows_some_mine &&
            totals_arc_count(profile->totals, profile->frames.items[stack.frames[0]].function, CALLERS) > 0)
            continue;
        uint32_t at = 0;
        while (at < stack.depth && is_library(inquest, profile->frames.items[stack.frames[at]].function))
            at++;
        if (at < stack.depth)
            family_of(inquest, profile->frames.items[stack.frames[at]].function)->first +=
                fabs(values[sample]);
        if (!task_goes_on(inquest->task, at + 1))
            return;
    }
}

static bool is_mine(const struct family *family)
{
    return family->is_mine || (!family->meets_mine && family->first >= family->heaviest / 2);
}

static void settle_open_homes(struct profile *profile, struct task *task)
{
    struct inquest inquest = {profile, task, alloc_ids(profile->homes.count),
                              alloc_zeroed(profile->homes.count, sizeof *inquest.families)};
    find_families(&inquest);
    follow_arcs(&inquest);
    weigh_functions(&inquest);
    follow_stacks(&inquest);
    for (uint32_t i = 0; i < profile->homes.count && !task->is_cancelled; i++) {
        struct home *home = &profile->homes.items[i];
        if (home->standing == STANDING_OPEN)
            home->standing =
                is_mine(&inquest.families[inquest.of_homes[i]]) ? STANDING_MINE : STANDING_LIBRARY;
    }
    free(inquest.of_homes);
    free(inquest.families);
}

static bool has_open_home(const struct profile *profile)
{
    for (uint32_t i = 0; i < profile->homes.count; i++)
        if (profile->homes.items[i].standing == STANDING_OPEN)
            return true;
    return false;
}

void dependencies_settle(struct profile *profile, struct task *task)
{
    if (has_open_home(profile))
        settle_open_homes(profile, task);
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        struct function *function = &profile->functions.items[i];
        if (function->role != NO_ROLE || profile->homes.items[function->home].standing != STANDING_MINE)
            function->flags |= FUNCTION_LIBRARY;
        else
            function->flags &= (uint16_t)~FUNCTION_LIBRARY;
    }
}
