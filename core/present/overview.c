#include "core/present/overview.h"

struct overview *overview_new(const struct profile *profile, uint32_t metric, struct task *task)
{
    struct overview *overview = alloc(1, sizeof *overview);
    *overview = (struct overview){metric,
                                  chart_sort_samples(profile, metric, task),
                                  {axis_of_run(profile, metric, OVERVIEW_COLUMNS), .other_lane = NO_ID}};
    chart_fill(&overview->chart, &(struct charting){profile, metric, overview->samples}, task);
    return overview;
}

void overview_free(struct overview *overview)
{
    free(overview->samples);
    free(overview->chart.cells);
    free(overview);
}
