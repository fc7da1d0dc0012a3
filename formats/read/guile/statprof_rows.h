/* The grammar of the rows that Guile's statprof prints. What is parsed points into the line. */
#ifndef NCPROF_FORMATS_READ_GUILE_STATPROF_ROWS_H
#define NCPROF_FORMATS_READ_GUILE_STATPROF_ROWS_H

#include "core/model/builder.h"

struct statprof_procedure {
    struct text name;     /* empty for a lambda, and for a bare address */
    struct text position; /* FILE:LINE:COLUMN, or empty */
    struct text file;
    uint32_t line;
    uint64_t address;
};

/* PERCENT CUMULATIVE SELF [CALLS] PROCEDURE. Times are in nanoseconds. */
struct statprof_flat_row {
    double percent, cumulative, self, calls;
    struct statprof_procedure procedure;
};

bool statprof_parse_flat_row(struct text line, struct statprof_flat_row *row);

/* PERCENT% FRAME[, FRAME]... */
bool statprof_split_tree_row(struct text line, double *percent, struct text *frames);

/* Takes the next of a tree row's frames. */
bool statprof_scan_frame(struct text *frames, struct statprof_procedure *procedure);

/* The procedure as the builder takes it. A lambda is named by its position, its only lasting identity. */
struct frame_spec statprof_frame(struct statprof_procedure procedure);

#endif
