/* The pools of a JFR chunk: the stacks, methods, threads and strings that its events refer to by key. They
 * are kept as they came, and an entry is decoded only if it is used. */
#ifndef NCPROF_FORMATS_READ_JVM_JFR_POOLS_H
#define NCPROF_FORMATS_READ_JVM_JFR_POOLS_H

#include "formats/read/jvm/jfr_types.h"

/* Of a thread. */
enum jfr_state { JFR_UNSTATED, JFR_SLEEPING, JFR_BLOCKED, JFR_STATES };

struct jfr_pool {
    struct id_map offsets; /* in `bytes`, by key */
    struct id_map made;    /* what the builder has for a key */
};

/* Set the first two, and zero the rest. */
struct jfr_pools {
    struct reader *reader;
    const struct jfr_types *types;
    struct buffer bytes;
    ARRAY(struct jfr_pool) list; /* for each type */
    struct id_map frames;        /* by a number for the method, the line and the kind of frame */
    ARRAY(struct jfr_method) methods;
    struct dictionary names;
    struct buffer name, file;
};

/* Takes a checkpoint, after its type. Returns false if it is corrupt. */
bool jfr_pools_add(struct jfr_pools *pools, struct fields *event);
void jfr_pools_free(struct jfr_pools *pools);

/* A value in a pool. One that is not there is like a value with no fields. */
struct jfr_key {
    uint64_t key;
    uint32_t type; /* NO_ID for none */
};

struct jfr_key jfr_key_of(const struct jfr_object *object, enum jfr_role role);

/* Pushes the stack's frames on the reader's, leaf first. Returns whether its outer frames were cut off. */
bool jfr_push_stack(struct jfr_pools *pools, struct jfr_key stack);

uint32_t jfr_thread_labels(struct jfr_pools *pools, struct jfr_key key, enum jfr_state state);
bool jfr_is_sleeping(struct jfr_pools *pools, struct jfr_key state);

#endif
