#include "core/summary/blame.h"

#include "core/summary/runtimes.h"
#include "core/util/id_map.h"
#include "core/view/samples.h"

enum part_played { AS_ENTRY, AS_OWNER, PARTS_PLAYED };

enum { CATEGORY_BITS = 0x0f, IS_KERNEL = 0x10, IS_OWN = 0x20, IS_DOOR = 0x40 };

struct charge {
    struct culprit culprit;
    enum category category;
    enum part_played part;
};

struct inquiry {
    const struct view *view;
    uint8_t *marks; /* for each function, or frame: its category and the bits above */
    ARRAY(struct charge) charges;
    struct id_map charge_numbers;
    struct cost in_kernel;
};

static void charge(struct inquiry *inquiry, enum category category, enum part_played part, uint32_t function,
                   struct cost cost)
{
    const uint64_t key = id_pair(function, category * PARTS_PLAYED + part);
    uint32_t number = id_map_get(&inquiry->charge_numbers, key);
    if (number == NO_ID) {
        number = inquiry->charges.count;
        array_push(&inquiry->charges, (struct charge){{function}, category, part});
        id_map_set(&inquiry->charge_numbers, key, number);
    }
    for (int side = 0; side < SIDES; side++)
        inquiry->charges.items[number].culprit.cost.on[side] += known_or(cost.on[side], 0);
}

/* The frame that says most of an entry: the one after the doors or, if the stack ends there, before them. */
static uint32_t past_doors(const struct inquiry *inquiry, struct stack stack, uint32_t entry)
{
    uint32_t at = entry;
    while (at < stack.depth && inquiry->marks[stack.frames[at]] & IS_DOOR)
        at++;
    return stack.frames[at < stack.depth ? at : MAX_OF(entry, 1) - 1];
}

static void charge_sample(struct inquiry *inquiry, uint32_t sample)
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
        charge(inquiry, category, AS_ENTRY, profile->frames.items[entry].function, cost);
    if (owner != NO_ID)
        charge(inquiry, category, AS_OWNER, profile->frames.items[owner].function, cost);
    if (in_kernel)
        inquiry->in_kernel = cost_sum(inquiry->in_kernel, cost);
}

/* Without stacks, a category is its functions' selves, and only their direct callers can be blamed. */
static void charge_arcs(struct inquiry *inquiry)
{
    const struct totals *totals = inquiry->view->totals;
    for (uint32_t i = 0; i < inquiry->view->profile->functions.count; i++) {
        const enum category category = inquiry->marks[i] & CATEGORY_BITS;
        if (view_lists(inquiry->view, i) && (category != CATEGORY_PROGRAM || inquiry->marks[i] & IS_OWN))
            charge(inquiry, category, category == CATEGORY_PROGRAM ? AS_OWNER : AS_ENTRY, i,
                   totals->functions[i].self);
    }
    for (uint32_t i = 0; i < totals->arcs.count; i++) {
        const struct arc_totals *arc = &totals->arcs.items[i];
        const enum category category = inquiry->marks[arc->callee] & CATEGORY_BITS;
        if (category != CATEGORY_PROGRAM && inquiry->marks[arc->caller] & IS_OWN)
            charge(inquiry, category, AS_OWNER, arc->caller, arc->total);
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

void blame_find(struct blame *blame, const struct view *view)
{
    struct inquiry inquiry = {.view = view, .marks = mark_functions(view)};
    if (view->profile->body == BODY_ARCS) {
        charge_arcs(&inquiry);
    } else {
        uint8_t *by_function = inquiry.marks;
        inquiry.marks = marks_by_frame(view->profile, by_function);
        free(by_function);
        for (uint32_t i = 0; i < profile_sample_count(view->profile); i++)
            if (view_keeps(view, i))
                charge_sample(&inquiry, i);
    }
    *blame = (struct blame){.in_kernel = inquiry.in_kernel};
    for (int i = 0; i < CATEGORY_COUNT * MOST_BLAMED; i++) {
        struct category_blame *category = &blame->categories[i / MOST_BLAMED];
        category->entries[i % MOST_BLAMED].function = category->owners[i % MOST_BLAMED].function = NO_ID;
    }
    for (const struct charge *at = inquiry.charges.items;
         at && at < inquiry.charges.items + inquiry.charges.count; at++) {
        struct category_blame *category = &blame->categories[at->category];
        rank(at->part == AS_ENTRY ? category->entries : category->owners, at->culprit, view);
    }
    for (struct category_blame *category = blame->categories; category < blame->categories + CATEGORY_COUNT;
         category++)
        if (category->entries[0].function != NO_ID)
            category->runtime =
                roles[profile_function(view->profile, category->entries[0].function)->role].runtime;
    free(inquiry.marks);
    free(inquiry.charges.items);
    id_map_free(&inquiry.charge_numbers);
}
