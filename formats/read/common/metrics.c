#include "formats/read/common/metrics.h"

#include <strings.h>

#include "core/base/scan.h"
#include "core/model/measures.h"

static const char about_cpu[] =
    "Time spent running on a processor, summed over threads. Waiting is not in it.";
static const char about_cycles[] = "Processor cycles. Waiting is not in them.";
static const char about_wall[] = "Time by the clock, whether running or waiting.";

static const struct {
    const char *name;
    enum metric_kind kind;
    const char *about;
    const char *measures; /* NULL where the kind and unit tell, or only the stacks do */
} known_metrics[] = {
    {"samples", METRIC_OTHER, "How many times the profiler looked and found this stack."},
    {"cpu", METRIC_CPU, about_cpu},
    {"cpu-clock", METRIC_CPU, about_cpu},
    {"cpu-time", METRIC_CPU, about_cpu},
    {"task-clock", METRIC_CPU, about_cpu},
    {"cycles", METRIC_CPU, about_cycles, "processor cycles"},
    {"cpu-cycles", METRIC_CPU, about_cycles, "processor cycles"},
    {"cpu_cycles", METRIC_CPU, about_cycles, "processor cycles"},
    {"instructions", METRIC_CPU, "Instructions executed. Waiting is not in them.", MEASURES_INSTRUCTIONS},
    {"wall", METRIC_WALL, about_wall},
    {"wall-time", METRIC_WALL, about_wall},
    {"alloc_objects", METRIC_MEMORY, "Objects allocated since the program started, freed or not.",
     "all objects allocated"},
    {"alloc_space", METRIC_MEMORY,
     "Bytes allocated since the program started, freed or not. This is what makes work for a collector.",
     "all memory allocated"},
    {"inuse_objects", METRIC_MEMORY, "Objects still in use, by where they were allocated.", "objects in use"},
    {"inuse_space", METRIC_MEMORY, "Bytes still in use, by where they were allocated. Look here for a leak.",
     "memory in use"},
    {"contentions", METRIC_DELAY, "How many times something had to wait."},
    {"delay", METRIC_DELAY,
     "How long the waits took, summed over all who waited. A mutex profile charges it to the code that "
     "held the lock, where it unlocks; a block profile, to the code that waited."},
    {"goroutine", METRIC_WALL, "Goroutines at one moment, running or waiting.", MEASURES_GOROUTINES},
    {"threadcreate", METRIC_OTHER, "Threads of the operating system, by where they were started.",
     "threads started"},
};

struct metric_spec metric_named(struct text name, enum unit unit)
{
    for (size_t i = 0; i < COUNT_OF(known_metrics); i++)
        if (text_is(name, known_metrics[i].name))
            return (struct metric_spec){name, unit, known_metrics[i].kind, known_metrics[i].about,
                                        known_metrics[i].measures};
    return (struct metric_spec){name, unit, METRIC_OTHER};
}

static const struct known_unit {
    const char *name, *symbol;
    enum unit standard;
    double scale;
} known_units[] = {
    {"nanosecond", "ns", UNIT_NANOSECONDS, 1},
    {"microsecond", "us", UNIT_NANOSECONDS, 1e3},
    {"microsecond", "\xc2\xb5s", UNIT_NANOSECONDS, 1e3},
    {"millisecond", "ms", UNIT_NANOSECONDS, 1e6},
    {"second", "s", UNIT_NANOSECONDS, 1e9},
    {"minute", "min", UNIT_NANOSECONDS, 60e9},
    {"hour", "hr", UNIT_NANOSECONDS, 3600e9},
    {"byte", "B", UNIT_BYTES, 1},
    {"kilobyte", "kB", UNIT_BYTES, 1 << 10},
    {"megabyte", "MB", UNIT_BYTES, 1 << 20},
    {"gigabyte", "GB", UNIT_BYTES, 1 << 30},
    {"count", "", UNIT_PLAIN, 1},
    {"none", "", UNIT_PLAIN, 1},
};

static bool is_in_any_case(struct text text, const char *word)
{
    return text.length > 0 && text.length == strlen(word) && strncasecmp(text.start, word, text.length) == 0;
}

static bool mixes_cases(struct text text)
{
    bool has_upper = false, has_lower = false;
    for (size_t i = 0; i < text.length; i++) {
        has_upper |= is_capital(text.start[i]);
        has_lower |= is_small_letter(text.start[i]);
    }
    return has_upper && has_lower;
}

/* "mb" and "MS" come from a writer that ignores case. One that writes "Mb", "Ms" or "b" may mean bits or
 * megaseconds. */
static bool is_symbol(struct text text, const char *symbol)
{
    return text_is(text, symbol) || (text.length > 1 && !mixes_cases(text) && is_in_any_case(text, symbol));
}

static bool is_unit(struct text text, const struct known_unit *unit)
{
    const bool is_plural = text_ends(text, "s") || text_ends(text, "S");
    const struct text singular = is_plural ? text_head(text, text.length - 1) : text;
    return is_in_any_case(singular, unit->name) || is_symbol(text, unit->symbol);
}

enum unit unit_standardise(struct text unit, double *scale)
{
    for (size_t i = 0; i < COUNT_OF(known_units); i++) {
        if (is_unit(unit, &known_units[i])) {
            *scale = known_units[i].scale;
            return known_units[i].standard;
        }
    }
    *scale = 1;
    return unit_named(unit);
}

struct metric_spec metric_at_peak(void)
{
    return (struct metric_spec){
        text_of("inuse_space"), UNIT_BYTES, METRIC_MEMORY,
        "Bytes in use at the moment when the heap was largest, by where they were allocated.",
        "memory in use"};
}
