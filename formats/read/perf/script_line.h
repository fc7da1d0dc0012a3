/* The kinds of line that `perf script` prints. Every text in a result lies in the line. */
#ifndef NCPROF_FORMATS_READ_PERF_SCRIPT_LINE_H
#define NCPROF_FORMATS_READ_PERF_SCRIPT_LINE_H

#include "core/model/builder.h"

/* COMM PID/TID [CPU] TIME: PERIOD EVENT: FRAME, of which -F can leave out any. */
struct script_heading {
    struct text comm, process, thread, event;
    struct text frame;   /* the only one, where there is no call chain */
    struct text details; /* of a tracepoint, or all of a PERF_RECORD_ line from that word on */
    uint64_t period;
    double time; /* in nanoseconds */
    bool has_cpu, has_time, has_period;
    bool has_exact_time; /* to microseconds or better, as perf prints it */
    bool is_side_band;   /* a PERF_RECORD_ line, and no sample */
    bool is_damaged;     /* what follows the time is no period or event */
};

/* Any line can be read as a heading, if only as a command's name. */
struct script_heading script_parse_heading(struct text line);

/* Whether it has fields enough that it cannot be prose. */
bool script_heading_is_firm(const struct script_heading *heading);

/* What -F can leave out of a frame, or pasting can lose. */
struct script_frame {
    struct frame_spec spec;
    size_t address_end; /* a column */
    uint64_t offset;    /* from the start of the symbol */
    bool has_module, has_offset;
};

/* ADDRESS SYMBOL+0xOFFSET (MODULE) */
bool script_parse_frame(struct text line, struct script_frame *frame);

/* The column at which a line's first field ends if it is an address and no call chain was asked for. */
enum { SCRIPT_ADDRESS_WIDTH = 17 };

/* The line that -F +srcline puts under a frame. Sets the file, line and flags that it gives. */
bool script_parse_position(struct text line, struct frame_spec *frame);

/* Whether the line holds fields that follow the stack: registers, instructions, branches or source. */
bool script_is_trailer(struct text line);

#endif
