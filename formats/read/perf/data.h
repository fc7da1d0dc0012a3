/* What the parts of the perf.data reader share. Records flow from data.c, which knows the two layouts
 * of the file, through data_stream.c, which inflates them and puts them in order of time, to
 * data_records.c and data_samples.c, which give them meaning. */
#ifndef NCPROF_FORMATS_READ_PERF_DATA_H
#define NCPROF_FORMATS_READ_PERF_DATA_H

#include "formats/read/common/reader_symbols.h"
#include "formats/read/perf/data_attributes.h"
#include "formats/read/perf/data_tasks.h"
#include "formats/read/perf/events.h"

enum record_type {
    RECORD_MMAP = 1,
    RECORD_LOST = 2,
    RECORD_COMM = 3,
    RECORD_THROTTLE = 5,
    RECORD_FORK = 7,
    RECORD_SAMPLE = 9,
    RECORD_MMAP2 = 10,
    RECORD_LOST_SAMPLES = 13,
    RECORD_KSYMBOL = 17,
    /* From here on they are perf's own, not the kernel's. */
    RECORD_ATTRIBUTE = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_BUILD_ID = 67,
    RECORD_FINISHED_ROUND = 68,
    RECORD_AUXTRACE_INFO = 70,
    RECORD_AUXTRACE = 71,
    RECORD_EVENT_UPDATE = 78,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED2 = 83,
};

/* Sections that describe the recording. */
enum feature {
    FEATURE_BUILD_IDS = 2,
    FEATURE_RELEASE = 4,
    FEATURE_EVENT_NAMES = 12,
    FEATURE_AUXTRACE = 18,
    FEATURE_DIRECTORY = 24,
};

/* The low bits of a record's `misc`. Other values are for guests and hypervisors. */
enum cpu_mode { MODE_UNKNOWN = 0, MODE_KERNEL = 1, MODE_USER = 2, MODE_MASK = 7 };

static inline bool is_host_mode(unsigned mode)
{
    return mode == MODE_UNKNOWN || mode == MODE_KERNEL || mode == MODE_USER;
}

enum { RECORD_HEADER_BYTES = 8 };

#define KERNEL_MODULE_NAME "[kernel.kallsyms]"

struct perf_record {
    uint32_t type;
    uint16_t misc, size;
    struct fields body;
    uint64_t offset;    /* in the file, for messages */
    uint32_t attribute; /* of a kernel record; may be NO_ID */
};

struct recording {
    struct reader *reader;
    uint64_t start; /* in the input, which may hold other things before and after it */
    int for_perf;   /* a descriptor from which perf can read it, or -1 */
    bool is_copied; /* to that descriptor, as it is consumed */
    bool is_big_endian;
    struct attributes attributes;
    struct record_stream *stream;

    struct symbolizer *symbolizer;
    struct tasks tasks;
    struct address_space kernel;
    uint32_t unmapped, unmapped_kernel; /* modules */
    uint64_t mapping_limit;

    struct perf_events events;      /* numbered as the attributes are */
    struct dictionary counter_keys; /* numbered as `counters` is */
    ARRAY(uint64_t) counters;       /* the last value read from each */
    uint64_t samples, unusable_samples, lost_records, lost_samples, throttles;
};

static inline struct fields recording_fields(const struct recording *recording, struct text bytes)
{
    return (struct fields){bytes, recording->is_big_endian};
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

/* ---- data_records.c and data_samples.c ---- */

bool recording_read_record(struct recording *recording, struct perf_record *record);
void recording_read_sample(struct recording *recording, struct perf_record *record);

/* ---- data_features.c ---- */

/* Each leaves the fields short if they are corrupt. */
void recording_read_feature(struct recording *recording, uint64_t feature, struct fields *fields);
void recording_read_build_id(struct recording *recording, struct perf_record *record);
void recording_read_event_update(struct recording *recording, struct perf_record *record);

/* ---- data_copy.c ---- */

/* An unnamed file, or -1. */
int open_temporary(struct error *error);

/* Sets `for_perf`. Nothing of the recording must have been consumed. */
bool recording_keep_for_perf(struct recording *recording, bool states_its_size);

/* Every byte of the recording is consumed through this. Returns false if the input ends first. */
bool recording_skip(struct recording *recording, uint64_t count);

/* ---- data_script.c ---- */

/* Has perf read the recording that was kept for it. `holds` says why. */
bool read_through_perf(struct recording *recording, const char *holds, bool is_trace);

#endif
