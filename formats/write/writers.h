/* What the report writers share. */
#ifndef NCPROF_FORMATS_WRITE_WRITERS_H
#define NCPROF_FORMATS_WRITE_WRITERS_H

#include "core/present/table.h"
#include "formats/write/report.h"

struct report {
    const struct view *view;
    const struct report_options *options;
    struct buffer text; /* written, and not yet in the file */
    FILE *file;
    const struct progress *progress;
    bool is_stopped;
    struct error *error;
};

/* Call now and then. Returns false once the file takes no more or the user cancels, so that the writer can
 * stop. */
bool report_flush(struct report *report);

/* For when a query was cancelled. It stops the report and makes it fail, and returns false. */
bool report_cancel(struct report *report);

/* The listed functions and the cycles. The caller frees the items. */
id_list report_functions_by_index(const struct view *view);

/* Fails with the reason if the profile has only arcs. */
bool report_needs_stacks(struct report *report);

/* Whether each function is one whose code was asked for, for the caller to free. It fails if none is. */
bool *report_chosen_functions(struct report *report);
struct listing_request report_listing(const struct report *report, uint32_t function);

void report_add_table(struct report *report, struct table *table);

bool write_flat(struct report *report);
bool write_graph(struct report *report);
bool write_tree(struct report *report);
bool write_summary(struct report *report);
bool write_source(struct report *report);
bool write_assembly(struct report *report);
bool write_folded(struct report *report);
bool write_json(struct report *report);
bool write_pprof(struct report *report);

#endif
