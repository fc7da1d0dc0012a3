/* Sorts the namesakes of several profiles into groups, each of which is one function and has at most one
 * member from a profile. The order in which they are given makes no difference: what is ambiguous stays
 * apart. */
#ifndef NCPROF_CORE_MERGE_NAMESAKES_H
#define NCPROF_CORE_MERGE_NAMESAKES_H

#include "core/merge/paths.h"

/* What tells one namesake from another. */
struct traits {
    uint32_t file;   /* in the paths, or NO_ID */
    uint32_t module; /* the same for the same module, wherever it lies; or NO_ID */
    const char *module_path;
    uint32_t line, tag;
    uint32_t callers; /* the same for the same names of callers, or 0 if they are no evidence */
    uint32_t format;  /* of its profile; tags mean something only within one */
    bool is_kernel;
    bool is_address;       /* so it means nothing in another module */
    bool names_package;    /* so its folders have nothing to add */
    bool module_is_in_all; /* so that module was not renamed */
};

struct namesake {
    uint32_t profile;
    struct traits traits;
    uint32_t leader; /* the result: the place of the member that is to stand for its group */
};

/* Holds memory that is used again for each name. */
struct pairing;

/* A comparison has two profiles, of which the first leads. They may be of different builds, so lines may have
 * shifted and modules been renamed. `paths` must be complete, and outlive the pairing. */
struct pairing *pairing_new(const struct paths *paths, bool is_comparison);
void pairing_free(struct pairing *pairing);

/* Sets the leader of each. */
void group_namesakes(struct pairing *pairing, struct namesake *namesakes, uint32_t count);

#endif
