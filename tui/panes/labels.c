/* A picker for threads, processes and other labels, with each one's share. */
#include "core/query/labels.h"
#include "core/present/tables.h"
#include "tui/browser/browser.h"
#include "tui/panes/rows.h"

struct labels {
    struct pane pane;
    struct table table;
    label_list totals;
    ARRAY(char *) texts; /* KEY=VALUE */
};

static struct row label_row(const struct table *table, uint32_t item)
{
    const struct labels *labels = table->source;
    struct row row = row_new(table->view, NO_ID);
    row.text = text_of(labels->texts.items[item]);
    row.total = labels->totals.items[item].total;
    return row;
}

static void labels_build(struct pane *pane)
{
    struct labels *labels = (struct labels *)pane;
    plain_table(&labels->table, pane->browser->view, false);
    labels->table.make_row = label_row;
    labels->table.source = labels;
    labels->table.label_title = "label";
    labels->totals = view_labels(pane->browser->view);
    for (uint32_t i = 0; i < labels->totals.count; i++) {
        struct buffer text = {0};
        buffer_printf(&text, "%s=%s", labels->totals.items[i].label.key, labels->totals.items[i].label.value);
        array_push(&labels->texts, text.bytes);
        if (pane->narrowing.text.length == 0 ||
            search_in(&pane->narrowing, buffer_text(&text)) != TEXT_NOT_FOUND)
            array_push(&labels->table.items, i);
    }
    pane->table = &labels->table;
    pane->list.count = labels->table.items.count;
}

static void labels_release(struct pane *pane)
{
    struct labels *labels = (struct labels *)pane;
    for (uint32_t i = 0; i < labels->texts.count; i++)
        free(labels->texts.items[i]);
    free(labels->texts.items);
    free(labels->totals.items);
    table_free(&labels->table);
    *labels = (struct labels){.pane = *pane};
}

static struct text labels_text_at(const struct pane *pane, uint32_t row)
{
    return table_row(pane->table, row).text;
}

static bool labels_subject(const struct pane *pane, struct filter *filter)
{
    if (pane->list.count == 0)
        return false;
    filter->subject = SUBJECT_LABEL;
    filter->text = labels_text_at(pane, pane->list.cursor).start;
    return true;
}

static bool labels_act(struct pane *pane, struct request request)
{
    if (request.action == ACTION_FOLLOW)
        browser_act(pane->browser, (struct request){.action = ACTION_FOCUS});
    return request.action == ACTION_FOLLOW;
}

const struct pane_ops labels_pane = {
    .name = "threads and labels",
    .size = sizeof(struct labels),
    .hints = {ACTION_FOCUS, ACTION_DROP, ACTION_NARROW, ACTION_CANCEL},
    .can_narrow = true,
    .build = labels_build,
    .release = labels_release,
    .draw_header = draw_table_titles,
    .draw_row = draw_table_row,
    .text_at = labels_text_at,
    .subject = labels_subject,
    .act = labels_act,
};
