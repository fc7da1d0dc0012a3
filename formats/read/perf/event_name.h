/* The parts of an event's name, as perf spells it: "cycles:u", "cpu-clock/freq=99/", "cpu_atom/cycles/P". */
#ifndef NCPROF_FORMATS_READ_PERF_EVENT_NAME_H
#define NCPROF_FORMATS_READ_PERF_EVENT_NAME_H

#include "core/base/buffer.h"

/* Every text lies in the name. */
struct event_name {
    struct text plain;        /* "cycles"; an event that is only a number keeps its PMU: "cpu/event=0x3c/" */
    struct text core;         /* its PMU, if that serves only one kind of core: "cpu_atom" */
    struct text terms;        /* all that is between the slashes */
    struct text modifiers[2]; /* perf puts them after the slashes, or between them */
};

struct event_name event_name_parse(struct text name);

/* For an event with a `core`, adds a name that leaves out where and how it was sampled, and keeps what it
 * counts: "cycles:u" for "cpu_core/cycles,period=9/uP" and for "cpu_atom/cycles:ppu/". */
void event_name_on_any_core(const struct event_name *name, struct buffer *common);

#endif
