/* The inside of the builder, shared by the files of core/model/ alone. */
#ifndef NCPROF_CORE_MODEL_BUILDER_PARTS_H
#define NCPROF_CORE_MODEL_BUILDER_PARTS_H

#include "core/base/memo.h"
#include "core/base/owned_index.h"
#include "core/model/builder.h"

struct builder {
    struct profile *profile;
    name_cleaner *cleaner;
    struct error problem;
    struct buffer scratch;
    struct owned_index functions;           /* by the number of the name */
    struct owned_index frames, lines, arcs; /* by function, which for an arc is the caller */
    struct hash_index modules;
    struct memo samples, label_sets;
    bool distinct_samples;
    uint32_t stacks_limit;
    ARRAY(struct range) inlined; /* for each frame, those to put after it in stacks; may be short */
    id_list pruned;              /* functions */
    id_list prunable;            /* samples; if there are none, all are */
    id_list orphans;             /* frames whose callers are forgotten */
    ARRAY(double) base_scales;   /* for each label set, UNKNOWN unless it marks the base; may be short */
};

/* The profile's own copy, so that equal strings have equal pointers. */
const char *builder_string(struct builder *builder, struct text text);

/* NO_ID if there is none. */
uint32_t builder_find_arc(const struct builder *builder, uint32_t caller, uint32_t callee);

struct cost *builder_cost(struct builder *builder, enum figure figure, uint32_t item, uint32_t metric);

/* Adds a function that is kept apart from every other, with strings from builder_string. */
uint32_t builder_append_function(struct builder *builder, struct function function);

/* The id of a frame whose file is from builder_string. */
uint32_t builder_intern_frame(struct builder *builder, struct frame frame);

/* Whether the stacks may grow to `length` frame ids. If not, the builder has a problem. */
bool builder_stacks_fit(struct builder *builder, uint64_t length);

/* The samples of a finished profile, and what its ids are in the builder. */
struct lent_samples {
    struct profile *from;
    const uint32_t *frames, *label_sets;
    const uint32_t *metrics; /* the other way round: its own, for each of the builder's */
};

/* Adds them after the builder's own, and looks for no equal ones. The profile is left without samples, since
 * they are most of its memory. */
void builder_take_samples(struct builder *builder, const struct lent_samples *lent);

/* Rewrites the stacks with what was learnt after they were added: inlining, pruning and false callers. */
void builder_rewrite_stacks(struct builder *builder);

/* Puts the samples of the base after the others, and marks the functions that only one side has. */
void builder_split_sides(struct builder *builder);

#endif
