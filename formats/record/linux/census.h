/* Writes records for the code that was mapped before the recording began, which the kernel does not report.
 */
#ifndef NCPROF_FORMATS_RECORD_LINUX_CENSUS_H
#define NCPROF_FORMATS_RECORD_LINUX_CENSUS_H

#include "core/base/dictionary.h"
#include "formats/record/linux/records.h"

/* A zeroed one is ready. It remembers the build of each file, since many processes share them. */
struct census {
    struct dictionary files; /* numbered as `builds` is */
    ARRAY(struct build_id) builds;
};

/* Returns false if the process's mappings may not be read. */
bool census_of_process(struct census *census, struct buffer *to, uint32_t pid);
void census_of_kernel(struct buffer *to);
void census_free(struct census *census);

#endif
