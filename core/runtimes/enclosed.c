#include "core/runtimes/enclosed.h"

#include "core/model/totals.h"
#include "core/runtimes/runtime.h"

static bool encloses(const struct function *function)
{
    const struct role *role = function_role(function);
    return role->category != CATEGORY_PROGRAM && role->category != CATEGORY_PROFILER &&
           role->category != CATEGORY_SCHEDULER && role->category != CATEGORY_WAITING;
}

static bool is_only_a_name(const struct profile *profile, const struct function *function)
{
    return !*function->module && !*function->file && function->role == NO_ROLE &&
           profile->homes.items[function->home].standing == STANDING_MINE;
}

/* Goes on from the functions that have a source to all that they call and that have none, which get the same.
 * It does not enter a function that encloses. */
static void spread(const struct profile *profile, uint32_t *sources, struct task *task)
{
    id_list pending = {0};
    for (uint32_t i = 0; i < profile->functions.count; i++)
        if (sources[i] != NO_ID)
            array_push(&pending, i);
    while (pending.count && !task->is_cancelled) {
        const uint32_t caller = pending.items[--pending.count];
        for (uint32_t i = 0; i < totals_arc_count(profile->totals, caller, CALLEES) && task_goes_on(task, 1);
             i++) {
            const uint32_t callee = totals_arc(profile->totals, caller, CALLEES, i)->callee;
            if (sources[callee] == NO_ID && !encloses(profile_function(profile, callee))) {
                sources[callee] = sources[caller];
                array_push(&pending, callee);
            }
        }
    }
    free(pending.items);
}

static bool has_both_kinds(const struct profile *profile)
{
    bool has_encloser = false, has_mere_name = false;
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        has_encloser |= encloses(profile_function(profile, i));
        has_mere_name |= is_only_a_name(profile, profile_function(profile, i));
    }
    return has_encloser && has_mere_name;
}

void enclosed_move_home(struct profile *profile, struct task *task)
{
    if (!has_both_kinds(profile))
        return;
    uint32_t *roots = alloc_ids(profile->functions.count), *enclosers = alloc_ids(profile->functions.count);
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        if (encloses(profile_function(profile, i)))
            enclosers[i] = i;
        else if (totals_arc_count(profile->totals, i, CALLERS) == 0)
            roots[i] = i;
    }
    spread(profile, roots, task);
    spread(profile, enclosers, task);
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        struct function *function = &profile->functions.items[i];
        if (roots[i] == NO_ID && enclosers[i] != NO_ID && is_only_a_name(profile, function))
            function->home = profile_function(profile, enclosers[i])->home;
    }
    free(roots);
    free(enclosers);
}
