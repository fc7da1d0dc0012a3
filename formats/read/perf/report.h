/* What the two halves of the reader of perf report's text share: report.c collects its rows and their call
 * graphs, and report_build.c gives them meaning. */
#ifndef NCPROF_FORMATS_READ_PERF_REPORT_H
#define NCPROF_FORMATS_READ_PERF_REPORT_H

#include "formats/read/common/reader.h"

/* A frame in the call graph under a row. Its parent comes before it. */
struct report_node {
    uint32_t name, parent; /* NO_ID at the top */
    double share;          /* in percent; UNKNOWN where it is all of its parent's, or of its row's */
};

/* Shares are in percent of the run. */
struct report_row {
    uint32_t name, module, command;
    bool is_kernel;
    double self, total; /* the latter is UNKNOWN under --no-children */
    struct range nodes;
};

struct perf_report {
    struct reader *reader;
    struct dictionary texts;
    ARRAY(struct report_row) rows;
    ARRAY(struct report_node) nodes;
    struct buffer event;
    double count, samples; /* of the event; UNKNOWN if the heading is missing */
    bool counts_paths;     /* the nodes' shares are counts of something */
};

void perf_report_build(const struct perf_report *report);

#endif
