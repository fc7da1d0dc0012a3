/* Writes a pane or a report to a file. */
#include "tui/actions/handlers.h"

#include <sys/stat.h>

#include "core/base/scan.h"
#include "formats/write/found_inputs.h"
#include "formats/write/output.h"
#include "formats/write/report.h"

static void save(struct browser *browser, const char *path, struct text text, bool is_private)
{
    const struct saving saving = {text, is_private, browser->settings->inputs, &browser->query_progress};
    struct error error = {0};
    if (browser->is_cancelled)
        return;
    if (found_inputs_check(path, view_ungrouped(browser->scene.view)->profile,
                           browser->settings->code.source_folders, &error) &&
        output_save(path, &saving, &error))
        browser_tell(browser, "wrote %s", path);
    else
        browser_complain(browser, "%s", error.message);
}

static void write_pane(struct browser *browser, const char *path)
{
    struct buffer text = {0};
    const struct pane *pane = browser_pane(browser);
    pane_write(pane, browser->scene.view, &text);
    save(browser, path, buffer_text(&text), pane->is_private);
    buffer_free(&text);
}

static void write_report(struct browser *browser, const struct report_kind *kind, const char *path)
{
    char *bytes = NULL;
    size_t length = 0;
    struct error error = {0};
    FILE *file = open_memstream(&bytes, &length);
    if (!file)
        alloc_failed();
    const bool is_whole =
        report_write(kind, browser->scene.view, &(struct report_options){.code = browser->settings->code},
                     file, &browser->query_progress, &error);
    if (ferror(file) || fclose(file) != 0)
        alloc_failed();
    if (is_whole)
        save(browser, path, (struct text){bytes, length}, false);
    else
        browser_complain(browser, "%s", error.message);
    free(bytes);
}

/* The prompt's subject is the kind of report, or nothing for the pane; a space; and the path. */
static void write_subject(struct browser *browser)
{
    struct text path = buffer_text(&browser->prompt.subject), kind;
    scan_until(&path, " ", &kind);
    if (kind.length)
        write_report(browser, report_kind_named(kind), path.start);
    else
        write_pane(browser, path.start);
}

static void overwrite_closed(struct browser *browser, bool accepted)
{
    const struct text answer = buffer_text(&browser->prompt.editor.text);
    if (accepted && (text_is(answer, "y") || text_is(answer, "Y")))
        write_subject(browser);
    else
        browser_tell(browser, "nothing was written");
}

static void write_to(struct browser *browser, struct text kind, struct text path)
{
    static const struct question overwrite = {"that file exists; overwrite it? (y/n) ", ACTION_WRITE,
                                              .is_one_key = true, .closed = overwrite_closed};
    struct buffer *subject = &browser->prompt.subject;
    const char *home = getenv("HOME");
    const bool in_home = home && text_starts(path, "~/");
    buffer_set(subject, kind);
    buffer_printf(subject, " %s", in_home ? home : "");
    buffer_add(subject, text_from(path, in_home));
    struct stat status;
    if (lstat(buffer_string(subject) + kind.length + 1, &status) == 0)
        prompt_open(browser, &overwrite, "");
    else
        write_subject(browser);
}

void do_write(struct browser *browser, struct request request)
{
    static const struct question where = {"write to: ", ACTION_WRITE};
    if (request.argument)
        write_to(browser, text_of(""), text_of(request.argument));
    else
        prompt_open(browser, &where, "");
}

static void describe_kinds(struct browser *browser, struct buffer *to)
{
    if (!text_holds(buffer_text(&browser->prompt.editor.text), " "))
        report_list_kinds(to, " ");
}

void do_report(struct browser *browser, struct request request)
{
    static const struct question which = {"KIND FILE: ", ACTION_REPORT, .describe = describe_kinds};
    if (!request.argument) {
        prompt_open(browser, &which, "");
        return;
    }
    struct text path = text_of(request.argument);
    const struct text kind = scan_word(&path);
    if (!report_kind_named(kind))
        browser_complain(browser, "there is no report '%.*s'", TEXT_ARGS(kind));
    else if (path.length == 0)
        browser_complain(browser, "name a file after the kind of report");
    else
        write_to(browser, kind, path);
}
