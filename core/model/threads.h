/* Threads and processes. They are labels on samples, and this is the one place that spells them. */
#ifndef NCPROF_CORE_MODEL_THREADS_H
#define NCPROF_CORE_MODEL_THREADS_H

#include "core/model/builder.h"

#define LABEL_PROCESS "process"
#define LABEL_THREAD "thread"
#define LABEL_COMMAND "comm"
#define LABEL_STATE "state"
#define LABEL_QUEUE "queue"
#define LABEL_CREATOR "creator" /* the function that started it */

/* Each is empty where the file does not say. */
struct thread_spec {
    struct text process;  /* its id, its name, or both as the file gives them */
    struct text id, name; /* they make one label: "main [259]", or whichever is there */
    struct text command;  /* what Linux calls the task, which many threads may share */
    struct text state;
    struct text queue; /* that it serves, on macOS */
};

/* The label set of the thread's samples. Like any other, it can be reserved first and defined later. */
uint32_t builder_thread(struct builder *builder, struct thread_spec thread);
void builder_define_thread(struct builder *builder, uint32_t set, struct thread_spec thread);

/* Whether the label is of a thread that has this name, whatever its id. */
bool thread_is_named(struct label label, struct text name);

/* The pool that a numbered thread belongs to, as "pool-1-thread-*" for "pool-1-thread-7 [4321]". Threads of
 * one name that differ only in their ids are a pool too. Returns false, and adds nothing, if the label is of
 * no such thread. */
bool thread_add_pool(struct buffer *to, struct label label);

#endif
