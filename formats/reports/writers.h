/* What the report writers share. */
#ifndef NCPROF_WRITERS_H
#define NCPROF_WRITERS_H

#include "formats/reports/report.h"

struct report {
    const struct view *view;
    struct buffer text; /* written, and not yet in the file */
    FILE *file;
    struct error *error;
};

/* Call now and then. Returns false once the file takes no more, so that the writer can stop. */
bool report_flush(struct report *report);

/* The listed functions and the cycles. The caller frees the items. */
id_list report_functions_by_index(const struct view *view);

bool write_json(struct report *report);

#endif
