/* Folded stacks. A comparison has two weights a line, before and after, as FlameGraph's difffolded does.
 * What the stacks cannot say goes into comments: see formats/read/flamegraph/folded_comments.h. */
#include "formats/write/writers.h"

#include <float.h>

#include "core/base/scan.h"
#include "core/query/tree_walk.h"
#include "core/text/number.h"
#include "formats/read/common/metric_facts.h"
#include "formats/read/flamegraph/folded_comments.h"
#include "formats/write/folded_frames.h"
#include "formats/write/folded_parts.h"

/* Below this, number_exact writes an exponent, which flamegraph.pl does not read. */
static const double SMALL_WEIGHT = 1e-4;

struct folder {
    struct report *report;
    struct folded_frames frames;
    struct folded_parts parts;
    struct buffer path;
    id_list functions;     /* of the path */
    ARRAY(size_t) lengths; /* of the path, at each depth */
};

/* What the stacks that will be written have in them. */
struct stack_contents {
    bool *functions;
    bool has_negative, has_calls;
};

static struct stack_contents survey_stacks(const struct view *view)
{
    struct stack_contents contents = {alloc_zeroed(view->profile->functions.count, sizeof(bool))};
    for (uint32_t sample = 0; sample < profile_sample_count(view->profile); sample++) {
        const struct stack stack = profile_stack(view->profile, sample);
        if (!view_keeps(view, sample) || view->metric->values.items[sample] == 0)
            continue;
        uint32_t shown = 0;
        for (uint32_t i = 0; i < stack.depth; i++) {
            const uint32_t function = view->frame_functions[stack.frames[i]];
            if (function != NO_ID) {
                contents.functions[function] = true;
                shown++;
            }
        }
        contents.has_negative |= view->metric->values.items[sample] < 0;
        contents.has_calls |= shown > 1;
    }
    return contents;
}

/* Whether the bare stacks would read back as this metric. */
static bool is_plain(const struct view *view, const struct stack_contents *contents)
{
    const struct metric *metric = view->metric;
    if (contents->has_negative || (profile_has(view->profile, HAS_TWO_SIDES) && !contents->has_calls))
        return false;
    return strcmp(metric->name, "samples") == 0 && metric->unit == UNIT_PLAIN &&
           metric->kind == METRIC_OTHER && !metric_is_excerpt(view, metric);
}

static void add_heading(struct folder *folder)
{
    const struct view *view = folder->report->view;
    struct buffer *text = &folder->report->text;
    buffer_add_string(text, COMMENT_OPENING "\n" COMMENT_METRIC);
    metric_facts_write(text, view, view->metric);
    if (profile_has(view->profile, HAS_TWO_SIDES))
        export_add_number(text, "weights", SIDES);
    buffer_add_string(text, "\n");
    buffer_add(text, buffer_text(&folder->frames.comments));
}

static void add_weight(struct buffer *text, double weight)
{
    buffer_add_string(text, " ");
    if (weight != 0 && fabs(weight) < SMALL_WEIGHT)
        buffer_printf(text, "%.*f", DBL_DIG - 1 - (int)floor(log10(fabs(weight))), weight);
    else
        number_exact(text, weight);
}

static void add_line(struct folder *folder, const struct tree_node *node)
{
    struct buffer *text = &folder->report->text;
    /* Alone on a line, a frame that is not one plain word could pass for a sentence or a table's row. */
    const char *path = buffer_string(&folder->path);
    if (node->depth == 1 && (strpbrk(path, " :,") || is_digit(path[0])))
        buffer_add_string(&folder->path, ";");
    folded_parts_write(&folder->parts, text, &folder->functions, buffer_text(&folder->path));
    buffer_add(text, buffer_text(&folder->path));
    if (profile_has(folder->report->view->profile, HAS_TWO_SIDES))
        add_weight(text, node->self.on[BEFORE]);
    add_weight(text, node->self.on[AFTER]);
    buffer_add_string(text, "\n");
}

static bool fold_node(void *context, const struct tree_node *node)
{
    struct folder *folder = context;
    folder->lengths.count = node->depth;
    if (node->depth) {
        const uint32_t frame = folder->frames.numbers[node->function];
        folder->functions.count = node->depth - 1;
        array_push(&folder->functions, node->function);
        buffer_cut(&folder->path, array_last(&folder->lengths));
        buffer_add_string(&folder->path, node->depth > 1 ? ";" : "");
        if (frame != NO_ID) /* or else no stack through it has any weight */
            buffer_add(&folder->path, dictionary_key(&folder->frames.texts, frame));
    }
    array_push(&folder->lengths, folder->path.length);
    if (cost_weight(node->self) > 0)
        add_line(folder, node);
    return report_flush(folder->report);
}

bool write_folded(struct report *report)
{
    if (!report_needs_stacks(report))
        return false;
    const struct view *view = report->view;
    struct tree *tree = tree_new(view, CALLEES, NO_ID);
    if (!tree)
        return report_cancel(report);
    const struct stack_contents contents = survey_stacks(view);
    struct folder folder = {report, folded_frames_new(view, contents.functions), folded_parts_new(view)};
    if (!is_plain(view, &contents) || folder.frames.comments.length || folder.parts.earlier)
        add_heading(&folder);
    if (!tree_walk(tree, &(struct tree_visitor){fold_node, &folder}))
        report_cancel(report);
    free(contents.functions);
    folded_frames_free(&folder.frames);
    folded_parts_free(&folder.parts);
    tree_free(tree);
    buffer_free(&folder.path);
    free(folder.functions.items);
    free(folder.lengths.items);
    return true;
}
