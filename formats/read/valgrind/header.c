#include "formats/read/valgrind/header.h"

#include <stdio.h>

#include "core/base/scan.h"
#include "core/model/measures.h"
#include "formats/read/common/metrics.h"

static const struct {
    const char *name;
    enum metric_kind kind;
    const char *about;
} valgrind_events[] = {
    {"Ir", METRIC_CPU, "Instructions executed, each counted once however long it takes."},
    {"Dr", METRIC_OTHER, "Reads of data from memory."},
    {"Dw", METRIC_OTHER, "Writes of data to memory."},
    {"I1mr", METRIC_OTHER, "Instruction fetches that missed the simulated first-level cache."},
    {"D1mr", METRIC_OTHER, "Reads of data that missed the simulated first-level cache."},
    {"D1mw", METRIC_OTHER, "Writes of data that missed the simulated first-level cache."},
    {"ILmr", METRIC_OTHER, "Instruction fetches that missed the simulated last-level cache."},
    {"DLmr", METRIC_OTHER, "Reads of data that missed the simulated last-level cache."},
    {"DLmw", METRIC_OTHER, "Writes of data that missed the simulated last-level cache."},
    {"Bc", METRIC_OTHER, "Conditional branches executed."},
    {"Bcm", METRIC_OTHER, "Conditional branches that the simulated predictor got wrong."},
    {"Bi", METRIC_OTHER, "Indirect branches executed."},
    {"Bim", METRIC_OTHER, "Indirect branches that the simulated predictor got wrong."},
    {"Ge", METRIC_OTHER, "Atomic instructions executed, which lock the bus."},
    {"sysCount", METRIC_OTHER, "System calls made."},
    {"sysTime", METRIC_OTHER, "Time by the clock in system calls, in the unit that --collect-systime chose."},
    {"sysCpuTime", METRIC_OTHER, "Nanoseconds of processor time in system calls."},
};

struct callgrind_header header_new(void)
{
    return (struct callgrind_header){
        .producer = PRODUCER_OTHER, .position_count = 1, .address_position = NO_ID};
}

bool callgrind_scan_number(struct text *text, uint64_t *value)
{
    return scan_address(text, value) || scan_integer(text, value);
}

/* A name can be a unit, or end in one: "ns", "cpu(ms)", "Time_(10ns)". */
static enum unit find_unit(struct text name, double *scale)
{
    struct text word = name;
    uint64_t multiple = 1;
    if (scan_suffix(&name, ")") && scan_after_last(&name, "(", &word))
        scan_integer(&word, &multiple);
    const enum unit unit = unit_standardise(word, scale);
    const bool is_standard = unit == UNIT_NANOSECONDS || unit == UNIT_BYTES;
    *scale = is_standard ? *scale * (double)multiple : 1;
    return is_standard ? unit : UNIT_PLAIN;
}

static struct metric_spec describe_event(const struct callgrind_header *header, struct text name,
                                         double *scale)
{
    const enum unit unit = find_unit(name, scale);
    if (header->producer == PRODUCER_XDEBUG && text_starts(name, "Time")) {
        if (text_is(name, "Time"))
            *scale = 1e3;
        return (struct metric_spec){name, UNIT_NANOSECONDS, METRIC_WALL,
                                    "Time by the clock, whether running or waiting."};
    }
    if (header->producer == PRODUCER_XDEBUG && text_starts(name, "Memory"))
        return (struct metric_spec){name, UNIT_BYTES, METRIC_MEMORY,
                                    "How much the memory in use grew during calls."};
    for (size_t i = 0; i < COUNT_OF(valgrind_events); i++)
        if (text_is(name, valgrind_events[i].name))
            return (struct metric_spec){name, unit, valgrind_events[i].kind, valgrind_events[i].about,
                                        text_is(name, "Ir") ? MEASURES_INSTRUCTIONS : NULL};
    struct metric_spec spec = metric_named(name, unit);
    if (!spec.about)
        spec.about = "An event that the file names, but does not explain.";
    return spec;
}

static bool add_event(struct callgrind_header *header, struct reader *reader, struct text name)
{
    if (header->event_count == LIMIT_METRICS)
        return reader_fail(reader, "more than the limit of %d events", LIMIT_METRICS);
    struct callgrind_event event;
    event.metric = builder_metric(reader->builder, describe_event(header, name, &event.scale));
    for (uint32_t i = 0; i < header->event_count; i++)
        if (header->events[i].metric == event.metric)
            return reader_ok(reader) && reader_fail(reader, "an event is named twice");
    header->events[header->event_count++] = event;
    return true;
}

static bool add_unnamed_event(struct callgrind_header *header, struct reader *reader)
{
    char name[sizeof "event4294967295"];
    snprintf(name, sizeof name, "event%u", (unsigned)header->event_count + 1);
    builder_note(reader->builder, "There is no \"events:\" line, so what the costs count is unknown.");
    return add_event(header, reader, text_of(name));
}

/* Cachegrind may write a point for zero, and Xdebug's memory can shrink. */
static bool parse_cost(struct text word, double *cost)
{
    uint64_t number = 0;
    const bool is_negative = scan_literal(&word, "-");
    if (parse_integer(word, &number) || parse_address(word, &number) || text_is(word, "."))
        *cost = (double)number;
    else if (!parse_decimal(word, 0, cost))
        return false;
    if (is_negative)
        *cost = UNKNOWN;
    return true;
}

bool header_parse_costs(struct callgrind_header *header, struct reader *reader, struct text row,
                        double *costs)
{
    uint32_t column = 0;
    for (double cost; row.length; column++) {
        if (!parse_cost(scan_word(&row), &cost) ||
            (column == header->event_count && (header->names_events || !add_unnamed_event(header, reader))))
            return false;
        costs[column] = cost * header->events[column].scale;
    }
    for (; column < header->event_count; column++)
        costs[column] = 0;
    return true;
}

static void read_events(struct callgrind_header *header, struct reader *reader, struct text names)
{
    header->event_count = 0;
    header->names_events = true;
    header->is_closed = false;
    while (names.length && add_event(header, reader, scan_word(&names)))
        continue;
}

static void read_positions(struct callgrind_header *header, struct text names)
{
    uint32_t count = 0, line_position = NO_ID, address_position = NO_ID;
    for (; names.length; count++) {
        const struct text name = scan_word(&names);
        if (text_is(name, "line"))
            line_position = count;
        else if (text_is(name, "instr"))
            address_position = count;
        else if (!text_is(name, "bb"))
            return;
    }
    if (count) {
        header->position_count = count;
        header->line_position = line_position;
        header->address_position = address_position;
    }
}

static void read_sums(struct callgrind_header *header, struct reader *reader, struct text row, double *sums)
{
    double costs[LIMIT_METRICS];
    if (!header_parse_costs(header, reader, row, costs))
        return;
    for (uint32_t i = 0; i < header->event_count; i++)
        sums[header->events[i].metric] += known_or(costs[i], 0);
}

static void read_summary(struct callgrind_header *header, struct reader *reader, struct text row)
{
    /* Xdebug's is the time since the start and the peak of memory, which the costs do not add up to. */
    if (header->producer != PRODUCER_XDEBUG)
        read_sums(header, reader, row, header->summary);
    header->is_closed |= header->producer != PRODUCER_CALLGRIND;
}

static enum producer producer_named(struct text creator)
{
    if (text_starts(creator, "callgrind"))
        return PRODUCER_CALLGRIND;
    return text_starts(creator, "xdebug") ? PRODUCER_XDEBUG : PRODUCER_OTHER;
}

void header_read_line(struct callgrind_header *header, struct reader *reader, struct text line)
{
    struct text key;
    if (!scan_until(&line, ":", &key))
        return;
    scan_blanks(&line);
    if (text_is(key, "events")) {
        read_events(header, reader, line);
    } else if (text_is(key, "positions")) {
        read_positions(header, line);
    } else if (text_is(key, "summary")) {
        read_summary(header, reader, line);
    } else if (text_is(key, "totals")) {
        read_sums(header, reader, line, header->totals);
        header->is_closed = true;
    } else if (text_is(key, "creator")) {
        header->producer = producer_named(line);
    } else if (text_is(key, "version") && text_is(line, "0.9.6")) {
        header->producer = PRODUCER_XDEBUG; /* before it named itself */
    }
}
