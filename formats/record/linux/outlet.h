/* Where the records go: to the pipe, and perhaps to a file. */
#ifndef NCPROF_FORMATS_RECORD_LINUX_OUTLET_H
#define NCPROF_FORMATS_RECORD_LINUX_OUTLET_H

#include "core/base/buffer.h"
#include "core/base/error.h"

struct outlet {
    struct buffer records; /* to add to */
    int reading_end, writing_end;
    int file; /* or -1 */
    const char *path;
    struct error failure; /* to save */
};

/* Close the outlet whatever comes of these. A recording that is at the path already is kept as PATH.old. */
bool outlet_open(struct outlet *outlet, struct error *error);
bool outlet_save_to(struct outlet *outlet, const char *path, struct error *error);

/* Passes the records on. It waits if the reader is far behind; the kernel then counts the samples that are
 * lost. */
void outlet_flush(struct outlet *outlet);

/* Passes on the rest, and ends the pipe. */
void outlet_finish(struct outlet *outlet);

/* Says that nothing more will be read. Another thread may be writing. */
void outlet_abandon(struct outlet *outlet);

/* Fails if not all was saved. */
bool outlet_close(struct outlet *outlet, struct error *error);

#endif
