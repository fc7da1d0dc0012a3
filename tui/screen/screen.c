#include "tui/screen/screen.h"

#include <assert.h>
#include <ctype.h>

#include "core/text/escape.h"
#include "core/text/number.h"
#include "tui/browser/layout.h"
#include "tui/panes/sideways.h"

static const char *rule(const struct browser *browser)
{
    return browser->ascii ? "-" : "─";
}

static void draw_tab(const struct browser *browser, struct pen *pen, enum pane_id id, bool is_shown)
{
    const char *name = browser->scene.panes[id]->ops->name;
    unsigned style = is_shown ? STYLE_BOLD : STYLE_FAINT;
    if (is_shown && id == browser->scene.focus)
        style |= STYLE_CURSOR;
    const char start[] = {' ', (char)(is_shown ? toupper((unsigned char)name[0]) : name[0]), '\0'};
    pen_put(pen, rule(browser), STYLE_FAINT);
    pen_put(pen, start, style);
    pen_put(pen, name + 1, style);
    pen_put(pen, " ", style);
}

static void add_position(struct buffer *to, const struct pane *pane)
{
    if (pane->ops->is_picture || pane->list.count == 0)
        return;
    if (sideways_skip(pane))
        buffer_printf(to, " from column %zu,", sideways_skip(pane) + 1);
    buffer_add_string(to, " ");
    number_count(to, pane->list.cursor + 1);
    buffer_add_string(to, "/");
    number_count(to, pane->list.count);
    buffer_add_string(to, " ");
}

static void draw_title(const struct browser *browser, enum pane_id id, const struct pane_context *context)
{
    const struct pane *pane = browser->scene.panes[id];
    struct pen pen = pen_at(pane->rect, 0);
    if (pane_tab(id) == TABS)
        draw_tab(browser, &pen, id, true);
    for (unsigned tab = 0; tab < TABS && pane_tab(id) < TABS; tab++) {
        const enum pane_id other = pane_tabs[tab];
        if (other == id || (layout_place(browser, other) == layout_place(browser, id) &&
                            pane_is_offered(other, context->view)))
            draw_tab(browser, &pen, other, other == id);
    }
    struct buffer detail = {0}, position = {0};
    if (pane->narrowing)
        buffer_printf(&detail, "only '%s', ", buffer_string(&pane_narrowing(pane)->text));
    if (pane->ops->describe)
        pane->ops->describe(pane, context, &detail);
    add_position(&position, pane);
    const int end = pen.end;
    pen.end -= (int)position.length;
    if (detail.length && pen_room(&pen) > strlen("- ...")) {
        pen_put(&pen, rule(browser), STYLE_FAINT);
        pen_put(&pen, " ", STYLE_FAINT);
        pen_write_raw(&pen, buffer_text(&detail), STYLE_PLAIN, browser->ascii);
        pen_put(&pen, " ", STYLE_FAINT);
    }
    pen_repeat(&pen, rule(browser), SIZE_MAX, STYLE_FAINT);
    pen.end = end;
    if (pen_room(&pen) >= position.length)
        pen_write(&pen, buffer_text(&position), STYLE_PLAIN);
    buffer_free(&detail);
    buffer_free(&position);
}

static void draw_pane(const struct browser *browser, enum pane_id id)
{
    const struct pane *pane = browser->scene.panes[id];
    const struct pane_context context = browser_pane_context(browser, id);
    assert(pane->rows);
    if (pane_list_rect(pane).y > pane->rect.y)
        draw_title(browser, id, &context);
    pane->ops->draw(pane, &context);
    for (int row = 0; pane->rect.x > 0 && row < pane->rect.height; row++)
        pen_put(&(struct pen){pane->rect.x - 1, pane->rect.y + row, pane->rect.x}, browser->ascii ? "|" : "│",
                STYLE_FAINT);
}

static int draw_consent(const struct browser *browser)
{
    const struct rect path = consent_path_rect(browser), above = {0, 0, path.width, path.y};
    struct pen first = pen_at(above, 0), second = pen_at(above, 1);
    pen_put(&first, "The profile names a file that others may not read.", STYLE_WARNING);
    pen_put(&second, "Open it only if it is your source. --source-path=DIR allows all under DIR.",
            STYLE_PLAIN);
    size_t offset = browser->consent.page_start;
    for (int row = 0; row < path.height; row++) {
        struct pen pen = pen_at(path, row);
        pen_write(&pen, consent_next_row(browser, &offset), STYLE_BOLD);
    }
    struct pen last = pen_at(browser->screen, browser->screen.height - 1);
    last.end--;
    pen_put(&last, consent_choices(browser), STYLE_PLAIN);
    return last.x;
}

int screen_draw(const struct browser *browser)
{
    if (consent_is_asking(browser))
        return draw_consent(browser);
    const struct chrome chrome = layout_chrome(browser);
    for (enum pane_id id = 0; id < PANES; id++)
        if (browser->scene.panes[id]->rect.height > 0)
            draw_pane(browser, id);
    struct pen heading = pen_at(browser->screen, chrome.heading),
               verdict = pen_at(browser->screen, chrome.verdict);
    struct pen status = pen_at(browser->screen, chrome.status), last = pen_at(browser->screen, chrome.prompt);
    /* Some terminals scroll when their last cell is written. */
    last.end--;
    draw_heading(browser, &heading);
    draw_verdict(browser, &verdict);
    draw_status(browser, &status);
    return draw_last_row(browser, &last);
}
