/* Keeps a recording where perf can read it. perf seeks, and it must not see what follows the recording. */
#include "formats/read/perf/data.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "formats/input/files.h"

int open_temporary(struct error *error)
{
    const char *folder = getenv("TMPDIR");
    struct buffer path = {0};
    buffer_printf(&path, "%s/ncprof-XXXXXX", folder && folder[0] ? folder : "/tmp");
    const int descriptor = mkstemp(path.bytes);
    if (descriptor < 0) {
        error_set(error, "cannot make a temporary file for perf: %s", strerror(errno));
    } else {
        unlink(path.bytes);
        fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    }
    buffer_free(&path);
    return descriptor;
}

/* The input's own file, unless that is a pipe or is compressed. */
static int reopen(struct reader *reader)
{
    char magic[8];
    const int descriptor = reader->path && reader->input.is_file
                               ? file_open_regular(reader->path, &(struct stat){0}, &(struct error){0})
                               : -1;
    if (descriptor < 0 ||
        (pread(descriptor, magic, sizeof magic, 0) == sizeof magic &&
         text_same((struct text){magic, sizeof magic}, text_head(reader->input.window, sizeof magic))))
        return descriptor;
    close(descriptor);
    return -1;
}

bool recording_keep_for_perf(struct recording *recording, bool states_its_size)
{
    if (states_its_size && recording->start == 0)
        recording->for_perf = reopen(recording->reader);
    recording->is_copied = recording->for_perf < 0;
    if (recording->is_copied)
        recording->for_perf = open_temporary(recording->reader->error);
    return recording->for_perf >= 0;
}

bool recording_skip(struct recording *recording, uint64_t count)
{
    struct reader *reader = recording->reader;
    if (!recording->is_copied)
        return input_skip(&reader->input, count);
    while (count > 0 && reader_ok(reader) && input_peek(&reader->input, 1).length) {
        const struct text bytes = reader->input.window;
        const ssize_t written = write(recording->for_perf, bytes.start, (size_t)MIN_OF(bytes.length, count));
        if (written >= 0) {
            input_consume(&reader->input, (size_t)written);
            count -= (uint64_t)written;
        } else if (errno != EINTR) {
            error_set(reader->error, "cannot copy the recording for perf: %s", strerror(errno));
        }
    }
    return count == 0;
}
