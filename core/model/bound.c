#include "core/model/bound.h"

/* Sums of the same fractions in another order can differ by this much. */
static const double ROUNDING = 1e-6;

/* Returns whether it was lowered by more than rounding. An unknown figure stays so. */
static bool lower_to(double *figure, double most)
{
    const double before = *figure;
    if (before > most)
        *figure = most;
    return before > most * (1 + ROUNDING);
}

void bound_totals(struct builder *builder, uint32_t metric, double run)
{
    const struct profile *profile = builder_profile(builder);
    double selves = UNKNOWN;
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        const double self = *builder_figure(builder, FUNCTION_SELF, i, metric);
        if (is_known(self))
            add_figure(&selves, self);
    }
    run = fmax(run, selves);
    builder_metric_total(builder, metric, run, false);
    for (uint32_t i = 0; i < profile->functions.count; i++)
        if (lower_to(builder_figure(builder, FUNCTION_TOTAL, i, metric), run))
            builder_flag_function(builder, i, FUNCTION_TOTAL_ESTIMATED);
    for (uint32_t i = 0; i < profile->arcs.count; i++)
        lower_to(builder_figure(builder, ARC_TOTAL, i, metric), run);
    for (uint32_t i = 0; i < profile->lines.count; i++) {
        const double most =
            *builder_figure(builder, FUNCTION_TOTAL, profile->lines.items[i].function, metric);
        lower_to(builder_figure(builder, LINE_TOTAL, i, metric), most);
    }
}

void flag_recursions(struct builder *builder, const struct components *components)
{
    const struct profile *profile = builder_profile(builder);
    for (uint32_t i = 0; i < profile->arcs.count; i++)
        if (components_enclose(components, &profile->arcs.items[i]))
            builder_flag_function(builder, profile->arcs.items[i].caller, FUNCTION_BLURRED);
}
