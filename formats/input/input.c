#include "formats/input/input.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <sys/stat.h>

#include "core/base/memory.h"
#include "formats/input/pasted.h"
#include "formats/input/read_ahead.h"

void input_open(struct input *input, int descriptor, const struct progress *progress, struct error *error)
{
    struct stat status;
    const bool is_file = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    *input = (struct input){
        .window = {"", 0},
        .is_file = is_file,
        .ahead = read_ahead_new(descriptor, !is_file),
        .file_size = is_file ? (uint64_t)status.st_size : 0,
        .memory_limit = memory_for_load(),
        .progress = progress,
        .error = error,
    };
}

void input_close(struct input *input)
{
    read_ahead_free(input->ahead);
    free(input->bytes);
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

void input_fill(struct input *input, size_t wanted)
{
    const bool had_error = error_is_set(input->error);
    while (input->window.length < wanted && !input->ended) {
        const struct block *block = read_ahead_take(input->ahead);
        double fraction = NAN;
        if (block) {
            append(input, block);
            input->ended = block->is_last;
            if (error_is_set(&block->error))
                error_pass(input->error, &block->error, NULL);
            if (input->file_size)
                fraction = (double)block->position / (double)input->file_size;
            read_ahead_release(input->ahead);
            check_memory(input);
        }
        if (!progress_report(input->progress, input->bytes ? "reading" : PROGRESS_WAITING, fraction))
            error_cancel(input->error);
        input->ended |= error_is_set(input->error);
    }
    input->has_failed |= !had_error && error_is_set(input->error);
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
