#include "formats/record/linux/records.h"

#include <assert.h>
#include <sys/mman.h>
#include <sys/utsname.h>

#include "core/base/clock.h"
#include "formats/read/perf/layout.h"

enum { WORD = sizeof(uint64_t) };

static uint64_t id_of(enum sampled kind)
{
    return (uint64_t)kind + 1;
}

static void add_bytes(struct buffer *to, const void *bytes, size_t length)
{
    buffer_add(to, (struct text){bytes, length});
}

static void add_word(struct buffer *to, uint64_t word)
{
    add_bytes(to, &word, sizeof word);
}

static void add_halves(struct buffer *to, uint32_t first, uint32_t second)
{
    add_bytes(to, (uint32_t[]){first, second}, WORD);
}

static void add_string(struct buffer *to, struct text string)
{
    buffer_add(to, string);
    buffer_repeat(to, '\0', WORD - string.length % WORD);
}

/* Returns where it starts. */
static size_t begin_record(struct buffer *to, uint32_t type, uint16_t misc)
{
    add_bytes(to, &(struct perf_event_header){type, misc}, sizeof(struct perf_event_header));
    return to->length - sizeof(struct perf_event_header);
}

static void end_record(struct buffer *to, size_t start)
{
    assert(to->length - start <= UINT16_MAX);
    const uint16_t size = (uint16_t)(to->length - start);
    memcpy(to->bytes + start + offsetof(struct perf_event_header, size), &size, sizeof size);
}

/* A record that has no time is taken at once, before any that has. */
static void end_with_trailer(struct buffer *to, size_t start, uint64_t time, enum sampled kind)
{
    add_halves(to, 0, 0);
    add_word(to, time);
    add_word(to, id_of(kind));
    end_record(to, start);
}

static void write_feature(struct buffer *to, enum feature feature, struct text string)
{
    const size_t start = begin_record(to, RECORD_FEATURE, 0);
    const uint32_t room = (uint32_t)(string.length / WORD * WORD + WORD + sizeof room);
    add_word(to, feature);
    add_bytes(to, &room, sizeof room);
    buffer_add(to, string);
    buffer_repeat(to, '\0', room - string.length);
    end_record(to, start);
}

static void write_event(struct buffer *to, const struct plan *plan, enum sampled kind)
{
    /* An older perf refuses a longer one than it knows, and nothing past this length is used. */
    struct perf_event_attr event = plan->events[kind];
    event.size = PERF_ATTR_SIZE_VER5;
    const size_t start = begin_record(to, RECORD_ATTRIBUTE, 0);
    add_bytes(to, &event, event.size);
    add_word(to, id_of(kind));
    end_record(to, start);
}

static void write_event_name(struct buffer *to, const struct plan *plan, enum sampled kind)
{
    const size_t start = begin_record(to, RECORD_EVENT_UPDATE, 0);
    add_word(to, UPDATE_NAME);
    add_word(to, id_of(kind));
    add_string(to, text_of(plan_event_name(plan, kind)));
    end_record(to, start);
}

void write_heading(struct buffer *to, const struct plan *plan)
{
    static const uint64_t magic = 0x32454c4946524550; /* PERFILE2, in the order of this machine's bytes */
    add_word(to, magic);
    add_word(to, PIPE_HEADER_BYTES);
    for (enum sampled kind = 0; kind < plan->count; kind++)
        write_event(to, plan, kind);
    struct utsname system;
    if (uname(&system) == 0) {
        write_feature(to, FEATURE_RELEASE, text_of(system.release));
        write_feature(to, FEATURE_MACHINE, text_of(system.machine));
    }
    for (enum sampled kind = 0; kind < plan->count; kind++)
        write_event_name(to, plan, kind);
}

void write_thread(struct buffer *to, uint32_t pid, uint32_t tid, struct text name)
{
    const size_t start = begin_record(to, RECORD_COMM, 0);
    add_halves(to, pid, tid);
    add_string(to, name);
    end_with_trailer(to, start, 0, SAMPLED_RUNNING);
}

static void add_place(struct buffer *to, const struct mapped_area *area)
{
    add_word(to, area->start);
    add_word(to, area->end - area->start);
    add_word(to, area->offset);
}

void write_user_area(struct buffer *to, uint32_t pid, const struct mapped_area *area)
{
    const struct build_id *id = &area->build_id;
    const uint16_t misc = MODE_USER | (id->size ? PERF_RECORD_MISC_MMAP_BUILD_ID : 0) |
                          (area->is_data ? PERF_RECORD_MISC_MMAP_DATA : 0);
    const size_t start = begin_record(to, RECORD_MMAP2, misc);
    add_halves(to, pid, pid);
    add_place(to, area);
    if (id->size) {
        add_bytes(to, (uint8_t[4]){id->size}, 4);
        add_bytes(to, id->bytes, sizeof id->bytes);
    } else {
        add_halves(to, (uint32_t)area->major, (uint32_t)area->minor);
        add_word(to, area->inode);
        add_word(to, 0); /* its generation */
    }
    add_halves(to, area->is_data ? PROT_READ : PROT_READ | PROT_EXEC, MAP_PRIVATE);
    add_string(to, area->path);
    end_with_trailer(to, start, 0, SAMPLED_RUNNING);
}

void write_kernel_area(struct buffer *to, const struct mapped_area *area)
{
    const size_t start = begin_record(to, RECORD_MMAP, MODE_KERNEL);
    add_halves(to, UINT32_MAX, 0);
    add_place(to, area);
    add_string(to, area->path);
    end_with_trailer(to, start, 0, SAMPLED_RUNNING);
}

void write_heartbeat(struct buffer *to)
{
    const size_t start = begin_record(to, RECORD_LOST_SAMPLES, 0);
    add_word(to, 0);
    end_with_trailer(to, start, nanoseconds_now(), SAMPLED_RUNNING);
}

void write_count(struct buffer *to, uint64_t count)
{
    const size_t start = begin_record(to, RECORD_READ, 0);
    add_halves(to, 0, 0);
    add_word(to, count);
    end_with_trailer(to, start, nanoseconds_now(), SAMPLED_RUNNING);
}

void write_end_of_round(struct buffer *to)
{
    end_record(to, begin_record(to, RECORD_FINISHED_ROUND, 0));
}

void write_end_of_switches(struct buffer *to)
{
    const uint64_t now = nanoseconds_now();
    const size_t start = begin_record(to, RECORD_THROTTLE, 0);
    add_word(to, now);
    add_word(to, id_of(SAMPLED_SWITCHES));
    add_word(to, id_of(SAMPLED_SWITCHES));
    end_with_trailer(to, start, now, SAMPLED_SWITCHES);
}

/* How far into a sample the size of its copy of the stack is. */
static size_t stack_offset(const struct ring *ring, uint64_t at, const struct perf_event_attr *event)
{
    enum { WORDS_BEFORE_CHAIN = 6 };
    size_t words = WORDS_BEFORE_CHAIN;
    words += 1 + (size_t)ring_word(ring, at + words * WORD);
    const bool has_registers = ring_word(ring, at + words * WORD) != PERF_SAMPLE_REGS_ABI_NONE;
    return WORD * (words + 1 + (has_registers ? (size_t)__builtin_popcountll(event->sample_regs_user) : 0));
}

/* The copy has a fixed size, of which most stacks fill little. A spare word shows that the stack ended. */
static void copy_with_stack(struct buffer *to, const struct ring *ring, uint64_t at,
                            const struct perf_event_attr *event)
{
    const size_t start = to->length, offset = stack_offset(ring, at, event);
    const uint64_t size = ring_word(ring, at + offset), stack = at + offset + WORD;
    const uint64_t used = size ? ring_word(ring, stack + size) : 0;
    const uint64_t kept = MIN_OF(size, used / WORD * WORD + WORD);
    ring_copy(ring, at, offset, to);
    add_word(to, kept);
    ring_copy(ring, stack, (size_t)used, to);
    buffer_repeat(to, '\0', (size_t)(kept - used));
    if (kept)
        add_word(to, used);
    end_record(to, start);
}

static uint32_t forked_thread(const struct ring *ring, uint64_t at)
{
    const uint64_t word = ring_word(ring, at + (uint64_t)2 * WORD);
    uint32_t child_and_parent[2];
    memcpy(child_and_parent, &word, sizeof word);
    return child_and_parent[0];
}

/* Returns its size in the ring. */
static size_t copy_record(struct buffer *to, const struct ring *ring, uint64_t at, struct harvest *harvest)
{
    struct perf_event_header header;
    memcpy(&header, &(uint64_t){ring_word(ring, at)}, sizeof header);
    assert(header.size >= 2 * WORD);
    const bool is_sample = header.type == RECORD_SAMPLE;
    const size_t start = to->length, id_offset = is_sample ? WORD : header.size - (size_t)WORD;
    const struct perf_event_attr *event = &harvest->plan->events[ring->kind];
    if (is_sample && event->sample_type & PERF_SAMPLE_STACK_USER)
        copy_with_stack(to, ring, at, event);
    else
        ring_copy(ring, at, header.size, to);
    memcpy(to->bytes + start + id_offset, &(uint64_t){id_of(ring->kind)}, WORD);
    harvest->switches += is_sample && ring->kind == SAMPLED_SWITCHES;
    if (header.type == RECORD_FORK && harvest->threads)
        id_map_set(harvest->threads, forked_thread(ring, at), 0);
    return header.size;
}

void write_ring(struct buffer *to, const struct ring *ring, struct harvest *harvest)
{
    const uint64_t head = ring_head(ring);
    for (uint64_t at = ring_tail(ring); at < head; ring_release(ring, at))
        at += copy_record(to, ring, at, harvest);
}
