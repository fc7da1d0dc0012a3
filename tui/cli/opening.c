#include "tui/cli/opening.h"

#include <unistd.h>

#include "core/merge/combine.h"
#include "core/query/matching.h"
#include "core/text/shorten.h"
#include "formats/load/load.h"
#include "formats/symbols/store.h"
#include "tui/terminal/signals.h"

enum { SUBJECT_COLUMNS = 30 };

static bool show_progress(void *context, const char *doing, double fraction)
{
    struct progress_line *line = context;
    const bool is_stdin = strcmp(line->subject, "-") == 0;
    /* What writes to the pipe may be asking the user something. */
    const bool may_be_asking = is_stdin && strcmp(doing, PROGRESS_WAITING) == 0;
    if (line->is_wanted && !may_be_asking && meter_is_due(&line->meter) &&
        tcgetpgrp(STDERR_FILENO) == getpgrp()) {
        struct buffer text = {0};
        buffer_printf(&text, "\rncprof: %s ", doing);
        shorten_name(&text, is_stdin ? "standard input" : text_base_name(text_of(line->subject)).start,
                     SUBJECT_COLUMNS, true);
        buffer_add_string(&text, ", ");
        meter_describe(&line->meter, fraction, &text);
        fprintf(stderr, "%s (C-c stops)\x1b[K", buffer_string(&text));
        line->is_showing = true;
        buffer_free(&text);
    }
    return !signals_caught();
}

void progress_line_start(struct progress_line *line)
{
    const char *type = getenv("TERM");
    *line = (struct progress_line){
        .progress = {show_progress, line},
        .subject = "",
        .is_wanted = isatty(STDERR_FILENO) && type && strcmp(type, "dumb") != 0,
    };
    meter_start(&line->meter);
}

void progress_line_clear(struct progress_line *line)
{
    if (line->is_showing)
        fputs("\r\x1b[K", stderr);
    line->is_showing = false;
}

static struct profile *load_merged(const path_list *paths, const struct options *options,
                                   struct binary_store *binaries, struct progress_line *line,
                                   struct error *error)
{
    struct load_options load = options->load;
    load.binaries = binaries;
    load.progress = &line->progress;
    load.is_to_be_combined = paths->count > 1 || options->bases.count > 0;
    struct profile **profiles = alloc(paths->count, sizeof *profiles), *merged = NULL;
    uint32_t count = 0;
    for (; count < paths->count; count++) {
        line->subject = paths->items[count];
        profiles[count] = load_profile(paths->items[count], &load, error);
        if (!profiles[count])
            break;
    }
    if (count == paths->count)
        merged = profile_merge(profiles, count, options->metric, &line->progress, error);
    else
        while (count)
            profile_free(profiles[--count]);
    free(profiles);
    return merged;
}

struct profile *compare_with_bases(struct profile *after, const struct options *options,
                                   struct binary_store *binaries, struct progress_line *line,
                                   struct error *error)
{
    if (!after || options->bases.count == 0)
        return after;
    struct profile *before = load_merged(&options->bases, options, binaries, line, error);
    if (before)
        return profile_compare(before, after, options->metric, &line->progress, error);
    profile_free(after);
    return NULL;
}

struct profile *open_profile(const struct options *options, struct progress_line *line, struct error *error)
{
    /* One store for all the files, so that each binary is opened once. The profiles hold it afterwards. */
    struct binary_store *binaries = binary_store_hold(NULL);
    struct profile *after = load_merged(&options->profiles, options, binaries, line, error);
    struct profile *profile = compare_with_bases(after, options, binaries, line, error);
    binary_store_release(binaries);
    return profile;
}

bool choose_mine(struct profile *profile, const struct options *options, const struct config *config,
                 const struct progress *progress, struct error *error)
{
    struct task task = {progress, "matching"};
    if (options->mine.count)
        return matching_make_mine(profile, options->mine.items, options->mine.count, true, &task, error);
    return matching_make_mine(profile, (const char *const *)config->mine.items, config->mine.count, false,
                              &task, error);
}

struct view *open_view(const struct profile *profile, const struct options *options,
                       const struct progress *progress, struct error *error)
{
    const uint32_t metric =
        options->metric ? profile_find_metric(profile, text_of(options->metric)) : profile->default_metric;
    if (metric != NO_ID)
        return view_new(profile, metric, options->filters.items, options->filters.count, progress, error);
    struct buffer names = {0};
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        buffer_printf(&names, "%s%s", i ? ", " : "", profile->metrics.items[i].name);
    error_set(error, "%s has no metric '%s'; it has %s", profile->title, options->metric,
              buffer_string(&names));
    buffer_free(&names);
    return NULL;
}
