#include "formats/read/flamegraph/folded_comments.h"

#include <zlib.h>

#include "core/base/scan.h"
#include "formats/read/common/metric_facts.h"
#include "formats/read/flamegraph/folded_frame.h"
#include "formats/read/flamegraph/folded_line.h"

uint32_t stack_checksum(struct text stack)
{
    return (uint32_t)crc32_z(0, (const Bytef *)stack.start, stack.length);
}

static void read_metric(struct folded_comments *comments)
{
    comments->has_metric = true;
    comments->is_comparison = export_integer(&comments->fields, "weights") == SIDES;
    buffer_set(&comments->metric, comments->fields.source);
}

static void read_function(struct folded_comments *comments)
{
    const struct export_fields *fields = &comments->fields;
    struct text text = export_text(fields, "frame");
    uint32_t *frame = memo_id(comments->frames, text);
    const bool is_kernel = scan_suffix(&text, FOLDED_KERNEL_MARK);
    const struct text name = export_text(fields, "name");
    const struct function_spec function = {name.length ? name : text, export_text(fields, "module"),
                                           export_text(fields, "file"), export_integer(fields, "tag"),
                                           export_integer(fields, "line")};
    if (*frame == NO_ID)
        *frame =
            builder_frame(comments->builder, (struct frame_spec){function, export_text(fields, "seen_in"),
                                                                 .flags = is_kernel ? FRAME_KERNEL : 0});
}

static void read_file(struct folded_comments *comments)
{
    const uint32_t path = dictionary_add(&comments->paths, export_text(&comments->fields, "path"));
    *dictionary_value(&comments->file_numbers, export_text(&comments->fields, "number")) = path;
}

static void read_part(struct folded_comments *comments)
{
    const struct export_fields *fields = &comments->fields;
    if (export_integer(fields, "of") != comments->checksum)
        comments->parts.count = 0;
    if (comments->parts.count == 0)
        buffer_cut(&comments->part_lines, 0);
    comments->checksum = export_integer(fields, "of");
    const struct text lines = export_text(fields, "lines");
    const struct cost weight = {
        {[AFTER] = export_number(fields, "weight"), [BEFORE] = known_or(export_number(fields, "base"), 0)}};
    array_push(&comments->parts,
               (struct stack_part){weight, comments->part_lines.length, lines.length,
                                   category_named(export_text(&comments->fields, "category"))});
    buffer_add(&comments->part_lines, lines);
}

bool comments_read(struct folded_comments *comments, struct text line)
{
    static const struct {
        const char *start;
        void (*read)(struct folded_comments *comments);
    } kinds[] = {
        {COMMENT_METRIC " ", read_metric},
        {COMMENT_FUNCTION " ", read_function},
        {COMMENT_FILE " ", read_file},
        {COMMENT_PART " ", read_part},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (scan_literal(&line, kinds[i].start)) {
            if (!export_fields_parse(&comments->fields, line))
                return false;
            kinds[i].read(comments);
            break;
        }
    }
    return true;
}

static struct text lines_of(const struct folded_comments *comments, uint32_t part)
{
    return (struct text){buffer_string(&comments->part_lines) + comments->parts.items[part].start,
                         comments->parts.items[part].length};
}

void comments_match_parts(struct folded_comments *comments, struct text stack, struct cost weight)
{
    if (comments->parts.count == 0)
        return;
    const size_t depth = count_byte(stack, ';') + !text_ends(stack, ";");
    struct cost sum = {0};
    bool fit = stack_checksum(stack) == comments->checksum;
    for (uint32_t i = 0; i < comments->parts.count; i++) {
        const struct cost part = comments->parts.items[i].weight;
        sum = cost_sum(sum, part);
        fit &= count_byte(lines_of(comments, i), ',') + 1 == depth &&
               (part.on[BEFORE] == 0 || comments->is_comparison);
    }
    if (!fit || !same_sum(weight, sum))
        comments->parts.count = 0;
}

/* `position` is "LINE" or "LINE@FILE". */
static uint32_t place_frame(struct folded_comments *comments, uint32_t id, struct text position)
{
    const struct profile *profile = builder_profile(comments->builder);
    const struct frame frame = profile->frames.items[id];
    const struct function *function = profile_function(profile, frame.function);
    struct frame_spec spec = {
        {text_of(function->name), text_of(function->module), text_of(function->file), function->tag},
        .file = text_of(frame.file),
        .flags = frame.flags};
    uint64_t line;
    if (!scan_integer(&position, &line) || line > UINT32_MAX)
        return id;
    spec.line = (uint32_t)line;
    if (scan_literal(&position, "@")) {
        const uint32_t path = *dictionary_value(&comments->file_numbers, position);
        if (path == NO_ID)
            return id;
        spec.file = dictionary_key(&comments->paths, path);
    }
    return builder_frame(comments->builder, spec);
}

void comments_place_frames(struct folded_comments *comments, uint32_t part, id_list *frames)
{
    struct text lines = lines_of(comments, part);
    for (uint32_t *frame = frames->items; lines.length && frame != frames->items + frames->count; frame++) {
        const struct text position = scan_item(&lines, ',');
        buffer_set(&comments->key, (struct text){(const char *)frame, sizeof *frame});
        buffer_add(&comments->key, position);
        uint32_t *placed = memo_id(&comments->placed_frames, buffer_text(&comments->key));
        if (*placed == NO_ID)
            *placed = place_frame(comments, *frame, position);
        *frame = *placed;
    }
}

void comments_define_metric(struct folded_comments *comments, uint32_t metric, struct cost listed)
{
    export_fields_parse(&comments->fields, buffer_text(&comments->metric));
    metric_facts_define(comments->builder, metric, &comments->fields, listed);
}

void comments_free(struct folded_comments *comments)
{
    buffer_free(&comments->metric);
    dictionary_free(&comments->paths);
    dictionary_free(&comments->file_numbers);
    free(comments->parts.items);
    buffer_free(&comments->part_lines);
    memo_free(&comments->placed_frames);
    buffer_free(&comments->key);
    export_fields_free(&comments->fields);
}
