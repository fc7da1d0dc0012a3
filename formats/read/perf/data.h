/* What the parts of the perf.data reader share. Records flow from data.c, which knows the two layouts
 * of the file, through data_stream.c, which inflates them and puts them in order of time, to
 * data_records.c and data_samples.c, which give them meaning. */
#ifndef NCPROF_FORMATS_READ_PERF_DATA_H
#define NCPROF_FORMATS_READ_PERF_DATA_H

#include "formats/read/common/reader_symbols.h"
#include "formats/read/perf/data_attributes.h"
#include "formats/read/perf/data_tasks.h"
#include "formats/read/perf/events.h"
#include "formats/read/perf/layout.h"

static inline bool is_host_mode(unsigned mode)
{
    return mode == MODE_UNKNOWN || mode == MODE_KERNEL || mode == MODE_USER;
}

enum { RECORD_HEADER_BYTES = 8, BRANCH_BYTES = 24 };

struct perf_record {
    uint32_t type;
    uint16_t misc, size;
    struct fields body;
    uint64_t offset;    /* in the file, for messages */
    uint32_t attribute; /* of a kernel record; may be NO_ID */
};

/* What a sample counts towards one event. */
struct weight {
    uint32_t event;
    uint64_t period;
    struct thread_moment moment;
};

typedef ARRAY(struct weight) weight_list;

/* How many samples lack their outer frames, by the cause. */
struct short_stacks {
    uint64_t samples, outrun, without_binary, lost, broken;
    size_t copy_bytes;   /* of those that outran their copy of the stack */
    uint32_t most_calls; /* in any sample's branch records */
    uint64_t with_most_calls;
};

/* See data_deferred.c. */
struct deferred {
    ARRAY(struct waiting_thread *) threads;
    struct id_map by_tid;
};

struct recording {
    struct reader *reader;
    struct input *input; /* the reader's, or the part of it that was set aside */
    uint64_t start;      /* in the input, which may hold other things before and after it */
    enum processor processor;
    bool states_processor;
    bool is_big_endian;
    struct attributes attributes;
    struct record_stream *stream;

    struct symbolizer *symbolizer;
    struct tasks tasks;
    uint32_t first_threads; /* how many were there when ncprof began to record */
    struct address_space kernel;
    uint32_t unmapped, unmapped_kernel; /* modules */
    uint64_t mapping_limit;

    struct rule_book rules;
    const struct unwind_rule *frame_pointer_rules[PROCESSOR_COUNT];
    struct deferred deferred;
    struct short_stacks short_stacks,
        short_at_switches; /* the latter counts only where there are no other samples */
    uint32_t broken_root;  /* a frame, or NO_ID until a stack needs it */

    struct perf_events events;      /* numbered as the attributes are */
    struct dictionary counter_keys; /* numbered as `counters` is */
    ARRAY(uint64_t) counters;       /* the last value read from each */
    weight_list weights;            /* of the sample being read */
    uint64_t samples, unusable_samples, lost_records, lost_samples, lost_switches, throttles;
};

static inline struct fields recording_fields(const struct recording *recording, struct text bytes)
{
    return (struct fields){bytes, recording->is_big_endian};
}

/* As the recording's own offsets count. */
static inline uint64_t recording_position(const struct recording *recording)
{
    return recording->input->offset - recording->start;
}

/* ---- data_stream.c ---- */

/* Reads the record at the start of `bytes`. Its body is short if it is not all there. */
struct perf_record recording_parse_record(const struct recording *recording, struct text bytes,
                                          uint64_t offset);

/* Sets the error, with the record's position. Returns false. */
bool recording_fail(const struct recording *recording, const struct perf_record *record, const char *what);

/* Fails on a record too small to move past. */
bool recording_check_size(const struct recording *recording, const struct perf_record *record);

struct record_stream *record_stream_new(void);
void record_stream_free(struct record_stream *stream);

/* Takes the file's next record, and passes on those whose turn has come. */
bool record_stream_add(struct recording *recording, struct perf_record record);
bool record_stream_finish(struct recording *recording);

/* Between two rounds, passes on nearly all of the last, since the next may be long in coming. */
bool record_stream_catch_up(struct recording *recording);

/* ---- data_records.c and data_samples.c ---- */

bool recording_read_record(struct recording *recording, struct perf_record *record);
void recording_read_sample(struct recording *recording, struct perf_record *record);
void recording_count(struct recording *recording, uint32_t stack, struct weight weight);

/* ---- data_switches.c ---- */

void recording_read_switch(struct recording *recording, struct perf_record *record);
void recording_read_exit(struct recording *recording, struct perf_record *record);

/* `raw` is the tracepoint's, of a sample that has been counted or deferred. */
void recording_follow_tracepoint(struct recording *recording, struct thread_moment moment, struct fields raw);

/* ---- data_deferred.c ---- */

/* Passes it on to the waits, once the thread's earlier samples have been counted. */
void recording_switch(struct recording *recording, struct thread_moment moment, enum switching switching);

void recording_read_deferred_chain(struct recording *recording, struct perf_record *record);

/* Counts the samples that still wait, and releases what they held. */
void recording_finish_deferred(struct recording *recording);

/* ---- data_features.c ---- */

/* Each leaves the fields short if they are corrupt. */
void recording_read_feature(struct recording *recording, uint64_t feature, struct fields *fields);
void recording_read_build_id(struct recording *recording, struct perf_record *record);
void recording_read_event_update(struct recording *recording, struct perf_record *record);

/* The processor whose registers that event's samples hold. */
enum processor recording_processor(const struct recording *recording, const struct attribute *attribute);

/* ---- data_notes.c ---- */

void recording_note_gaps(const struct recording *recording, struct builder *builder);

#endif
