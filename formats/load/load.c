#include "formats/load/load.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/merge/combine.h"
#include "formats/detect/refusals.h"
#include "formats/read/common/reading.h"
#include "formats/symbols/store.h"

typedef ARRAY(struct profile *) profile_list;

static void describe_position(const struct reader *reader, struct buffer *position)
{
    buffer_cut(position, 0);
    if (reader->format->sniff_bytes)
        buffer_printf(position, "byte %" PRIu64, reader->input.offset);
    else
        buffer_printf(position, "line %" PRIu64, reader->line_number + !reader->repeat_line);
}

/* A fault in a later report spoils nothing that came before it, unless it is the input that failed. */
static void leave_rest(struct reader *reader, const char *position)
{
    if (reader->input.has_failed || reader->error->kind == ERROR_CANCELLED)
        return;
    reading_note(reader, "Everything from %s on was left out. Another report seems to start there, but: %s.",
                 position, reader->error->message);
    *reader->error = (struct error){0};
    reading_skip_rest(reader);
}

static void read_later_reports(struct reader *reader, const char *title, profile_list *reports)
{
    struct buffer position = {0};
    while (reading_has_report(reader)) {
        describe_position(reader, &position);
        struct profile *report = reading_profile(reader, title);
        struct error difference = {0};
        if (!report) {
            leave_rest(reader, buffer_string(&position));
            break;
        }
        if (profile_may_merge(reports->items[0], report, &difference)) {
            array_push(reports, report);
        } else {
            reading_note(reader, "The report from %s on was left out: %s.", buffer_string(&position),
                         difference.message);
            profile_free(report);
        }
    }
    buffer_free(&position);
}

static struct profile *read_reports(struct reader *reader, const char *title)
{
    struct profile *profile = reading_profile(reader, title);
    if (!profile)
        return NULL;
    profile_list reports = {0};
    array_push(&reports, profile);
    read_later_reports(reader, title, &reports);
    if (reports.count > 1)
        reading_note(reader, "The file holds %" PRIu32 " reports, which are added up.", reports.count);
    profile = NULL;
    if (reading_finish(reader))
        profile = profile_merge(reports.items, reports.count, NULL, reader->options->progress, reader->error);
    else
        while (reports.count)
            profile_free(reports.items[--reports.count]);
    free(reports.items);
    for (uint32_t i = 0; profile && i < reader->left_out.entries.count; i++)
        profile_note_as(profile, NOTE_CAUTION, "%s", dictionary_key(&reader->left_out, i).start);
    return profile;
}

struct profile *load_open_file(int descriptor, const char *path, const char *title,
                               const struct load_options *options, struct error *error)
{
    struct load_options shared = *options; /* by all the reports of the file */
    shared.binaries = binary_store_hold(options->binaries);
    struct reader reader;
    const bool is_open = reading_open(&reader, descriptor, path, formats, &shared, error);
    struct profile *profile = is_open ? read_reports(&reader, title) : NULL;
    reading_close(&reader);
    binary_store_release(shared.binaries);
    return profile;
}

static void fail_path(const struct refusal *refusal, int cause, struct error *error)
{
    if (refusal)
        refusal_fail(refusal, error);
    else
        error_set(error, "%s", strerror(cause));
}

struct profile *load_profile(const char *path, const struct load_options *options, struct error *error)
{
    const bool is_stdin = strcmp(path, "-") == 0;
    const char *name = is_stdin ? "standard input" : path;
    /* Without O_NONBLOCK, a FIFO that nobody writes to yet could not be cancelled. */
    const int descriptor = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    struct error cause = {0};
    struct profile *profile = NULL;
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        fail_path(errno == ENOENT ? refusal_of_missing_file(path) : NULL, errno, &cause);
    else if (S_ISDIR(status.st_mode))
        fail_path(refusal_of_folder(path), EISDIR, &cause);
    else
        profile = load_open_file(descriptor, is_stdin ? NULL : path, text_base_name(text_of(name)).start,
                                 options, &cause);
    if (descriptor >= 0 && !is_stdin)
        close(descriptor);
    if (!profile)
        error_pass(error, &cause, name);
    return profile;
}
