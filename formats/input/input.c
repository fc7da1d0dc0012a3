#include "formats/input/input.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/buffer.h"
#include "core/base/clock.h"
#include "core/base/memory.h"
#include "formats/input/files.h"
#include "formats/input/pasted.h"
#include "formats/input/read_ahead.h"

void input_open(struct input *input, int descriptor, const struct progress *progress, struct error *error)
{
    struct stat status;
    const bool is_file = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    const uint64_t origin = is_file ? (uint64_t)lseek(descriptor, 0, SEEK_CUR) : 0;
    *input = (struct input){
        .window = {"", 0},
        .is_file = is_file,
        .descriptor = descriptor,
        .origin = origin,
        .ahead = read_ahead_new(stream_new(descriptor), !is_file),
        .file_size = is_file ? (uint64_t)status.st_size : 0,
        .memory_limit = memory_for_load(),
        .progress = progress,
        .error = error,
    };
}

void input_close(struct input *input)
{
    if (input->ahead)
        read_ahead_free(input->ahead);
    free(input->bytes);
    if (input->owns_descriptor)
        close(input->descriptor);
}

/* A code may have begun in the bytes before the new ones. */
static void tidy_from(struct input *input, size_t first_new)
{
    const size_t from = first_new - MIN_OF(first_new, LONGEST_COLOUR_CODE);
    char *bytes = input->bytes + (input->window.start - input->bytes) + from;
    const size_t length = pasted_tidy(bytes, input->window.length - from);
    input->window.length = from + length;
    input->has_nul |= memchr(bytes, '\0', length) != NULL;
}

void input_expect_text(struct input *input)
{
    assert(input->bytes);
    input->is_text = true;
    tidy_from(input, 0);
}

static void append(struct input *input, const struct block *block)
{
    const size_t kept = input->window.length;
    if (kept && input->window.start != input->bytes)
        memmove(input->bytes, input->window.start, kept);
    if (!input->bytes || kept + block->length > input->capacity) {
        input->capacity = 2 * kept + block->length;
        input->bytes = alloc_resize(input->bytes, input->capacity, 1);
    }
    memcpy(input->bytes + kept, block->bytes, block->length);
    input->window = (struct text){input->bytes, kept + block->length};
    if (input->is_text)
        tidy_from(input, kept);
}

/* Every reader comes through here for its bytes, so this one check keeps them all from swamping
 * the machine. */
static void check_memory(struct input *input)
{
    if (memory_in_use() > input->memory_limit)
        error_set(input->error,
                  "needs more than the limit of %" PRIu64 " MB, which is half the memory available",
                  input->memory_limit / 1000000);
}

bool input_fill_once(struct input *input)
{
    const bool had_error = error_is_set(input->error);
    const double asked = seconds_now();
    const struct block *block = read_ahead_take(input->ahead);
    input->waited += input->bytes ? seconds_now() - asked : 0;
    double fraction = NAN;
    if (block) {
        append(input, block);
        input->ended = block->is_last;
        input->is_plain = block->is_plain;
        if (error_is_set(&block->error))
            error_pass(input->error, &block->error, NULL);
        if (input->file_size)
            fraction = (double)block->position / (double)input->file_size;
        read_ahead_release(input->ahead);
        check_memory(input);
    }
    input->silences += !block && input->bytes;
    if (!progress_report(input->progress, input->bytes ? "reading" : PROGRESS_WAITING, fraction))
        error_cancel(input->error);
    input->is_dismissed = !error_is_set(input->error) && input->attend && !input->attend(input->attendant);
    input->ended |= error_is_set(input->error) || input->is_dismissed;
    input->has_failed |= !had_error && error_is_set(input->error);
    return block != NULL;
}

void input_fill(struct input *input, size_t wanted)
{
    while (input->window.length < wanted && !input->ended)
        input_fill_once(input);
}

void input_look_ahead(struct input *input, size_t wanted)
{
    while (input->window.length < wanted && !input->ended &&
           (!input_is_slow(input) || read_ahead_is_ready(input->ahead)))
        input_fill_once(input);
}

bool input_skip(struct input *input, uint64_t count)
{
    while (count > 0) {
        const size_t step = (size_t)MIN_OF(input_peek(input, 1).length, count);
        if (step == 0)
            return false;
        input_consume(input, step);
        count -= step;
    }
    return true;
}

/* Goes on from another offset, in the file that the input's descriptor and origin describe. */
static void read_from(struct input *input, uint64_t offset)
{
    input->window.length = 0;
    input->offset = offset;
    input->ended = false;
    input->ahead = read_ahead_new(stream_new_at(input->descriptor, input->origin + offset), false);
}

static bool seek_past(struct input *input, uint64_t count)
{
    const uint64_t left = input->file_size - MIN_OF(input->file_size, input->origin + input->offset);
    read_ahead_free(input->ahead);
    read_from(input, input->offset + MIN_OF(count, left));
    return count <= left;
}

/* Returns -1 on failure. */
static int open_temporary(const char *folder)
{
    struct buffer path = {0};
    buffer_printf(&path, "%s/ncprof-XXXXXX", folder);
    const int descriptor = mkstemp(path.bytes);
    if (descriptor >= 0) {
        unlink(path.bytes);
        fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    }
    buffer_free(&path);
    return descriptor;
}

static bool copy_out(struct input *input, uint64_t count, struct input *aside)
{
    const char *folder = temporary_folder();
    aside->descriptor = open_temporary(folder);
    aside->owns_descriptor = aside->descriptor >= 0;
    aside->origin = -input->offset;
    aside->file_size = 0;
    bool has_room = aside->owns_descriptor;
    while (has_room && aside->file_size < count && input_peek(input, 1).length) {
        const size_t length = (size_t)MIN_OF(input->window.length, count - aside->file_size);
        const ssize_t written = write(aside->descriptor, input->window.start, length);
        has_room = written >= 0 || errno == EINTR;
        input_consume(input, (size_t)MAX_OF(written, 0));
        aside->file_size += (size_t)MAX_OF(written, 0);
    }
    if (!has_room)
        error_set(input->error,
                  "cannot keep a temporary copy in %s: %s. Set TMPDIR, or open the file itself, uncompressed",
                  folder, strerror(errno));
    return aside->file_size == count;
}

bool input_set_aside(struct input *input, uint64_t count, struct input *aside)
{
    assert(!input->is_text && !input->owns_descriptor);
    const uint64_t offset = input->offset;
    *aside = (struct input){
        .window = {"", 0},
        .descriptor = input->descriptor,
        .origin = input->origin,
        .file_size = input->file_size,
        .memory_limit = input->memory_limit,
        .progress = input->progress,
        .error = input->error,
    };
    const bool is_whole =
        input->is_file && input->is_plain ? seek_past(input, count) : copy_out(input, count, aside);
    aside->ended = aside->descriptor < 0;
    if (!aside->ended)
        read_from(aside, offset);
    return is_whole;
}
