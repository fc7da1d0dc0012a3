#include "core/query/crossing.h"

#include "core/base/sort.h"
#include "core/model/components.h"

/* Without recursion one sweep is enough. With it, each takes a part of what is left. */
enum { MOST_SWEEPS = 50 };
static const double NEGLIGIBLE = 1e-6;

struct crossing crossing_new(const struct profile *profile, const struct selection *selection,
                             const bool *included, struct task *task)
{
    struct crossing crossing = {profile, selection, task};
    struct components components =
        components_find(profile->functions.count, profile->arcs.items, profile->arcs.count, task);
    keyed_list order = {0};
    for (uint32_t i = 0; i < profile->functions.count && task_goes_on(task, 1); i++)
        if (included[i])
            array_push(&order, (struct keyed){components.of_node[i], i});
    sort_keyed_in_task(order.items, order.count, task);
    for (uint32_t i = 0; i < order.count; i++)
        array_push(&crossing.order, order.items[i].id);
    crossing.shares = alloc_zeroed(profile->arcs.count, sizeof *crossing.shares);
    free(order.items);
    components_free(&components);
    return crossing;
}

void crossing_free(struct crossing *crossing)
{
    free(crossing->order.items);
    free(crossing->shares);
}

double crossing_weight(const struct crossing *crossing, uint32_t id, double callee_total)
{
    const struct arc *arc = &crossing->profile->arcs.items[id];
    const double all_calls = profile_function(crossing->profile, arc->callee)->calls.on[crossing->side];
    const double by_calls = all_calls > 0 ? callee_total * arc->calls.on[crossing->side] / all_calls : 0;
    const double weight =
        known_or(crossing_figure(crossing, ARC_TOTAL, id).on[crossing->side], known_or(by_calls, 0));
    return arc->caller == arc->callee ? 0 : fmax(weight, 0);
}

void crossing_take_side(struct crossing *crossing, enum side side)
{
    crossing->side = side;
    for (uint32_t i = 0; i < crossing->order.count && !crossing->task->is_cancelled; i++) {
        const uint32_t function = crossing->order.items[i],
                       callers = crossing_caller_count(crossing, function);
        const double total = known_or(crossing_figure(crossing, FUNCTION_TOTAL, function).on[side], 0);
        double sum = 0;
        for (uint32_t nth = 0; nth < callers; nth++)
            sum += crossing_weight(crossing, crossing_arc(crossing, function, nth), total);
        /* What its callers do not account for, it spent as a root. */
        const double whole = fmax(sum, total);
        for (uint32_t nth = 0; nth < callers; nth++) {
            const uint32_t arc = crossing_arc(crossing, function, nth);
            crossing->shares[arc] = whole > 0 ? crossing_weight(crossing, arc, total) / whole : 0;
        }
        task_goes_on(crossing->task, 1 + (uint64_t)callers);
    }
}

static double sum_hidden(const struct crossing *crossing, const double *amounts)
{
    double sum = 0;
    for (uint32_t i = 0; i < crossing->order.count; i++)
        sum += fabs(amounts[crossing->order.items[i]]);
    return sum;
}

static void sweep_up(const struct crossing *crossing, double *amounts)
{
    for (uint32_t i = 0; i < crossing->order.count && task_goes_on(crossing->task, 1); i++) {
        const uint32_t function = crossing->order.items[i];
        const double amount = amounts[function];
        amounts[function] = 0;
        for (uint32_t nth = 0; amount != 0 && nth < crossing_caller_count(crossing, function); nth++) {
            const uint32_t arc = crossing_arc(crossing, function, nth);
            amounts[crossing->profile->arcs.items[arc].caller] += amount * crossing->shares[arc];
            task_goes_on(crossing->task, 1);
        }
    }
}

void crossing_pass_up(const struct crossing *crossing, double *amounts)
{
    const double start = sum_hidden(crossing, amounts);
    double left = start;
    for (int sweep = 0; sweep < MOST_SWEEPS && left > NEGLIGIBLE * start; sweep++) {
        sweep_up(crossing, amounts);
        left = sum_hidden(crossing, amounts);
    }
    /* What is still going round would come out as the rest has. */
    for (uint32_t i = 0; i < crossing->profile->functions.count && left > 0 && left < start; i++)
        amounts[i] *= start / (start - left);
}
