#include "core/present/entry.h"

#include <assert.h>

#include "core/base/sort.h"
#include "core/present/tables.h"

static const struct column entry_columns[] = {
    {"  share", QUANTITY_TOTAL, FORM_SHARE, 9},
    {"total", QUANTITY_TOTAL, FORM_FIGURE, 8},
    {"self", QUANTITY_SELF, FORM_FIGURE, 4},
    {"calls", QUANTITY_CALLS, FORM_FIGURE, 7},
    {"per call", QUANTITY_CALLS_PER_CALL, FORM_FIGURE, 3},
    {0},
};

/* For a file that gives, as gprof does, the self and the calls of each arc. */
static const struct column gprof_entry_columns[] = {
    {"  share", QUANTITY_TOTAL, FORM_SHARE, 6},
    {"total", QUANTITY_TOTAL, FORM_FIGURE, 1},
    {"self", QUANTITY_SELF, FORM_FIGURE, 9},
    {"children", QUANTITY_CHILDREN, FORM_FIGURE, 8},
    {"calls", QUANTITY_CALLS, FORM_FIGURE, 10},
    {"per call", QUANTITY_CALLS_PER_CALL, FORM_FIGURE, 3},
    {0},
};

static const struct column compared_entry_columns[] = {
    {"  before", QUANTITY_TOTAL, FORM_BEFORE, 6},
    {"after", QUANTITY_TOTAL, FORM_AFTER, 6},
    {"+/- total", QUANTITY_TOTAL, FORM_FIGURE, 9},
    {"before", QUANTITY_CALLS, FORM_BEFORE, 1},
    {"after", QUANTITY_CALLS, FORM_AFTER, 1},
    {"+/- calls", QUANTITY_CALLS, FORM_FIGURE, 5},
    {0},
};

/* A cycle's members are listed as arcs from it. */
static struct estimates estimates_of(const struct view *view, const struct arc_totals *arc)
{
    return is_cycle(view->profile, arc->caller) ? function_estimates(view, arc->callee)
                                                : arc_estimates(view, arc);
}

static bool has_other_estimated_callee(const struct entry *entry, uint32_t item)
{
    for (uint32_t i = entry->own_row + 1; i < entry->arcs.count; i++)
        if (i != item && estimates_of(entry->table.view, &entry->arcs.items[i]).total & SIDE_BIT(AFTER))
            return true;
    return false;
}

/* A shared callee that calls nothing has no children to be unsure of. */
static bool children_are_estimate(const struct view *view, const struct row *row, uint32_t callee)
{
    if (!row->estimated.total || row->total.on[AFTER] != row->self.on[AFTER])
        return row->estimated.total;
    const uint32_t entered = cycle_or_self(view->profile, callee);
    const struct function_totals *totals = &view->totals->functions[entered];
    return totals->total.on[AFTER] != totals->self.on[AFTER] || function_estimates(view, entered).total;
}

/* The share of a sole caller, or of a callee that surely takes everything, is exact whatever it is of. */
static void mark_arc_row(struct row *row, const struct entry *entry, uint32_t item)
{
    const struct view *view = entry->table.view;
    const struct arc_totals *arc = &entry->arcs.items[item];
    row_mark(row, estimates_of(view, arc));
    row->children_are_estimate =
        children_are_estimate(view, row, item < entry->own_row ? entry->function : row->function);
    const bool own_is_estimate = function_estimates(view, entry->function).total & SIDE_BIT(AFTER);
    const bool takes_all = row->total.on[AFTER] == row->whole.on[AFTER];
    if (item < entry->own_row && takes_all)
        row->share_is_estimate = arc_guessed_sides(view, arc) & SIDE_BIT(AFTER);
    else if (takes_all && row->share_is_estimate)
        row->share_is_estimate = has_other_estimated_callee(entry, item);
    else if (own_is_estimate && row->total.on[AFTER] != 0)
        row->share_is_estimate = true;
}

static struct row entry_row(const struct table *table, uint32_t item)
{
    const struct entry *entry = table->source;
    const struct view *view = table->view;
    struct row own = function_row(view, entry->function);
    own.whole = own.total;
    own.share_is_estimate = false;
    own.children_are_estimate = own.estimated.total;
    own.blank = QUANTITY_BIT(QUANTITY_CALLS_PER_CALL);
    if (item == entry->own_row)
        return own;
    const struct arc_totals *arc = &entry->arcs.items[item];
    const bool is_caller = item < entry->own_row, is_inner = arc_is_inner(view->profile, arc);
    const uint32_t entered = cycle_or_self(view->profile, arc->callee);
    struct row row = row_new(view, is_caller ? arc->caller : arc->callee);
    row.indent = 2;
    row.self = arc->self;
    row.total = arc->total;
    row.calls = arc->calls;
    /* An arc into a cycle carries a part of the whole cycle's cost and calls. */
    row.whole = is_caller && !is_inner ? view->totals->functions[entered].total : own.total;
    row.all_calls = is_inner ? COST_UNKNOWN : entry->outer_calls[entered];
    row.caller_calls = own.calls;
    row.blank = is_caller || is_cycle(view->profile, entry->function) ? own.blank : 0;
    mark_arc_row(&row, entry, item);
    return row;
}

static const struct column *columns_for(const struct view *view, struct extent extent)
{
    if (profile_has(view->profile, HAS_TWO_SIDES))
        return compared_entry_columns;
    for (uint32_t i = 0; i < view->totals->arcs.count && extent.has_arcs; i++)
        if (cost_is_known(view->totals->arcs.items[i].self))
            return gprof_entry_columns;
    return entry_columns;
}

void entry_init(struct entry *entry, const struct view *view)
{
    const struct profile *profile = view->profile;
    *entry = (struct entry){.function = NO_ID, .cycles = cycle_members_new(profile)};
    struct extent extent = table_extent(view);
    extent.has_arcs = profile_has(profile, HAS_ARC_CALLS);
    if (view->sharing || view->totals->guesses)
        extent.estimated =
            QUANTITY_BIT(QUANTITY_SELF) | QUANTITY_BIT(QUANTITY_TOTAL) | QUANTITY_BIT(QUANTITY_CHILDREN);
    extent.known |= QUANTITY_BIT(QUANTITY_CHILDREN);
    table_init(&entry->table, view, columns_for(view, extent), extent);
    entry->table.make_row = entry_row;
    entry->table.source = entry;
    entry->outer_calls = alloc(profile->functions.count, sizeof *entry->outer_calls);
    for (uint32_t i = 0; i < profile->functions.count; i++)
        entry->outer_calls[i] = view_calls(view, i);
    for (uint32_t i = 0; i < profile->arcs.count; i++) {
        const struct arc *arc = &profile->arcs.items[i];
        for (int side = 0; side < SIDES && arc->caller == arc->callee; side++)
            entry->outer_calls[arc->callee].on[side] -= known_or(arc->calls.on[side], 0);
    }
}

static uint64_t key_by_index(const struct view *view, const struct arc_totals *arc, enum direction way)
{
    return profile_function(view->profile, arc_far_end(arc, way))->index;
}

/* Puts the arcs that have no row yet into rows, heaviest first; calls and then indexes settle ties. */
static void add_rows(struct entry *entry, enum direction way, struct task *task)
{
    const struct view *view = entry->table.view;
    const uint32_t first = entry->table.items.count, count = entry->arcs.count - first;
    const struct arc_totals *arcs = entry->arcs.items;
    struct keyed *order = alloc_zeroed(count, sizeof *order);
    for (uint32_t i = 0; i < count && task_goes_on(task, 1); i++)
        order[i] = (struct keyed){key_by_index(view, &arcs[first + i], way), first + i};
    sort_keyed_in_task(order, count, task);
    for (uint32_t i = 0; i < count && task_goes_on(task, 1); i++)
        order[i].key = key_descending(cost_weight(arcs[order[i].id].calls));
    sort_keyed_in_task(order, count, task);
    for (uint32_t i = 0; i < count && task_goes_on(task, 1); i++)
        order[i].key = key_descending(view_order(view, arcs[order[i].id].total));
    sort_keyed_in_task(order, count, task);
    for (uint32_t i = 0; i < count && task_goes_on(task, 1); i++)
        array_push(&entry->table.items, order[i].id);
    free(order);
}

static void add_arcs(struct entry *entry, uint32_t function, enum direction way, struct task *task)
{
    const struct view *view = entry->table.view;
    /* What a cycle's members call among themselves is no part of the entry for the cycle as a whole. */
    const bool lists_inner = function == entry->function;
    const uint32_t count = totals_arc_count(view->totals, function, way);
    for (uint32_t i = 0; i < count && task_goes_on(task, 4); i++) {
        const struct arc_totals *arc = totals_arc(view->totals, function, way, i);
        const bool is_wanted = !entry->only || entry->only[arc_far_end(arc, way)];
        if (is_wanted && (lists_inner || !arc_is_inner(view->profile, arc)))
            array_push(&entry->arcs, *arc);
    }
}

static void add_members(struct entry *entry, enum direction way, struct task *task)
{
    const uint32_t cycle = entry->function, *next = entry->cycles->next;
    for (uint32_t member = next[cycle]; member != NO_ID && task_goes_on(task, 4); member = next[member]) {
        if (way == CALLERS) {
            add_arcs(entry, member, CALLERS, task);
        } else {
            const struct row own = function_row(entry->table.view, member);
            array_push(&entry->arcs, (struct arc_totals){cycle, member, own.self, own.total, own.calls});
        }
    }
}

static void add_neighbours(struct entry *entry, enum direction way, struct task *task)
{
    add_arcs(entry, entry->function, way, task);
    if (is_cycle(entry->table.view->profile, entry->function))
        add_members(entry, way, task);
    add_rows(entry, way, task);
}

static void clear_rows(struct entry *entry)
{
    entry->own_row = 0;
    entry->arcs.count = 0;
    entry->table.items.count = 0;
}

bool entry_show(struct entry *entry, uint32_t function, const bool *only)
{
    entry->only = only;
    entry->function = function;
    clear_rows(entry);
    if (function == NO_ID)
        return true;
    struct task task = view_task(entry->table.view, "listing calls");
    add_neighbours(entry, CALLERS, &task);
    table_reverse(&entry->table);
    entry->own_row = entry->arcs.count;
    array_push(&entry->arcs, (struct arc_totals){function, function});
    array_push(&entry->table.items, entry->own_row);
    add_neighbours(entry, CALLEES, &task);
    if (task.is_cancelled)
        clear_rows(entry);
    assert(entry->table.items.count == entry->arcs.count);
    return !task.is_cancelled;
}

void entry_free(struct entry *entry)
{
    table_free(&entry->table);
    cycle_members_free(entry->cycles);
    free(entry->arcs.items);
    free(entry->outer_calls);
    *entry = (struct entry){.function = NO_ID};
}
