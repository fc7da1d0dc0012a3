/* The builder makes a profile, and is all that a reader knows of the model. It copies every text
 * that it is given. Passing a limit is not reported call by call: the builder remembers it, stays
 * safe to call, and fails in builder_finish. builder_problem lets a long loop stop early. */
#ifndef NCPROF_CORE_MODEL_BUILDER_H
#define NCPROF_CORE_MODEL_BUILDER_H

#include "core/base/buffer.h"
#include "core/base/error.h"
#include "core/model/profile.h"
#include "core/model/short_stacks.h"

struct builder;

/* Puts a better spelling of a function's name in `clean` and returns true, or leaves it be. */
typedef bool name_cleaner(const char *name, struct buffer *clean);

/* `cleaner` may be NULL. */
struct builder *builder_new(name_cleaner *cleaner);

/* Frees the builder either way. Returns NULL on error; the caller frees the profile. It cannot be shown
 * until it has been through core/query/prepare.h, which calls this. */
struct profile *builder_finish(struct builder *builder, struct error *error);
void builder_discard(struct builder *builder);

/* A builder that has all that this one has so far, with the same ids, and can be finished while this one goes
 * on. It is for a body of stacks, before any tracks are added. */
struct builder *builder_copy(const struct builder *builder);

/* The limit that has been passed, or NULL. */
const char *builder_problem(const struct builder *builder);

/* What has been built so far. */
const struct profile *builder_profile(const struct builder *builder);

/* ---- The profile as a whole ---- */

void builder_describe(struct builder *builder, const char *title, const char *format, const char *caveat);

/* Something that the user should know about this load, as whole sentences. A repeat is dropped. The first
 * makes a NOTE_CAUTION. */
void builder_note(struct builder *builder, const char *format, ...) PRINTF_LIKE(2, 3);
void builder_note_as(struct builder *builder, enum note_kind kind, const char *format, ...) PRINTF_LIKE(3, 4);
void builder_note_short_stacks(struct builder *builder, struct lost_callers stacks);

/* ---- Metrics ---- */

struct metric_spec {
    struct text name;
    enum unit unit;
    enum metric_kind kind;
    const char *about;     /* a sentence that tells the user what it counts; may be NULL */
    const char *measures;  /* see core/model/measures.h; may be NULL */
    struct text unit_word; /* for UNIT_OTHER */
};

/* Finds the metric of that name, or adds it. The first is the default. */
uint32_t builder_metric(struct builder *builder, struct metric_spec spec);

/* A metric to give values now and define later. Defining it multiplies those values by `scale`. */
uint32_t builder_reserve_metric(struct builder *builder);
void builder_define_metric(struct builder *builder, uint32_t metric, struct metric_spec spec, double scale);

/* The metric to open on, unless it is all zero and another is not. */
void builder_default_metric(struct builder *builder, uint32_t metric);

/* The metric to open on in any case, because the file says so. */
void builder_stated_default_metric(struct builder *builder, uint32_t metric);

/* The whole run. Without this call it is the sum of the samples, or of the selves. */
void builder_metric_total(struct builder *builder, uint32_t metric, double total, bool is_estimate);

/* How many observations the metric rests on, if the file says. Few of them are thin evidence. */
void builder_metric_samples(struct builder *builder, uint32_t metric, double samples);

/* Marks all its figures as estimates. */
void builder_metric_is_estimate(struct builder *builder, uint32_t metric);
void builder_metric_lacks_callers(struct builder *builder, uint32_t metric);

/* The total and the observations of the base of a comparison. */
void builder_metric_base_total(struct builder *builder, uint32_t metric, double total);
void builder_metric_base_samples(struct builder *builder, uint32_t metric, double samples);

/* ---- Functions ---- */

/* Functions are the same if their cleaned name, module, file and tag are. */
struct function_spec {
    struct text name, module, file;
    uint32_t tag;
    uint32_t line; /* where it is defined, or 0 */
};

uint32_t builder_function(struct builder *builder, struct function_spec spec);
void builder_flag_function(struct builder *builder, uint32_t function, enum function_flag flag);

/* Keeps the file's own [index]. Functions without one are numbered after the highest. */
void builder_index(struct builder *builder, uint32_t function, uint32_t index);

/* This and the like calls below give the place of a figure, to be set or passed to add_figure.
 * It starts as UNKNOWN, and the pointer holds only until the builder is next called. */
double *builder_calls(struct builder *builder, uint32_t function);

/* ---- A body of stacks ---- */

/* See core/model/module.h. */
struct module_spec {
    struct text path, build_id;
    struct code_mapping mapping;
    struct code_store *store;
    struct binary *binary;
    struct text trouble;
};

/* Finds the module, or adds it. Call it only for one that code is known to have run from. */
uint32_t builder_module(struct builder *builder, struct module_spec spec);

/* Saves looking the texts up again for each frame of one function and file. It starts zeroed. */
struct frame_memo {
    const char *file;
    uint32_t function;
};

/* If the function has no name, it is named by the frame's file and line, or else by its address. */
struct frame_spec {
    struct function_spec function;
    struct text file; /* being run; if empty, the function's */
    uint32_t line;
    uint32_t flags;          /* enum frame_flag */
    struct frame_memo *memo; /* may be NULL */
    uint64_t address;        /* as the file gives it. The frame keeps it only if it has no module. */
    uint64_t offset;         /* in the module */
    uint32_t module;         /* from builder_module, or NO_MODULE */
    bool address_is_vague;   /* it may not be a run-time address, so it serves only as a name */
};

uint32_t builder_frame(struct builder *builder, struct frame_spec spec);

/* A frame to use in stacks now and define later, once: as `count` >= 1 frames, innermost first, of
 * which all but the last were inlined. They all get the last one's module, offset and address. */
uint32_t builder_reserve_frame(struct builder *builder);
void builder_define_frame(struct builder *builder, uint32_t frame, const struct frame_spec *specs,
                          uint32_t count);

/* Stacks lose each frame of a function so marked, with all that it calls, unless that leaves nothing. */
void builder_prune_function(struct builder *builder, uint32_t function);

/* If this is called, only the samples that it is called for are pruned. */
void builder_prune_only(struct builder *builder, uint32_t sample);

/* Stacks lose all that calls a frame so marked. */
void builder_forget_callers(struct builder *builder, uint32_t frame);

struct label_spec {
    struct text key, value;
};

enum { NO_LABELS = 0 };

/* A set of those labels that have a value. Like a frame, it can be reserved now and defined later. */
uint32_t builder_labels(struct builder *builder, const struct label_spec *labels, uint32_t count);
uint32_t builder_reserve_labels(struct builder *builder);
void builder_define_labels(struct builder *builder, uint32_t set, const struct label_spec *labels,
                           uint32_t count);

/* Defines a reserved set as another with one label more, which counts only if it has a value. */
void builder_define_labels_as(struct builder *builder, uint32_t set, uint32_t other, struct label_spec more);

/* Makes the profile a comparison, whose base is the samples that have this label set: reserve one for them.
 * Their values are multiplied by `scale`, for a file that writes them negated. This may be called before or
 * after they are added. */
void builder_mark_base(struct builder *builder, uint32_t labels, double scale);

enum stack_order { ROOT_FIRST, LEAF_FIRST };

/* The sample for this stack, which may be empty, and label set. Equal ones share a sample. */
uint32_t builder_sample(struct builder *builder, const id_list *frames, enum stack_order order,
                        uint32_t labels);

/* The sample with the stack of another, and these labels. */
uint32_t builder_sample_as(struct builder *builder, uint32_t other, uint32_t labels);

void builder_add_value(struct builder *builder, uint32_t sample, uint32_t metric, double value);

/* Saves looking for equal samples, where the profiler has already joined them. */
void builder_expect_distinct_samples(struct builder *builder);

/* ---- Times: see core/model/times.h ---- */

/* Takes over the track, and leaves it empty. Its times may count from anywhere. Add only what some metric
 * uses. */
uint32_t builder_track(struct builder *builder, enum timebase base, struct track *track);

/* This does not give the metric its values, but they must be what its tracks add up to. */
void builder_use_track(struct builder *builder, uint32_t metric, struct track_use use);
void builder_share_events(struct builder *builder, struct range samples);

/* In nanoseconds. Without this call, it is from the first event to the last. */
void builder_duration(struct builder *builder, double duration);

/* When the recording began and ended, by the clock of the tracks, if that is known apart from the events. */
void builder_recorded_span(struct builder *builder, struct span span);

/* For `busy` and `waits_advice` of the profile. */
void builder_describe_waits(struct builder *builder, double busy, const char *advice);

/* ---- A body of arcs ---- */

void builder_use_arcs(struct builder *builder);

/* Each finds the item, or adds it. */
uint32_t builder_arc(struct builder *builder, uint32_t caller, uint32_t callee);
uint32_t builder_line(struct builder *builder, uint32_t function, struct text file, uint32_t line);

/* The same for the part of a line that some code stands for. The place's own file is not used. */
uint32_t builder_line_of_code(struct builder *builder, struct text file, struct source_line place);

/* `item` is a function, an arc or a line, as `figure` says. */
double *builder_figure(struct builder *builder, enum figure figure, uint32_t item, uint32_t metric);
double *builder_arc_calls(struct builder *builder, uint32_t arc);

/* The stand-in for cycle `number` as a whole. It takes an index and figures as a function does,
 * but no arcs: those belong to its members. */
uint32_t builder_cycle(struct builder *builder, uint32_t number);
void builder_join_cycle(struct builder *builder, uint32_t function, uint32_t cycle);

#endif
