#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/text/escape.h"
#include "formats/write/found_inputs.h"
#include "formats/write/output.h"
#include "tui/cli/config.h"
#include "tui/cli/live.h"
#include "tui/terminal/child.h"
#include "tui/terminal/loop.h"
#include "tui/terminal/signals.h"
#include "tui/terminal/terminal.h"

enum status { STATUS_DONE, STATUS_BAD_INPUT, STATUS_BAD_USAGE };

/* The least that must be done when the program ends at once, perhaps in a signal handler. */
static void rescue(void)
{
    draft_abandon();
    child_abandon();
    terminal_abandon();
}

_Noreturn void alloc_failed(void)
{
    rescue();
    fputs("ncprof: out of memory\n", stderr);
    _Exit(STATUS_BAD_INPUT);
}

static void say(const char *kind, const char *message)
{
    struct buffer text = {0};
    escape_text(&text, text_of(message), false);
    fprintf(stderr, "ncprof: %s%s\n", kind, buffer_string(&text));
    buffer_free(&text);
}

static bool close_stdout(struct error *error)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        return error_set(error, "cannot write the output: %s", strerror(errno));
    return true;
}

static path_list list_inputs(const struct options *options, const struct config *config)
{
    path_list inputs = {0};
    for (uint32_t i = 0; i < options->profiles.count; i++)
        path_list_add(&inputs, options->profiles.items[i]);
    for (uint32_t i = 0; i < options->bases.count; i++)
        path_list_add(&inputs, options->bases.items[i]);
    path_list_add(&inputs, options->load.executable);
    path_list_add(&inputs, options->load.perf_map);
    path_list_add(&inputs, options->record.save_path);
    path_list_add(&inputs, config->path);
    return inputs;
}

/* When the oldest of the files was last written, or 0 if one of them is a pipe. */
static time_t oldest_time(const path_list *paths)
{
    time_t oldest = 0;
    for (uint32_t i = 0; i < paths->count; i++) {
        struct stat status;
        if (stat(paths->items[i], &status) != 0 || !S_ISREG(status.st_mode))
            return 0;
        oldest = i == 0 ? status.st_mtime : MIN_OF(oldest, status.st_mtime);
    }
    return oldest;
}

static struct code_settings code_settings_of(const struct options *options, const struct config *config)
{
    return (struct code_settings){options->source_folders.items, oldest_time(&options->bases),
                                  options->has_syntax ? options->syntax : config->syntax};
}

static bool write_report(const struct view *view, const struct report_kind *kind,
                         const struct report_options *wanted, const struct output *output,
                         const struct progress *progress, struct error *error)
{
    if (kind->is_binary && isatty(fileno(output->file)))
        return error_set(error, "%s: it is a terminal, and this report is binary", output->path);
    return report_write(kind, view, wanted, output->file, output->is_stream ? NULL : progress, error);
}

static void say_notes(const struct view *view)
{
    for (uint32_t i = 0; i < view->profile->notes.count; i++)
        say("note: ", view->profile->notes.items[i].text);
    struct buffer unmatched = {0};
    if (view_describe_unmatched(view, &unmatched))
        say("note: ", buffer_string(&unmatched));
    buffer_free(&unmatched);
}

static bool print_report(const struct view *view, const struct options *options,
                         const struct settings *settings, struct progress_line *line, struct error *error)
{
    const struct report_options wanted = {options->function, settings->code};
    if (!options->report->holds_notes)
        say_notes(view);
    if (!options->output) {
        signals_pass_on();
        return report_write(options->report, view, &wanted, stdout, NULL, error) && close_stdout(error);
    }
    struct output output;
    line->subject = options->output;
    if (!found_inputs_check(options->output, view_ungrouped(view)->profile, options->source_folders.items,
                            error) ||
        !output_open(&output, options->output, settings->inputs, error))
        return false;
    /* A stream leaves nothing to tidy up, and may be the terminal that progress would be shown on. */
    if (output.is_stream)
        signals_pass_on();
    const bool is_whole = write_report(view, options->report, &wanted, &output, &line->progress, error);
    return output_close(&output, is_whole && !signals_caught(), error);
}

/* `live` is NULL for files. */
static bool show(const struct options *options, const struct config *config, struct live *live,
                 struct error *error)
{
    struct progress_line line;
    progress_line_start(&line);
    struct profile *profile = live ? live_await(live, &line, error) : open_profile(options, &line, error);
    alloc_expect_load(false);
    const bool is_open = profile && choose_mine(profile, options, config, &line.progress, error);
    struct view *view = is_open ? open_view(profile, options, &line.progress, error) : NULL;
    progress_line_clear(&line);
    path_list inputs = list_inputs(options, config);
    const struct settings settings = {&config->keymap, code_settings_of(options, config), inputs.items,
                                      config->mouse};
    bool ok = view != NULL;
    if (view && options->report) {
        ok = print_report(view, options, &settings, &line, error);
        progress_line_clear(&line);
        view_free(view);
    } else if (view) {
        ok = browse(view, &settings, live ? live_feed(live) : NULL, error);
    }
    free(inputs.items);
    profile_free(profile);
    return ok;
}

static bool show_live(const struct options *options, const struct config *config, struct error *error)
{
    struct live *live = live_start(options, config, error);
    const bool is_shown = live && show(options, config, live, error);
    return live_end(live, error) && is_shown;
}

static enum status run(struct options *options, struct config *config, struct error *error)
{
    if (options->wants_help || options->wants_version) {
        if (options->wants_help)
            options_print_help(stdout);
        else
            puts(PACKAGE_STRING);
        return close_stdout(error) ? STATUS_DONE : STATUS_BAD_INPUT;
    }
    if (!options->report && (options->output || !terminal_is_present()))
        options->report = report_kind_named(text_of("flat"));
    if (options->report && options->report->is_binary && options_print_to_stdout(options) &&
        isatty(STDOUT_FILENO)) {
        error_set(error, "this report is binary: name a file for it with --output=FILE");
        return STATUS_BAD_USAGE;
    }
    if (options->report ? !config_load_for_report(config, error)
                        : !config_load(config, options->keymap, error))
        return STATUS_BAD_USAGE;
    if (!options->report && !terminal_is_capable(error))
        return STATUS_BAD_INPUT;
    signals_catch(rescue);
    alloc_expect_load(true);
    const bool is_shown =
        live_is_wanted(options) ? show_live(options, config, error) : show(options, config, NULL, error);
    return is_shown ? STATUS_DONE : STATUS_BAD_INPUT;
}

int main(int argc, char **argv)
{
    /* Only the character set: figures are written the same everywhere. */
    setlocale(LC_CTYPE, "");
    /* A closed pipe ends the program quietly, and a file size limit is an error like a full disk. */
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
    /* If it were left ignored, the status of the editor would be lost. */
    signal(SIGCHLD, SIG_DFL);
    struct options options;
    struct config config = {0};
    struct error error = {0};
    const bool is_parsed = options_parse(&options, argc, argv, &error);
    const enum status status = is_parsed ? run(&options, &config, &error) : STATUS_BAD_USAGE;
    signals_pass_on();
    if (options.has_said_usage)
        fprintf(stderr, "ncprof: %s\n", error.message);
    else if (status != STATUS_DONE)
        say("", error.message);
    if (!is_parsed && !options.has_said_usage)
        fputs("Usage: ncprof [OPTION]... [EXECUTABLE] [PROFILE]...; --help says more.\n", stderr);
    config_free(&config);
    options_free(&options);
    return (int)status;
}
