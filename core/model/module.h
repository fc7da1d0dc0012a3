/* A module is a binary that code ran from. A frame that lies in one has an offset in its file, which is the
 * same wherever the code was loaded and whichever profiler saw it. What only the binary can say is asked of
 * a store, which formats/symbols/store.h implements. */
#ifndef NCPROF_CORE_MODEL_MODULE_H
#define NCPROF_CORE_MODEL_MODULE_H

#include <stdatomic.h>

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/model/code.h"

enum { NO_MODULE = 0 };

/* `size` bytes of a file, from `offset` on, were at `address`. A zeroed one is unknown. */
struct code_mapping {
    uint64_t address, offset, size;
};

/* Which runs of a comparison had a module's build. It is unknown where nothing tells builds apart. */
enum module_side { SIDE_UNKNOWN, ON_BOTH_SIDES, ONLY_AFTER, ONLY_BEFORE };

struct module {
    const char *path;            /* as it was recorded, or else as the user gave it */
    const char *build_id;        /* in hexadecimal; empty if unknown */
    struct code_mapping mapping; /* of its code, in one of the processes that ran it */

    /* Both NULL unless the build that was profiled has been found. A profile holds the store. */
    struct code_store *store;
    struct binary *binary;
    const char *trouble; /* sentences: why it has not been, and the cure; may be empty */

    enum module_side side;
};

/* For two modules of one profile. */
static inline bool modules_are_one_build(const struct module *a, const struct module *b)
{
    return (a->binary && a->binary == b->binary) || (*a->build_id && a->build_id == b->build_id);
}

struct frame_line {
    const char *file; /* lasts as long as the store */
    uint32_t line;    /* 0 if unknown */
};

struct code_store {
    /* Fills in those of `lines`, one for each offset, that the binary knows. Returns false if cancelled. */
    bool (*find_lines)(const struct module *module, const uint64_t *offsets, uint32_t count,
                       struct frame_line *lines, const struct progress *progress);
    /* Decodes a function, of which a cancelled task leaves only the start. The caller frees the instructions.
     * Returns false if it cannot, with a whole sentence. */
    bool (*read_code)(const struct module *module, const struct code_request *request, struct code *code,
                      struct task *task, struct error *error);
    void (*destroy)(struct code_store *store);
    atomic_uint holders;
};

/* A store lasts until all who hold it have released it. Both do nothing for NULL. */
void code_store_hold(struct code_store *store);
void code_store_release(struct code_store *store);

#endif
