/* The reader of `perf script`'s text. */
#ifndef NCPROF_FORMATS_READ_PERF_SCRIPT_H
#define NCPROF_FORMATS_READ_PERF_SCRIPT_H

#include "formats/read/common/reader.h"

extern const struct format perf_script_format;

enum claim script_sniff(struct text line, struct text previous);

#endif
