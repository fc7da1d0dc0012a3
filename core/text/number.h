/* How figures are written. No locale plays a part, so reports are the same everywhere. */
#ifndef NCPROF_CORE_TEXT_NUMBER_H
#define NCPROF_CORE_TEXT_NUMBER_H

#include "core/base/buffer.h"
#include "core/text/unit.h"

/* Every digit, for programs to read back. */
void number_exact(struct buffer *to, double value);

/* 1,341,534, with a few decimals for a small fraction. */
void number_count(struct buffer *to, double value);

/* In the unit's own terms: "3.72 s", "12.5 MiB", "2,105". */
void number_in_unit(struct buffer *to, double value, enum unit unit);

/* With one decimal, or as many as it takes not to look like nothing: "1.6", "0.004". */
void number_rate(struct buffer *to, double value);

/* "17.7%" for 0.177. */
void number_percent(struct buffer *to, double share);

#endif
