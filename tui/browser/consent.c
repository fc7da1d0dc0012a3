#include "tui/browser/consent.h"

#include "core/text/escape.h"
#include "tui/browser/browser.h"

enum { ROWS_ABOVE = 3, ROWS_FOR_WORDS = 8 };

static void answered(struct browser *browser, bool accepted);

static const struct question question = {"", ACTION_SOURCE, .is_one_key = true, .closed = answered};

static bool is_all_seen(const struct consent *consent)
{
    return consent->seen == consent->escaped.length;
}

static void agree(struct browser *browser)
{
    struct consent *consent = &browser->consent;
    dictionary_add(&consent->agreed, buffer_text(&consent->path));
    /* Its rows were costs, and are now the file's lines. */
    pane_clear(browser->scene.panes[PANE_SOURCE]);
    pane_invalidate(browser->scene.panes[PANE_ASSEMBLY]);
    if (consent->wanted != ACTION_NONE)
        browser_act(browser, (struct request){.action = consent->wanted});
}

static void answered(struct browser *browser, bool accepted)
{
    struct consent *consent = &browser->consent;
    const struct text answer = accepted ? buffer_text(&browser->prompt.editor.text) : text_of("");
    const bool is_yes = text_is(answer, "y") || text_is(answer, "Y");
    if (text_is(answer, " ")) {
        if (!is_all_seen(consent))
            consent->page_start = consent->seen;
        prompt_open(browser, &question, "");
    } else if (!is_yes) {
        browser_tell(browser, "the file was not opened");
    } else if (!is_all_seen(consent)) {
        browser_complain(browser, "the file was not opened: y counts only once (y/n) is on the screen");
    } else {
        agree(browser);
    }
}

void consent_ask(struct browser *browser, const char *path, enum action wanted)
{
    struct consent *consent = &browser->consent;
    buffer_set(&consent->path, text_of(path));
    buffer_cut(&consent->escaped, 0);
    escape_text(&consent->escaped, text_of(path), browser->ascii);
    consent->page_start = consent->seen = 0;
    consent->wanted = wanted;
    prompt_open(browser, &question, "");
}

bool consent_is_asking(const struct browser *browser)
{
    return browser->prompt.question == &question;
}

struct rect consent_path_rect(const struct browser *browser)
{
    const struct rect screen = browser->screen;
    const int above = screen.height >= ROWS_FOR_WORDS ? ROWS_ABOVE : 0;
    return (struct rect){0, above, screen.width, screen.height - above - 1};
}

struct text consent_next_row(const struct browser *browser, size_t *offset)
{
    const struct text rest = text_from(buffer_text(&browser->consent.escaped), *offset);
    const struct text row = text_fit_start(rest, (size_t)consent_path_rect(browser).width);
    *offset += row.length;
    return row;
}

static size_t page_end(const struct browser *browser)
{
    size_t offset = browser->consent.page_start;
    for (int row = 0; row < consent_path_rect(browser).height; row++)
        consent_next_row(browser, &offset);
    return offset;
}

bool consent_awaits_reading(const struct browser *browser)
{
    return consent_is_asking(browser) && browser->consent.seen < page_end(browser);
}

void consent_note_read(struct browser *browser)
{
    if (consent_awaits_reading(browser))
        browser->consent.seen = page_end(browser);
}

const char *consent_choices(const struct browser *browser)
{
    if (is_all_seen(&browser->consent))
        return "open this file? (y/n) ";
    return consent_awaits_reading(browser) ? "" : "the path goes on: Space shows more, n leaves ";
}

void consent_free(struct consent *consent)
{
    dictionary_free(&consent->agreed);
    buffer_free(&consent->path);
    buffer_free(&consent->escaped);
}
