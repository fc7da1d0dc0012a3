/* What the headings of `perf script` say of context switches. */
#ifndef NCPROF_FORMATS_READ_PERF_SCRIPT_SWITCHES_H
#define NCPROF_FORMATS_READ_PERF_SCRIPT_SWITCHES_H

#include "formats/read/perf/script_line.h"
#include "formats/read/perf/waits.h"

/* Its time is UNKNOWN, or its thread NO_ID, if the heading lacks that. */
struct thread_moment script_moment(const struct script_heading *heading);

/* Takes a PERF_RECORD_ line, or that of a sample of sched_switch once it has been counted. */
void script_follow_switch(struct waits *waits, const struct script_heading *heading);

#endif
