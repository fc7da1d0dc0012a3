/* The reader of `perf script`'s text, for the reader of recordings to use as well. */
#ifndef NCPROF_FORMATS_READ_PERF_SCRIPT_H
#define NCPROF_FORMATS_READ_PERF_SCRIPT_H

#include "formats/read/common/reader.h"
#include "formats/read/common/reader_symbols.h"

extern const struct format perf_script_format;

enum claim script_sniff(struct text line, struct text previous);

/* With a symbolizer, frames in programs and libraries are left for symbolizer_finish_named to define. */
bool script_read_with(struct reader *reader, struct symbolizer *symbolizer);

#endif
