#include "tui/cli/live.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "tui/cli/launch.h"
#include "tui/cli/loader.h"
#include "tui/terminal/pipeline.h"
#include "tui/terminal/signals.h"

/* Until the first screen. An index stays as it is first given, so that takes a few samples. A pipe that ends
 * sooner is like a file. */
static const double PROCESS_SECONDS = 0.3, PIPE_SECONDS = 1;

/* A C-c reaches the whole pipeline, and the command too. They get so long to finish. */
static const double PARTING_SECONDS = 2;

static const double REPAINT_SECONDS = 0.5, MEMORY_CHECK_SECONDS = 1;

enum { LOOK_MILLISECONDS = 20 };

enum ending { ENDING_BY_ITSELF, ENDING_BY_USER, ENDING_AT_LIMIT };

struct live {
    struct feed feed;
    const struct options *options;
    const struct config *config;
    struct recorder *recorder; /* NULL for a pipe */
    struct launch launch;      /* under --run */
    struct loader *loader;
    struct loader_state state;
    struct profile *edition; /* that is yet to be shown */
    bool is_ready;           /* that has its notes */
    enum ending ending;
    double parting_time; /* when whatever got a C-c has had long enough */
};

bool live_is_wanted(const struct options *options)
{
    if (options_ask_to_record(options))
        return true;
    struct stat status;
    const char *path = options->profiles.items[0];
    const int failure = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(path, &status);
    return options->profiles.count == 1 && options->bases.count == 0 && !failure &&
           (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
}

static bool start_command(struct live *live, struct error *error)
{
    const struct options *options = live->options;
    if (!launch_prepare(&live->launch, options->command, options->report && options_print_to_stdout(options),
                        error))
        return false;
    struct recorder_options wanted = options->record;
    wanted.pid = (uint32_t)live->launch.pid;
    wanted.awaits_exec = true;
    live->recorder = recorder_start(&wanted, error);
    if (!live->recorder)
        launch_abandon(&live->launch);
    return live->recorder && launch_release(&live->launch, error);
}

static struct loader_source source_of(const struct live *live)
{
    const struct options *options = live->options;
    const bool is_watched = !options->report && !options->command && options->bases.count == 0;
    if (!live->recorder)
        return (struct loader_source){options->profiles.items[0],
                                      .first_edition = is_watched ? PIPE_SECONDS : INFINITY};
    return (struct loader_source){
        .descriptor = recorder_descriptor(live->recorder),
        .title = options->command ? text_base_name(text_of(options->command[0])).start
                                  : recorder_title(live->recorder),
        .first_edition = is_watched ? PROCESS_SECONDS : INFINITY,
    };
}

struct live *live_start(const struct options *options, const struct config *config, struct error *error)
{
    struct live *live = alloc(1, sizeof *live);
    *live = (struct live){.options = options, .config = config};
    signals_divert_interrupt(options_ask_to_record(options));
    if (options->command)
        start_command(live, error);
    else if (options->record.pid)
        live->recorder = recorder_start(&options->record, error);
    if (!error_is_set(error))
        live->loader = loader_start(source_of(live), &options->load, error);
    if (live->loader)
        return live;
    live_end(live, error);
    return NULL;
}

static bool reads_stdin(const struct live *live)
{
    return !live->recorder && strcmp(live->options->profiles.items[0], "-") == 0;
}

static bool can_stop(const struct live *live)
{
    return live->ending == ENDING_BY_ITSELF && !live->state.is_over;
}

static void stop(struct live *live, enum ending ending, double grace)
{
    if (!can_stop(live))
        return;
    live->ending = ending;
    live->parting_time = seconds_now() + grace;
    if (live->recorder)
        recorder_stop(live->recorder);
    else
        loader_stop_at(live->loader, live->parting_time);
}

static uint64_t memory_limit(void)
{
    return MIN_OF(memory_for_load() / 2, LIMIT_LIVE_BYTES);
}

static void look(struct live *live)
{
    const struct profile *before = live->edition;
    const struct loader_state state = loader_look(live->loader, &live->edition);
    live->is_ready &= live->edition == before;
    /* The same C-c may already have ended the pipe, and is still why it ended. */
    if (signals_were_interrupted())
        stop(live, ENDING_BY_USER, PARTING_SECONDS);
    live->state = state;
    if (live->options->command && launch_has_ended(&live->launch))
        recorder_stop(live->recorder);
    if (live->recorder && memory_in_use() > memory_limit())
        stop(live, ENDING_AT_LIMIT, 0);
}

static void add_notes(struct live *live, struct profile *edition)
{
    struct buffer command = {0};
    if (live->options->command)
        launch_describe(&live->launch, &command);
    if (command.length)
        profile_note_as(edition, NOTE_CAUTION, "%s", buffer_string(&command));
    buffer_free(&command);
    if (live->recorder && *recorder_shortfall(live->recorder))
        profile_note_as(edition, NOTE_CAUTION, "%s", recorder_shortfall(live->recorder));
    if (live->ending == ENDING_AT_LIMIT)
        profile_note_as(
            edition, NOTE_CAUTION,
            "The recording was stopped at the limit of %u MB of memory. A lower --frequency lasts longer.",
            (unsigned)(memory_limit() / 1000000));
    if (live->ending == ENDING_BY_USER && !live->recorder)
        profile_note_as(edition, NOTE_CAUTION, "The input was interrupted. This is what had come by then.");
}

static bool is_parting(struct live *live)
{
    return live->options->command && seconds_now() < live->parting_time && !launch_has_ended(&live->launch);
}

/* A command has the terminal to itself. */
static bool goes_on(const struct live *live, struct progress_line *line)
{
    if (live->options->command)
        return !signals_caught();
    if (live->state.is_live && can_stop(live))
        return progress_report(&line->progress, live->recorder ? "recording" : "reading", NAN);
    return progress_report(&line->progress, live->state.doing, live->state.fraction);
}

struct profile *live_await(struct live *live, struct progress_line *line, struct error *error)
{
    const struct loader_source source = source_of(live);
    line->subject = source.path ? source.path : source.title;
    for (look(live); !(live->edition || live->state.is_over) || is_parting(live); look(live)) {
        signals_divert_interrupt(live->recorder || live->state.is_live);
        if (!goes_on(live, line)) {
            error_cancel(error);
            return NULL;
        }
        poll(&(struct pollfd){.fd = loader_descriptor(live->loader), .events = POLLIN}, 1, LOOK_MILLISECONDS);
    }
    signals_divert_interrupt(!live->state.is_over);
    if (!live->edition) {
        error_pass(error, loader_error(live->loader), NULL);
        return NULL;
    }
    struct profile *first = live->edition;
    live->edition = NULL;
    add_notes(live, first);
    loader_want_more(live->loader);
    return compare_with_bases(first, live->options, NULL, line, error);
}

/* What writes to the pipe then ends at its next write. Its last words go over the screen, so that is painted
 * anew, now and a moment later. */
static void let_go_of_pipe(struct live *live, struct browser *browser)
{
    const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (reads_stdin(live))
        dup2(nothing, STDIN_FILENO);
    close(nothing);
    browser->effect = EFFECT_REPAINT;
    live->feed.deadline = seconds_now() + REPAINT_SECONDS;
}

static const char *ending_words(const struct live *live)
{
    if (live->ending == ENDING_AT_LIMIT)
        return "the recording has stopped at its limit of memory";
    if (live->ending == ENDING_BY_USER || live->options->record.seconds > 0)
        return "the recording has stopped";
    return live->recorder ? "the process has ended" : "the input has ended";
}

static void tell_of_end(const struct live *live, struct browser *browser)
{
    const struct error *error = loader_error(live->loader);
    if (error_is_set(error))
        browser_complain(browser, "%s", error->message);
    else
        browser_tell(browser, "%s", ending_words(live));
}

static void show_edition(struct live *live, struct browser *browser)
{
    if (!live->is_ready) {
        add_notes(live, live->edition);
        choose_mine(live->edition, live->options, live->config, NULL, &(struct error){0});
        live->is_ready = true;
    }
    if (!browser_take_edition(browser, live->edition))
        return;
    live->edition = NULL;
    live->is_ready = false;
    loader_want_more(live->loader);
}

static void wake(struct feed *feed, struct browser *browser, enum wake cause)
{
    struct live *live = (struct live *)feed;
    if (!browser->live.is_recording && can_stop(live))
        stop(live, ENDING_BY_USER, reads_stdin(live) && pipeline_interrupt() ? PARTING_SECONDS : 0);
    const bool was_over = live->state.is_over;
    look(live);
    browser->live.is_recording &= !live->state.is_over;
    signals_divert_interrupt(browser->live.is_recording);
    if (live->edition && browser_wants_edition(browser))
        show_edition(live, browser);
    if (browser->live.has_more && live->state.is_over && !live->edition && browser_wants_edition(browser)) {
        browser->live.has_more = false;
        tell_of_end(live, browser);
    }
    if (live->recorder) {
        feed->deadline = live->state.is_over ? INFINITY : seconds_now() + MEMORY_CHECK_SECONDS;
    } else if (live->state.is_over && !was_over) {
        let_go_of_pipe(live, browser);
    } else if (cause == WAKE_TIMER) {
        browser->effect = EFFECT_REPAINT;
        feed->deadline = INFINITY;
    }
}

struct feed *live_feed(struct live *live)
{
    live->feed = (struct feed){loader_descriptor(live->loader), INFINITY, wake};
    return live->state.is_over && !error_is_set(loader_error(live->loader)) ? NULL : &live->feed;
}

bool live_end(struct live *live, struct error *error)
{
    if (!live)
        return true;
    signals_divert_interrupt(false);
    if (live->loader)
        loader_free(live->loader);
    const bool is_saved = !live->recorder || recorder_end(live->recorder, error);
    profile_free(live->edition);
    free(live);
    return is_saved;
}
