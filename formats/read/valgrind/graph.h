/* A callgrind file's call graph as it is written, and how that becomes totals. Valgrind keeps a record of
 * a function for each depth of recursion, "f" and "f'2", and the profile has them as one function. */
#ifndef NCPROF_FORMATS_READ_VALGRIND_GRAPH_H
#define NCPROF_FORMATS_READ_VALGRIND_GRAPH_H

#include "core/base/id_map.h"
#include "core/base/limits.h"
#include "core/base/owned_index.h"
#include "core/model/builder.h"

/* Numbers in the graph's `strings`. */
struct identity {
    uint32_t object, file, name;
};

struct callgrind_record {
    struct identity identity;
    uint32_t function; /* NO_ID while it has only been called */
    bool is_nested;    /* within another call of the same function */
};

struct call {
    uint32_t caller, callee; /* records */
    uint32_t arc;            /* the builder's, once that is known */
    double count;
};

typedef ARRAY(double) amounts;

/* All but the builder start zeroed. */
struct callgrind_graph {
    struct builder *builder;
    struct dictionary strings;
    struct owned_index record_numbers; /* by name */
    ARRAY(struct callgrind_record) records;
    struct owned_index call_numbers; /* by caller */
    ARRAY(struct call) calls;
    amounts selves[LIMIT_METRICS], call_costs[LIMIT_METRICS]; /* by record and by call; may be short */
    bool has_nested;
};

/* Each finds the item, or adds it. */
uint32_t graph_record(struct callgrind_graph *graph, struct identity identity);
uint32_t graph_call(struct callgrind_graph *graph, uint32_t caller, uint32_t callee);

/* The builder's function for a record. */
uint32_t graph_function(struct callgrind_graph *graph, uint32_t record);

/* For producers that leave out a callee's file or object even where it is not the caller's: takes each
 * record that was only called for the function of that name that has costs. */
void graph_match_callees(struct callgrind_graph *graph);

/* Gives the builder the functions and arcs, with their calls. */
void graph_add_arcs(struct callgrind_graph *graph);

void graph_free(struct callgrind_graph *graph);

static inline double *amount_at(amounts *list, uint32_t item)
{
    while (list->count <= item)
        array_push(list, 0);
    return &list->items[item];
}

#endif
