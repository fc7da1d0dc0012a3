#include "formats/read/gprof/listing.h"

#include "core/base/scan.h"
#include "core/query/cycles.h"

static const struct function *function_at(const struct listing *listing, uint32_t function)
{
    return profile_function(builder_profile(listing->builder), function);
}

static double figure_of(const struct listing *listing, enum figure figure, uint32_t function)
{
    const struct metric *metric = &builder_profile(listing->builder)->metrics.items[listing->metric];
    return column_get(&metric->columns[figure], function).on[AFTER];
}

/* Keeps `functions` in step with the builder's. */
static uint32_t track(struct listing *listing, uint32_t function, uint32_t namesake)
{
    if (function == listing->functions.count)
        array_push(&listing->functions, (struct listed){namesake == NO_ID ? function : namesake, UNKNOWN});
    return function;
}

/* --inline-file-names writes "name (FILE:LINE)". */
static uint32_t find_namesake(struct listing *listing, struct text name)
{
    struct function_spec spec = {name}, placed = {name};
    if (scan_suffix(&placed.name, ")") && scan_line_number(&placed.name, &placed.line) &&
        scan_after_last(&placed.name, " (", &placed.file))
        spec = placed;
    return track(listing, builder_function(listing->builder, spec), NO_ID);
}

static uint32_t add_namesake(struct listing *listing, uint32_t namesake)
{
    const struct function *first = function_at(listing, namesake);
    const struct function_spec spec = {
        .name = text_of(first->name), .file = text_of(first->file), .tag = listing->functions.count};
    return track(listing, builder_function(listing->builder, spec), namesake);
}

static uint32_t find_cycle(struct listing *listing, uint32_t number)
{
    return track(listing, builder_cycle(listing->builder, number), NO_ID);
}

uint32_t listing_function(struct listing *listing, const struct gprof_row *row)
{
    uint32_t function = id_map_get(&listing->by_index, row->index);
    if (function != NO_ID)
        return function;
    function = row->is_whole_cycle ? find_cycle(listing, row->cycle) : find_namesake(listing, row->name);
    if (function_at(listing, function)->index && !row->is_whole_cycle)
        function = add_namesake(listing, function);
    builder_index(listing->builder, function, row->index);
    id_map_set(&listing->by_index, row->index, function);
    if (row->cycle && !row->is_whole_cycle)
        builder_join_cycle(listing->builder, function, find_cycle(listing, row->cycle));
    return function;
}

void listing_add_flat_row(struct listing *listing, const struct gprof_row *row)
{
    struct flat_row flat = {NO_ID, NO_ID, row->self, row->calls};
    if (row->index) {
        flat.function = listing_function(listing, row);
        listing->functions.items[flat.function].has_flat_row = true;
    } else {
        flat.namesake = find_namesake(listing, row->name);
    }
    array_push(&listing->flat_rows, flat);
}

void listing_add_entry(struct listing *listing, uint32_t function, const struct gprof_row *row)
{
    struct builder *builder = listing->builder;
    *builder_figure(builder, FUNCTION_SELF, function, listing->metric) = row->self;
    *builder_figure(builder, FUNCTION_TOTAL, function, listing->metric) = row->self + row->children;
    *builder_calls(builder, function) =
        row->calls + (row->is_whole_cycle ? 0 : known_or(row->recursive_calls, 0));
    listing->functions.items[function].calls = row->calls;
    listing->functions.items[function].children = row->children;
    /* A member's children leave out the other members. */
    if (function_at(listing, function)->cycle != NO_ID)
        builder_flag_function(builder, function, FUNCTION_TOTAL_ESTIMATED);
}

bool listing_contradicts(const struct listing *listing, const struct gprof_row *entry)
{
    const uint32_t function = id_map_get(&listing->by_index, entry->index);
    /* A member may have only the figures from under its cycle's entry, which can differ. */
    if (function == NO_ID || function_at(listing, function)->cycle != NO_ID)
        return false;
    const double total = figure_of(listing, FUNCTION_TOTAL, function);
    return is_known(total) &&
           (total != entry->self + entry->children ||
            known_or(listing->functions.items[function].calls, 0) != known_or(entry->calls, 0));
}

bool listing_contradicts_flat_row(const struct listing *listing, const struct gprof_row *row)
{
    bool has_entry = false;
    for (uint32_t i = 0; i < listing->functions.count; i++) {
        const double self = figure_of(listing, FUNCTION_SELF, i);
        if (!is_known(self) || !text_is(row->name, function_at(listing, i)->name))
            continue;
        if (self == row->self)
            return false;
        has_entry = true;
    }
    return has_entry;
}

void listing_add_arc(struct listing *listing, uint32_t caller, uint32_t callee, const struct gprof_row *row)
{
    struct builder *builder = listing->builder;
    if ((function_at(listing, caller)->flags | function_at(listing, callee)->flags) & FUNCTION_CYCLE)
        return;
    /* The entries at both ends list the arc, so its figures are set and not added. */
    const uint32_t arc = builder_arc(builder, caller, callee);
    *builder_arc_calls(builder, arc) = row->calls;
    if (row->kind != ROW_ARC)
        return;
    *builder_figure(builder, ARC_SELF, arc, listing->metric) = row->self;
    *builder_figure(builder, ARC_TOTAL, arc, listing->metric) = row->self + row->children;
    const uint32_t entered = cycle_or_self(builder_profile(builder), callee);
    double *calls = builder_calls(builder, entered);
    *calls = known_or(*calls, row->all_calls);
    if (row->calls < row->all_calls)
        builder_flag_function(builder, callee, FUNCTION_SHARED_OUT);
    double *children = &listing->functions.items[entered].children;
    *children = fmax(*children, row->children);
}

/* Where an excerpt lacks the callees that a total comes from, any of them may be shared. */
static void flag_missing_callees(struct listing *listing, double last_digit)
{
    const struct profile *profile = builder_profile(listing->builder);
    const cost_column *totals = &profile->metrics.items[listing->metric].columns[ARC_TOTAL];
    double *explained = alloc_zeroed(listing->functions.count, sizeof *explained);
    for (uint32_t i = 0; i < profile->arcs.count; i++) {
        const double total = column_get(totals, i).on[AFTER];
        /* An arc's two figures are rounded, and so are its caller's children. */
        if (is_known(total))
            explained[cycle_or_self(profile, profile->arcs.items[i].caller)] += total + 1.5 * last_digit;
    }
    for (uint32_t i = 0; i < listing->functions.count; i++) {
        if (function_at(listing, i)->cycle == NO_ID && listing->functions.items[i].children > explained[i]) {
            builder_flag_function(listing->builder, i, FUNCTION_SHARED_OUT);
            builder_flag_function(listing->builder, i, FUNCTION_TOTAL_ESTIMATED);
        }
    }
    free(explained);
}

static uint64_t match_key(uint32_t namesake, bool by_figures, double self, double calls)
{
    const double figures[] = {known_or(self, -1), known_or(calls, 0)};
    return id_pair(namesake, by_figures ? hash_bytes(figures, sizeof figures) : 0);
}

/* Pairs off the flat rows and the functions that are still single, by name and perhaps by figures. */
static void match_flat_rows(struct listing *listing, bool by_figures)
{
    struct id_map queues = {0};
    uint32_t *next = alloc_ids(listing->functions.count);
    for (uint32_t i = listing->functions.count; i-- > 0;) {
        const struct listed *listed = &listing->functions.items[i];
        if (listed->has_flat_row)
            continue;
        const uint64_t key =
            match_key(listed->namesake, by_figures, figure_of(listing, FUNCTION_SELF, i), listed->calls);
        next[i] = id_map_get(&queues, key);
        id_map_set(&queues, key, i);
    }
    for (uint32_t i = 0; i < listing->flat_rows.count; i++) {
        struct flat_row *row = &listing->flat_rows.items[i];
        if (row->function != NO_ID)
            continue;
        const uint64_t key = match_key(row->namesake, by_figures, row->self, row->calls);
        const uint32_t function = id_map_get(&queues, key);
        if (function == NO_ID || listing->functions.items[function].has_flat_row)
            continue;
        row->function = function;
        listing->functions.items[function].has_flat_row = true;
        if (next[function] != NO_ID)
            id_map_set(&queues, key, next[function]);
    }
    free(next);
    id_map_free(&queues);
}

void listing_finish(struct listing *listing, double last_digit)
{
    flag_missing_callees(listing, last_digit);
    match_flat_rows(listing, true);
    match_flat_rows(listing, false);
    for (uint32_t i = 0; i < listing->flat_rows.count; i++) {
        const struct flat_row *row = &listing->flat_rows.items[i];
        const uint32_t function =
            row->function != NO_ID ? row->function : add_namesake(listing, row->namesake);
        double *self = builder_figure(listing->builder, FUNCTION_SELF, function, listing->metric);
        *self = known_or(*self, row->self);
        double *calls = builder_calls(listing->builder, function);
        *calls = known_or(*calls, row->calls);
    }
    id_map_free(&listing->by_index);
    free(listing->functions.items);
    free(listing->flat_rows.items);
}
