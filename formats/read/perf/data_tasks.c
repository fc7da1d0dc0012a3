#include "formats/read/perf/data_tasks.h"

#include "core/model/threads.h"

#include <inttypes.h>
#include <stdio.h>

/* Most children exec or exit without mapping anything, so a space is copied only when it changes. */
struct shared_space {
    struct address_space space;
    uint32_t users;
};

static struct shared_space *share(struct shared_space *shared)
{
    if (shared)
        shared->users++;
    return shared;
}

static void replace(struct tasks *tasks, struct shared_space **held, struct shared_space *by)
{
    struct shared_space *old = *held;
    *held = by;
    if (!old || --old->users > 0)
        return;
    tasks->mapping_count -= old->space.mappings.count;
    address_space_free(&old->space);
    free(old);
}

struct task_process *tasks_process(struct tasks *tasks, uint32_t pid)
{
    const uint32_t process = id_map_number(&tasks->by_pid, pid);
    if (process == tasks->processes.count)
        array_push(&tasks->processes, (struct task_process){0});
    return &tasks->processes.items[process];
}

static struct task_thread *find_thread(struct tasks *tasks, struct task_id task)
{
    const uint32_t number = id_map_number(&tasks->by_tid, task.tid);
    if (number == tasks->threads.count) {
        /* No record names the kernel's idle task. */
        const uint32_t comm = task.tid == 0 ? dictionary_add(&tasks->comms, text_of("swapper")) : NO_ID;
        array_push(&tasks->threads, (struct task_thread){task.pid, comm, NO_ID});
    }
    struct task_thread *thread = &tasks->threads.items[number];
    if (thread->pid != task.pid)
        *thread = (struct task_thread){task.pid, NO_ID, NO_ID};
    return thread;
}

void tasks_fork(struct tasks *tasks, struct task_id child, struct task_id parent, bool inherits)
{
    const uint32_t comm = parent.tid ? find_thread(tasks, parent)->comm : NO_ID;
    *find_thread(tasks, child) = (struct task_thread){child.pid, comm, NO_ID};
    if (child.pid == parent.pid)
        return;
    struct shared_space *space = inherits ? share(tasks_process(tasks, parent.pid)->now) : NULL;
    struct task_process *process = tasks_process(tasks, child.pid);
    replace(tasks, &process->now, space);
    tasks_leave_exec(tasks, process);
}

void tasks_rename(struct tasks *tasks, struct task_id task, struct text comm, bool is_exec)
{
    *find_thread(tasks, task) = (struct task_thread){task.pid, dictionary_add(&tasks->comms, comm), NO_ID};
    if (!is_exec)
        return;
    struct task_process *process = tasks_process(tasks, task.pid);
    replace(tasks, &process->before_exec, process->now);
    process->now = NULL;
    process->is_loaded = false;
}

bool tasks_map(struct tasks *tasks, uint32_t pid, struct mapping mapping)
{
    struct task_process *process = tasks_process(tasks, pid);
    if (!process->now || process->now->users > 1) {
        struct shared_space *own = share(alloc_zeroed(1, sizeof *own));
        if (process->now)
            own->space = address_space_copy(&process->now->space);
        tasks->mapping_count += own->space.mappings.count;
        replace(tasks, &process->now, own);
    }
    struct address_space *space = &process->now->space;
    tasks->mapping_count -= space->mappings.count;
    const bool fits = address_space_map(space, mapping);
    tasks->mapping_count += space->mappings.count;
    return fits;
}

void tasks_leave_exec(struct tasks *tasks, struct task_process *process)
{
    replace(tasks, &process->before_exec, NULL);
}

void tasks_finish_loading(struct tasks *tasks, uint32_t pid)
{
    tasks_process(tasks, pid)->is_loaded = true;
}

static const struct mapping *find_in(const struct shared_space *shared, uint64_t address)
{
    return shared ? address_space_find(&shared->space, address) : NULL;
}

/* An event that fires only in the kernel never shows that an exec is over. But the old program's stack is
 * gone when the exec is reported, so all that can be left of it is the address from which it called. */
const struct mapping *tasks_find_mapping(const struct task_process *process, uint64_t address, bool is_return)
{
    const struct mapping *now = find_in(process->now, address);
    const struct mapping *old = is_return ? NULL : find_in(process->before_exec, address);
    if (!old || !now)
        return old ? old : now;
    return process->is_loaded ? now : NULL;
}

uint64_t tasks_code_end(const struct task_process *process)
{
    return process->now && process->now->space.mappings.count ? array_last(&process->now->space.mappings).end
                                                              : 0;
}

uint32_t tasks_labels(struct tasks *tasks, struct task_id task, struct builder *builder)
{
    struct task_thread *thread = find_thread(tasks, task);
    if (thread->labels != NO_ID)
        return thread->labels;
    char pid[16], tid[16];
    snprintf(pid, sizeof pid, "%" PRIu32, task.pid);
    snprintf(tid, sizeof tid, "%" PRIu32, task.tid);
    struct thread_spec spec = {0};
    if (thread->comm != NO_ID)
        spec.command = dictionary_key(&tasks->comms, thread->comm);
    /* A task that is nearly gone has lost its numbers. */
    if (task.pid != UINT32_MAX)
        spec.process = text_of(pid);
    if (task.tid != UINT32_MAX)
        spec.id = text_of(tid);
    thread->labels = builder_thread(builder, spec);
    return thread->labels;
}

void tasks_free(struct tasks *tasks)
{
    for (uint32_t i = 0; i < tasks->processes.count; i++) {
        replace(tasks, &tasks->processes.items[i].now, NULL);
        replace(tasks, &tasks->processes.items[i].before_exec, NULL);
    }
    free(tasks->processes.items);
    free(tasks->threads.items);
    id_map_free(&tasks->by_pid);
    id_map_free(&tasks->by_tid);
    dictionary_free(&tasks->comms);
}
