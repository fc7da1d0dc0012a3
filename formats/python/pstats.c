/* Python's pstats: one marshalled dictionary, in which the two counts swap places for a caller.
 *     (file, line, name): (outermost calls, all calls, self seconds, total seconds, callers)
 *     callers = {(file, line, name): (all calls, outermost calls, self seconds, total seconds)} */
#include "core/model/bound.h"
#include "formats/format.h"
#include "formats/python/marshal.h"

enum { KEY_ITEMS = 3, FIGURE_ITEMS = 4 };

struct figures {
    double counts[2], self, total;
};

struct pstats {
    struct marshal marshal;
    struct builder *builder;
    uint32_t metric;
    ARRAY(struct figures) remembered; /* tuples that may be referred to again */
};

static enum claim pstats_sniff(struct text head)
{
    return marshal_starts_keyed_dictionary(head, KEY_ITEMS) ? CLAIM_CERTAIN : CLAIM_NONE;
}

static bool check_tuple(struct pstats *pstats, const struct value *value, int length)
{
    return (value->kind == VALUE_TUPLE && value->number == length &&
            (!value->is_repeat || value->id != NO_ID)) ||
           reader_fail(pstats->marshal.reader, "a tuple of %d items should be here", length);
}

/* Gives NO_ID at the end of the dictionary. */
static bool read_key(struct pstats *pstats, uint32_t *function)
{
    struct marshal *marshal = &pstats->marshal;
    struct value key, file, line, name;
    if (!marshal_next(marshal, &key) || (key.kind != VALUE_END && !check_tuple(pstats, &key, KEY_ITEMS)))
        return false;
    *function = key.id;
    if (key.kind == VALUE_END || key.is_repeat)
        return true;
    if (!marshal_expect(marshal, VALUE_STRING, &file) || !marshal_expect(marshal, VALUE_NUMBER, &line) ||
        !marshal_expect(marshal, VALUE_STRING, &name))
        return false;
    struct function_spec spec = {.name = dictionary_key(&marshal->strings, name.id),
                                 .file = dictionary_key(&marshal->strings, file.id)};
    /* Methods have no class in their names, so only the line tells one __init__ from the next. */
    spec.tag = spec.line = line.number > 0 && line.number <= INT32_MAX ? (uint32_t)line.number : 0;
    if (text_is(spec.file, "~"))
        spec.file.length = 0;
    *function = builder_function(pstats->builder, spec);
    marshal_remember(marshal, &key, *function);
    return true;
}

static double checked_figure(struct pstats *pstats, double number)
{
    if (number >= 0 && number <= (double)UINT64_MAX)
        return number;
    builder_note(pstats->builder,
                 "Some figures are below zero or too large to be real, and are shown as unknown.");
    return UNKNOWN;
}

static bool read_figures(struct pstats *pstats, struct figures *figures)
{
    struct value items[FIGURE_ITEMS];
    for (int i = 0; i < FIGURE_ITEMS; i++)
        if (!marshal_expect(&pstats->marshal, VALUE_NUMBER, &items[i]))
            return false;
    *figures = (struct figures){
        {checked_figure(pstats, items[0].number), checked_figure(pstats, items[1].number)},
        round(checked_figure(pstats, items[2].number * 1e9)),
        round(checked_figure(pstats, items[3].number * 1e9)),
    };
    return true;
}

/* The profile module gives only a count of calls. */
static bool read_arc_figures(struct pstats *pstats, struct figures *figures)
{
    struct value value;
    if (!marshal_next(&pstats->marshal, &value))
        return false;
    if (value.kind == VALUE_NUMBER) {
        *figures = (struct figures){{checked_figure(pstats, value.number)}, UNKNOWN, UNKNOWN};
        return true;
    }
    if (!check_tuple(pstats, &value, FIGURE_ITEMS))
        return false;
    if (value.is_repeat) {
        *figures = pstats->remembered.items[value.id];
        return true;
    }
    if (!read_figures(pstats, figures))
        return false;
    if (value.slot != NO_ID) {
        marshal_remember(&pstats->marshal, &value, pstats->remembered.count);
        array_push(&pstats->remembered, *figures);
    }
    return true;
}

static bool open_dictionary(struct pstats *pstats)
{
    struct value value;
    return marshal_expect(&pstats->marshal, VALUE_DICTIONARY, &value) &&
           (!value.is_repeat || reader_fail(pstats->marshal.reader, "a dictionary is used twice"));
}

/* Two keys can be one function, where their names are cleaned to the same. */
static void add_known(double *figure, double amount)
{
    if (is_known(amount))
        add_figure(figure, amount);
}

static bool read_callers(struct pstats *pstats, uint32_t callee)
{
    if (!open_dictionary(pstats))
        return false;
    for (uint32_t caller; read_key(pstats, &caller);) {
        struct figures figures;
        if (caller == NO_ID)
            return true;
        if (!read_arc_figures(pstats, &figures))
            return false;
        const uint32_t arc = builder_arc(pstats->builder, caller, callee);
        add_known(builder_arc_calls(pstats->builder, arc), figures.counts[0]);
        add_known(builder_figure(pstats->builder, ARC_SELF, arc, pstats->metric), figures.self);
        add_known(builder_figure(pstats->builder, ARC_TOTAL, arc, pstats->metric), figures.total);
    }
    return false;
}

static bool read_function(struct pstats *pstats, uint32_t function)
{
    struct value tuple;
    struct figures figures;
    if (!marshal_next(&pstats->marshal, &tuple) || !check_tuple(pstats, &tuple, FIGURE_ITEMS + 1) ||
        !read_figures(pstats, &figures))
        return false;
    add_known(builder_calls(pstats->builder, function), figures.counts[1]);
    add_known(builder_figure(pstats->builder, FUNCTION_SELF, function, pstats->metric), figures.self);
    add_known(builder_figure(pstats->builder, FUNCTION_TOTAL, function, pstats->metric), figures.total);
    return read_callers(pstats, function);
}

static bool read_functions(struct pstats *pstats)
{
    if (!open_dictionary(pstats))
        return false;
    for (uint32_t function; reader_ok(pstats->marshal.reader) && read_key(pstats, &function);) {
        if (function == NO_ID)
            return true;
        if (!read_function(pstats, function))
            return false;
    }
    return false;
}

static bool pstats_read(struct reader *reader)
{
    const struct metric_spec time = {
        text_of("time"), text_of("nanoseconds"), METRIC_WALL,
        "Time by the clock, whether running or waiting, unless the profiler was given another timer."};
    struct pstats pstats = {{reader}, reader->builder, builder_metric(reader->builder, time)};
    builder_use_arcs(reader->builder);
    const bool ok = read_functions(&pstats);
    if (ok && input_peek(&reader->input, 1).length)
        builder_note(reader->builder, "More bytes follow the profile, and were not read.");
    bound_totals(reader->builder, pstats.metric, UNKNOWN);
    marshal_free(&pstats.marshal);
    free(pstats.remembered.items);
    return ok;
}

const struct format pstats_format = {
    .name = "pstats",
    .summary = "Python's cProfile (pstats)",
    .caveat = "cProfile has callers and callees, but no stacks, and does not see inside C functions. Timing "
              "every call makes small functions look slower than they are.",
    .sniff_bytes = pstats_sniff,
    .read = pstats_read,
};
