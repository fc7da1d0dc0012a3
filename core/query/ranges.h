/* Ranges of time as the user writes them: FROM-TO, of which either may be left out. By the clock those are
 * seconds, and TO is not in the range. Dumps count from 1, and TO is. */
#ifndef NCPROF_CORE_QUERY_RANGES_H
#define NCPROF_CORE_QUERY_RANGES_H

#include "core/base/buffer.h"
#include "core/base/error.h"
#include "core/model/profile.h"

bool range_is_valid(const char *text, struct error *error);

/* The text must be valid. */
struct span range_parse(const char *text, enum timebase base);

/* The last so many seconds, or dumps. */
enum { RECENT_LENGTH = 5 };
struct span range_recent(const struct times *times);

/* Each adds the span: as it would be typed, or in words such as "1.2-2.5 s" and "dump 3". */
void range_write(struct buffer *to, struct span span, const struct times *times);
void range_describe(struct buffer *to, struct span span, enum timebase base);

/* Adds "1.25 s" or "dump 3". */
void time_describe(struct buffer *to, double time, enum timebase base);

/* Fails with the reason unless the metric has times. */
bool range_is_possible(const struct profile *profile, uint32_t metric, struct error *error);

#endif
