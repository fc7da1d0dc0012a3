/* A picker for threads, processes and other labels, with each one's share. */
#include "core/query/labels.h"
#include "core/present/tables.h"
#include "tui/panes/rows.h"

enum { MEMBER_INDENT = 2, LABEL_COLUMNS = 40 };

struct label_rows {
    struct table table;
    label_list totals;
    struct dictionary pools;
    ARRAY(char *) texts;       /* as they are shown */
    ARRAY(char *) assignments; /* KEY=VALUE */
};

static struct row label_row(const struct table *table, uint32_t item)
{
    const struct label_rows *rows = table->source;
    struct row row = row_new(table->view, NO_ID);
    row.text = text_of(rows->texts.items[item]);
    row.total = rows->totals.items[item].total;
    row.indent = rows->totals.items[item].is_in_pool ? MEMBER_INDENT : 0;
    return row;
}

static void release_rows(void *argument)
{
    struct label_rows *rows = argument;
    for (uint32_t i = 0; i < rows->texts.count; i++) {
        free(rows->texts.items[i]);
        free(rows->assignments.items[i]);
    }
    dictionary_free(&rows->pools);
    free(rows->assignments.items);
    free(rows->texts.items);
    free(rows->totals.items);
    table_free(&rows->table);
    free(rows);
}

static void labels_update(struct pane *pane, const struct pane_context *context)
{
    if (pane->rows)
        return;
    struct label_rows *rows = alloc_zeroed(1, sizeof *rows);
    plain_table(&rows->table, context->view);
    rows->table.make_row = label_row;
    rows->table.source = rows;
    rows->table.label_title = "label";
    rows->totals = view_labels(context->view, &rows->pools);
    struct task task = view_task(context->view, "listing labels");
    for (uint32_t i = 0; i < rows->totals.count && task_goes_on(&task, ROW_STEPS); i++) {
        struct buffer text = {0};
        buffer_printf(&text, "%s=%s", rows->totals.items[i].label.key, rows->totals.items[i].label.value);
        array_push(&rows->assignments, text_copy(buffer_text(&text)));
        if (rows->totals.items[i].members)
            buffer_printf(&text, "  (%u)", (unsigned)rows->totals.items[i].members);
        array_push(&rows->texts, text.bytes);
        if (!pane->narrowing || finder_find(&pane_narrowing(pane)->finder, buffer_text(&text), NULL))
            array_push(&rows->table.items, i);
    }
    pane_set_rows(pane, rows, release_rows, &rows->table);
}

static struct text labels_text_at(const struct pane *pane, uint32_t row)
{
    return table_row(&pane->table, row).text;
}

static struct wish labels_act(struct pane *pane, const struct pane_context *context, struct request request)
{
    (void)context;
    if (request.action != ACTION_FOLLOW && !request_filters_by_row(request))
        return (struct wish){WISH_PASS};
    if (pane->list.count == 0)
        return (struct wish){WISH_FILTER, {.subject = SUBJECT_FUNCTION, .id = NO_ID}};
    const struct label_rows *rows = pane_rows(pane);
    const char *label = rows->assignments.items[pane->table.items.items[pane->list.cursor]];
    return (struct wish){WISH_FILTER, {.subject = SUBJECT_LABEL, .text = label}};
}

const struct pane_ops labels_pane = {
    .name = "threads and labels",
    .size = sizeof(struct pane),
    .role = ROLE_PASSING,
    .shown_by = ACTION_LABELS,
    .hints = {ACTION_FOCUS, ACTION_DROP, ACTION_NARROW, ACTION_CANCEL},
    .header_rows = 1,
    .text_columns = LABEL_COLUMNS,
    .can_narrow = true,
    .names_rows = true,
    .update = labels_update,
    .draw = draw_table,
    .text_at = labels_text_at,
    .act = labels_act,
};
