#include "core/present/blame.h"

#include "core/base/id_map.h"
#include "core/base/sum_map.h"
#include "core/query/estimates.h"
#include "core/query/precedence.h"
#include "core/query/samples.h"
#include "core/runtimes/runtimes.h"

enum blamed_as { AS_ENTRY, AS_OWNER, WAYS_TO_BLAME };

/* A mark holds the rank of a function's category, and these bits. */
enum { RANK_MASK = 0x0f, IS_KERNEL = 0x10, IS_OWN = 0x20, IS_SYSCALL_ENTRY = 0x40 };

struct inquiry {
    const struct view *view;
    uint8_t *marks; /* for each function, or frame */
    struct task task;
    unsigned parts;
    struct sum_map charges[MOST_PARTS];
    struct cost in_kernel[MOST_PARTS];
};

/* All but the side tell one culprit from another, so that a culprit's sums come together once sorted. */
static uint64_t charge_key(unsigned rank, enum blamed_as as, uint32_t function, int side)
{
    return id_pair(rank * WAYS_TO_BLAME + as, function) * SIDES + (unsigned)side;
}

static void charge(struct sum_map *charges, unsigned rank, enum blamed_as as, uint32_t function,
                   struct cost cost)
{
    for (int side = 0; side < SIDES; side++)
        if (known_or(cost.on[side], 0) != 0)
            sum_map_add(charges, charge_key(rank, as, function, side), cost.on[side]);
}

/* The frame that says most of an entry: the one after those that every system call passes through or, if the
 * stack ends there, before them.
 */
static uint32_t past_syscall_entries(const struct inquiry *inquiry, struct stack stack, uint32_t entry)
{
    uint32_t at = entry;
    while (at < stack.depth && inquiry->marks[stack.frames[at]] & IS_SYSCALL_ENTRY)
        at++;
    return stack.frames[at < stack.depth ? at : MAX_OF(entry, 1) - 1];
}

/* Returns its cost in the kernel. */
static struct cost charge_sample(const struct inquiry *inquiry, struct sum_map *charges, uint32_t sample)
{
    const struct profile *profile = inquiry->view->profile;
    const struct stack stack = profile_stack(profile, sample);
    struct cost cost = {0};
    view_add_sample(inquiry->view, sample, &cost);
    unsigned rank = LAST_RANK;
    uint32_t entry = NO_ID, owner = NO_ID, own = NO_ID;
    bool in_kernel = false;
    for (uint32_t i = 0; i < stack.depth; i++) {
        const uint8_t mark = inquiry->marks[stack.frames[i]];
        in_kernel |= mark & IS_KERNEL;
        if ((mark & RANK_MASK) < rank) {
            rank = mark & RANK_MASK;
            entry = past_syscall_entries(inquiry, stack, i);
            owner = own;
        }
        if (mark & IS_OWN)
            own = stack.frames[i];
    }
    owner = rank == LAST_RANK ? own : owner;
    if (entry != NO_ID)
        charge(charges, rank, AS_ENTRY, profile->frames.items[entry].function, cost);
    if (owner != NO_ID)
        charge(charges, rank, AS_OWNER, profile->frames.items[owner].function, cost);
    return in_kernel ? cost : (struct cost){0};
}

static void charge_samples(void *context, unsigned part, struct range samples, struct task *task)
{
    struct inquiry *inquiry = context;
    struct sum_map charges = inquiry->charges[part];
    struct cost in_kernel = inquiry->in_kernel[part];
    for (uint32_t i = samples.begin; i < samples.end && !task->is_cancelled; i++)
        if (view_keeps(inquiry->view, i) &&
            task_goes_on(task, stack_steps(profile_stack(inquiry->view->profile, i))))
            in_kernel = cost_sum(in_kernel, charge_sample(inquiry, &charges, i));
    inquiry->charges[part] = charges;
    inquiry->in_kernel[part] = in_kernel;
}

/* Without stacks, a category is its functions' selves, and only their direct callers can be blamed. */
static void charge_arcs(struct inquiry *inquiry)
{
    const struct totals *totals = inquiry->view->totals;
    for (uint32_t i = 0; i < inquiry->view->profile->functions.count && task_goes_on(&inquiry->task, 1);
         i++) {
        const unsigned rank = inquiry->marks[i] & RANK_MASK;
        if (view_lists(inquiry->view, i) && (rank != LAST_RANK || inquiry->marks[i] & IS_OWN))
            charge(inquiry->charges, rank, rank == LAST_RANK ? AS_OWNER : AS_ENTRY, i,
                   totals->functions[i].self);
    }
    for (uint32_t i = 0; i < totals->arcs.count && task_goes_on(&inquiry->task, 1); i++) {
        const struct arc_totals *arc = &totals->arcs.items[i];
        const unsigned rank = inquiry->marks[arc->callee] & RANK_MASK;
        if (rank != LAST_RANK && inquiry->marks[arc->caller] & IS_OWN)
            charge(inquiry->charges, rank, AS_OWNER, arc->caller, arc->total);
    }
}

static bool has_estimated_arc(const struct inquiry *inquiry, uint32_t function, unsigned rank)
{
    const struct totals *totals = inquiry->view->totals;
    for (uint32_t i = 0; i < totals_arc_count(totals, function, CALLEES); i++) {
        const struct arc_totals *arc = totals_arc(totals, function, CALLEES, i);
        if ((inquiry->marks[arc->callee] & RANK_MASK) == rank && arc_estimates(inquiry->view, arc).total)
            return true;
    }
    return false;
}

static void mark_estimates(struct blame *blame, const struct inquiry *inquiry)
{
    for (enum category category = 0; category < CATEGORY_COUNT; category++) {
        struct culprit *owners = blame->categories[category].owners;
        for (int i = 0; i < MOST_BLAMED && owners[i].function != NO_ID; i++)
            owners[i].is_estimate =
                category == CATEGORY_PROGRAM
                    ? function_estimates(inquiry->view, owners[i].function).self != 0
                    : has_estimated_arc(inquiry, owners[i].function, category_rank(category));
    }
}

static uint8_t *mark_functions(const struct view *view, struct task *task)
{
    uint8_t *marks = function_ranks(view->profile, view->selection.metric);
    const uint8_t kernel = category_rank(CATEGORY_KERNEL);
    for (uint32_t i = 0; i < view->profile->functions.count && task_goes_on(task, 1); i++) {
        const unsigned flags = profile_function(view->profile, i)->flags;
        if (marks[i] == kernel || flags & FUNCTION_KERNEL)
            marks[i] |= IS_KERNEL;
        if (roles[profile_function(view->profile, i)->role].trait == TRAIT_SYSCALL_ENTRY)
            marks[i] |= IS_SYSCALL_ENTRY;
        if (!(flags & (FUNCTION_LIBRARY | FUNCTION_UNNAMED)) && view_lists(view, i))
            marks[i] |= IS_OWN;
    }
    return marks;
}

static void consider(struct culprit *best, struct culprit rival, const struct view *view)
{
    for (int i = 0; i < MOST_BLAMED && view_rank(view, rival.cost) > 0; i++) {
        if (best[i].function == NO_ID || view_rank(view, rival.cost) > view_rank(view, best[i].cost)) {
            const struct culprit displaced = best[i];
            best[i] = rival;
            rival = displaced;
        }
    }
}

struct ranking {
    struct blame *blame;
    const struct view *view;
    uint64_t culprit; /* whose sums are coming: a key without its side, or NO_KEY */
    struct cost cost;
};

static void take_charge(void *context, struct sum_slot charge)
{
    struct ranking *ranking = context;
    if (ranking->culprit != charge.key / SIDES && ranking->culprit != NO_KEY) {
        const uint64_t kind = ranking->culprit >> 32;
        struct category_blame *category =
            &ranking->blame->categories[category_with_rank((unsigned)(kind / WAYS_TO_BLAME))];
        consider(kind % WAYS_TO_BLAME == AS_ENTRY ? category->entries : category->owners,
                 (struct culprit){(uint32_t)ranking->culprit, ranking->cost}, ranking->view);
        ranking->cost = (struct cost){0};
    }
    ranking->culprit = charge.key / SIDES;
    ranking->cost.on[charge.key % SIDES] += charge.sum;
}

static void blame_nobody(struct blame *blame)
{
    *blame = (struct blame){0};
    for (struct category_blame *category = blame->categories; category < blame->categories + CATEGORY_COUNT;
         category++)
        for (int i = 0; i < MOST_BLAMED; i++)
            category->entries[i].function = category->owners[i].function = NO_ID;
}

static void rank_charges(struct blame *blame, struct inquiry *inquiry)
{
    struct ranking ranking = {blame, inquiry->view, NO_KEY};
    sum_maps_drain(inquiry->charges, inquiry->parts, take_charge, &ranking, &inquiry->task);
    take_charge(&ranking, (struct sum_slot){NO_KEY, 0});
    for (struct category_blame *category = blame->categories; category < blame->categories + CATEGORY_COUNT;
         category++)
        if (category->entries[0].function != NO_ID)
            category->runtime =
                roles[profile_function(inquiry->view->profile, category->entries[0].function)->role].runtime;
}

static void charge_stacks(struct inquiry *inquiry)
{
    const struct profile *profile = inquiry->view->profile;
    uint8_t *by_function = inquiry->marks;
    inquiry->marks = marks_by_frame(profile, by_function);
    free(by_function);
    parallel_run(
        (struct parallel_loop){{0, profile_sample_count(profile)}, inquiry->parts, charge_samples, inquiry},
        &inquiry->task);
}

bool blame_find(struct blame *blame, const struct view *view)
{
    const struct profile *profile = view->profile;
    const bool has_stacks = profile_has(profile, HAS_STACKS);
    struct inquiry inquiry = {.view = view, .task = view_task(view, "adding up")};
    inquiry.marks = mark_functions(view, &inquiry.task);
    inquiry.parts = parallel_parts(&inquiry.task, profile_steps(profile),
                                   (uint64_t)profile->functions.count * sizeof(struct sum_slot));
    for (unsigned part = 0; part < inquiry.parts; part++)
        sum_map_init(&inquiry.charges[part]);
    if (has_stacks)
        charge_stacks(&inquiry);
    else
        charge_arcs(&inquiry);
    blame_nobody(blame);
    for (unsigned part = 0; part < inquiry.parts; part++)
        blame->in_kernel = cost_sum(blame->in_kernel, inquiry.in_kernel[part]);
    rank_charges(blame, &inquiry);
    if (inquiry.task.is_cancelled)
        blame_nobody(blame);
    else if (!has_stacks)
        mark_estimates(blame, &inquiry);
    free(inquiry.marks);
    return !inquiry.task.is_cancelled;
}
