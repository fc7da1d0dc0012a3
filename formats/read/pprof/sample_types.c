/* Turns a pprof file's sample types into metrics. */
#include <inttypes.h>

#include "core/base/scan.h"
#include "formats/read/common/metric_facts.h"
#include "formats/read/common/metrics.h"
#include "formats/read/pprof/tables.h"

struct typing {
    const struct pprof_tables *tables;
    struct reader *reader;
    const bool *is_base;
    bool has_negative;
    struct cost ticks; /* only a profile of time has a count of them, and it stands behind each metric */
};

static struct text string(const struct typing *typing, uint64_t position)
{
    return pprof_string(typing->tables, typing->reader, position);
}

static struct cost sum_of_values(struct typing *typing, uint32_t metric)
{
    const struct profile *profile = builder_profile(typing->reader->builder);
    struct cost sum = {0};
    for (uint32_t i = 0; i < profile->metrics.items[metric].values.count; i++) {
        const enum side side = typing->is_base[profile->sample_labels.items[i]] ? BEFORE : AFTER;
        const double value = profile->metrics.items[metric].values.items[i] * (side == BEFORE ? -1 : 1);
        sum.on[side] += value;
        typing->has_negative |= value < 0;
    }
    return sum;
}

/* An export makes fractions whole by a power of ten, as in "count/100". Takes that off the unit. */
static double scan_divisor(struct text *unit)
{
    struct text rest = *unit, zeros;
    if (!scan_after_last(&rest, "/1", &zeros))
        return 1;
    double divisor = 1;
    while (scan_literal(&zeros, "0"))
        divisor *= 10;
    if (zeros.length || divisor == 1)
        return 1;
    *unit = rest;
    return divisor;
}

/* A scale of 0.01 is not exact, and would not give back the very figures that were exported. */
static void divide_values(struct builder *builder, uint32_t id, double divisor)
{
    const struct metric *metric = &builder_profile(builder)->metrics.items[id];
    for (uint32_t i = 0; i < metric->values.count && divisor != 1; i++) {
        const double whole = metric->values.items[i];
        builder_add_value(builder, i, id, -whole);
        builder_add_value(builder, i, id, whole / divisor);
    }
}

static void define_exported(struct typing *typing, uint32_t metric, const Pprof__ValueType *type)
{
    struct text unit = string(typing, type->unit);
    divide_values(typing->reader->builder, metric, scan_divisor(&unit));
    struct export_fields facts = {0};
    if (export_fields_parse(&facts, string(typing, type->facts)))
        metric_facts_define(typing->reader->builder, metric, &facts, sum_of_values(typing, metric));
    else
        reader_fail(typing->reader, "the protobuf is corrupt: not a valid sample type");
    export_fields_free(&facts);
}

static void define_foreign(struct typing *typing, uint32_t metric, const Pprof__ValueType *type)
{
    struct text unit = string(typing, type->unit);
    const double divisor = scan_divisor(&unit);
    divide_values(typing->reader->builder, metric, divisor);
    double scale;
    struct metric_spec spec = metric_named(string(typing, type->name), unit_standardise(unit, &scale));
    spec.unit_word = unit;
    if (spec.kind == METRIC_OTHER)
        spec.kind = metric_named(string(typing, typing->tables->period_name), UNIT_PLAIN).kind;
    const struct cost sum = sum_of_values(typing, metric);
    if (text_is(spec.name, "samples") && spec.unit == UNIT_PLAIN && divisor == 1)
        typing->ticks = sum;
    builder_define_metric(typing->reader->builder, metric, spec, scale);
}

static void choose_default(const struct typing *typing)
{
    const struct pprof_tables *tables = typing->tables;
    struct builder *builder = typing->reader->builder;
    const uint32_t stated =
        profile_find_metric(builder_profile(builder), string(typing, tables->default_name));
    if (tables->default_name && stated != NO_ID)
        builder_stated_default_metric(builder, stated);
    else
        builder_default_metric(builder, tables->sample_types.count - 1);
}

bool pprof_define_metrics(const struct pprof_tables *tables, struct reader *reader, const bool *is_base)
{
    struct typing typing = {tables, reader, is_base, .ticks = COST_UNKNOWN};
    struct builder *builder = reader->builder;
    const uint32_t count = tables->sample_types.count, used = tables->value_count;
    if (count == 0 || (used && used != count))
        return reader_fail(reader,
                           "the file has %" PRIu32 " sample types, and samples with %" PRIu32 " values%s",
                           count, used, count > used ? PPROF_IF_JOINED : "");
    for (uint32_t i = 0; i < count && reader_ok(reader); i++) {
        const uint32_t metric = used ? i : builder_reserve_metric(builder);
        if (tables->sample_types.items[i].facts)
            define_exported(&typing, metric, &tables->sample_types.items[i]);
        else
            define_foreign(&typing, metric, &tables->sample_types.items[i]);
    }
    if (!reader_ok(reader))
        return false;
    choose_default(&typing);
    for (uint32_t i = 0; i < count && cost_is_known(typing.ticks) && !typing.has_negative; i++) {
        builder_metric_samples(builder, i, typing.ticks.on[AFTER]);
        builder_metric_base_samples(builder, i, typing.ticks.on[BEFORE]);
    }
    if (typing.has_negative)
        builder_note(builder,
                     "Some values are negative, as in a difference of two profiles, so shares can be "
                     "negative or pass 100%%.");
    return reader_ok(reader);
}
