/* What the reports of macOS's `sample` and `spindump` share: rows, frames, and a tree for each thread. */
#ifndef NCPROF_FORMATS_READ_MACOS_MACOS_H
#define NCPROF_FORMATS_READ_MACOS_MACOS_H

#include "core/base/memo.h"
#include "formats/read/common/indented_tree.h"

struct macos_row {
    size_t column; /* of the count */
    uint64_t count;
    bool is_kernel;
    struct text text; /* what follows the count */
};

/* Whether the line is a count, with perhaps guide marks before it, and something after it. */
bool macos_split_row(struct text line, struct macos_row *row);

/* SYMBOL  (in MODULE) + OFFSET  [ADDRESS]  FILE:LINE, as `sample` and `atos` write a frame. */
bool macos_parse_frame(struct text text, struct frame_spec *frame);

/* Moves an address in the form "[0x1f]" or "[0x1f,0x2e,...]" from the text to the frame. */
bool macos_scan_address(struct text *text, struct frame_spec *frame);

struct macos_thread {
    struct text id, name, queue;
    double samples; /* or UNKNOWN */
};

struct macos_report {
    struct indented_tree tree;
    struct memo frames; /* by their text */
    struct buffer process;
    double samples;
    double interval; /* in nanoseconds, or UNKNOWN */
};

void macos_open(struct macos_report *report, struct reader *reader);

/* The nanoseconds of a text that starts as "10ms" or "1 millisecond" does, or UNKNOWN. */
double macos_parse_time(struct text text);

/* Takes the sampling interval from such a text. */
void macos_take_interval(struct macos_report *report, struct text text);

/* Each ends the tree before it. */
void macos_begin_process(struct macos_report *report, struct text name);
void macos_begin_thread(struct macos_report *report, struct macos_thread thread);

/* `labels` may be NO_LABELS, for the thread's. */
void macos_add_row(struct macos_report *report, const struct macos_row *row, uint32_t frame, uint32_t labels);

/* Names the metric of the counts, which `counts` describes, and frees the report. Returns false on error. */
bool macos_close(struct macos_report *report, struct metric_spec counts);

#endif
