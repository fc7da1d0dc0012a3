/* A profile is what was measured. The builder makes it, and it does not change afterwards.
 * It owns everything that it points to. Its strings are never NULL, are empty where the file gave
 * nothing, and hold whatever bytes the file held: escape them to show them. */
#ifndef NCPROF_CORE_MODEL_PROFILE_H
#define NCPROF_CORE_MODEL_PROFILE_H

#include <stdarg.h>

#include "core/base/dictionary.h"
#include "core/base/parallel.h"
#include "core/model/cost.h"
#include "core/model/module.h"
#include "core/model/times.h"
#include "core/text/unit.h"

enum body {
    BODY_STACKS, /* samples, each a whole stack */
    BODY_ARCS,   /* figures per function and per pair of caller and callee */
};

/* What a metric measures, which decides what the summary may conclude from it. */
enum metric_kind {
    METRIC_OTHER,  /* the file does not say, or it is none of the rest */
    METRIC_CPU,    /* only running code: CPU time, cycles, instructions */
    METRIC_WALL,   /* threads count whether they run or wait */
    METRIC_MEMORY, /* bytes or objects */
    METRIC_DELAY,  /* time or occasions lost to waiting */
};

enum function_flag {
    FUNCTION_KERNEL = 1 << 0,
    FUNCTION_UNNAMED = 1 << 1,         /* its name is only an address */
    FUNCTION_CYCLE = 1 << 2,           /* no function, but a cycle of them as a whole */
    FUNCTION_TOTAL_ESTIMATED = 1 << 3, /* the file cannot give its exact total */
    FUNCTION_NEW = 1 << 4,             /* in a comparison: not in the base */
    FUNCTION_GONE = 1 << 5,            /* in a comparison: only in the base */
    FUNCTION_LIBRARY = 1 << 6,         /* not the user's own code */
    FUNCTION_SHARED_OUT = 1 << 7,      /* its callers' shares of it are guessed from their counts of calls */
    FUNCTION_MOVED = 1 << 8,           /* in a comparison: the base has it on another line */
    FUNCTION_INLINED = 1 << 9,         /* some of its frames are inlined */
    FUNCTION_CALLED = 1 << 10,         /* some are not */
    FUNCTION_BLURRED = 1 << 11, /* the totals of its lines and arcs may count each level of a recursion */
};

/* The name of the root that stands for callers that a profiler misread. */
#define BROKEN_STACK "(broken stack)"

/* That of what ran between the waits, in a recording that has only those. */
#define UNSAMPLED_RUNNING "(running)"

/* Stands for time that is known to have been spent, in threads too brief to give a sample. */
#define NOT_SAMPLED "(not sampled)"

struct function {
    const char *name, *module, *file;
    struct cost calls;     /* recursive ones too; for a cycle, only those from outside it */
    uint32_t line;         /* where it is defined, or 0 */
    uint32_t tag;          /* whatever else tells it from a namesake, or 0 */
    uint32_t index;        /* the [33] */
    uint32_t cycle;        /* the FUNCTION_CYCLE that it is a member of, or NO_ID */
    uint32_t cycle_number; /* of a FUNCTION_CYCLE, as in its name; 0 for any other */
    uint32_t home;         /* among the profile's */
    uint16_t flags;
    uint8_t runtime, role; /* what is known about it: see core/runtimes/runtime.h */
    bool file_is_guessed;  /* from a frame, since the format does not tell functions apart by file */
};

enum standing { STANDING_OPEN, STANDING_MINE, STANDING_LIBRARY };

/* A package, folder or binary, for which it is decided as a whole whether its code is the user's. */
struct home {
    const char *name; /* empty for code of which no origin is known */
    enum standing standing;
    uint8_t runtime;
    bool has_entry;  /* it holds the program's entry point */
    bool is_package; /* and not one that comes with its language */
};

enum frame_flag {
    FRAME_INLINED = 1 << 0,
    FRAME_KERNEL = 1 << 1,
    FRAME_LINE_PENDING = 1 << 2, /* its module's binary may know its line: see core/model/frame_lines.h */
};

/* An inlined frame has the module and the offset, or the address, of the code around it. */
struct frame {
    const char *file;
    union {
        /* With a module: in its file, of a byte of the instruction. In a caller, that is the call. */
        uint64_t offset;
        /* With NO_MODULE: where it was in the running process, or 0 if unknown. */
        uint64_t address;
    };
    uint32_t function, line, flags;
    uint32_t module; /* NO_MODULE unless the offset is known */
};

struct label {
    const char *key, *value;
};

struct arc {
    uint32_t caller, callee;
    struct cost calls;
};

/* A line, or the part of it that some code stands for. Of that code, the line may be unknown. */
struct source_line {
    const char *file;
    uint32_t function, line;
    uint32_t module; /* or NO_MODULE */
    uint32_t width;  /* 1 for the instruction at `offset`; more for all that start in those bytes */
    uint64_t offset; /* in the module's file, if its binary has been found */
};

/* A column may be shorter than the list that it describes. Read it with column_get. */
typedef ARRAY(struct cost) cost_column;

enum figure {
    FUNCTION_SELF,
    FUNCTION_TOTAL,
    ARC_TOTAL,
    ARC_SELF, /* the part of ARC_TOTAL that is spent in the callee itself */
    LINE_SELF,
    LINE_TOTAL,
    FIGURE_COUNT
};

struct metric {
    const char *name;
    enum unit unit;
    const char *unit_word; /* its name, or the profile's own word */
    const char *about;     /* a sentence that tells the user what it counts */
    const char *measures;  /* a phrase that is the same wherever the thing is; see core/model/measures.h */
    enum metric_kind kind;
    struct cost total;   /* the whole run, which can exceed what the file lists */
    struct cost samples; /* how many observations the total rests on */
    bool total_is_estimate;
    bool is_estimate;     /* all its figures are */
    bool lacks_callers;   /* many stacks have lost their outer frames, so any total may be too low */
    track_uses tracks;    /* what its values add up from; none if it has no times */
    ARRAY(double) values; /* BODY_STACKS: one for each sample */
    cost_column columns[FIGURE_COUNT]; /* BODY_ARCS */
};

/* What a profile's counts of samples stand for, where it has that as a metric too. */
struct sampling {
    uint32_t count, sampled; /* metrics, or both NO_ID */
    double period;           /* how much of `sampled` a sample stands for, on average */
    bool is_even;            /* every one stands for as much */
};

enum note_kind {
    NOTE_CAUTION, /* it changes how the figures should be read */
    NOTE_ASIDE,   /* it does not */
    NOTE_FINDING, /* the file itself says what is wrong with the program */
};

struct note {
    const char *text;
    enum note_kind kind;
};

struct profile {
    const char *title;  /* the file's name, or how many were merged */
    const char *format; /* as the user would name it */
    const char *caveat; /* what this kind of profiler cannot see */
    const char *base;   /* the title of the BEFORE side; empty unless this is a comparison */
    bool is_merged;     /* of several files, or reports */
    bool is_in_series;  /* its functions have the ids and indexes of the edition before: see
                           core/model/roster.h */
    enum body body;
    ARRAY(struct function) functions;
    ARRAY(struct metric) metrics;
    uint32_t default_metric;
    uint32_t preferred_metric; /* the default, or the one that would be if it were not all zero */
    bool states_default;       /* the file names its default, which then stands even so */
    struct sampling sampling;
    double duration;          /* of the run by the clock, in nanoseconds, or UNKNOWN */
    double busy;              /* an estimate of its CPU time, where no metric gives that; or UNKNOWN */
    const char *waits_advice; /* sentences on what else to record if the run was mostly idle */
    ARRAY(struct note) notes;
    ARRAY(struct module) modules; /* of frames and lines; the first is a blank, for NO_MODULE */
    ARRAY(struct home) homes;
    bool mine_is_given; /* the user has said which functions are theirs, so their homes do not decide it */

    /* BODY_STACKS */
    ARRAY(struct frame) frames;
    id_list stacks;            /* frame ids, root first, sample after sample */
    id_list stack_starts;      /* where each sample begins in `stacks`, and then where the last ends */
    id_list sample_labels;     /* each sample's label set */
    struct range sides[SIDES]; /* the samples of each side */
    ARRAY(struct label) labels;
    ARRAY(struct range) label_sets; /* runs of `labels`; set 0 is empty */
    ARRAY(uint32_t) label_clues;    /* for each set: see core/runtimes/clues.h */
    struct times times;

    /* BODY_ARCS */
    ARRAY(struct arc) arcs;
    ARRAY(struct source_line) lines;
    bool totals_from_calls; /* see core/model/propagate.h */

    struct totals *totals; /* of the default metric, unfiltered: they decide the indexes */
    struct dictionary strings;
};

struct stack {
    const uint32_t *frames; /* root first */
    uint32_t depth;
};

static inline uint32_t profile_sample_count(const struct profile *profile)
{
    return profile->sample_labels.count;
}

static inline struct stack profile_stack(const struct profile *profile, uint32_t sample)
{
    const uint32_t *start = &profile->stack_starts.items[sample];
    return (struct stack){profile->stacks.items + start[0], start[1] - start[0]};
}

static inline enum side profile_side(const struct profile *profile, uint32_t sample)
{
    return sample < profile->sides[AFTER].end ? AFTER : BEFORE;
}

static inline const struct function *profile_function(const struct profile *profile, uint32_t function)
{
    return &profile->functions.items[function];
}

static inline bool is_only_inlined(const struct function *function)
{
    return (function->flags & (FUNCTION_INLINED | FUNCTION_CALLED)) == FUNCTION_INLINED;
}

/* The file that tells the function from a namesake. One that was taken from a frame does not: it is whichever
 * the profiler saw first, perhaps an inlined header. */
static inline const char *stated_file(const struct function *function)
{
    return function->file_is_guessed ? "" : function->file;
}

static inline const char *home_name(const struct home *home)
{
    if (*home->name)
        return home->name;
    return home->standing == STANDING_MINE ? "code outside any known library" : "unnamed code";
}

static inline struct cost column_get(const cost_column *column, uint32_t item)
{
    return item < column->count ? column->items[item] : COST_UNKNOWN;
}

static inline struct event_walk walk_events(const struct profile *profile, uint32_t metric,
                                            struct span within)
{
    return (struct event_walk){&profile->times, &profile->metrics.items[metric].tracks, within};
}

/* Each gives NO_ID if there is none. */
uint32_t profile_find_metric(const struct profile *profile, struct text name);
uint32_t profile_find_index(const struct profile *profile, uint32_t index);

/* The name of each function, as sort_by_string takes them. The caller frees the array. */
const char **profile_names(const struct profile *profile);

/* Its value is empty if the set, or the sample, has none. */
struct label profile_find_label_in(const struct profile *profile, uint32_t set, const char *key);
struct label profile_find_label(const struct profile *profile, uint32_t sample, const char *key);

/* Something that the user should know about this load, as whole sentences. A repeat is dropped. Notes alone
 * may be added to a finished profile. */
void profile_note_as(struct profile *profile, enum note_kind kind, const char *format, ...) PRINTF_LIKE(3, 4);
void profile_vnote(struct profile *profile, enum note_kind kind, const char *format, va_list arguments)
    PRINTF_LIKE(3, 0);

/* The profile's own copy, up to any NUL. Equal strings have equal pointers. */
const char *profile_string(struct profile *profile, struct text text);

void profile_free(struct profile *profile);

#endif
