#include "tui/terminal/pipeline.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "formats/input/files.h"
#include "formats/write/destination.h"

enum { LONGEST_PIPELINE = 16 };

static id_list others_in_job(void)
{
    id_list all = folder_numbers("/proc"), job = {0};
    for (uint32_t i = 0; i < all.count; i++)
        if ((pid_t)all.items[i] != getpid() && getpgid((pid_t)all.items[i]) == getpgrp())
            array_push(&job, all.items[i]);
    free(all.items);
    return job;
}

static bool find_pipe(uint32_t pid, int descriptor, struct stat *pipe)
{
    char path[48];
    snprintf(path, sizeof path, "/proc/%u/fd/%d", (unsigned)pid, descriptor);
    return stat(path, pipe) == 0 && S_ISFIFO(pipe->st_mode);
}

/* Those that write to what any of the readers reads. */
static id_list writers_to(const id_list *readers, const id_list *job)
{
    id_list writers = {0};
    for (uint32_t i = 0; i < job->count; i++) {
        struct stat output, input;
        bool writes = false;
        for (uint32_t reader = 0; reader < readers->count && !writes; reader++)
            writes = find_pipe(job->items[i], STDOUT_FILENO, &output) &&
                     find_pipe(readers->items[reader], STDIN_FILENO, &input) && is_same_file(&output, &input);
        if (writes)
            array_push(&writers, job->items[i]);
    }
    return writers;
}

bool pipeline_interrupt(void)
{
    id_list job = others_in_job(), stage = {0};
    array_push(&stage, (uint32_t)getpid());
    int steps = 0;
    for (; steps < LONGEST_PIPELINE; steps++) {
        const id_list earlier = writers_to(&stage, &job);
        if (earlier.count == 0)
            break;
        free(stage.items);
        stage = earlier;
    }
    for (uint32_t i = 0; steps > 0 && i < stage.count; i++)
        kill((pid_t)stage.items[i], SIGINT);
    free(stage.items);
    free(job.items);
    return steps > 0;
}
