/* The parts of the lines that pprof prints for -top, -tree, -peek and -traces. */
#ifndef NCPROF_FORMATS_READ_PPROF_PRINTED_LINE_H
#define NCPROF_FORMATS_READ_PPROF_PRINTED_LINE_H

#include "core/model/builder.h"

struct printed_figure {
    double value;
    enum unit unit; /* UNIT_PLAIN for a count, and for a zero */
};

/* Such as 1.25s, 418.20MB or 302. */
bool printed_parse_figure(struct text word, struct printed_figure *figure);

/* FLAT FLAT% SUM% CUM CUM% NAME, with a bar before the name in a tree. */
bool printed_parse_row(struct text line, struct printed_figure *self, struct printed_figure *total,
                       struct text *name);

/* COST SHARE% | NAME: a caller above a tree's row, or a callee below it. */
bool printed_parse_neighbour(struct text line, struct printed_figure *cost, struct text *name);

/* [ADDRESS] NAME [FILE:LINE] [(inline)] */
struct frame_spec printed_frame(struct text name);

#endif
