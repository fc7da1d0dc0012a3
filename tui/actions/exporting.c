/* Takes something out of the browser: a name, a pane's text, or the user to their editor. */
#include "tui/actions/handlers.h"

#include <sys/stat.h>

#include "core/text/escape.h"
#include "formats/write/found_inputs.h"
#include "formats/write/output.h"
#include "tui/panes/code.h"

static void edit_listing(struct browser *browser, const struct source_listing *listing, uint32_t row)
{
    const struct source_file *file = listing->file;
    if (file->is_withheld) {
        consent_ask(browser, buffer_string(&file->path), ACTION_EDIT);
    } else if (file->path.length == 0) {
        struct buffer trouble = {0};
        add_source_trouble(&trouble, listing, browser->settings->keymap);
        browser_complain(browser, "%s", buffer_string(&trouble));
        buffer_free(&trouble);
    } else {
        buffer_set(&browser->effect_text, buffer_text(&file->path));
        browser->effect_line = MIN_OF(row + 1, file->lines.count);
        browser->effect = EFFECT_EDIT;
    }
}

void do_edit(struct browser *browser, struct request request)
{
    (void)request;
    const uint32_t function = browser_function(browser);
    const struct pane_context context = browser_pane_context(browser, PANE_SOURCE);
    struct pane *source = browser->scene.panes[PANE_SOURCE];
    /* The path may lead elsewhere than when the source pane read the file, so it is judged anew. */
    const struct listing_request wanted = pane_listing(&context, function);
    struct source_listing *listing = listing_new(&wanted, NULL);
    if (pane_function(source) == function)
        edit_listing(browser, listing, source->list.cursor);
    else
        edit_listing(browser, listing, listing->hottest_row);
    listing_free(listing);
    /* So that it shows the file as the editor leaves it. */
    pane_invalidate(source);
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
    escape_text(&browser->effect_text,
                text_of(profile_function(browser->scene.view->profile, function)->name), false);
    browser->effect = EFFECT_COPY;
}

static void save(struct browser *browser, const char *path, const struct saving *saving)
{
    struct error error = {0};
    if (found_inputs_check(path, view_ungrouped(browser->scene.view)->profile,
                           browser->settings->code.source_folders, &error) &&
        output_save(path, saving, &error))
        browser_tell(browser, "wrote %s", path);
    else
        browser_complain(browser, "%s", error.message);
}

static void write_pane(struct browser *browser, const char *path)
{
    struct buffer text = {0};
    const struct pane *pane = browser_pane(browser);
    pane_write(pane, browser->scene.view, &text);
    const struct saving saving = {
        .text = buffer_text(&text),
        .is_private = pane->is_private,
        .inputs = browser->settings->inputs,
        .progress = &browser->query_progress,
    };
    if (!browser->is_cancelled)
        save(browser, path, &saving);
    buffer_free(&text);
}

static void overwrite_closed(struct browser *browser, bool accepted)
{
    const struct text answer = buffer_text(&browser->prompt.editor.text);
    if (accepted && (text_is(answer, "y") || text_is(answer, "Y")))
        write_pane(browser, buffer_string(&browser->prompt.subject));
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
    struct buffer *path = &browser->prompt.subject;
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
