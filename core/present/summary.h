/* The summary in words: the answer first, then what each large share is and who is behind it, and last how to
 * read this file. It says only what the profile supports. Its sections are listed in core/present/page.h. */
#ifndef NCPROF_CORE_PRESENT_SUMMARY_H
#define NCPROF_CORE_PRESENT_SUMMARY_H

#include "core/query/view.h"

/* Another metric or a range of time, in which what a line says can be seen. */
struct shift {
    bool is_wanted;
    uint32_t metric;
    struct span range; /* or ALL_TIME */
};

struct summary_line {
    struct buffer text; /* escaped, indented and wrapped; empty between sections */
    bool is_heading;
    uint32_t function; /* the evidence for this line, or NO_ID */
    uint32_t category; /* the enum category whose section this is, or NO_ID */
    bool names_function;
    struct shift shift;
};

typedef ARRAY(struct summary_line) summary;

/* It has no lines only if it was cancelled. */
summary summary_new(const struct view *view, size_t columns, bool ascii);
void summary_free(summary *lines);

#endif
