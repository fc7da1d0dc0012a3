/* The paths of several profiles' files or modules, and what their ends say about which are the same.
 *
 * A program is built and run in different folders, so /rel1/db/util.py may be /rel2/db/util.py. But it is not
 * /rel1/ui/util.py. So each path has a least end, which another must share to be the same file: as much of it
 * as lies inside the program. With /rel1/main.py in the same profile, that is db/util.py. */
#ifndef NCPROF_CORE_MERGE_PATHS_H
#define NCPROF_CORE_MERGE_PATHS_H

#include "core/base/dictionary.h"

/* Ends are compared up to this many names long. */
enum { LONGEST_END = 32 };

struct path {
    const char *text;
    uint32_t length;     /* in names, or LONGEST_END if it has more */
    uint32_t least_end;  /* in names */
    uint32_t profiles;   /* how many have it */
    bool is_bare;        /* it is from a profile that gives no folders at all */
    uint32_t first_end;  /* in `ends` */
    uint32_t last_owner; /* the profile that last added it */
};

/* A zeroed one is empty. */
struct paths {
    ARRAY(struct path) list;
    struct dictionary texts, end_keys;
    id_list ends;
    id_list current; /* the paths of the profile being added */
    uint32_t profiles;
};

/* Adds a path of the current profile and gives its number in `list`, or NO_ID if it is empty. */
uint32_t paths_add(struct paths *paths, const char *text);

/* To be called after the last path of each profile. */
void paths_end_profile(struct paths *paths);

/* A number that is the same for paths whose last `length` names are. */
static inline uint32_t paths_end(const struct paths *paths, const struct path *path, uint32_t length)
{
    return paths->ends.items[path->first_end + length - 1];
}

void paths_free(struct paths *paths);

#endif
