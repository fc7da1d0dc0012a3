#include "formats/read/common/legacy_metrics.h"

#include <inttypes.h>

#include "core/base/scan.h"
#include "core/model/measures.h"
#include "formats/read/common/metrics.h"

enum { CYCLES, CONTENTIONS };
enum { INUSE_OBJECTS, INUSE_SPACE, ALLOC_OBJECTS, ALLOC_SPACE };

/* Adds the metric, unless an earlier section has. NO_ID if that one had another unit. */
static uint32_t find_metric(const struct record_section *section, struct metric_spec spec)
{
    struct builder *builder = section->reader->builder;
    const uint32_t metric = builder_metric(builder, spec);
    return spec.unit == builder_profile(builder)->metrics.items[metric].unit ? metric : NO_ID;
}

static uint32_t known_metric(const struct record_section *section, const char *name, enum unit unit)
{
    return find_metric(section, metric_named(text_of(name), unit));
}

static void define_count(struct record_section *section, struct text name)
{
    struct metric_spec spec = metric_named(name, UNIT_PLAIN);
    if (!spec.about)
        spec.about = section->has_header
                         ? "The entries of this profile at one moment, by the stack that each has."
                         : "The number before each @. Without its header the text does not say what it "
                           "counts, though it is usually goroutines.";
    section->metrics[0] = find_metric(section, spec);
}

static uint32_t delay_metric(const struct record_section *section, const char *name, enum unit unit)
{
    struct metric_spec spec = metric_named(text_of(name), unit);
    spec.unit_word = text_of("cycles");
    spec.measures = section->delay_measures;
    return find_metric(section, spec);
}

static void define_delay(struct record_section *section)
{
    section->metrics[CONTENTIONS] = delay_metric(section, "contentions", UNIT_PLAIN);
    section->metrics[CYCLES] =
        delay_metric(section, "delay", section->cycles_per_second > 0 ? UNIT_NANOSECONDS : UNIT_OTHER);
    if (section->cycles_per_second == 0)
        builder_note(section->reader->builder,
                     "There is no cycles/second line, so delays are in cycles of the processor's clock.");
    if (section->is_go && section->period > 1)
        builder_note(section->reader->builder,
                     "One wait in %.0f was sampled. Go 1.20 and later have already allowed for that; if an "
                     "older Go wrote this file, multiply its figures by %.0f.",
                     section->period, section->period);
}

static void define_heap(struct record_section *section, bool counts_freed)
{
    section->metrics[ALLOC_OBJECTS] =
        counts_freed ? known_metric(section, "alloc_objects", UNIT_PLAIN) : NO_ID;
    section->metrics[ALLOC_SPACE] = counts_freed ? known_metric(section, "alloc_space", UNIT_BYTES) : NO_ID;
    section->metrics[INUSE_OBJECTS] = known_metric(section, "inuse_objects", UNIT_PLAIN);
    section->metrics[INUSE_SPACE] = known_metric(section, "inuse_space", UNIT_BYTES);
    if (!section->has_header)
        builder_note(section->reader->builder,
                     "Without the `heap profile:` line the sampling rate is not known. The figures are "
                     "those of the samples alone, and small objects may count for far too little.");
}

static void define_growth(struct record_section *section, struct text name)
{
    const char *measures = text_starts(name, "growth") ? "growth of the heap" : "fragmentation of the heap";
    const struct metric_spec objects = {text_of("objects"), UNIT_PLAIN, METRIC_MEMORY,
                                        "How many of the allocator's blocks each stack is charged with.",
                                        measures};
    const struct metric_spec space = {
        text_of("space"), UNIT_BYTES, METRIC_MEMORY,
        "In a growth profile, bytes that the heap took from the system, by the allocation that made it "
        "grow. In a fragmentation profile, free bytes that live objects keep from being returned.",
        measures};
    section->metrics[INUSE_OBJECTS] = find_metric(section, objects);
    section->metrics[INUSE_SPACE] = find_metric(section, space);
    section->metrics[ALLOC_OBJECTS] = section->metrics[ALLOC_SPACE] = NO_ID;
}

static void define_metrics(struct record_section *section, const struct record_header *header)
{
    struct builder *builder = section->reader->builder;
    const bool is_first = builder_profile(builder)->metrics.count == 0;
    if (section->shape == SHAPE_COUNT)
        define_count(section, header ? header->name : text_of("count"));
    else if (section->shape == SHAPE_DELAY)
        define_delay(section);
    else if (header && (text_starts(header->name, "growth") || text_starts(header->name, "fragmentation")))
        define_growth(section, header->name);
    else
        define_heap(section, !header || header->counts_freed);
    const uint32_t usual = section->metrics[section->shape == SHAPE_HEAP ? INUSE_SPACE : 0];
    if (is_first && usual != NO_ID)
        builder_default_metric(builder, usual);
    if (!is_first)
        builder_note(builder, "The file holds several profiles. Metrics of the same name are added up.");
    section->has_metrics = true;
}

void record_section_begin(struct record_section *section, const struct record_header *header)
{
    record_section_end(section);
    *section = (struct record_section){.reader = section->reader,
                                       .shape = header->shape,
                                       .has_header = true,
                                       .is_go = header->is_go,
                                       .heap_rate = header->heap_rate,
                                       .total = header->total};
    if (header->shape == SHAPE_DELAY && header->is_go)
        section->delay_measures = text_is(header->name, "mutex") ? MEASURES_LOCK_HOLDERS : MEASURES_WAITERS;
    /* The unit of delays is not known until the lines after the header. */
    if (header->shape != SHAPE_DELAY)
        define_metrics(section, header);
}

bool record_section_set(struct record_section *section, struct text line)
{
    struct text key;
    if (section->has_metrics || !scan_until(&line, "=", &key))
        return false;
    key = trim(key);
    if (text_is(key, "format") && text_is(trim(line), "java"))
        return !reader_fail(section->reader, "Java's contention profiles are not supported");
    double *setting = NULL;
    if (text_is(key, "cycles/second"))
        setting = &section->cycles_per_second;
    else if (text_is(key, "sampling period"))
        setting = &section->period;
    uint64_t value;
    if (setting && parse_integer(trim(line), &value))
        *setting = (double)value;
    else if (setting)
        reader_skip_line(section->reader);
    return setting != NULL;
}

bool record_section_accepts(struct record_section *section, const struct record *record)
{
    if (section->shape == SHAPE_NONE) {
        section->shape = record->shape;
        section->is_go = true;
    }
    if (record->shape != section->shape)
        return false;
    if (!section->has_metrics)
        define_metrics(section, NULL);
    return section->metrics[0] != NO_ID;
}

/* An object of `size` bytes is sampled with a chance of 1 - exp(-size / rate). */
static double heap_scale(double objects, double bytes, uint64_t rate)
{
    return objects == 0 || bytes == 0 || rate <= 1 ? 1 : 1 / (1 - exp(-bytes / objects / (double)rate));
}

static double scale_of(const struct record_section *section, const struct record *record, unsigned number)
{
    if (section->shape == SHAPE_HEAP) {
        const uint64_t *pair = &record->numbers[number - number % 2];
        return heap_scale((double)pair[0], (double)pair[1], section->heap_rate);
    }
    if (section->shape == SHAPE_COUNT)
        return 1;
    const double period = section->is_go ? 1 : fmax(section->period, 1);
    return number == CYCLES && section->cycles_per_second > 0 ? period * 1e9 / section->cycles_per_second
                                                              : period;
}

static unsigned numbers_in(enum record_shape shape)
{
    static const unsigned counts[] = {[SHAPE_COUNT] = 1, [SHAPE_DELAY] = 2, [SHAPE_HEAP] = RECORD_NUMBERS};
    return counts[shape];
}

void record_section_count(struct record_section *section, const struct record *record, uint32_t sample)
{
    for (unsigned i = 0; i < numbers_in(section->shape); i++) {
        /* Go cuts off the fraction of each record too, so the text and the protobuf agree. */
        const double value = trunc((double)record->numbers[i] * scale_of(section, record, i));
        section->sums[i] += (double)record->numbers[i];
        if (!isfinite(value))
            reader_fail(section->reader, "a figure is too large once it is scaled for sampling");
        else if (section->metrics[i] != NO_ID)
            builder_add_value(section->reader->builder, sample, section->metrics[i], value);
    }
}

static double samples_behind(const struct record_section *section, unsigned number)
{
    if (section->shape != SHAPE_DELAY)
        return section->sums[number - number % 2];
    return ceil(section->sums[CONTENTIONS] / (section->is_go ? fmax(section->period, 1) : 1));
}

void record_section_end(struct record_section *section)
{
    if (!section->has_metrics)
        return;
    struct builder *builder = section->reader->builder;
    const struct metric *metrics = builder_profile(builder)->metrics.items;
    for (unsigned i = 0; i < numbers_in(section->shape); i++) {
        const uint32_t metric = section->metrics[i];
        if (metric != NO_ID)
            builder_metric_samples(
                builder, metric, known_or(metrics[metric].samples.on[AFTER], 0) + samples_behind(section, i));
    }
    if (section->sums[0] < (double)section->total)
        builder_note(builder,
                     "The header counts %" PRIu64 ", but the records add up to %.0f: the text is an excerpt, "
                     "or was cut off.",
                     section->total, section->sums[0]);
    const uint32_t counted = section->metrics[0];
    if (section->shape == SHAPE_COUNT && counted != NO_ID)
        builder_metric_total(builder, counted,
                             known_or(metrics[counted].total.on[AFTER], 0) +
                                 fmax(section->sums[0], (double)section->total),
                             false);
}
