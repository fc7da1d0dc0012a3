/* Reads backtraces whose frames are numbered from #0, the leaf, as debuggers print them. */
#ifndef NCPROF_FORMATS_READ_DEBUGGERS_NUMBERED_H
#define NCPROF_FORMATS_READ_DEBUGGERS_NUMBERED_H

#include "core/model/threads.h"
#include "formats/read/common/reader.h"

#define BACKTRACES_CAVEAT                                                                               \
    "Each thread counts once in each dump, whether it runs or waits, so idle threads weigh as much as " \
    "busy ones. A few dumps show only what takes a large share of the time."

struct backtrace_title {
    struct thread_spec thread;
    uint64_t number; /* the debugger's own for the thread, if it counts them; or else 0 */
};

/* What differs between the tools. A frame's text is what follows its number. */
struct backtrace_style {
    /* Whether the line names the thread or process of the frames below. */
    bool (*parse_title)(struct text line, struct backtrace_title *title);

    /* Whether an indented line belongs to the frame above it. It is then added after a tab. */
    bool (*continues)(struct text frame, struct text line);

    /* `caller` is the text of the next frame, or empty. */
    bool (*parse_frame)(struct text frame, struct text caller, struct frame_spec *spec);

    /* Whether the line announces a lone #0 that is no backtrace. May be NULL. */
    bool (*announces_frame)(struct text line);

    /* Frames have no arguments, so the same text comes again and again, and always means the same. */
    bool frames_repeat;
};

/* Takes "#N" and the blanks around it. */
bool scan_frame_number(struct text *line, uint64_t *number);

bool read_numbered_backtraces(struct reader *reader, const struct backtrace_style *style);

#endif
