/* Takes something out of the browser: a name, a pane's text, or the user to their editor. */
#include "tui/actions/handlers.h"

#include <sys/stat.h>

#include "core/text/escape.h"
#include "formats/write/found_inputs.h"
#include "formats/write/output.h"
#include "tui/panes/panes.h"

void do_edit(struct browser *browser, struct request request)
{
    (void)request;
    const uint32_t function = browser_function(browser), selected = browser->selected;
    const char *path;
    /* The source pane knows the hottest line. It goes back to the selection when it is next shown. */
    browser->selected = function;
    if (source_position(browser->panes[PANE_SOURCE], &path, &browser->effect_line)) {
        buffer_set(&browser->effect_text, text_of(path));
        browser->effect = EFFECT_EDIT;
    }
    browser->selected = selected;
}

void do_copy(struct browser *browser, struct request request)
{
    (void)request;
    const uint32_t function = browser_function(browser);
    if (function == NO_ID) {
        browser_complain(browser, "there is no function on this row");
        return;
    }
    /* Escaped, since it will be pasted, perhaps into a shell. */
    buffer_cut(&browser->effect_text, 0);
    escape_text(&browser->effect_text, text_of(profile_function(browser->view->profile, function)->name),
                false);
    browser->effect = EFFECT_COPY;
}

static void write_pane(struct browser *browser, const char *path)
{
    struct buffer text = {0};
    struct pane *pane = browser_pane(browser);
    pane_write(pane, &text);
    const struct saving saving = {
        .text = buffer_text(&text),
        .is_private = browser->focus == PANE_SOURCE && source_is_private(pane),
        .inputs = browser->settings->inputs,
        .progress = browser->progress,
    };
    struct error error = {0};
    if (found_inputs_check(path, browser->view->profile, browser->settings->source_folders, &error) &&
        output_save(path, &saving, &error))
        browser_tell(browser, "wrote %s", path);
    else
        browser_complain(browser, "%s", error.message);
    buffer_free(&text);
}

static void overwrite_closed(struct browser *browser, bool accepted)
{
    const struct text answer = buffer_text(&browser->prompt.editor.text);
    if (accepted && (text_is(answer, "y") || text_is(answer, "Y")))
        write_pane(browser, buffer_string(&browser->prompt.earlier));
    else
        browser_tell(browser, "nothing was written");
}

void do_write(struct browser *browser, struct request request)
{
    static const struct question where = {"write to: ", ACTION_WRITE};
    static const struct question overwrite = {"that file exists; overwrite it? (y/n) ", ACTION_WRITE,
                                              .is_one_key = true, .closed = overwrite_closed};
    if (!request.argument) {
        prompt_open(browser, &where, "");
        return;
    }
    struct buffer *path = &browser->prompt.earlier;
    const char *home = getenv("HOME");
    const bool in_home = home && text_starts(text_of(request.argument), "~/");
    buffer_set(path, text_of(in_home ? home : ""));
    buffer_add_string(path, request.argument + in_home);
    struct stat status;
    if (lstat(buffer_string(path), &status) == 0)
        prompt_open(browser, &overwrite, "");
    else
        write_pane(browser, buffer_string(path));
}
