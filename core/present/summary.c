#include "core/present/summary.h"

#include "core/model/measures.h"
#include "core/present/page.h"

enum { NARROWEST = 24 };

static void add_findings(struct page *page)
{
    const struct profile *profile = page->view->profile;
    for (uint32_t i = 0; i < profile->notes.count; i++)
        if (profile->notes.items[i].kind == NOTE_FINDING)
            page_lead(page, NO_ID, NO_ID, text_of(profile->notes.items[i].text));
}

static void add_notes(struct page *page, enum note_kind kind, const char *title)
{
    const struct view *view = page->view;
    ARRAY(const char *) notes = {0};
    struct buffer unmatched = {0};
    if (kind == NOTE_CAUTION && view_describe_unmatched(view, &unmatched))
        array_push(&notes, buffer_string(&unmatched));
    for (uint32_t i = 0; i < view->profile->notes.count; i++)
        if (view->profile->notes.items[i].kind == kind)
            array_push(&notes, view->profile->notes.items[i].text);
    if (notes.count)
        buffer_add_string(page_heading(page, NO_ID, NO_ID), title);
    for (uint32_t i = 0; i < notes.count; i++)
        page_paragraph(page, "%s", notes.items[i]);
    free((void *)notes.items);
    buffer_free(&unmatched);
}

static void add_sections(struct page *page)
{
    const struct view *view = page->view;
    const bool compares = profile_has(view->profile, HAS_TWO_SIDES);
    const bool is_census = measure_is_census(view->metric) && profile_has(view->profile, HAS_STACKS);
    add_findings(page);
    add_notes(page, NOTE_CAUTION, "Before you read the figures");
    if (idleness_comes_first(page))
        add_idleness(page);
    add_stretch(page);
    if (compares)
        add_changes(page);
    else
        add_answer(page);
    if (!idleness_comes_first(page))
        add_idleness(page);
    if (is_census)
        add_census(page);
    else if (!compares)
        add_own_functions(page);
    add_categories(page);
    add_homes(page);
    add_notes(page, NOTE_ASIDE, "Notes on this file");
    add_legend(page);
}

summary summary_new(const struct view *view, size_t columns, bool ascii)
{
    struct page page = {.view = view,
                        .verdict = verdict_of(view),
                        .task = view_task(view, "summarising"),
                        .columns = MAX_OF(columns, NARROWEST),
                        .ascii = ascii};
    struct owners *found = view->owners ? NULL : owners_find(view, &page.task);
    page.owners = found ? found : view->owners;
    blame_find(&page.blame, view, page.owners, &page.task);
    if (!page.task.is_cancelled)
        add_sections(&page);
    owners_free(found);
    if (page.task.is_cancelled)
        summary_free(&page.lines);
    return page.lines;
}

void summary_free(summary *lines)
{
    for (uint32_t i = 0; i < lines->count; i++)
        buffer_free(&lines->items[i].text);
    free(lines->items);
    *lines = (summary){0};
}
