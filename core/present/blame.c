#include "core/present/blame.h"

#include "core/base/id_map.h"
#include "core/base/sum_map.h"
#include "core/query/estimates.h"
#include "core/query/samples.h"
#include "core/runtimes/runtimes.h"

enum part_played { AS_ENTRY, AS_OWNER, PARTS_PLAYED };

enum { CATEGORY_BITS = 0x0f, IS_KERNEL = 0x10, IS_OWN = 0x20, IS_DOOR = 0x40 };

struct inquiry {
    const struct view *view;
    uint8_t *marks; /* for each function, or frame: its category and the bits above */
    struct sum_map charges[PARALLEL_PARTS];
    struct cost in_kernel[PARALLEL_PARTS];
};

/* All but the side tell one culprit from another, so that a culprit's sums come together once sorted. */
static uint64_t charge_key(enum category category, enum part_played part, uint32_t function, int side)
{
    return id_pair(category * PARTS_PLAYED + part, function) * SIDES + (unsigned)side;
}

static void charge(struct sum_map *charges, enum category category, enum part_played part, uint32_t function,
                   struct cost cost)
{
    for (int side = 0; side < SIDES; side++)
        if (known_or(cost.on[side], 0) != 0)
            sum_map_add(charges, charge_key(category, part, function, side), cost.on[side]);
}

/* The frame that says most of an entry: the one after the doors or, if the stack ends there, before them. */
static uint32_t past_doors(const struct inquiry *inquiry, struct stack stack, uint32_t entry)
{
    uint32_t at = entry;
    while (at < stack.depth && inquiry->marks[stack.frames[at]] & IS_DOOR)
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
    enum category category = CATEGORY_PROGRAM;
    uint32_t entry = NO_ID, owner = NO_ID, own = NO_ID;
    bool in_kernel = false;
    for (uint32_t i = 0; i < stack.depth; i++) {
        const uint8_t mark = inquiry->marks[stack.frames[i]];
        in_kernel |= mark & IS_KERNEL;
        if ((mark & CATEGORY_BITS) < category) {
            category = mark & CATEGORY_BITS;
            entry = past_doors(inquiry, stack, i);
            owner = own;
        }
        if (mark & IS_OWN)
            own = stack.frames[i];
    }
    owner = category == CATEGORY_PROGRAM ? own : owner;
    if (entry != NO_ID)
        charge(charges, category, AS_ENTRY, profile->frames.items[entry].function, cost);
    if (owner != NO_ID)
        charge(charges, category, AS_OWNER, profile->frames.items[owner].function, cost);
    return in_kernel ? cost : (struct cost){0};
}

static void charge_samples(void *context, unsigned part, struct range samples)
{
    struct inquiry *inquiry = context;
    struct sum_map charges = inquiry->charges[part];
    struct cost in_kernel = inquiry->in_kernel[part];
    for (uint32_t i = samples.begin; i < samples.end; i++)
        if (view_keeps(inquiry->view, i))
            in_kernel = cost_sum(in_kernel, charge_sample(inquiry, &charges, i));
    inquiry->charges[part] = charges;
    inquiry->in_kernel[part] = in_kernel;
}

/* Without stacks, a category is its functions' selves, and only their direct callers can be blamed. */
static void charge_arcs(struct inquiry *inquiry)
{
    const struct totals *totals = inquiry->view->totals;
    for (uint32_t i = 0; i < inquiry->view->profile->functions.count; i++) {
        const enum category category = inquiry->marks[i] & CATEGORY_BITS;
        if (view_lists(inquiry->view, i) && (category != CATEGORY_PROGRAM || inquiry->marks[i] & IS_OWN))
            charge(inquiry->charges, category, category == CATEGORY_PROGRAM ? AS_OWNER : AS_ENTRY, i,
                   totals->functions[i].self);
    }
    for (uint32_t i = 0; i < totals->arcs.count; i++) {
        const struct arc_totals *arc = &totals->arcs.items[i];
        const enum category category = inquiry->marks[arc->callee] & CATEGORY_BITS;
        if (category != CATEGORY_PROGRAM && inquiry->marks[arc->caller] & IS_OWN)
            charge(inquiry->charges, category, AS_OWNER, arc->caller, arc->total);
    }
}

static bool has_estimated_arc(const struct inquiry *inquiry, uint32_t function, enum category category)
{
    const struct totals *totals = inquiry->view->totals;
    for (uint32_t i = 0; i < totals_arc_count(totals, function, CALLEES); i++) {
        const struct arc_totals *arc = totals_arc(totals, function, CALLEES, i);
        if ((inquiry->marks[arc->callee] & CATEGORY_BITS) == category &&
            arc_estimates(inquiry->view, arc).total)
            return true;
    }
    return false;
}

static void mark_estimates(struct blame *blame, const struct inquiry *inquiry)
{
    for (enum category category = 0; category < CATEGORY_COUNT; category++) {
        struct culprit *owners = blame->categories[category].owners;
        for (int i = 0; i < MOST_BLAMED && owners[i].function != NO_ID; i++)
            owners[i].is_estimate = category == CATEGORY_PROGRAM
                                        ? function_estimates(inquiry->view, owners[i].function).self != 0
                                        : has_estimated_arc(inquiry, owners[i].function, category);
    }
}

static uint8_t *mark_functions(const struct view *view)
{
    uint8_t *marks = runtimes_categories(view->profile, view->selection.metric);
    for (uint32_t i = 0; i < view->profile->functions.count; i++) {
        const unsigned flags = profile_function(view->profile, i)->flags;
        if (marks[i] == CATEGORY_KERNEL || flags & FUNCTION_KERNEL)
            marks[i] |= IS_KERNEL;
        if (roles[profile_function(view->profile, i)->role].trait == TRAIT_DOOR)
            marks[i] |= IS_DOOR;
        if (!(flags & (FUNCTION_LIBRARY | FUNCTION_UNNAMED)) && view_lists(view, i))
            marks[i] |= IS_OWN;
    }
    return marks;
}

static void rank(struct culprit *best, struct culprit rival, const struct view *view)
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
        struct category_blame *category = &ranking->blame->categories[kind / PARTS_PLAYED];
        rank(kind % PARTS_PLAYED == AS_ENTRY ? category->entries : category->owners,
             (struct culprit){(uint32_t)ranking->culprit, ranking->cost}, ranking->view);
        ranking->cost = (struct cost){0};
    }
    ranking->culprit = charge.key / SIDES;
    ranking->cost.on[charge.key % SIDES] += charge.sum;
}

static void rank_charges(struct blame *blame, struct inquiry *inquiry)
{
    for (struct category_blame *category = blame->categories; category < blame->categories + CATEGORY_COUNT;
         category++)
        for (int i = 0; i < MOST_BLAMED; i++)
            category->entries[i].function = category->owners[i].function = NO_ID;
    struct ranking ranking = {blame, inquiry->view, NO_KEY};
    sum_maps_drain(inquiry->charges, PARALLEL_PARTS, take_charge, &ranking);
    take_charge(&ranking, (struct sum_slot){NO_KEY, 0});
    for (struct category_blame *category = blame->categories; category < blame->categories + CATEGORY_COUNT;
         category++)
        if (category->entries[0].function != NO_ID)
            category->runtime =
                roles[profile_function(inquiry->view->profile, category->entries[0].function)->role].runtime;
}

void blame_find(struct blame *blame, const struct view *view)
{
    struct inquiry inquiry = {.view = view, .marks = mark_functions(view)};
    for (int part = 0; part < PARALLEL_PARTS; part++)
        sum_map_init(&inquiry.charges[part]);
    if (view->profile->body == BODY_ARCS) {
        charge_arcs(&inquiry);
    } else {
        uint8_t *by_function = inquiry.marks;
        inquiry.marks = marks_by_frame(view->profile, by_function);
        free(by_function);
        parallel_for((struct range){0, profile_sample_count(view->profile)}, charge_samples, &inquiry, NULL);
    }
    *blame = (struct blame){.in_kernel = cost_sum(inquiry.in_kernel[0], inquiry.in_kernel[1])};
    rank_charges(blame, &inquiry);
    if (view->profile->body == BODY_ARCS)
        mark_estimates(blame, &inquiry);
    free(inquiry.marks);
}
