/* jemalloc's heap profiles: for each stack "@ ADDRESSES" and "t*: OBJECTS: BYTES [OBJECTS: BYTES]", and then
 * the memory map. */
#include "core/base/scan.h"
#include "formats/read/common/allocators.h"
#include "formats/read/common/memory_map.h"
#include "formats/read/common/metrics.h"

enum pair { IN_USE, EVER, PAIRS };

struct amount {
    double objects, bytes;
};

struct heap_record {
    struct range addresses;
    struct amount of[PAIRS];
};

/* The stacks wait for the map, which says which of their frames are jemalloc's own. */
struct jemalloc {
    struct reader *reader;
    struct process *process;
    uint64_t rate; /* mean bytes between samples */
    ARRAY(uint64_t) addresses;
    ARRAY(struct heap_record) records;
    bool has_heading, awaits_figures, counts_freed, has_map;
};

static bool parse_heading(struct text line, uint64_t *rate)
{
    return scan_literal(&line, "heap_v2/") && parse_integer(line, rate);
}

static bool scan_amount(struct text *line, struct amount *amount)
{
    uint64_t objects, bytes;
    scan_blanks(line);
    if (!scan_integer(line, &objects) || !scan_literal(line, ":") || !scan_blanks(line) ||
        !scan_integer(line, &bytes))
        return false;
    *amount = (struct amount){(double)objects, (double)bytes};
    return true;
}

static bool parse_figures(struct text line, struct amount *of)
{
    return scan_literal(&line, "t*:") && scan_amount(&line, &of[IN_USE]) && scan_blanks(&line) &&
           scan_literal(&line, "[") && scan_amount(&line, &of[EVER]) && scan_literal(&line, "]");
}

static enum claim jemalloc_sniff(struct text line, struct text previous)
{
    struct amount of[PAIRS];
    line = trim(line);
    if (parse_heading(line, &(uint64_t){0}))
        return CLAIM_CERTAIN;
    const bool is_stack = text_starts(line, "@ 0x") && text_starts(trim(previous), "t");
    return is_stack || parse_figures(line, of) ? CLAIM_LIKELY : CLAIM_NONE;
}

static void read_stack(struct jemalloc *heap, struct text line)
{
    struct heap_record record = {{heap->addresses.count}};
    for (uint64_t address; scan_blanks(&line) && scan_address(&line, &address);)
        array_push(&heap->addresses, address);
    record.addresses.end = heap->addresses.count;
    heap->records.count -= heap->awaits_figures;
    if (line.length || heap->awaits_figures)
        reader_skip_line(heap->reader);
    heap->awaits_figures = line.length == 0;
    if (heap->awaits_figures)
        array_push(&heap->records, record);
}

/* The lines of single threads add up to that of t*, and the t* before the first stack is of the whole file.
 */
static void read_line(struct jemalloc *heap, struct text line)
{
    if (scan_literal(&line, "@")) {
        read_stack(heap, line);
    } else if (heap->awaits_figures && parse_figures(line, array_last(&heap->records).of)) {
        heap->awaits_figures = false;
        heap->counts_freed |= array_last(&heap->records).of[EVER].objects > 0;
    } else if (!text_starts(line, "t")) {
        heap->has_map |= process_read_map_line(heap->process, line);
    }
}

/* The chance that an object is sampled grows with its size. */
static struct amount scaled(struct amount amount, uint64_t rate)
{
    if (rate == 0 || amount.objects == 0 || amount.bytes == 0)
        return amount;
    const double scale = -1 / expm1(-amount.bytes / amount.objects / (double)rate);
    return (struct amount){round(amount.objects * scale), round(amount.bytes * scale)};
}

static bool is_in_jemalloc(const struct jemalloc *heap, uint32_t nth)
{
    return text_starts(text_base_name(process_path_at(heap->process, heap->addresses.items[nth])),
                       "libjemalloc");
}

static void add_record(struct jemalloc *heap, const struct heap_record *record)
{
    struct reader *reader = heap->reader;
    uint32_t first = record->addresses.begin;
    while (first + 1 < record->addresses.end && is_in_jemalloc(heap, first))
        first++;
    for (uint32_t i = first; i < record->addresses.end; i++)
        reader_push(reader, process_frame(heap->process, heap->addresses.items[i], true));
    const uint32_t sample = reader_sample(reader, LEAF_FIRST, NO_LABELS);
    for (uint32_t pair = IN_USE; pair <= heap->counts_freed; pair++) {
        const struct amount amount = scaled(record->of[pair], heap->rate);
        builder_add_value(reader->builder, sample, 2 * pair, amount.bytes);
        builder_add_value(reader->builder, sample, 2 * pair + 1, amount.objects);
    }
}

static bool build(struct jemalloc *heap)
{
    static const char *const names[PAIRS][2] = {{"inuse_space", "inuse_objects"},
                                                {"alloc_space", "alloc_objects"}};
    struct reader *reader = heap->reader;
    if (!heap->has_heading)
        return reader_fail(
            reader, "the line heap_v2/RATE is missing, and without it the samples cannot be scaled up");
    if (heap->records.count == 0)
        return reader_fail(reader, "no stack found: nothing that was sampled is in use");
    for (int pair = IN_USE; pair <= heap->counts_freed; pair++) {
        builder_metric(reader->builder, metric_named(text_of(names[pair][0]), UNIT_BYTES));
        builder_metric(reader->builder, metric_named(text_of(names[pair][1]), UNIT_PLAIN));
    }
    if (!heap->has_map)
        builder_note(reader->builder, "The file has no memory map at its end: it may have been cut off.");
    for (uint32_t i = 0; i < heap->records.count && reader_ok(reader); i++)
        add_record(heap, &heap->records.items[i]);
    if (!reader_ok(reader) || !process_finish(heap->process))
        return false;
    allocators_prune(reader->builder);
    return true;
}

static bool jemalloc_read(struct reader *reader)
{
    struct jemalloc heap = {reader, process_new(reader)};
    for (struct text line; reader_line(reader, &line);) {
        uint64_t rate;
        if (!parse_heading(trim(line), &rate)) {
            read_line(&heap, trim(line));
        } else if (heap.records.count && heap.has_heading) {
            reader_repeat_line(reader);
            break;
        } else {
            heap.rate = rate;
            heap.has_heading = true;
        }
    }
    heap.records.count -= heap.awaits_figures;
    const bool ok = reader_ok(reader) && build(&heap);
    process_free(heap.process);
    free(heap.addresses.items);
    free(heap.records.items);
    return ok;
}

const struct format jemalloc_format = {
    .name = "jemalloc",
    .summary = "jemalloc's heap profiles",
    .caveat = "jemalloc samples its allocations, so the figures are scaled up, and small ones are rough. "
              "Sizes are rounded up to its classes.",
    .sniff_line = jemalloc_sniff,
    .read = jemalloc_read,
};
