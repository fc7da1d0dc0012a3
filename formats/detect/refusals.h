/* Files that ncprof recognises but does not read, each with the way to one that it does. */
#ifndef NCPROF_FORMATS_DETECT_REFUSALS_H
#define NCPROF_FORMATS_DETECT_REFUSALS_H

#include "core/base/error.h"
#include "core/base/text.h"

struct refusal {
    const char *what; /* follows "it is" */
    const char *cure; /* a sentence without its full stop, which would cling to the command */

    /* The sign is the file's bytes at `offset`, or else a line that `starts` so. Either way `holds` must be
     * near too. Any of the three may be NULL. */
    struct text bytes;
    size_t offset;
    const char *starts, *holds;

    /* The line is a heading, so what follows is no profile of ours, whatever it looks like. Otherwise the
     * line only explains a text in which nothing else is found. */
    bool is_sure;
};

/* Each gives NULL if there is none. */
const struct refusal *refusal_of_bytes(struct text head);
const struct refusal *refusal_of_line(struct text line);
const struct refusal *refusal_of_missing_file(const char *path);
const struct refusal *refusal_of_folder(const char *path);

/* Sets the error, and returns false. */
bool refusal_fail(const struct refusal *refusal, struct error *error);

#endif
