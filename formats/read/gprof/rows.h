/* The rows of gprof's tables. They are known by their shape alone, since an excerpt has no headings,
 * a pasted one no columns, and gprof translates its words. */
#ifndef NCPROF_FORMATS_READ_GPROF_ROWS_H
#define NCPROF_FORMATS_READ_GPROF_ROWS_H

#include "core/model/builder.h"

enum row_kind {
    ROW_PROSE,
    ROW_BROKEN,       /* it starts like a row, but is none */
    ROW_BROKEN_ENTRY, /* likewise, after an [index] */
    ROW_RULE,         /* the dashes between entries */
    ROW_SPONTANEOUS,  /* in place of an entry's callers */
    ROW_FLAT,         /* percent, cumulative, self, perhaps calls */
    ROW_ENTRY,        /* [index], percent, self, children, perhaps calls+recursive_calls */
    ROW_ARC,          /* self, children, calls/all_calls */
    ROW_MEMBER,       /* self, children, calls+recursive_calls: a member, under its cycle's entry */
    ROW_INNER_ARC,    /* calls alone: within a cycle, or from a function to itself */
};

/* What a row does not give is UNKNOWN, or 0 for the index and the cycle. */
struct gprof_row {
    enum row_kind kind;
    double percent, cumulative, self, children;
    double calls, recursive_calls, all_calls;
    struct text name;
    uint32_t index, cycle;
    bool lacks_per_call; /* a flat row with calls alone, which no whole row of gprof's has */
    bool is_whole_cycle;
};

/* Takes one row off the line, which holds several where a web page has run them together. Prose takes
 * all of it. Times are multiplied by ten to `power`. */
struct gprof_row gprof_scan_row(struct text *line, int power);

/* What follows the words, if any, that come before the text's first flat row. */
struct text gprof_from_flat_row(struct text text);

#endif
