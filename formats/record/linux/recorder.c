#include "formats/record/recorder.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/base/parallel.h"
#include "formats/record/linux/census.h"
#include "formats/record/linux/counters.h"
#include "formats/record/linux/outlet.h"
#include "formats/record/linux/proc.h"

static const double ROUND_SECONDS = 0.05;

/* A sample of a switch costs its thread some microseconds. Beyond this many a second, and a burst of as many
 * again, that would change what is measured. */
static const double MOST_SWITCHES = 2000;

enum { MOST_SEARCHES = 8 };

struct recorder {
    struct recorder_options options;
    uint32_t pid;
    int state; /* from proc_open_state */
    struct buffer title;
    struct plan plan;
    ring_list rings;
    struct counters counters;
    struct outlet outlet;

    double began, next_count;
    double switches_left, refilled; /* the allowance, and when it was last added to */
    pthread_t thread;
    bool has_thread;
    atomic_bool is_stopping;
};

static void ration_switches(struct recorder *recorder, uint64_t sampled)
{
    const double now = seconds_now(), refill = (now - recorder->refilled) * MOST_SWITCHES;
    recorder->switches_left = fmin(recorder->switches_left + refill - (double)sampled, MOST_SWITCHES);
    recorder->refilled = now;
    if (recorder->switches_left < 0 && !recorder->options.insists_on_waits &&
        recorder->plan.count > SAMPLED_SWITCHES) {
        counters_close(&recorder->counters, SAMPLED_SWITCHES);
        recorder->plan.count = SAMPLED_SWITCHES;
        write_end_of_switches(&recorder->outlet.records);
    }
}

static void empty_rings(struct recorder *recorder, struct id_map *threads)
{
    struct harvest harvest = {&recorder->plan, threads};
    for (uint32_t i = 0; i < recorder->rings.count; i++)
        write_ring(&recorder->outlet.records, &recorder->rings.items[i], &harvest);
    ration_switches(recorder, harvest.switches);
}

struct attaching {
    struct id_map threads; /* that have counters, or have been tried */
    struct census census;
    uint32_t count; /* of those that took them */
    struct error *error;
};

/* A thread may end at any moment, and a descendant may have become another user's. */
static void attach_thread(struct recorder *recorder, struct attaching *all, uint32_t pid, uint32_t tid)
{
    id_map_set(&all->threads, tid, 0);
    const int cause = counters_attach(&recorder->counters, &recorder->plan, &recorder->rings, tid);
    if (cause == EACCES && pid != recorder->pid)
        return;
    if (cause && cause != ESRCH)
        event_explain_refusal(cause, pid, all->error);
    if (cause)
        return;
    struct buffer name = {0};
    proc_add_name(&name, tid);
    write_thread(&recorder->outlet.records, pid, tid, buffer_text(&name));
    buffer_free(&name);
    all->count++;
}

/* Its mappings are listed once the counters report any new ones. */
static void attach_process(struct recorder *recorder, struct attaching *all, uint32_t pid)
{
    const uint32_t before = all->count;
    id_list threads = proc_threads(pid);
    for (uint32_t i = 0; i < threads.count && !error_is_set(all->error); i++) {
        empty_rings(recorder, &all->threads);
        if (id_map_get(&all->threads, threads.items[i]) == NO_ID)
            attach_thread(recorder, all, pid, threads.items[i]);
    }
    free(threads.items);
    if (all->count > before && !census_of_process(&all->census, &recorder->outlet.records, pid) &&
        pid == recorder->pid)
        event_explain_refusal(EACCES, pid, all->error);
}

/* A thread that starts meanwhile inherits counters only if its parent has them already. So the search is
 * repeated until it finds no thread that is without. */
static bool attach(struct recorder *recorder, struct error *error)
{
    struct attaching all = {.error = error};
    uint32_t before = NO_ID;
    if (recorder->options.awaits_exec) {
        attach_thread(recorder, &all, recorder->pid, recorder->pid);
        census_of_process(&all.census, &recorder->outlet.records, recorder->pid);
        before = all.count;
    }
    for (int i = 0; i < MOST_SEARCHES && all.count != before && !error_is_set(error); i++) {
        before = all.count;
        id_list family = proc_family(recorder->pid);
        for (uint32_t member = 0; member < family.count; member++)
            attach_process(recorder, &all, family.items[member]);
        free(family.items);
    }
    id_map_free(&all.threads);
    census_free(&all.census);
    if (all.count == 0)
        error_set(error, "process %u has ended", (unsigned)recorder->pid);
    return !error_is_set(error);
}

/* It takes a call for each thread on each processor, so with many it is done less often. */
static void take_count(struct recorder *recorder)
{
    static const double most_share = 0.002;
    const double start = seconds_now();
    write_count(&recorder->outlet.records, counters_read(&recorder->counters));
    recorder->next_count = start + (seconds_now() - start) / most_share;
}

/* It lasts until that time, or until a ring is filling up. Returns whether the process goes on. */
static bool record_round(struct recorder *recorder, struct pollfd *rings, double until)
{
    poll(rings, recorder->rings.count, (int)ceil(fmax(until - seconds_now(), 0) * 1000));
    if (recorder->state >= 0 && proc_has_ended(recorder->state))
        return false;
    write_heartbeat(&recorder->outlet.records);
    if (seconds_now() >= recorder->next_count)
        take_count(recorder);
    empty_rings(recorder, NULL);
    write_end_of_round(&recorder->outlet.records);
    outlet_flush(&recorder->outlet);
    return true;
}

static void *record(void *argument)
{
    struct recorder *recorder = argument;
    const double end = recorder->options.seconds > 0 ? recorder->began + recorder->options.seconds : INFINITY;
    struct pollfd *rings = alloc(recorder->rings.count, sizeof *rings);
    for (uint32_t i = 0; i < recorder->rings.count; i++)
        rings[i] = (struct pollfd){.fd = recorder->rings.items[i].descriptor, .events = POLLIN};
    for (bool goes_on = true; goes_on && !recorder->is_stopping && seconds_now() < end;)
        goes_on = record_round(recorder, rings, fmin(seconds_now() + ROUND_SECONDS, end));
    free(rings);
    take_count(recorder);
    for (enum sampled kind = 0; kind < SAMPLED_KINDS; kind++)
        counters_close(&recorder->counters, kind);
    empty_rings(recorder, NULL);
    outlet_finish(&recorder->outlet);
    return NULL;
}

static bool find_process(struct recorder *recorder, struct error *error)
{
    const unsigned given = (unsigned)recorder->options.pid;
    recorder->pid = recorder->options.awaits_exec ? given : proc_status_number(given, "Tgid");
    recorder->state = proc_open_state(recorder->pid);
    if (recorder->options.awaits_exec)
        return true;
    if (recorder->state < 0 && access("/proc/self", F_OK) != 0)
        return error_set(error, "cannot record: /proc is not mounted");
    if (recorder->state < 0)
        return error_set(error, "there is no process %u", given);
    if (recorder->pid == (uint32_t)getpid())
        return error_set(error, "process %u is this ncprof", given);
    proc_add_name(&recorder->title, recorder->pid);
    buffer_printf(&recorder->title, " (pid %u)", (unsigned)recorder->pid);
    return true;
}

static void allow_many_descriptors(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

static bool begin(struct recorder *recorder, struct error *error)
{
    struct buffer *records = &recorder->outlet.records;
    plan_fit_stacks(&recorder->plan, recorder->rings.items[0].size);
    write_heading(records, &recorder->plan);
    if (!recorder->plan.events[SAMPLED_RUNNING].exclude_kernel)
        census_of_kernel(records);
    recorder->switches_left = MOST_SWITCHES;
    recorder->began = recorder->refilled = seconds_now();
    write_heartbeat(records);
    if (!attach(recorder, error))
        return false;
    if (recorder->options.save_path && !outlet_save_to(&recorder->outlet, recorder->options.save_path, error))
        return false;
    recorder->has_thread = parallel_start_thread(&recorder->thread, record, recorder);
    return recorder->has_thread || error_set(error, "cannot start a thread");
}

struct recorder *recorder_start(const struct recorder_options *options, struct error *error)
{
    struct recorder *recorder = alloc_zeroed(1, sizeof *recorder);
    recorder->options = *options;
    recorder->state = -1;
    allow_many_descriptors();
    if (outlet_open(&recorder->outlet, error) && find_process(recorder, error) &&
        plan_make(&recorder->plan, options, error) && rings_open(&recorder->rings, &recorder->plan, error) &&
        begin(recorder, error))
        return recorder;
    recorder_end(recorder, error);
    return NULL;
}

int recorder_descriptor(const struct recorder *recorder)
{
    return recorder->outlet.reading_end;
}

const char *recorder_title(const struct recorder *recorder)
{
    return buffer_string(&recorder->title);
}

const char *recorder_shortfall(const struct recorder *recorder)
{
    return buffer_string(&recorder->plan.shortfall);
}

void recorder_stop(struct recorder *recorder)
{
    recorder->is_stopping = true;
}

bool recorder_end(struct recorder *recorder, struct error *error)
{
    recorder_stop(recorder);
    outlet_abandon(&recorder->outlet);
    if (recorder->has_thread)
        pthread_join(recorder->thread, NULL);
    const bool is_saved = outlet_close(&recorder->outlet, error);
    counters_free(&recorder->counters);
    rings_close(&recorder->rings);
    plan_free(&recorder->plan);
    if (recorder->state >= 0)
        close(recorder->state);
    buffer_free(&recorder->title);
    free(recorder);
    return is_saved;
}
