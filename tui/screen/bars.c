/* The rows around the panes: the heading, the verdict, the status line and the prompt. */
#include "tui/screen/screen.h"

#include <assert.h>

#include "core/present/heading.h"
#include "core/present/tint.h"
#include "core/present/verdict.h"
#include "core/query/estimates.h"
#include "core/runtimes/runtime.h"
#include "core/text/escape.h"
#include "core/text/shorten.h"
#include "tui/widgets/plotting.h"

enum { DOT_COLUMNS = 3, ALWAYS_SHOWN = 8, SHORTEST_TITLE = 16 };

static void draw_dot(const struct browser *browser, struct pen *pen, bool is_first)
{
    const char *dot = browser->ascii ? " | " : " · ";
    pen_put(pen, is_first ? " " : dot, STYLE_FAINT);
}

static size_t heading_columns(const heading *parts, int least_priority, bool ascii)
{
    struct buffer all = {0};
    for (uint32_t i = 0; i < parts->count; i++) {
        if (parts->items[i].priority >= least_priority) {
            escape_text(&all, buffer_text(&parts->items[i].text), ascii);
            buffer_repeat(&all, ' ', DOT_COLUMNS);
        }
    }
    const size_t columns = text_columns(buffer_text(&all));
    buffer_free(&all);
    return columns;
}

static void add_note_count(const struct browser *browser, heading *parts)
{
    const uint32_t count = browser->scene.view->profile->notes.count;
    if (count == 0)
        return;
    array_push(parts, (struct heading_part){.priority = ALWAYS_SHOWN - 1, .is_filter = true});
    struct buffer *text = &array_last(parts).text;
    buffer_printf(text, "%u note%s: ", (unsigned)count, count == 1 ? "" : "s");
    keymap_hint_or_name(browser->settings->keymap, ACTION_SUMMARY, text);
}

static void add_liveness(const struct browser *browser, heading *parts)
{
    if (!browser->live.has_more)
        return;
    array_push(parts, (struct heading_part){.priority = ALWAYS_SHOWN + 1, .is_filter = true});
    buffer_add_string(&array_last(parts).text, browser->live.is_frozen ? "frozen" : "live");
}

/* The view's parts, and then the browser's own. */
static heading list_parts(const struct browser *browser)
{
    const heading *of_view = counted_thing(browser->scene.heading);
    heading parts = {0};
    for (uint32_t i = 0; i < of_view->count; i++) {
        struct heading_part part = of_view->items[i];
        part.text = (struct buffer){0};
        buffer_add(&part.text, buffer_text(&of_view->items[i].text));
        array_push(&parts, part);
    }
    add_liveness(browser, &parts);
    add_note_count(browser, &parts);
    assert(parts.count > 0);
    return parts;
}

static unsigned part_style(const heading *parts, uint32_t part)
{
    if (parts->items[part].is_filter)
        return STYLE_ACCENT;
    return part == 0 ? STYLE_BOLD : STYLE_PLAIN;
}

void draw_heading(const struct browser *browser, struct pen *pen)
{
    heading parts = list_parts(browser);
    int least = 0;
    while (least < ALWAYS_SHOWN &&
           heading_columns(&parts, least, browser->ascii) > pen_room(pen) + DOT_COLUMNS - 1)
        least++;
    /* A long file name is cut before it is left out. */
    const size_t others = heading_columns(&parts, MAX_OF(least, parts.items[0].priority + 1), browser->ascii);
    const bool cuts_title = least > parts.items[0].priority && others + SHORTEST_TITLE <= pen_room(pen);
    const int start = pen->x, end = pen->end;
    for (uint32_t i = 0; i < parts.count; i++) {
        if (parts.items[i].priority < least && !(i == 0 && cuts_title))
            continue;
        draw_dot(browser, pen, pen->x == start);
        pen->end = i == 0 && cuts_title ? end - (int)others : end;
        pen_write_raw(pen, buffer_text(&parts.items[i].text), part_style(&parts, i), browser->ascii);
        pen->end = end;
    }
    heading_free(&parts);
}

/* At the end of the row, which it takes off the pen. Under a range, the rest is dim. */
static void draw_overview(const struct browser *browser, struct pen *pen)
{
    const struct view *view = browser->scene.view;
    const struct overview *overview = counted_thing(browser->scene.overview);
    if (!overview || pen_room(pen) < (size_t)2 * OVERVIEW_COLUMNS)
        return;
    const struct axis axis = overview->chart.axis;
    const struct plotting how = {axis, (int)(OVERVIEW_COLUMNS / axis.count), NO_TIME,
                                 view_time_choice(view).range};
    struct buffer key = {0};
    keymap_hint(browser->settings->keymap, CONTEXT_EVERYWHERE, ACTION_TIMELINE, &key);
    struct pen own = *pen;
    own.x = pen->end =
        pen->end - (int)(axis.count * (size_t)how.thickness + MIN_OF(key.length, DOT_COLUMNS) + 3);
    pen_put(&own, " ", STYLE_FAINT);
    pen_write_raw(&own, buffer_text(&key), STYLE_FAINT, browser->ascii);
    pen_put(&own, " ", STYLE_FAINT);
    const struct plot plot =
        plot_of(view->given, overview->metric, &overview->chart, WHOLE_RUN, browser->ascii);
    draw_plot_row(&own, &plot, 0, &how);
    buffer_free(&key);
}

void draw_verdict(const struct browser *browser, struct pen *pen)
{
    draw_overview(browser, pen);
    const struct verdict verdict = browser->scene.verdict;
    struct buffer share = {0};
    for (int i = 0; i < verdict.large; i++) {
        buffer_cut(&share, 0);
        verdict_add_share(&share, browser->scene.view, &verdict, verdict.categories[i]);
        if (i > 0 && share.length + DOT_COLUMNS > pen_room(pen))
            break;
        draw_dot(browser, pen, i == 0);
        pen_write(pen, buffer_text(&share), (STYLE_CATEGORY + verdict.categories[i]) | STYLE_BOLD);
    }
    buffer_free(&share);
}

/* Draws a remark whole or not at all, and empties it. */
static void draw_remark(const struct browser *browser, struct pen *pen, struct buffer *remark)
{
    if (remark->length && remark->length + 2 <= pen_room(pen)) {
        pen_put(pen, "  ", STYLE_PLAIN);
        pen_write_raw(pen, buffer_text(remark), STYLE_PLAIN, browser->ascii);
    }
    buffer_cut(remark, 0);
}

static void draw_whereabouts(const struct browser *browser, struct pen *pen, uint32_t id)
{
    const struct function *function = profile_function(browser->scene.view->profile, id);
    struct buffer remark = {0};
    if (function_role(function)->meaning) {
        pen_put(pen, "  ", STYLE_PLAIN);
        pen_write_raw(pen, text_of(function_role(function)->meaning),
                      STYLE_CATEGORY + function_tint(browser->scene.view, id), browser->ascii);
    }
    if (function->flags & FUNCTION_INLINED && !browser->scene.view->selection.hides_inlined)
        buffer_add_string(&remark, is_only_inlined(function) ? "inlined" : "inlined in places");
    draw_remark(browser, pen, &remark);
    const char *reason = estimate_reason(browser->scene.view, id);
    buffer_add_string(&remark, reason ? reason : "");
    draw_remark(browser, pen, &remark);
    buffer_add(&remark, text_base_name(text_of(function->file)));
    if (remark.length && function->line)
        buffer_printf(&remark, ":%u", (unsigned)function->line);
    draw_remark(browser, pen, &remark);
    buffer_add(&remark, text_base_name(text_of(function->module)));
    draw_remark(browser, pen, &remark);
    buffer_free(&remark);
}

void draw_status(const struct browser *browser, struct pen *pen)
{
    const struct pane *pane = scene_pane(&browser->scene);
    uint32_t id = pane_function(pane);
    if (id == NO_ID && pane_covers_screen(pane))
        id = browser->scene.selected;
    if (id == NO_ID)
        return;
    const struct function *function = profile_function(browser->scene.view->profile, id);
    struct buffer index = {0}, text = {0};
    pen_put(pen, " ", STYLE_PLAIN);
    add_index(&index, function);
    shorten_name(&text, function->name, pen_room(pen) - MIN_OF(index.length, pen_room(pen)), browser->ascii);
    buffer_add(&text, buffer_text(&index));
    pen_write(pen, buffer_text(&text), STYLE_BOLD);
    draw_whereabouts(browser, pen, id);
    buffer_free(&index);
    buffer_free(&text);
}

static const char *hint_word(enum action action)
{
    static const char *const words[ACTIONS] = {
        [ACTION_NEXT_PANE] = "pane", [ACTION_HOTTEST_PATH] = "hottest", [ACTION_ZOOM_PANE] = "enlarge",
        [ACTION_ZOOM_IN] = "zoom",   [ACTION_ZOOM_OUT] = "out",         [ACTION_CANCEL] = "close",
        [ACTION_PAGE_DOWN] = "more", [ACTION_FOLLOW] = "jump",          [ACTION_NEXT_HOTTEST] = "hottest",
        [ACTION_SHARES] = "compare", [ACTION_INTERRUPT] = "stop",       [ACTION_HALT] = "stop",
    };
    return words[action] ? words[action] : action_table[action].name;
}

static bool would_be_refused(const struct view *view, enum action action)
{
    return (action == ACTION_FOCUS || action == ACTION_DROP) &&
           !filter_is_possible(view->profile, FILTER_FOCUS, NULL);
}

static void add_hint(struct buffer *to, const struct browser *browser, enum action action)
{
    const struct scene *scene = &browser->scene;
    const bool opens_group = action == ACTION_FOLLOW && scene->view->ungrouped && scene->focus == PANE_FLAT;
    const size_t start = to->length;
    buffer_add_string(to, " ");
    if (!would_be_refused(scene->view, action) &&
        keymap_hint(browser->settings->keymap, scene_pane(scene)->ops->context, action, to))
        buffer_printf(to, " %s ", opens_group ? "open" : hint_word(action));
    else
        buffer_cut(to, start);
}

/* Each map has a key for just one of the two ways to stop. */
static void add_live_hints(struct buffer *to, const struct browser *browser)
{
    if (browser->live.has_more)
        add_hint(to, browser, ACTION_FREEZE);
    if (!browser->live.is_recording)
        return;
    add_hint(to, browser, ACTION_RECENT);
    const size_t before = to->length;
    add_hint(to, browser, ACTION_INTERRUPT);
    if (to->length == before)
        add_hint(to, browser, ACTION_HALT);
}

/* The way to the help and the way out stay, however little else fits. */
static void draw_hints(const struct browser *browser, struct pen *pen)
{
    const enum action *own = scene_pane(&browser->scene)->ops->hints;
    const bool is_passing = scene_pane(&browser->scene)->ops->role == ROLE_PASSING;
    const enum action actions[] = {
        ACTION_SEARCH, own[0], own[1], own[2], is_passing ? ACTION_NONE : ACTION_NEXT_PANE, own[3]};
    struct buffer hints = {0}, last = {0};
    if (!is_passing) {
        add_live_hints(&hints, browser);
        add_hint(&last, browser, ACTION_HELP);
        add_hint(&last, browser, ACTION_QUIT);
    }
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        const size_t before = hints.length;
        add_hint(&hints, browser, actions[i]);
        if (hints.length + last.length > pen_room(pen) + 1)
            buffer_cut(&hints, before);
    }
    buffer_add(&hints, buffer_text(&last));
    pen_write_raw(pen, text_head(buffer_text(&hints), hints.length - 1), STYLE_FAINT, browser->ascii);
    buffer_free(&hints);
    buffer_free(&last);
}

/* ":" in vi, and "M-x " in emacs. */
static void add_prompt_label(struct buffer *to, const struct browser *browser)
{
    const struct question *question = browser->prompt.question;
    if (question->label) {
        buffer_add_string(to, question->label);
        return;
    }
    struct buffer key = {0};
    keymap_hint(browser->settings->keymap, CONTEXT_EVERYWHERE, question->action, &key);
    escape_text(to, buffer_text(&key), browser->ascii);
    buffer_add_string(to, key.length > 1 ? " " : "");
    buffer_free(&key);
}

static int draw_prompt(const struct browser *browser, struct pen *pen)
{
    const struct line_editor *editor = &browser->prompt.editor;
    struct buffer before = {0};
    add_prompt_label(&before, browser);
    escape_text(&before, text_head(buffer_text(&editor->text), editor->cursor), browser->ascii);
    pen_write(pen, text_fit_end(buffer_text(&before), pen_room(pen) - MIN_OF(pen_room(pen), 1)), STYLE_PLAIN);
    const int cursor = pen->x;
    pen_write_raw(pen, text_from(buffer_text(&editor->text), editor->cursor), STYLE_PLAIN, browser->ascii);
    pen_put(pen, "   ", STYLE_PLAIN);
    pen_write_raw(pen, buffer_text(&browser->prompt.remark),
                  browser->prompt.has_failed ? STYLE_WARNING : STYLE_FAINT, browser->ascii);
    buffer_free(&before);
    return cursor;
}

int draw_last_row(const struct browser *browser, struct pen *pen)
{
    if (prompt_is_open(&browser->prompt))
        return draw_prompt(browser, pen);
    struct buffer text = {0};
    key_parser_describe(&browser->parser, &text);
    buffer_add(&text, buffer_text(&browser->message));
    if (text.length) {
        pen_put(pen, " ", STYLE_PLAIN);
        pen_write_raw(pen, buffer_text(&text), browser->message_is_complaint ? STYLE_WARNING : STYLE_PLAIN,
                      browser->ascii);
    } else {
        draw_hints(browser, pen);
    }
    buffer_free(&text);
    return -1;
}
