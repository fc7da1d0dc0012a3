/* The "key: value" lines of a callgrind file: who wrote it, what its columns mean, and what they add up
 * to. A file can have several parts, each with a header of its own. */
#ifndef NCPROF_FORMATS_READ_VALGRIND_HEADER_H
#define NCPROF_FORMATS_READ_VALGRIND_HEADER_H

#include "core/base/limits.h"
#include "formats/read/common/reader.h"

enum producer { PRODUCER_CALLGRIND, PRODUCER_XDEBUG, PRODUCER_OTHER };

/* A column of costs. */
struct callgrind_event {
    uint32_t metric;
    double scale;
};

/* Start with header_new. */
struct callgrind_header {
    enum producer producer;
    uint32_t position_count;
    uint32_t line_position, address_position; /* each is NO_ID if no column holds that */
    struct callgrind_event events[LIMIT_METRICS];
    uint32_t event_count;
    bool names_events, is_closed; /* closed by the line that its producer writes last */
    double summary[LIMIT_METRICS], totals[LIMIT_METRICS]; /* by metric, over all parts */
};

struct callgrind_header header_new(void);

/* Passes over any other line. */
void header_read_line(struct callgrind_header *header, struct reader *reader, struct text line);

/* Reads a row of costs into `costs`, by column, with zeros for those left out and UNKNOWN for those
 * below zero. If no "events:" line came first, it adds an event for each new column. */
bool header_parse_costs(struct callgrind_header *header, struct reader *reader, struct text row,
                        double *costs);

/* Decimal or hexadecimal. */
bool callgrind_scan_number(struct text *text, uint64_t *value);

#endif
