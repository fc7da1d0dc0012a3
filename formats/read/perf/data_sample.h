/* A sample on its way from a record to a stack with its weights. data_samples.c takes the record apart,
 * data_stacks.c pushes its frames, and data_unwind.c finds those that are only in a copy of the stack. */
#ifndef NCPROF_FORMATS_READ_PERF_DATA_SAMPLE_H
#define NCPROF_FORMATS_READ_PERF_DATA_SAMPLE_H

#include "formats/read/perf/data.h"
#include "formats/symbols/unwind/unwind.h"

/* The values of the field that says whose registers a sample holds. */
enum register_abi { ABI_NONE, ABI_32, ABI_64 };

/* The fields point into the record. */
struct sample {
    const struct attribute *attribute;
    struct task_id task;
    uint64_t ip, period;
    double time; /* or UNKNOWN */
    unsigned mode;
    struct fields counters, chain, raw;
    struct fields calls; /* the branch records, if they are a call stack */
    uint64_t abi;
    struct fields registers; /* those in the event's mask */
    struct text stack;
    bool stack_is_full; /* more would have been copied, had there been room */
};

/* Pushes a sample's frames on the reader's stack, from the leaf up. */
struct stack_walk {
    struct recording *recording;
    struct task_id task;
    const struct task_process *process;
    unsigned mode;
    uint64_t ip;
    bool has_leaf_alone; /* `ip` has been pushed, and the chain may repeat it */
    struct short_stacks *tally;
};

/* ---- data_stacks.c ---- */

/* Pushes the sampled address and the kernel's frames, and leaves the user's in the sample's chain. */
struct stack_walk walk_begin(struct recording *recording, struct sample *sample);

/* Pushes the user's frames, from whatever the sample holds. */
void walk_user_part(struct stack_walk *walk, const struct sample *sample);

/* Pushes the address at which the user's code stands, unless that is the leaf. */
void walk_push_first(struct stack_walk *walk, uint64_t address);

/* `mapping` may be NULL. */
void walk_push_user(const struct stack_walk *walk, const struct mapping *mapping, uint64_t address,
                    bool is_return);

/* ---- data_unwind.c ---- */

/* Returns false if the sample has no registers of a processor that ncprof knows. */
bool read_thread_state(const struct recording *recording, const struct sample *sample,
                       struct thread_state *state);

void walk_unwind(struct stack_walk *walk, const struct sample *sample, struct thread_state *state);

/* The return address of the function at `address`, if it is still in arm64's link register, or else 0. */
uint64_t walk_find_link(const struct stack_walk *walk, const struct sample *sample, uint64_t address);

/* ---- data_deferred.c ---- */

/* Takes the cookie off the end of the chain, if the user's part is deferred. */
bool deferred_take_cookie(struct sample *sample, uint64_t *cookie);

/* Takes the frames that have been pushed, and keeps the sample until the rest comes. */
void deferred_add(const struct stack_walk *walk, uint64_t cookie, uint32_t labels,
                  const weight_list *weights);

#endif
