/* Folded stacks. A comparison has two weights a line, before and after, as FlameGraph's difffolded does. */
#include "formats/reports/writers.h"

#include "core/table/escape.h"
#include "core/table/number.h"
#include "core/view/tree.h"

struct folder {
    struct report *report;
    struct tree *tree;
    struct buffer path;
    ARRAY(size_t) lengths; /* of the path, at each depth */
};

/* The format has no escapes, so whatever would read as syntax is spelt out. */
static void add_frame(struct buffer *path, const char *name)
{
    for (struct text rest = text_of(name); rest.length;) {
        const struct text plain = text_head(rest, text_find_byte(rest, ';'));
        const bool starts_frame = rest.start == name;
        const bool is_syntax =
            starts_frame && (name[0] == ' ' || (path->length == 0 && strchr("#>`~", name[0])));
        if (plain.length == 0 || is_syntax) {
            buffer_printf(path, "\\x%02x", (unsigned char)rest.start[0]);
            rest = text_from(rest, 1);
        } else {
            escape_text(path, plain, false);
            rest = text_from(rest, plain.length);
        }
    }
}

static void add_line(struct folder *folder, const struct tree_node *node)
{
    struct buffer *text = &folder->report->text;
    buffer_add(text, buffer_text(&folder->path));
    /* Alone on a line, several words would pass for a sentence. */
    if (node->depth == 1 && strpbrk(buffer_string(&folder->path), " :"))
        buffer_add_string(text, ";");
    for (int side = profile_is_comparison(folder->report->view->profile) ? BEFORE : AFTER; side >= AFTER;
         side--) {
        buffer_add_string(text, " ");
        number_exact(text, node->self.on[side]);
    }
    buffer_add_string(text, "\n");
}

static enum tree_visit fold_node(void *context, uint32_t id)
{
    struct folder *folder = context;
    const struct tree_node *node = tree_node(folder->tree, id);
    folder->lengths.count = node->depth;
    if (node->depth) {
        buffer_cut(&folder->path, array_last(&folder->lengths));
        buffer_add_string(&folder->path, node->depth > 1 ? ";" : "");
        add_frame(&folder->path, profile_function(folder->report->view->profile, node->function)->name);
    }
    array_push(&folder->lengths, folder->path.length);
    if (cost_weight(node->self) > 0)
        add_line(folder, node);
    return report_flush(folder->report) ? VISIT_CHILDREN : VISIT_STOP;
}

bool write_folded(struct report *report)
{
    if (!report_needs_stacks(report))
        return false;
    struct folder folder = {.report = report, .tree = tree_new(report->view, CALLEES, NO_ID)};
    tree_walk(folder.tree, fold_node, &folder);
    tree_free(folder.tree);
    buffer_free(&folder.path);
    free(folder.lengths.items);
    return true;
}
