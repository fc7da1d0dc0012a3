/* Tells an input's format from its content. */
#ifndef NCPROF_DETECT_H
#define NCPROF_DETECT_H

#include "formats/format.h"

/* Sets `*format`, unless it is set already, and how deeply the first line of that format is quoted.
 * Consumes nothing. */
bool detect_format(struct input *input, const struct format **format, unsigned *quote_depth,
                   struct error *error);

/* What one format makes of the start of a file, with no rival. */
enum claim detect_claim(const struct format *format, struct text head);

#endif
