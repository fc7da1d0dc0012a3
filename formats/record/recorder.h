/* Samples a process, with its threads and children, and writes perf's records to a pipe for the reader of
 * perf.data. It has a thread of its own, so that the kernel's buffers are emptied however busy that reader
 * is. It only watches: when its descriptors close, in whatever way, the kernel stops sampling. */
#ifndef NCPROF_FORMATS_RECORD_RECORDER_H
#define NCPROF_FORMATS_RECORD_RECORDER_H

#include "core/base/buffer.h"
#include "core/base/error.h"

/* Not a round number, so that it does not keep step with a program's timers. */
enum { USUAL_FREQUENCY = 499 };

struct recorder_options {
    uint32_t pid;     /* of a process, or of any of its threads */
    bool awaits_exec; /* sampling starts when it executes a program; without /proc, its end goes unnoticed */
    uint32_t frequency;    /* samples for each second that a thread runs */
    double seconds;        /* 0 for as long as the process runs */
    bool insists_on_waits; /* however often its threads switch */
    const char *save_path; /* or NULL */
};

struct recorder;

/* Returns NULL on error. */
struct recorder *recorder_start(const struct recorder_options *options, struct error *error);

/* The end of the pipe to read from, which stays the recorder's. */
int recorder_descriptor(const struct recorder *recorder);

/* The process's name and id. */
const char *recorder_title(const struct recorder *recorder);

/* What the kernel did not allow, and what would give more; or an empty string. */
const char *recorder_shortfall(const struct recorder *recorder);

/* The pipe ends a moment later, after all that was sampled. Any thread may call it. */
void recorder_stop(struct recorder *recorder);

/* Stops and frees it. Nothing may still be reading the pipe. Fails if not all could be saved. */
bool recorder_end(struct recorder *recorder, struct error *error);

#endif
