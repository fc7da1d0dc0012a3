/* The comments in which a folded export keeps what the format has no place for. The stacks stay as other
 * tools expect them, and mean the same without the comments.
 *
 *     # ncprof export: ...
 *     # ncprof metric name="cpu" unit="nanoseconds" kind="cpu"
 *     # ncprof function frame="init #2" name="init" module="/bin/app" file="db.c"
 *     # ncprof file number="1" path="list.h"
 *     # ncprof part of="3054115826" weight="20" lines="7,31"
 *     # ncprof part of="3054115826" weight="10" lines="7,12@1"
 *     main;init #2 30
 *
 * The parts share out the next stack's weight by the line that each of its frames was at: 10 were at line 12
 * of list.h. They name the stack by a checksum, and are ignored if it is not there or has another weight. A
 * part also gives its category, if a thread's state or name decided that and the stack would not. */
#ifndef NCPROF_FORMATS_READ_FLAMEGRAPH_FOLDED_COMMENTS_H
#define NCPROF_FORMATS_READ_FLAMEGRAPH_FOLDED_COMMENTS_H

#include "core/base/memo.h"
#include "core/model/builder.h"
#include "core/model/category.h"
#include "formats/read/common/export_fields.h"

#define COMMENT_START "# ncprof "
#define COMMENT_OPENING COMMENT_START "export: these comments keep what folded stacks have no place for."
#define COMMENT_METRIC COMMENT_START "metric"
#define COMMENT_FUNCTION COMMENT_START "function"
#define COMMENT_FILE COMMENT_START "file"
#define COMMENT_PART COMMENT_START "part"

uint32_t stack_checksum(struct text stack);

struct stack_part {
    struct cost weight;
    size_t start, length;   /* in `part_lines` */
    enum category category; /* or CATEGORY_COUNT */
};

/* What the comments have said so far. It starts zeroed, but for the first two members. */
struct folded_comments {
    struct builder *builder;
    struct memo *frames; /* from their texts; each function's comment adds one */

    bool has_metric, is_comparison;
    struct buffer metric; /* its fields */
    struct dictionary paths;
    struct dictionary file_numbers; /* to `paths` */
    uint32_t checksum;
    ARRAY(struct stack_part) parts;
    struct buffer part_lines;
    struct memo placed_frames;
    struct buffer key;
    struct export_fields fields;
};

/* Takes any comment. Returns false if it is one of these, and damaged. */
bool comments_read(struct folded_comments *comments, struct text line);

/* Forgets the parts unless they are those of this stack. The caller forgets them once it has used them. */
void comments_match_parts(struct folded_comments *comments, struct text stack, struct cost weight);

/* Moves each of a stack's frames to the line that the part gives for it. */
void comments_place_frames(struct folded_comments *comments, uint32_t part, id_list *frames);

/* Needs `has_metric`. `listed` is the sum of the weights. */
void comments_define_metric(struct folded_comments *comments, uint32_t metric, struct cost listed);
void comments_free(struct folded_comments *comments);

#endif
