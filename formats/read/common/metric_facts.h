/* What is known of a metric beyond its values, as fields that both exports carry. */
#ifndef NCPROF_FORMATS_READ_COMMON_METRIC_FACTS_H
#define NCPROF_FORMATS_READ_COMMON_METRIC_FACTS_H

#include "core/model/builder.h"
#include "core/query/view.h"
#include "formats/read/common/export_fields.h"

void metric_facts_write(struct buffer *to, const struct view *view, const struct metric *metric);

/* Whether the run is more than the view's samples, though no filter has dropped any. */
bool metric_is_excerpt(const struct view *view, const struct metric *metric);

/* Defines a reserved metric. `listed` is what its values add up to. */
void metric_facts_define(struct builder *builder, uint32_t metric, const struct export_fields *facts,
                         struct cost listed);

/* Whether two sums differ by no more than the order of adding explains. */
bool same_sum(struct cost a, struct cost b);

#endif
