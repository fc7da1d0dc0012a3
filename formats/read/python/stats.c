#include "formats/read/python/stats.h"

enum { KEY_ITEMS = 3, FIGURE_ITEMS = 4, MARK_ITEMS = 1, MARK_HEAD_BYTES = 24 };

static const char SAMPLED_MARK[] = "__sampled__";

bool stats_start(struct text head)
{
    return marshal_starts_keyed_dictionary(head, KEY_ITEMS) ||
           (marshal_starts_keyed_dictionary(head, MARK_ITEMS) &&
            text_holds(text_head(head, MARK_HEAD_BYTES), SAMPLED_MARK));
}

static bool check_tuple(struct stats *stats, const struct value *value, int length)
{
    return (value->kind == VALUE_TUPLE && value->number == length &&
            (!value->is_repeat || value->id != NO_ID)) ||
           reader_fail(stats->marshal.reader, "a tuple of %d items should be here", length);
}

/* Reads the items of the tuple that has just started. */
static bool read_key(struct stats *stats, const struct value *tuple, uint32_t *key)
{
    struct marshal *marshal = &stats->marshal;
    struct value file, line, name;
    *key = tuple->id;
    if (!check_tuple(stats, tuple, KEY_ITEMS))
        return false;
    if (tuple->is_repeat)
        return true;
    if (!marshal_expect(marshal, VALUE_STRING, &file) || !marshal_expect(marshal, VALUE_NUMBER, &line) ||
        !marshal_expect(marshal, VALUE_STRING, &name))
        return false;
    *key = stats->keys.count;
    const bool has_line = line.number > 0 && line.number <= INT32_MAX;
    array_push(&stats->keys, (struct stats_key){file.id, name.id, has_line ? (uint32_t)line.number : 0});
    marshal_remember(marshal, tuple, *key);
    return true;
}

static double checked_figure(struct stats *stats, double number)
{
    if (number >= 0 && number <= (double)UINT64_MAX)
        return number;
    builder_note(stats->marshal.reader->builder,
                 "Some figures are below zero or too large to be real, and are shown as unknown.");
    return UNKNOWN;
}

static bool read_figures(struct stats *stats, struct stats_figures *figures)
{
    struct value items[FIGURE_ITEMS];
    for (int i = 0; i < FIGURE_ITEMS; i++)
        if (!marshal_expect(&stats->marshal, VALUE_NUMBER, &items[i]))
            return false;
    *figures = (struct stats_figures){
        {checked_figure(stats, items[0].number), checked_figure(stats, items[1].number)},
        round(checked_figure(stats, items[2].number * 1e9)),
        round(checked_figure(stats, items[3].number * 1e9)),
    };
    return true;
}

/* For the arc that is to be added next. */
static bool read_arc_figures(struct stats *stats, struct stats_figures *figures)
{
    struct value value;
    if (!marshal_next(&stats->marshal, &value))
        return false;
    if (value.kind == VALUE_NUMBER) {
        *figures = (struct stats_figures){{checked_figure(stats, value.number), UNKNOWN}, UNKNOWN, UNKNOWN};
        return true;
    }
    if (!check_tuple(stats, &value, FIGURE_ITEMS))
        return false;
    if (value.is_repeat) {
        *figures = stats->arcs.items[value.id].figures;
        return true;
    }
    if (!read_figures(stats, figures))
        return false;
    marshal_remember(&stats->marshal, &value, stats->arcs.count);
    return true;
}

static bool open_dictionary(struct stats *stats)
{
    struct value value;
    return marshal_expect(&stats->marshal, VALUE_DICTIONARY, &value) &&
           (!value.is_repeat || reader_fail(stats->marshal.reader, "a dictionary is used twice"));
}

static bool read_callers(struct stats *stats, uint32_t callee)
{
    if (!open_dictionary(stats))
        return false;
    for (struct value key; marshal_next(&stats->marshal, &key);) {
        if (key.kind == VALUE_END)
            return true;
        struct stats_arc arc = {.callee = callee};
        if (!read_key(stats, &key, &arc.caller) || !read_arc_figures(stats, &arc.figures))
            return false;
        array_push(&stats->arcs, arc);
    }
    return false;
}

static bool read_entry(struct stats *stats, const struct value *key)
{
    struct value tuple;
    struct stats_entry entry;
    if (!read_key(stats, key, &entry.key) || !marshal_next(&stats->marshal, &tuple) ||
        !check_tuple(stats, &tuple, FIGURE_ITEMS + 1) || !read_figures(stats, &entry.figures))
        return false;
    array_push(&stats->entries, entry);
    return read_callers(stats, entry.key);
}

/* ('__sampled__',): True */
static bool read_mark(struct stats *stats)
{
    struct marshal *marshal = &stats->marshal;
    struct value name, truth;
    if (!marshal_expect(marshal, VALUE_STRING, &name))
        return false;
    if (!text_is(dictionary_key(&marshal->strings, name.id), SAMPLED_MARK))
        return reader_fail(marshal->reader, "a key of one item that is not %s", SAMPLED_MARK);
    stats->says_sampled = true;
    return marshal_expect(marshal, VALUE_NUMBER, &truth);
}

bool stats_read(struct stats *stats)
{
    if (!open_dictionary(stats))
        return false;
    for (struct value key; reader_ok(stats->marshal.reader) && marshal_next(&stats->marshal, &key);) {
        if (key.kind == VALUE_END)
            return true;
        const bool is_mark = key.kind == VALUE_TUPLE && key.number == MARK_ITEMS && !key.is_repeat;
        if (!(is_mark ? read_mark(stats) : read_entry(stats, &key)))
            return false;
    }
    return false;
}

void stats_free(struct stats *stats)
{
    marshal_free(&stats->marshal);
    free(stats->keys.items);
    free(stats->entries.items);
    free(stats->arcs.items);
}

struct function_spec stats_function(const struct stats *stats, uint32_t key)
{
    const struct dictionary *strings = &stats->marshal.strings;
    struct function_spec spec = {.name = dictionary_key(strings, stats->keys.items[key].name),
                                 .file = dictionary_key(strings, stats->keys.items[key].file)};
    if (text_is(spec.file, "~"))
        spec.file.length = 0;
    return spec;
}

struct metric_spec cprofile_metric(void)
{
    return (struct metric_spec){
        text_of("time"), UNIT_NANOSECONDS, METRIC_WALL,
        "Time by the clock, whether running or waiting, unless the profiler was given another timer."};
}
