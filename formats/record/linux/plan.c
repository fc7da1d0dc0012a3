#include "formats/record/linux/plan.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "formats/record/linux/proc.h"
#include "formats/symbols/binary.h"

/* Those that perf asks for. Where there are none, stacks follow the frame pointer. */
#if defined(__x86_64__)
static const uint64_t USER_REGISTERS = 0xff0fff;
#elif defined(__aarch64__)
static const uint64_t USER_REGISTERS = 0x1ffffffff;
#else
static const uint64_t USER_REGISTERS = 0;
#endif

enum { LARGEST_COPY = 65528, LARGEST_COPY_AT_SWITCH = 32768, COPIES_IN_RING = 32 };

/* The highest values of kernel.perf_event_paranoid at which anybody may sample the kernel, and at all. */
enum { ALLOWS_KERNEL = 1, ALLOWS_USER = 2 };

#define PARANOIA "perf_event_paranoid"

int event_open(const struct perf_event_attr *event, uint32_t tid, uint32_t processor)
{
    struct perf_event_attr own = *event; /* the kernel may write to it */
    const int descriptor =
        (int)syscall(SYS_perf_event_open, &own, (pid_t)tid, (int)processor, -1, PERF_FLAG_FD_CLOEXEC);
    /* There can be thousands, and select works only on low numbers. */
    const int moved = descriptor > FD_SETSIZE / 2 ? fcntl(descriptor, F_DUPFD_CLOEXEC, FD_SETSIZE) : -1;
    if (moved < 0)
        return descriptor;
    close(descriptor);
    return moved;
}

struct perf_event_attr plan_idle_event(void)
{
    return (struct perf_event_attr){
        .type = PERF_TYPE_SOFTWARE,
        .size = sizeof(struct perf_event_attr),
        .config = PERF_COUNT_SW_DUMMY,
        .disabled = true,
        .exclude_kernel = true,
        .exclude_hv = true,
        .use_clockid = true,
        .clockid = CLOCK_MONOTONIC,
    };
}

static bool can_open(const struct perf_event_attr *event, uint32_t processor)
{
    const int descriptor = event_open(event, 0, processor);
    return descriptor >= 0 && close(descriptor) == 0;
}

static bool is_refusal(int cause)
{
    return cause == EACCES || cause == EPERM;
}

static bool explain_ban(int cause, struct error *error)
{
    const long paranoia = proc_kernel_setting(PARANOIA, ALLOWS_USER);
    if (cause == ENOSYS)
        return error_set(error, "cannot record: this kernel has no perf_event_open, or a sandbox hides it");
    if (!is_refusal(cause))
        return error_set(error, "cannot record: perf_event_open: %s", strerror(cause));
    if (paranoia > ALLOWS_USER && geteuid() != 0)
        return error_set(error,
                         "cannot record: kernel." PARANOIA " is %ld. Run ncprof as root, or have root run: "
                         "sysctl kernel." PARANOIA "=%d",
                         paranoia, ALLOWS_KERNEL);
    return error_set(
        error, "cannot record: perf_event_open is forbidden here, as it is in most containers. Start the "
               "container with --cap-add=PERFMON, or run ncprof on its host");
}

bool event_explain_refusal(int cause, uint32_t pid, struct error *error)
{
    if (cause == EMFILE)
        return error_set(error,
                         "cannot record process %u: it takes up to two descriptors for each thread on each "
                         "processor, and ulimit -Hn allows too few",
                         (unsigned)pid);
    if (!is_refusal(cause))
        return error_set(error, "cannot record process %u: %s", (unsigned)pid, strerror(cause));
    const bool is_own = proc_status_number(pid, "Uid") == getuid();
    return error_set(
        error, "cannot record process %u: %s. Run ncprof as root, or with CAP_PERFMON and CAP_SYS_PTRACE",
        (unsigned)pid,
        is_own ? "it has rights that ncprof lacks, or has forbidden tracing" : "it is another user's");
}

static bool find_processors(struct plan *plan, struct error *error)
{
    const struct perf_event_attr idle = plan_idle_event();
    const long count = sysconf(_SC_NPROCESSORS_CONF);
    int cause = ENODEV;
    for (uint32_t processor = 0; processor < count; processor++) {
        if (can_open(&idle, processor))
            array_push(&plan->processors, processor);
        else
            cause = errno;
    }
    return plan->processors.count > 0 || explain_ban(cause, error);
}

static struct perf_event_attr sampling_event(uint64_t config)
{
    struct perf_event_attr event = plan_idle_event();
    event.config = config;
    event.inherit = true;
    event.exclude_callchain_kernel = true;
    event.sample_id_all = true;
    event.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
                        PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN;
    if (USER_REGISTERS && binary_is_supported()) {
        event.sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
        event.sample_regs_user = USER_REGISTERS;
        event.exclude_callchain_user = true;
    }
    return event;
}

/* Takes the wish if every processor grants it. */
static bool try_for(struct plan *plan, const struct perf_event_attr *wish)
{
    for (uint32_t i = 0; i < plan->processors.count; i++)
        if (!can_open(wish, plan->processors.items[i]))
            return false;
    plan->events[SAMPLED_RUNNING] = *wish;
    return true;
}

static void choose_running(struct plan *plan, uint32_t frequency)
{
    struct perf_event_attr *chosen = &plan->events[SAMPLED_RUNNING];
    *chosen = sampling_event(PERF_COUNT_SW_CPU_CLOCK);
    chosen->freq = true;
    chosen->sample_freq = frequency;
    chosen->mmap = chosen->mmap2 = chosen->comm = chosen->comm_exec = chosen->task = true;

    struct perf_event_attr wish = *chosen;
    wish.build_id = true;
    try_for(plan, &wish);

    wish = *chosen;
    wish.exclude_kernel = wish.exclude_callchain_kernel = false;
    try_for(plan, &wish);

    wish = *chosen;
    wish.type = PERF_TYPE_HARDWARE;
    wish.config = PERF_COUNT_HW_CPU_CYCLES;
    try_for(plan, &wish);
}

static void add_switches(struct plan *plan)
{
    struct perf_event_attr *event = &plan->events[SAMPLED_SWITCHES];
    *event = sampling_event(PERF_COUNT_SW_CONTEXT_SWITCHES);
    event->sample_period = 1;
    event->exclude_kernel = event->exclude_callchain_kernel = false;
    event->context_switch = true;
    plan->count++;
}

static void describe_shortfall(struct plan *plan)
{
    const long paranoia = proc_kernel_setting(PARANOIA, ALLOWS_USER);
    buffer_add_string(&plan->shortfall,
                      "Kernel frames and waits are left out. Run ncprof as root or with CAP_PERFMON");
    if (paranoia > ALLOWS_KERNEL)
        buffer_printf(&plan->shortfall, ", or have root run: sysctl kernel." PARANOIA "=%d (it is %ld)",
                      ALLOWS_KERNEL, paranoia);
    buffer_add_string(&plan->shortfall, ".");
}

bool plan_make(struct plan *plan, const struct recorder_options *options, struct error *error)
{
    *plan = (struct plan){.count = 1};
    if (!find_processors(plan, error))
        return false;
    const long highest = proc_kernel_setting("perf_event_max_sample_rate", options->frequency);
    if (options->frequency > highest)
        return error_set(
            error, "the kernel allows at most --frequency=%ld (kernel.perf_event_max_sample_rate)", highest);
    choose_running(plan, options->frequency);
    /* Without the mappings that are not code, perf could not unwind the stacks of what is saved. */
    plan->events[SAMPLED_RUNNING].mmap_data = options->save_path != NULL;
    if (plan->events[SAMPLED_RUNNING].exclude_kernel)
        describe_shortfall(plan);
    else
        add_switches(plan);
    for (unsigned i = 0; i < plan->count; i++)
        plan->events[i].enable_on_exec = options->awaits_exec;
    return true;
}

void plan_free(struct plan *plan)
{
    free(plan->processors.items);
    buffer_free(&plan->shortfall);
}

void plan_fit_stacks(struct plan *plan, size_t ring_bytes)
{
    static const uint32_t largest[SAMPLED_KINDS] = {LARGEST_COPY, LARGEST_COPY_AT_SWITCH};
    for (unsigned i = 0; i < plan->count && i < SAMPLED_KINDS; i++)
        if (plan->events[i].sample_type & PERF_SAMPLE_STACK_USER)
            plan->events[i].sample_stack_user = (uint32_t)MIN_OF(largest[i], ring_bytes / COPIES_IN_RING);
}

const char *plan_event_name(const struct plan *plan, enum sampled kind)
{
    const struct perf_event_attr *event = &plan->events[kind];
    if (kind == SAMPLED_SWITCHES)
        return "context-switches";
    if (event->type == PERF_TYPE_HARDWARE)
        return event->exclude_kernel ? "cycles:u" : "cycles";
    return event->exclude_kernel ? "cpu-clock:u" : "cpu-clock";
}
