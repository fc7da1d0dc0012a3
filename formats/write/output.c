#include "formats/write/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 50, MOST_IDLE_POLLS = 40 };

static bool fail(const struct output *output, struct error *error)
{
    return error_set(error, "%s: %s", output->path, strerror(errno));
}

static bool is_input(const struct stat *status, const char *const *inputs)
{
    for (struct stat input; *inputs; inputs++) {
        const int failure = strcmp(*inputs, "-") == 0 ? fstat(STDIN_FILENO, &input) : stat(*inputs, &input);
        if (!failure && is_same_file(&input, status))
            return true;
    }
    return false;
}

static bool find_destination(struct output *output, const char *const *inputs, struct error *error)
{
    const struct destination *destination = &output->destination;
    if (!destination_find(&output->destination, output->path))
        return fail(output, error);
    output->is_stream =
        destination->kind == DESTINATION_SPECIAL || destination->kind == DESTINATION_DESCRIPTOR;
    if (S_ISREG(destination->status.st_mode) && is_input(&destination->status, inputs))
        return error_set(error, "%s: it is an input, and will not be replaced", output->path);
    return true;
}

/* A descriptor for the caller to close, or -1. `flags` are for a FIFO or a device. */
static int open_descriptor(struct output *output, int flags, bool is_private)
{
    const struct destination *destination = &output->destination;
    if (destination->kind == DESTINATION_DESCRIPTOR)
        return dup(destination->descriptor);
    if (destination->kind == DESTINATION_SPECIAL)
        return open(output->path, O_WRONLY | O_NOCTTY | O_CLOEXEC | flags);
    return draft_start(&output->draft, destination, is_private) ? dup(output->draft.descriptor) : -1;
}

static struct output output_new(const char *path)
{
    return (struct output){.path = path, .draft = {.descriptor = -1, .old = -1}};
}

static bool finish(struct output *output, bool keep, struct error *error)
{
    if (keep && !output->is_stream && !draft_publish(&output->draft, &output->destination))
        keep = fail(output, error);
    draft_end(&output->draft);
    destination_free(&output->destination);
    return keep;
}

bool output_open(struct output *output, const char *path, const char *const *inputs, struct error *error)
{
    *output = output_new(path);
    if (!find_destination(output, inputs, error))
        return finish(output, false, error);
    const int descriptor = open_descriptor(output, 0, false);
    if (descriptor < 0)
        return finish(output, fail(output, error), error);
    output->file = fdopen(descriptor, "wb");
    if (!output->file)
        alloc_failed();
    return true;
}

bool output_close(struct output *output, bool keep, struct error *error)
{
    bool is_written = fflush(output->file) == 0 && !ferror(output->file);
    is_written &= fclose(output->file) == 0;
    if (keep && !is_written)
        keep = fail(output, error);
    return finish(output, keep, error);
}

/* The user's own regular file can be closed to others. Anything else must be so already. */
static bool can_keep_private(const struct destination *destination)
{
    if (destination->kind == DESTINATION_NEW)
        return true;
    const bool is_shared = destination->status.st_mode & (S_IRGRP | S_IROTH);
    return destination->status.st_uid == geteuid() && (destination->kind == DESTINATION_FILE || !is_shared);
}

/* A pipe that is ready takes PIPE_BUF bytes at once, even through a descriptor that would block. */
static bool send_text(const struct output *output, int descriptor, const struct saving *saving,
                      struct error *error)
{
    struct text rest = saving->text;
    for (int idle = 0; rest.length; idle++) {
        if (!progress_report(saving->progress, "writing", NAN))
            return error_cancel(error);
        if (idle > MOST_IDLE_POLLS)
            return error_set(error, "%s: it is not being read, and got only a part", output->path);
        if (poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, POLL_MILLISECONDS) <= 0)
            continue;
        const ssize_t count = write(descriptor, rest.start, MIN_OF(rest.length, PIPE_BUF));
        if (count < 0 && errno != EAGAIN && errno != EINTR)
            return fail(output, error);
        if (count > 0) {
            rest = text_from(rest, (size_t)count);
            idle = 0;
        }
    }
    return true;
}

static bool save(struct output *output, const struct saving *saving, struct error *error)
{
    if (saving->is_private && !can_keep_private(&output->destination))
        return error_set(error, "%s: others could read the private source there", output->path);
    const int descriptor = open_descriptor(output, O_NONBLOCK, saving->is_private);
    if (descriptor < 0 && errno == ENXIO && S_ISFIFO(output->destination.status.st_mode))
        return error_set(error, "%s: nothing is reading from this FIFO", output->path);
    if (descriptor < 0)
        return fail(output, error);
    bool is_sent = false;
    if (isatty(descriptor))
        error_set(error, "%s: it is a terminal; name a file", output->path);
    else
        is_sent = send_text(output, descriptor, saving, error);
    if (close(descriptor) != 0)
        return fail(output, error);
    return is_sent;
}

bool output_save(const char *path, const struct saving *saving, struct error *error)
{
    struct output output = output_new(path);
    const bool is_written = find_destination(&output, saving->inputs, error) && save(&output, saving, error);
    return finish(&output, is_written, error);
}
