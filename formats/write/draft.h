/* The new content of a regular file, which is kept apart until it is whole. The file then gets all of it, and
 * keeps its owner, group, mode, ACL, extended attributes and hard links. Only one draft exists at a time. */
#ifndef NCPROF_FORMATS_WRITE_DRAFT_H
#define NCPROF_FORMATS_WRITE_DRAFT_H

#include "formats/write/destination.h"

struct draft {
    int descriptor;  /* to write the content to */
    int old;         /* the file that is there now, or -1 */
    bool is_private; /* only the file's owner is to read it, whatever its mode was */
    struct buffer path;
};

/* Each returns false with errno set. End the draft whatever happens. */
bool draft_start(struct draft *draft, const struct destination *destination, bool is_private);
bool draft_publish(struct draft *draft, const struct destination *destination);
void draft_end(struct draft *draft);

/* Removes the draft, if there is one, when the program must end at once. A signal handler may call it. */
void draft_abandon(void);

#endif
