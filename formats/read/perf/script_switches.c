#include "formats/read/perf/script_switches.h"

#include "core/base/scan.h"

static uint32_t tid_in(struct text text)
{
    uint64_t tid;
    return scan_integer(&text, &tid) && tid < NO_ID ? (uint32_t)tid : NO_ID;
}

struct thread_moment script_moment(const struct script_heading *heading)
{
    return (struct thread_moment){tid_in(heading->thread), heading->has_time ? heading->time : UNKNOWN};
}

static void follow_record(struct waits *waits, struct thread_moment moment, struct text details)
{
    const struct text kind = scan_word(&details), way = scan_word(&details);
    if (text_starts(kind, "PERF_RECORD_EXIT"))
        waits_switch(waits, moment, SWITCH_EXIT);
    else if (text_starts(kind, "PERF_RECORD_SWITCH") && text_is(way, "IN"))
        waits_switch(waits, moment, SWITCH_IN);
    else if (text_starts(kind, "PERF_RECORD_SWITCH") && text_starts(details, "preempt"))
        waits_switch(waits, moment, SWITCH_PREEMPTED);
}

/*     prev_comm=a prev_pid=7 prev_prio=120 prev_state=S ==> next_comm=b next_pid=8 next_prio=120
 *     a:7 [120] S ==> b:8 [120] */
static void follow_tracepoint(struct waits *waits, struct thread_moment moment, struct text details)
{
    struct text leaving, next;
    if (!scan_until(&details, " ==> ", &leaving))
        return;
    struct text state = scan_last_word(&leaving);
    scan_literal(&state, "prev_state=");
    if (text_starts(state, "R"))
        waits_switch(waits, moment, SWITCH_PREEMPTED);
    else if (text_is(state, "X") || text_is(state, "Z"))
        waits_switch(waits, moment, SWITCH_EXIT);
    if (scan_after_last(&details, "next_pid=", &next) || scan_after_last(&details, ":", &next))
        waits_switch(waits, (struct thread_moment){tid_in(next), moment.time}, SWITCH_IN);
}

void script_follow_switch(struct waits *waits, const struct script_heading *heading)
{
    if (heading->is_side_band)
        follow_record(waits, script_moment(heading), heading->details);
    else
        follow_tracepoint(waits, script_moment(heading), heading->details);
}
