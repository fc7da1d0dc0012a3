#include "formats/read/common/metric_facts.h"

static const char *const kind_names[] = {
    [METRIC_OTHER] = "other",   [METRIC_CPU] = "cpu",     [METRIC_WALL] = "wall",
    [METRIC_MEMORY] = "memory", [METRIC_DELAY] = "delay",
};

static const struct {
    const char *listed, *total, *samples;
} keys[SIDES] = {
    [AFTER] = {"listed", "total", "samples"},
    [BEFORE] = {"base_listed", "base_total", "base_samples"},
};

bool same_sum(struct cost a, struct cost b)
{
    const double difference = fabs(a.on[AFTER] - b.on[AFTER]) + fabs(a.on[BEFORE] - b.on[BEFORE]);
    return difference <= cost_weight(a) * 1e-11;
}

static struct cost sum_of_values(const struct profile *profile, const struct metric *metric)
{
    struct cost sum = {0};
    for (uint32_t i = 0; i < profile_sample_count(profile); i++)
        sum.on[profile_side(profile, i)] += metric->values.items[i];
    return sum;
}

bool metric_is_excerpt(const struct view *view, const struct metric *metric)
{
    if (view->selection.dropped)
        return false;
    return metric->total_is_estimate || !same_sum(metric->total, sum_of_values(view->profile, metric));
}

void metric_facts_write(struct buffer *to, const struct view *view, const struct metric *metric)
{
    export_add_text(to, "name", text_of(metric->name));
    export_add_text(to, "unit", text_of(metric->unit_word));
    export_add_text(to, "kind", text_of(kind_names[metric->kind]));
    export_add_text(to, "measures", text_of(metric->measures));
    export_add_text(to, "about", text_of(metric->about));
    if (metric->is_estimate)
        export_add_text(to, "approximate", text_of("yes"));
    if (metric->lacks_callers)
        export_add_text(to, "lacks_callers", text_of("yes"));
    /* The rest is about the whole run, and a filtered export stands for itself. */
    if (view->selection.dropped)
        return;
    const struct cost listed = sum_of_values(view->profile, metric);
    const bool is_excerpt = metric_is_excerpt(view, metric);
    for (int side = 0; side < SIDES; side++) {
        if (side == BEFORE && !profile_has(view->profile, HAS_TWO_SIDES))
            continue;
        export_add_number(to, keys[side].listed, listed.on[side]);
        export_add_number(to, keys[side].total, is_excerpt ? metric->total.on[side] : UNKNOWN);
        export_add_number(to, keys[side].samples, metric->samples.on[side]);
    }
    if (metric->total_is_estimate)
        export_add_text(to, "estimate", text_of("yes"));
}

static enum metric_kind kind_named(struct text name)
{
    for (size_t kind = 0; kind < COUNT_OF(kind_names); kind++)
        if (text_is(name, kind_names[kind]))
            return (enum metric_kind)kind;
    return METRIC_OTHER;
}

void metric_facts_define(struct builder *builder, uint32_t metric, const struct export_fields *facts,
                         struct cost listed)
{
    char *about = text_copy(export_text(facts, "about")),
         *measures = text_copy(export_text(facts, "measures"));
    const struct metric_spec spec = {export_text(facts, "name"),
                                     unit_named(export_text(facts, "unit")),
                                     kind_named(export_text(facts, "kind")),
                                     about,
                                     measures,
                                     export_text(facts, "unit")};
    builder_define_metric(builder, metric, spec, 1);
    free(about);
    free(measures);
    if (text_is(export_text(facts, "approximate"), "yes"))
        builder_metric_is_estimate(builder, metric);
    if (text_is(export_text(facts, "lacks_callers"), "yes"))
        builder_metric_lacks_callers(builder, metric);
    /* Once someone has added or removed stacks, the figures for the whole run no longer hold. */
    const struct cost written = {{[AFTER] = export_number(facts, keys[AFTER].listed),
                                  [BEFORE] = known_or(export_number(facts, keys[BEFORE].listed), 0)}};
    if (!same_sum(written, listed))
        return;
    builder_metric_total(builder, metric, export_number(facts, keys[AFTER].total),
                         text_is(export_text(facts, "estimate"), "yes"));
    builder_metric_base_total(builder, metric, export_number(facts, keys[BEFORE].total));
    builder_metric_samples(builder, metric, export_number(facts, keys[AFTER].samples));
    builder_metric_base_samples(builder, metric, export_number(facts, keys[BEFORE].samples));
}
