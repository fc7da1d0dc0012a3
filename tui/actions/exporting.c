/* Takes something out of the browser: a name, or the user to their editor. */
#include "tui/actions/handlers.h"

#include "core/text/escape.h"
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
