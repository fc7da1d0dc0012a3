#include "formats/record/linux/outlet.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/input/files.h"
#include "formats/read/perf/data_header.h"

enum { PIPE_BYTES = 1 << 20 };

bool outlet_open(struct outlet *outlet, struct error *error)
{
    int ends[2] = {-1, -1};
    const bool is_open = pipe2(ends, O_CLOEXEC) == 0;
    *outlet = (struct outlet){.reading_end = ends[0], .writing_end = ends[1], .file = -1};
    if (!is_open)
        return error_set(error, "cannot make a pipe: %s", strerror(errno));
    /* It only saves time, so a refusal does not matter. */
    fcntl(outlet->writing_end, F_SETPIPE_SZ, PIPE_BYTES);
    return true;
}

static bool is_recording(const char *path)
{
    char head[PIPE_HEADER_BYTES];
    const ssize_t length = file_read_head(path, head, sizeof head);
    return length == 0 || (length > 0 && data_sniff((struct text){head, (size_t)length}));
}

static bool is_replaceable(const char *path)
{
    struct stat status;
    return lstat(path, &status) != 0 || (S_ISREG(status.st_mode) && is_recording(path));
}

static bool set_aside(const char *path, struct error *error)
{
    if (lstat(path, &(struct stat){0}) != 0)
        return true;
    struct buffer old = {0};
    buffer_printf(&old, "%s.old", path);
    if (!is_replaceable(path) || !is_replaceable(buffer_string(&old)))
        error_set(error, "%s: it is not a recording, and will not be replaced",
                  is_replaceable(path) ? buffer_string(&old) : path);
    else if (rename(path, buffer_string(&old)) != 0)
        error_set(error, "%s: %s", buffer_string(&old), strerror(errno));
    buffer_free(&old);
    return !error_is_set(error);
}

/* The file is always a new one, since whoever has an old one open could read on, whatever its mode became. */
bool outlet_save_to(struct outlet *outlet, const char *path, struct error *error)
{
    if (!set_aside(path, error))
        return false;
    outlet->path = path;
    outlet->file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    return outlet->file >= 0 || error_set(error, "%s: %s", path, strerror(errno));
}

static void fail_to_save(struct outlet *outlet)
{
    error_set(&outlet->failure, "%s has only the start of the recording: %s", outlet->path, strerror(errno));
}

/* Returns false, with errno set, if not all of it could be. */
static bool write_all(int descriptor, struct text bytes)
{
    while (bytes.length) {
        const ssize_t count = write(descriptor, bytes.start, bytes.length);
        if (count < 0)
            return false;
        bytes = text_from(bytes, (size_t)count);
    }
    return true;
}

void outlet_flush(struct outlet *outlet)
{
    const struct text records = buffer_text(&outlet->records);
    if (outlet->file >= 0 && !error_is_set(&outlet->failure) && !write_all(outlet->file, records))
        fail_to_save(outlet);
    /* It fails only once the reader has gone. */
    write_all(outlet->writing_end, records);
    buffer_cut(&outlet->records, 0);
}

static void close_end(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

void outlet_finish(struct outlet *outlet)
{
    outlet_flush(outlet);
    close_end(&outlet->writing_end);
}

void outlet_abandon(struct outlet *outlet)
{
    close_end(&outlet->reading_end);
}

bool outlet_close(struct outlet *outlet, struct error *error)
{
    close_end(&outlet->reading_end);
    close_end(&outlet->writing_end);
    if (outlet->file >= 0 && close(outlet->file) != 0)
        fail_to_save(outlet);
    buffer_free(&outlet->records);
    return !error_is_set(&outlet->failure) || error_pass(error, &outlet->failure, NULL);
}
