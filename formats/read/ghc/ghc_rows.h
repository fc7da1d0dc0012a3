/* The grammar of the rows in GHC's .prof. They are read from the right, since a source position may hold
 * blanks. What is parsed points into the line. */
#ifndef NCPROF_FORMATS_READ_GHC_GHC_ROWS_H
#define NCPROF_FORMATS_READ_GHC_GHC_ROWS_H

#include "core/model/builder.h"

enum { GHC_TIME, GHC_ALLOC, GHC_METRICS };

/* Shares are kept in tenths of a percent, so that their sums are exact. */
enum { GHC_ALL_TENTHS = 1000 };

struct ghc_row {
    struct text centre; /* NAME MODULE [SOURCE] */
    uint64_t entries;
    double self[GHC_METRICS], total[GHC_METRICS]; /* tenths */
    uint64_t counts[GHC_METRICS];                 /* its own ticks and bytes */
    bool has_counts;
};

bool ghc_parse_tree_row(struct text line, struct ghc_row *row);

/* A row of the table above the tree, which has no entries and no totals. */
bool ghc_parse_summary_row(struct text line, struct ghc_row *row);

/* Whether the second word could be a Haskell module. */
bool ghc_names_module(const struct ghc_row *row);

/* The frame for a row's centre. `has_source` is true if a heading has promised that column. */
uint32_t ghc_frame(struct builder *builder, struct text centre, bool has_source);

#endif
