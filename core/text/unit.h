/* What a metric's figures are in. */
#ifndef NCPROF_CORE_TEXT_UNIT_H
#define NCPROF_CORE_TEXT_UNIT_H

#include "core/base/text.h"

enum unit {
    UNIT_PLAIN, /* a count of something */
    UNIT_NANOSECONDS,
    UNIT_BYTES,
    UNIT_PERCENT, /* of a run whose length is not known */
    UNIT_OTHER,   /* the profile has its own word for it */
};

/* As reports and exports spell it. Empty for UNIT_OTHER. */
const char *unit_name(enum unit unit);

/* The unit of exactly that name, or UNIT_OTHER. */
enum unit unit_named(struct text name);

#endif
