/* Every format. Detection, --format, --help and the error for an unknown file all come from this table. */
#ifndef NCPROF_FORMATS_LOAD_FORMAT_TABLE_H
#define NCPROF_FORMATS_LOAD_FORMAT_TABLE_H

#include "formats/detect/format.h"

/* Ends in NULL. */
extern const struct format *const formats[];

/* NULL if there is none. */
const struct format *format_named(const char *name);

#endif
