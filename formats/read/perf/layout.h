/* The numbers in perf.data that both its reader and ncprof's recorder go by. */
#ifndef NCPROF_FORMATS_READ_PERF_LAYOUT_H
#define NCPROF_FORMATS_READ_PERF_LAYOUT_H

enum record_type {
    RECORD_MMAP = 1,
    RECORD_LOST = 2,
    RECORD_COMM = 3,
    RECORD_EXIT = 4,
    RECORD_THROTTLE = 5,
    RECORD_FORK = 7,
    RECORD_READ = 8,
    RECORD_SAMPLE = 9,
    RECORD_MMAP2 = 10,
    RECORD_LOST_SAMPLES = 13,
    RECORD_SWITCH = 14,
    RECORD_SWITCH_CPU_WIDE = 15,
    RECORD_KSYMBOL = 17,
    RECORD_DEFERRED_CHAIN = 22,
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
    FEATURE_MACHINE = 6,
    FEATURE_EVENT_NAMES = 12,
    FEATURE_AUXTRACE = 18,
    FEATURE_DIRECTORY = 24,
};

/* The low bits of a record's `misc`. Other values are for guests and hypervisors. */
enum cpu_mode { MODE_UNKNOWN = 0, MODE_KERNEL = 1, MODE_USER = 2, MODE_MASK = 7 };

enum { PIPE_HEADER_BYTES = 16 };

/* What a RECORD_EVENT_UPDATE can give. */
enum { UPDATE_NAME = 2 };

#define KERNEL_MODULE_NAME "[kernel.kallsyms]"

#endif
