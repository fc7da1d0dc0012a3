/* The processes and threads of a perf recording, as they are at the record being read. */
#ifndef NCPROF_FORMATS_READ_PERF_DATA_TASKS_H
#define NCPROF_FORMATS_READ_PERF_DATA_TASKS_H

#include "core/base/id_map.h"
#include "core/model/builder.h"
#include "formats/symbols/address_space.h"

struct task_id {
    uint32_t pid, tid;
};

struct task_process {
    struct shared_space *now;
    struct shared_space *before_exec; /* where it stands until the exec returns */
    bool is_loaded;                   /* the kernel has mapped all of the new program */
};

struct task_thread {
    uint32_t pid;
    uint32_t comm;   /* in `comms`, or NO_ID */
    uint32_t labels; /* NO_ID until a sample needs them */
};

/* A zeroed set is empty. */
struct tasks {
    ARRAY(struct task_process) processes;
    ARRAY(struct task_thread) threads;
    struct id_map by_pid, by_tid;
    struct dictionary comms;
    uint64_t mapping_count; /* in all the spaces */
};

/* Each pointer holds until the next call. */
struct task_process *tasks_process(struct tasks *tasks, uint32_t pid);

/* A new process gets its parent's mappings if `inherits`. */
void tasks_fork(struct tasks *tasks, struct task_id child, struct task_id parent, bool inherits);
void tasks_rename(struct tasks *tasks, struct task_id task, struct text comm, bool is_exec);

/* Returns false if the process has too many mappings. */
bool tasks_map(struct tasks *tasks, uint32_t pid, struct mapping mapping);

/* Says that the process is running its own code, so that any exec is over. */
void tasks_leave_exec(struct tasks *tasks, struct task_process *process);

/* Says that the kernel has made the last mapping of an exec. */
void tasks_finish_loading(struct tasks *tasks, uint32_t pid);

/* NULL if nothing is known to be mapped there. `is_return` is for an address read from the stack. */
const struct mapping *tasks_find_mapping(const struct task_process *process, uint64_t address,
                                         bool is_return);

/* The address after the highest that is mapped, or 0. */
uint64_t tasks_code_end(const struct task_process *process);

uint32_t tasks_labels(struct tasks *tasks, struct task_id task, struct builder *builder);
void tasks_free(struct tasks *tasks);

#endif
