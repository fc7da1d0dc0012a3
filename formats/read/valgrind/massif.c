/* Massif's snapshots, of which the peak is read. Its tree is upside down: the rows under a row are its
 * callers. */
#include "core/base/scan.h"
#include "formats/read/common/metrics.h"
#include "formats/read/common/reader.h"

/* Massif looks for a peak only when memory is freed, so a heap that grows to the end has none, or an early
 * one. A snapshot that is larger than it by less than this is within Massif's own inaccuracy. */
static const double CLEARLY_LARGER = 1.05;

#define MORE_TREES "Record with --detailed-freq=1."

struct massif_row {
    uint64_t children;
    double bytes;
    uint32_t text;
};

struct snapshot {
    ARRAY(struct massif_row) rows;
    uint64_t missing; /* rows that are yet to come */
    bool is_peak;
};

struct massif {
    struct reader *reader;
    struct dictionary texts; /* the values are their frames */
    struct snapshot best, current;
    double largest;         /* bytes in any snapshot, with a tree or not */
    double below_threshold; /* bytes whose callers are not given */
};

/* nCHILDREN: BYTES TEXT */
static bool parse_row(struct text *line, struct massif_row *row)
{
    uint64_t bytes;
    scan_blanks(line);
    if (!scan_literal(line, "n") || !scan_integer(line, &row->children) || !scan_literal(line, ":") ||
        !scan_blanks(line) || !scan_integer(line, &bytes) || !scan_blanks(line))
        return false;
    row->bytes = (double)bytes;
    return row->children < NO_ID;
}

static enum claim massif_sniff(struct text line, struct text previous)
{
    (void)previous;
    struct massif_row row;
    if (text_starts(line, "time_unit: "))
        return CLAIM_CERTAIN;
    return text_starts(line, "heap_tree=") || parse_row(&line, &row) ? CLAIM_LIKELY : CLAIM_NONE;
}

/* 0xADDRESS: NAME (FILE:LINE), or NAME (in MODULE). NO_ID for the top row, and for those that sum up small
 * callers. */
static uint32_t make_frame(struct builder *builder, struct text text)
{
    struct frame_spec spec = {0};
    if (!scan_address(&text, &spec.address) || !scan_literal(&text, ":"))
        return NO_ID;
    struct text name = text = trim(text), place;
    if (scan_suffix(&name, ")") && scan_after_last(&name, " (", &place)) {
        if (scan_literal(&place, "in "))
            spec.function.module = place;
        else if (scan_line_number(&place, &spec.line))
            spec.file = place;
        else
            name = text;
    } else {
        name = text;
    }
    if (!text_is(name, "???"))
        spec.function.name = name;
    return builder_frame(builder, spec);
}

static bool is_better(const struct snapshot *next, const struct snapshot *best)
{
    if (best->rows.count == 0 || next->is_peak)
        return true;
    return next->rows.items[0].bytes > best->rows.items[0].bytes * (best->is_peak ? CLEARLY_LARGER : 1);
}

static void end_snapshot(struct massif *massif)
{
    const struct snapshot best = massif->best, current = massif->current;
    const bool is_whole = current.rows.count && current.missing == 0;
    if (current.rows.count && !is_whole)
        builder_note(massif->reader->builder,
                     "A snapshot lacks some of its rows, and was left out. The file may have been cut off.");
    if (is_whole && is_better(&current, &best)) {
        massif->best = current;
        massif->current = best;
    }
    massif->current.rows.count = 0;
    massif->current.missing = 0;
}

static void read_line(struct massif *massif, struct text line)
{
    struct snapshot *current = &massif->current;
    struct massif_row row;
    uint64_t bytes;
    if (scan_literal(&line, "mem_heap_B=")) {
        if (parse_integer(line, &bytes))
            massif->largest = fmax(massif->largest, (double)bytes);
    } else if (scan_literal(&line, "heap_tree=")) {
        end_snapshot(massif);
        current->is_peak = text_is(line, "peak");
        current->missing = !text_is(line, "empty");
    } else if (!parse_row(&line, &row)) {
        return;
    } else if (current->missing == 0) {
        reader_skip_line(massif->reader);
    } else {
        row.text = dictionary_add(&massif->texts, line);
        current->missing += row.children - 1;
        array_push(&current->rows, row);
    }
}

struct open_row {
    uint64_t children; /* yet to come */
    double rest;       /* the bytes whose stacks end here */
    uint32_t depth;    /* of the stack above it */
};

static bool add_samples(struct massif *massif, uint32_t metric)
{
    struct reader *reader = massif->reader;
    ARRAY(struct open_row) path = {0};
    for (uint32_t i = 0; i < massif->best.rows.count && reader_ok(reader); i++) {
        const struct massif_row *row = &massif->best.rows.items[i];
        uint32_t *frame = &massif->texts.entries.items[row->text].value;
        if (*frame == NO_ID)
            *frame = make_frame(reader->builder, dictionary_key(&massif->texts, row->text));
        if (path.count) {
            array_last(&path).children--;
            array_last(&path).rest -= row->bytes;
        }
        array_push(&path, (struct open_row){row->children, row->bytes, reader->stack.count});
        if (*frame != NO_ID)
            reader_push(reader, *frame);
        else if (i > 0)
            massif->below_threshold += row->bytes;
        for (; path.count && array_last(&path).children == 0; path.count--) {
            if (array_last(&path).rest > 0)
                builder_add_value(reader->builder,
                                  builder_sample(reader->builder, &reader->stack, LEAF_FIRST, NO_LABELS),
                                  metric, array_last(&path).rest);
            reader->stack.count = array_last(&path).depth;
        }
    }
    free(path.items);
    return reader_ok(reader);
}

static void note_missed_peak(const struct massif *massif, uint32_t metric)
{
    struct builder *builder = massif->reader->builder;
    const double shown = massif->best.rows.items[0].bytes;
    if (massif->largest <= shown * CLEARLY_LARGER)
        return;
    builder_metric_total(builder, metric, massif->largest, false);
    builder_metric_is_estimate(builder, metric);
    builder_note(builder,
                 "No snapshot near the peak has a tree. The figures are of a moment when the heap had %.0f%% "
                 "of that size. " MORE_TREES,
                 100 * shown / massif->largest);
}

static bool build(struct massif *massif)
{
    if (massif->best.rows.count == 0)
        return reader_fail(massif->reader, "no snapshot has a whole tree. " MORE_TREES);
    const uint32_t metric = builder_metric(massif->reader->builder, metric_at_peak());
    if (!add_samples(massif, metric))
        return false;
    note_missed_peak(massif, metric);
    builder_note_short_stacks(
        massif->reader->builder,
        (struct lost_callers){massif->below_threshold / massif->best.rows.items[0].bytes,
                              "end at Massif's threshold", "Record with --threshold=0."});
    return true;
}

static bool massif_read(struct reader *reader)
{
    struct massif massif = {reader};
    for (struct text line; reader_line(reader, &line);) {
        if (text_starts(line, "time_unit: ") && (massif.best.rows.count || massif.current.rows.count)) {
            reader_repeat_line(reader);
            break;
        }
        read_line(&massif, line);
    }
    end_snapshot(&massif);
    const bool ok = reader_ok(reader) && build(&massif);
    dictionary_free(&massif.texts);
    free(massif.best.rows.items);
    free(massif.current.rows.items);
    return ok;
}

const struct format massif_format = {
    .name = "massif",
    .summary = "Valgrind's Massif",
    .caveat = "Massif does not see stacks, static data or mmap.",
    .sniff_line = massif_sniff,
    .read = massif_read,
};
