/* Joins a reader to the symbolizer, which knows nothing of readers. */
#ifndef NCPROF_FORMATS_READ_COMMON_READER_SYMBOLS_H
#define NCPROF_FORMATS_READ_COMMON_READER_SYMBOLS_H

#include "formats/read/common/reader.h"
#include "formats/symbols/symbolizer.h"

/* One for the reader's builder, error and options. The caller frees it before the report ends. */
struct symbolizer *reader_new_symbolizer(const struct reader *reader);

#endif
