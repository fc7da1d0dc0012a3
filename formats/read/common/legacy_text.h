/* pprof's legacy text. Go names each record's frames on lines of its own; gperftools gives only
 * addresses, and a memory map at the end. */
#ifndef NCPROF_FORMATS_READ_COMMON_LEGACY_TEXT_H
#define NCPROF_FORMATS_READ_COMMON_LEGACY_TEXT_H

#include "formats/read/common/legacy_line.h"
#include "formats/read/common/reader.h"

bool legacy_text_read(struct reader *reader);

/* Without a header, the padding of gperftools' numbers is all that tells its records from Go's. */
bool legacy_is_padded(struct text line);

#endif
