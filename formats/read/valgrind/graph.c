#include "formats/read/valgrind/graph.h"

#include "core/base/scan.h"

struct record_lookup {
    const struct callgrind_graph *graph;
    struct identity identity;
};

static bool is_record(const void *key, uint32_t id)
{
    const struct record_lookup *lookup = key;
    return memcmp(&lookup->graph->records.items[id].identity, &lookup->identity, sizeof lookup->identity) ==
           0;
}

static uint32_t hash_record(const void *key)
{
    return hash_bytes(&((const struct record_lookup *)key)->identity, sizeof(struct identity));
}

uint32_t graph_record(struct callgrind_graph *graph, struct identity identity)
{
    const struct record_lookup lookup = {graph, identity};
    const struct owned_kind kind = {1, hash_record, is_record};
    uint32_t record = owned_index_find(&graph->record_numbers, kind, identity.name, &lookup);
    if (record == NO_ID) {
        record = graph->records.count;
        array_push(&graph->records, (struct callgrind_record){identity, NO_ID});
        owned_index_add(&graph->record_numbers, kind, identity.name, &lookup, record);
    }
    return record;
}

struct call_lookup {
    const struct callgrind_graph *graph;
    uint64_t ends;
};

static bool is_call(const void *key, uint32_t id)
{
    const struct call_lookup *lookup = key;
    const struct call *call = &lookup->graph->calls.items[id];
    return id_pair(call->caller, call->callee) == lookup->ends;
}

static uint32_t hash_call(const void *key)
{
    return hash_bytes(&((const struct call_lookup *)key)->ends, sizeof(uint64_t));
}

uint32_t graph_call(struct callgrind_graph *graph, uint32_t caller, uint32_t callee)
{
    enum { MOST_LISTED = 16 };
    const struct call_lookup lookup = {graph, id_pair(caller, callee)};
    const struct owned_kind kind = {MOST_LISTED, hash_call, is_call};
    uint32_t call = owned_index_find(&graph->call_numbers, kind, caller, &lookup);
    if (call == NO_ID) {
        call = graph->calls.count;
        array_push(&graph->calls, (struct call){caller, callee, NO_ID});
        owned_index_add(&graph->call_numbers, kind, caller, &lookup, call);
    }
    return call;
}

static bool scan_depth(struct text *name)
{
    struct text rest = *name, digits;
    uint64_t depth;
    if (!scan_after_last(&rest, "'", &digits) || !parse_integer(digits, &depth) || depth < 2 || !rest.length)
        return false;
    *name = rest;
    return true;
}

uint32_t graph_function(struct callgrind_graph *graph, uint32_t record)
{
    struct callgrind_record *found = &graph->records.items[record];
    if (found->function == NO_ID) {
        struct function_spec spec = {dictionary_key(&graph->strings, found->identity.name),
                                     dictionary_key(&graph->strings, found->identity.object),
                                     dictionary_key(&graph->strings, found->identity.file)};
        found->is_nested = scan_depth(&spec.name);
        found->function = builder_function(graph->builder, spec);
        graph->has_nested |= found->is_nested;
    }
    return found->function;
}

void graph_match_callees(struct callgrind_graph *graph)
{
    struct id_map defined = {0};
    for (uint32_t i = 0; i < graph->records.count; i++) {
        const struct callgrind_record *record = &graph->records.items[i];
        if (record->function != NO_ID) {
            id_map_set(&defined, id_pair(record->identity.name, record->identity.file), i);
            id_map_set(&defined, id_pair(record->identity.name, NO_ID), i);
        }
    }
    for (uint32_t i = 0; i < graph->records.count; i++) {
        struct callgrind_record *record = &graph->records.items[i];
        uint32_t match = id_map_get(&defined, id_pair(record->identity.name, record->identity.file));
        if (match == NO_ID)
            match = id_map_get(&defined, id_pair(record->identity.name, NO_ID));
        if (record->function == NO_ID && match != NO_ID)
            *record = graph->records.items[match];
    }
    id_map_free(&defined);
}

void graph_add_arcs(struct callgrind_graph *graph)
{
    /* A converter from a sampling profiler writes 0 for every count. */
    bool counts_calls = false;
    for (uint32_t i = 0; i < graph->calls.count; i++)
        counts_calls |= graph->calls.items[i].count > 0;
    for (uint32_t i = 0; i < graph->calls.count; i++) {
        struct call *call = &graph->calls.items[i];
        const uint32_t callee = graph_function(graph, call->callee);
        call->arc = builder_arc(graph->builder, graph_function(graph, call->caller), callee);
        if (counts_calls) {
            add_figure(builder_arc_calls(graph->builder, call->arc), call->count);
            add_figure(builder_calls(graph->builder, callee), call->count);
        }
    }
}

void graph_free(struct callgrind_graph *graph)
{
    dictionary_free(&graph->strings);
    owned_index_free(&graph->record_numbers);
    free(graph->records.items);
    owned_index_free(&graph->call_numbers);
    free(graph->calls.items);
    for (size_t i = 0; i < LIMIT_METRICS; i++) {
        free(graph->selves[i].items);
        free(graph->call_costs[i].items);
    }
}
