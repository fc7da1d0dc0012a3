#include "core/query/ranges.h"

#include <assert.h>

#include "core/base/scan.h"
#include "core/model/capability.h"

static const double SECOND = 1e9;

/* An edge that is left out stays as it was. */
static bool parse_edge(struct text text, double *nanoseconds)
{
    text = trim(text);
    if (text.length == 0)
        return true;
    const int power = scan_suffix(&text, "ms") ? 6 : 9;
    scan_suffix(&text, "s");
    return parse_decimal(trim(text), power, nanoseconds);
}

static bool parse(const char *string, struct span *span)
{
    struct text text = text_of(string), from;
    *span = ALL_TIME;
    return scan_until(&text, "-", &from) && parse_edge(from, &span->begin) && parse_edge(text, &span->end);
}

bool range_is_valid(const char *text, struct error *error)
{
    struct span span;
    if (!parse(text, &span))
        return error_set(error, "a range is written FROM-TO, in seconds, such as 1.5-2 or 3-; not '%.100s'",
                         text);
    return span.begin <= span.end || error_set(error, "the range %.100s ends before it begins", text);
}

struct span range_parse(const char *text, enum timebase base)
{
    struct span span;
    const bool is_valid = parse(text, &span);
    assert(is_valid);
    (void)is_valid;
    return base == BY_DUMP ? (struct span){ceil(span.begin / SECOND) - 1, floor(span.end / SECOND)} : span;
}

struct span range_recent(const struct times *times)
{
    return (struct span){fmax(times->end - RECENT_LENGTH * (times->base == BY_DUMP ? 1 : SECOND), 0),
                         INFINITY};
}

static void add_seconds(struct buffer *to, double nanoseconds)
{
    buffer_printf(to, "%.9f", nanoseconds / SECOND);
    while (text_ends(buffer_text(to), "0"))
        buffer_cut(to, to->length - 1);
    buffer_cut(to, to->length - text_ends(buffer_text(to), "."));
}

static void add_edges(struct buffer *to, struct span span, enum timebase base)
{
    add_seconds(to, base == BY_DUMP ? (fmax(span.begin, 0) + 1) * SECOND : fmax(span.begin, 0));
    buffer_add_string(to, "-");
    if (isfinite(span.end))
        add_seconds(to, base == BY_DUMP ? span.end * SECOND : span.end);
}

void range_write(struct buffer *to, struct span span, const struct times *times)
{
    if (span.end > times->end)
        span.end = times->base == BY_DUMP ? times->end : INFINITY;
    add_edges(to, span, times->base);
}

void time_describe(struct buffer *to, double time, enum timebase base)
{
    buffer_add_string(to, base == BY_DUMP ? "dump " : "");
    add_seconds(to, base == BY_DUMP ? (floor(time) + 1) * SECOND : time);
    buffer_add_string(to, base == BY_DUMP ? "" : " s");
}

void range_describe(struct buffer *to, struct span span, enum timebase base)
{
    span.begin = fmax(span.begin, 0);
    if (!isfinite(span.end) || (base == BY_DUMP && span.end == span.begin + 1)) {
        buffer_add_string(to, isfinite(span.end) ? "" : "from ");
        time_describe(to, span.begin, base);
        return;
    }
    buffer_add_string(to, base == BY_DUMP ? "dumps " : "");
    add_edges(to, span, base);
    buffer_add_string(to, base == BY_DUMP ? "" : " s");
}

bool range_is_possible(const struct profile *profile, uint32_t metric, struct error *error)
{
    if (profile_has_times(profile, metric))
        return true;
    if (profile->metrics.items[metric].tracks.count)
        return error_set(error, "this is one dump, of one moment in time; take several, one after another");
    if (profile->times.tracks.count)
        return error_set(error, "the metric %s has no times: the profiler added it up over the whole run",
                         profile->metrics.items[metric].name);
    if (profile_has(profile, HAS_TWO_SIDES) || profile->is_merged)
        return error_set(error,
                         "times are kept only for one recording, since the clocks of several need not agree");
    return error_set(error, "the samples of this %s file have no times", profile->format);
}
