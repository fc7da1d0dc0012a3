/* Writes a view as text or data, for pipes and files. */
#ifndef NCPROF_FORMATS_WRITE_REPORT_H
#define NCPROF_FORMATS_WRITE_REPORT_H

#include <stdio.h>

#include "formats/write/listing.h"

struct report;

struct report_kind {
    const char *name, *summary;
    bool (*write)(struct report *report);
    bool is_binary, holds_notes, shows_code;
};

/* Ends in a row without a name. */
extern const struct report_kind report_kinds[];

/* NULL if there is none. */
const struct report_kind *report_kind_named(struct text name);

void report_list_kinds(struct buffer *to, const char *separator);

struct report_options {
    const char *function; /* a pattern for those whose code is wanted, or NULL */
    struct code_settings code;
};

/* Fails if the view cannot be written as that kind, and then writes nothing. The caller checks the file
 * for write errors. */
bool report_write(const struct report_kind *kind, const struct view *view,
                  const struct report_options *options, FILE *file, const struct progress *progress,
                  struct error *error);

#endif
