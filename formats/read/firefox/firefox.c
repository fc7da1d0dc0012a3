/* The Firefox Profiler's files: processed, as samply and the profiler's page save them, or as Gecko writes
 * them. */
#include "core/base/id_map.h"
#include "core/model/threads.h"
#include "formats/read/common/json_walk.h"
#include "formats/read/common/metrics.h"
#include "formats/read/common/reader_symbols.h"
#include "formats/read/common/series.h"
#include "formats/read/firefox/frames.h"

enum weighing { BY_SAMPLES, BY_TRACED_TIME, BY_BYTES, BY_CPU, WEIGHINGS };

struct firefox {
    struct reader *reader;
    struct firefox_document document;
    struct firefox_tables tables;
    struct id_map
        frames; /* by row, and whether it is a leaf; one more than the builder's, and 0 for the root */
    struct series series[WEIGHINGS];
};

static enum claim firefox_sniff(struct text line, struct text previous)
{
    (void)previous;
    const struct text keys = json_sniffable(line);
    if (keys.length == 0)
        return CLAIM_NONE;
    if (json_has_key(line, "preprocessedProfileVersion") || json_has_key(line, "stackTable") ||
        json_has_key(line, "frameTable") || json_has_key(line, "breakpadId"))
        return CLAIM_CERTAIN;
    const bool has_top =
        json_has_key(line, "meta") || json_has_key(line, "libs") || json_has_key(line, "threads");
    return has_top && (text_holds(keys, "\"preprocessedProfileVersion\"") ||
                       text_holds(keys, "\"stackTable\"") || text_holds(keys, "\"frameTable\"") ||
                       text_holds(keys, "\"breakpadId\"") || text_holds(keys, "\"stackwalk\""))
               ? CLAIM_CERTAIN
               : CLAIM_NONE;
}

static bool has_rows(const column *table)
{
    for (int i = 0; i < COLUMNS; i++)
        if (table[i].count)
            return true;
    return false;
}

static void choose_tables(struct firefox *firefox, const struct firefox_thread *thread)
{
    const struct firefox_thread *shared = firefox->document.threads.items;
    struct firefox_tables *tables = &firefox->tables;
    const column *frames_before = tables->of[FRAMES];
    for (int i = 0; i < TABLES; i++)
        tables->of[i] = i == SAMPLES || has_rows(thread->tables[i]) ? thread->tables[i] : shared->tables[i];
    tables->strings = thread->strings.count ? &thread->strings : &shared->strings;
    tables->libraries = thread->libraries.count
                            ? &thread->libraries
                            : &firefox->document.processes.items[thread->process].libraries;
    if (tables->of[FRAMES] != frames_before)
        id_map_free(&firefox->frames);
}

static void push_frame(struct firefox *firefox, uint32_t row, bool is_leaf)
{
    const uint64_t key = (uint64_t)row * 2 + is_leaf;
    uint32_t known = id_map_get(&firefox->frames, key);
    if (known == NO_ID) {
        known = firefox_frame(&firefox->tables, row, is_leaf) + 1;
        id_map_set(&firefox->frames, key, known);
    }
    if (known)
        reader_push(firefox->reader, known - 1);
}

/* A caller's row comes before its callee's, so the walk ends. */
static uint32_t sample_of_stack(struct firefox *firefox, uint32_t stack, uint32_t labels)
{
    const column *stacks = firefox->tables.of[STACKS];
    for (uint32_t row = stack, caller; row != NO_ID; row = caller) {
        const uint32_t distance = cell_index(&stacks[COLUMN_PREFIX_OFFSET], row);
        caller =
            distance == NO_ID || distance == 0 ? cell_index(&stacks[COLUMN_PREFIX], row) : row - distance;
        if (row >= stacks[COLUMN_FRAME].count || (caller != NO_ID && caller >= row)) {
            error_set(firefox->reader->error,
                      "stack %u is not in the table of stacks, or comes before its caller", (unsigned)row);
            break;
        }
        push_frame(firefox, cell_index(&stacks[COLUMN_FRAME], row), row == stack);
    }
    return reader_sample(firefox->reader, LEAF_FIRST, labels);
}

static uint32_t labels_of(const struct firefox *firefox, const struct firefox_thread *thread)
{
    const struct dictionary *strings = &firefox->document.strings;
    const struct thread_spec spec = {
        dictionary_key(strings, thread->process_name ? thread->process_name : thread->pid),
        dictionary_key(strings, thread->tid), dictionary_key(strings, thread->name)};
    return builder_thread(firefox->reader->builder, spec);
}

/* In nanoseconds, or 0 if it is no unit of time. */
static double cpu_unit_of(const struct firefox *firefox, const struct firefox_process *process)
{
    const struct text unit = dictionary_key(&firefox->document.strings, process->cpu_unit);
    double scale;
    return unit_standardise(unit, &scale) == UNIT_NANOSECONDS ? scale : 0;
}

static enum weighing weighing_of(const struct firefox *firefox, const struct firefox_thread *thread)
{
    const struct text type = dictionary_key(&firefox->document.strings, thread->weight_type);
    if (text_is(type, "tracing-ms"))
        return BY_TRACED_TIME;
    return text_is(type, "bytes") ? BY_BYTES : BY_SAMPLES;
}

static bool add_weight(struct firefox *firefox, enum weighing weighing, uint32_t sample, double weight,
                       double milliseconds)
{
    static const double largest = 1e20;
    if (!(weight >= 0 && weight < largest))
        return error_set(firefox->reader->error,
                         "a sample weighs %g; a comparison that the profiler's page has saved cannot be read",
                         weight);
    series_add(&firefox->series[weighing], sample, round(weight),
               fabs(milliseconds) < largest ? round(milliseconds * 1e6) : UNKNOWN);
    return true;
}

static bool add_thread(struct firefox *firefox, const struct firefox_thread *thread)
{
    const column *samples = thread->tables[SAMPLES];
    const struct firefox_process *processes = firefox->document.processes.items,
                                 *process = &processes[thread->process];
    const enum weighing weighing = weighing_of(firefox, thread);
    const double cpu_unit = cpu_unit_of(firefox, process), unit = weighing == BY_TRACED_TIME ? 1e6 : 1;
    const double start = process->parent != NO_ID ? process->start - processes[process->parent].start : 0;
    const uint32_t labels = labels_of(firefox, thread);
    choose_tables(firefox, thread);
    struct id_map known = {0};
    double elapsed = 0;
    for (uint32_t i = 0; i < samples[COLUMN_STACK].count && reader_ok(firefox->reader); i++) {
        const uint32_t stack = cell_index(&samples[COLUMN_STACK], i);
        uint32_t sample = id_map_get(&known, stack);
        if (sample == NO_ID) {
            sample = sample_of_stack(firefox, stack, labels);
            id_map_set(&known, stack, sample);
        }
        elapsed += cell(&samples[COLUMN_TIME_DELTAS], i);
        const double time = start + known_or(cell(&samples[COLUMN_TIME], i), elapsed),
                     cpu = cell(&samples[COLUMN_CPU], i) * cpu_unit;
        if (add_weight(firefox, weighing, sample, known_or(cell(&samples[COLUMN_WEIGHT], i), 1) * unit,
                       time) &&
            cpu > 0)
            add_weight(firefox, BY_CPU, sample, cpu, time);
    }
    id_map_free(&known);
    return reader_ok(firefox->reader);
}

static bool add_metrics(struct firefox *firefox)
{
    struct builder *builder = firefox->reader->builder;
    const struct metric_spec specs[WEIGHINGS] = {
        [BY_SAMPLES] =
            {text_of("samples"), UNIT_PLAIN, METRIC_WALL,
             "How many times the profiler looked and found this stack. A thread that waits may count too."},
        [BY_TRACED_TIME] = {text_of("time"), UNIT_NANOSECONDS, METRIC_WALL,
                            "Time by the clock, as it was traced."},
        [BY_BYTES] = {text_of("space"), UNIT_BYTES, METRIC_MEMORY, "Bytes, by where they were allocated."},
        [BY_CPU] = metric_named(text_of("cpu"), UNIT_NANOSECONDS),
    };
    for (enum weighing i = 0; i < WEIGHINGS; i++) {
        struct series *series = &firefox->series[i];
        if (series->sum.samples == 0)
            continue;
        const uint32_t metric = series_add_metric(builder, specs[i], &(struct term){series, 1}, 1);
        if (i == BY_SAMPLES)
            builder_metric_samples(builder, metric, series->sum.weight);
    }
    return builder_profile(builder)->metrics.count > 0 ||
           error_set(firefox->reader->error, "the profile has no samples");
}

static bool firefox_read(struct reader *reader)
{
    struct firefox firefox = {reader};
    firefox.tables = (struct firefox_tables){&firefox.document, .builder = reader->builder,
                                             .symbolizer = reader_new_symbolizer(reader)};
    bool ok = firefox_document_read(&firefox.document, reader);
    for (uint32_t i = 1; ok && i < firefox.document.threads.count; i++)
        ok = add_thread(&firefox, &firefox.document.threads.items[i]);
    ok = ok && add_metrics(&firefox) && symbolizer_finish(firefox.tables.symbolizer);
    for (int i = 0; i < WEIGHINGS; i++)
        series_free(&firefox.series[i]);
    id_map_free(&firefox.frames);
    symbolizer_free(firefox.tables.symbolizer);
    firefox_document_free(&firefox.document);
    return ok;
}

const struct format firefox_format = {
    .name = "firefox",
    .summary = "Firefox Profiler JSON (samply, Firefox)",
    .caveat = "Only the samples are read: not markers, counters or the allocations that Firefox can add.",
    .sniff_line = firefox_sniff,
    .read = firefox_read,
};
