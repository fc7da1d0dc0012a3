#include "core/text/unit.h"

#include "core/base/alloc.h"

static const char *const names[] = {
    [UNIT_PLAIN] = "count", [UNIT_NANOSECONDS] = "nanoseconds",
    [UNIT_BYTES] = "bytes", [UNIT_PERCENT] = "percent",
    [UNIT_OTHER] = "",
};

const char *unit_name(enum unit unit)
{
    return names[unit];
}

enum unit unit_named(struct text name)
{
    for (size_t unit = 0; unit < COUNT_OF(names); unit++)
        if (text_is(name, names[unit]))
            return (enum unit)unit;
    return UNIT_OTHER;
}
