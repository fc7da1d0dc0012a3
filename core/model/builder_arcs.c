/* The part of the builder that takes arcs, lines, cycles and their figures. */
#include "core/model/builder_parts.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/base/id_map.h"

void builder_use_arcs(struct builder *builder)
{
    builder->profile->body = BODY_ARCS;
}

enum { MOST_LISTED = 16 };

struct arc_lookup {
    const struct profile *profile;
    uint32_t caller, callee;
};

static bool is_arc(const void *key, uint32_t id)
{
    const struct arc_lookup *lookup = key;
    const struct arc *arc = &lookup->profile->arcs.items[id];
    return arc->callee == lookup->callee && arc->caller == lookup->caller;
}

static uint32_t hash_arc(const void *key)
{
    const struct arc_lookup *lookup = key;
    const uint64_t ends = id_pair(lookup->caller, lookup->callee);
    return hash_bytes(&ends, sizeof ends);
}

static const struct owned_kind ARCS = {MOST_LISTED, hash_arc, is_arc};

uint32_t builder_find_arc(const struct builder *builder, uint32_t caller, uint32_t callee)
{
    return owned_index_find(&builder->arcs, ARCS, caller,
                            &(struct arc_lookup){builder->profile, caller, callee});
}

uint32_t builder_arc(struct builder *builder, uint32_t caller, uint32_t callee)
{
    uint32_t arc = builder_find_arc(builder, caller, callee);
    if (arc == NO_ID) {
        arc = builder->profile->arcs.count;
        array_push(&builder->profile->arcs, (struct arc){caller, callee, COST_UNKNOWN});
        owned_index_add(&builder->arcs, ARCS, caller, &(struct arc_lookup){builder->profile, caller, callee},
                        arc);
    }
    return arc;
}

struct line_lookup {
    const struct profile *profile;
    struct source_line line;
};

static bool is_line(const void *key, uint32_t id)
{
    const struct line_lookup *lookup = key;
    const struct source_line *a = &lookup->line, *b = &lookup->profile->lines.items[id];
    return a->function == b->function && a->line == b->line && a->file == b->file && a->module == b->module &&
           a->offset == b->offset && a->width == b->width;
}

static uint32_t hash_line(const void *key)
{
    const struct source_line *line = &((const struct line_lookup *)key)->line;
    const uint64_t parts[] = {id_pair(line->function, line->line), (uintptr_t)line->file ^ line->offset};
    return hash_bytes(parts, sizeof parts);
}

uint32_t builder_line(struct builder *builder, uint32_t function, struct text file, uint32_t line)
{
    return builder_line_of_code(builder, file, (struct source_line){.function = function, .line = line});
}

uint32_t builder_line_of_code(struct builder *builder, struct text file, struct source_line place)
{
    struct profile *profile = builder->profile;
    place.file = builder_string(builder, file);
    const struct line_lookup lookup = {profile, place};
    const struct owned_kind kind = {MOST_LISTED, hash_line, is_line};
    uint32_t id = owned_index_find(&builder->lines, kind, place.function, &lookup);
    if (id == NO_ID) {
        id = profile->lines.count;
        array_push(&profile->lines, lookup.line);
        owned_index_add(&builder->lines, kind, place.function, &lookup, id);
    }
    return id;
}

struct cost *builder_cost(struct builder *builder, enum figure figure, uint32_t item, uint32_t metric)
{
    cost_column *column = &builder->profile->metrics.items[metric].columns[figure];
    while (column->count <= item)
        array_push(column, COST_UNKNOWN);
    return &column->items[item];
}

double *builder_figure(struct builder *builder, enum figure figure, uint32_t item, uint32_t metric)
{
    return &builder_cost(builder, figure, item, metric)->on[AFTER];
}

double *builder_arc_calls(struct builder *builder, uint32_t arc)
{
    return &builder->profile->arcs.items[arc].calls.on[AFTER];
}

uint32_t builder_cycle(struct builder *builder, uint32_t number)
{
    char name[48];
    snprintf(name, sizeof name, "<cycle %" PRIu32 " as a whole>", number);
    const uint32_t cycle = builder_function(builder, (struct function_spec){text_of(name), .tag = NO_ID});
    builder_flag_function(builder, cycle, FUNCTION_CYCLE);
    builder->profile->functions.items[cycle].cycle_number = number;
    return cycle;
}

void builder_join_cycle(struct builder *builder, uint32_t function, uint32_t cycle)
{
    if (!(profile_function(builder->profile, function)->flags & FUNCTION_CYCLE))
        builder->profile->functions.items[function].cycle = cycle;
}
