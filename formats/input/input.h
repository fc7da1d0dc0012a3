/* A window that slides forward over a file's decoded bytes, so that a large file is never in memory.
 * When reading fails, a limit is passed or the user cancels, the error is set and the bytes end. */
#ifndef NCPROF_FORMATS_INPUT_INPUT_H
#define NCPROF_FORMATS_INPUT_INPUT_H

#include <stdint.h>

#include "core/base/error.h"
#include "core/base/progress.h"
#include "core/base/text.h"

struct input {
    struct text window; /* read and not yet consumed */
    uint64_t offset;    /* of the window, in decoded bytes */
    bool ended;         /* nothing follows the window */
    bool has_failed;    /* it was the input that set the error */
    bool has_nul;       /* somewhere in the text so far */
    bool is_file;       /* a regular file, which can be opened again */

    bool is_text;
    bool is_plain;        /* so far, its bytes are those of the file itself */
    bool owns_descriptor; /* that of a temporary file */
    int descriptor;
    uint64_t origin; /* what is to be added to `offset` to get a position in the file, if it is plain */
    struct read_ahead *ahead;
    char *bytes;
    size_t capacity;
    uint64_t file_size, memory_limit;
    const struct progress *progress;
    struct error *error;

    /* For a pipe that may stay open. It is called whenever more bytes are waited for, and ends the input by
     * returning false. */
    bool (*attend)(void *attendant);
    void *attendant;
    bool is_dismissed; /* so */
    unsigned silences; /* blinks in which nothing came, since the first byte */
    double waited;     /* seconds, likewise */
};

/* The descriptor, progress and error stay the caller's, and must outlast the input. */
void input_open(struct input *input, int descriptor, const struct progress *progress, struct error *error);
void input_close(struct input *input);

void input_fill(struct input *input, size_t wanted);

/* Takes one more block, if that comes within a blink. Returns whether it did. */
bool input_fill_once(struct input *input);

/* Whether it is attended, and its bytes come as they are made, and not as fast as they can be read. */
static inline bool input_is_live(const struct input *input)
{
    static const double least_wait = 0.1;
    return input->attend && input->waited >= least_wait;
}

/* Whether, moreover, they stop coming at times. */
static inline bool input_is_slow(const struct input *input)
{
    enum { FEWEST_SILENCES = 5 };
    return input->attend && input->silences >= FEWEST_SILENCES;
}

/* Like input_fill, for bytes that are only looked at. A slow input is not waited for. */
void input_look_ahead(struct input *input, size_t wanted);

/* The window, with at least `wanted` bytes unless the input ends first. Memory is taken only as bytes
 * arrive. The text holds until a later call has to read more; consuming leaves it in place. */
static inline struct text input_peek(struct input *input, size_t wanted)
{
    if (input->window.length < wanted)
        input_fill(input, wanted);
    return input->window;
}

/* Moves past bytes of the window. */
static inline void input_consume(struct input *input, size_t count)
{
    input->window.start += count;
    input->window.length -= count;
    input->offset += count;
}

/* Peeks at and consumes exactly `count` bytes. Returns false, consuming none, if the input ends first. */
static inline bool input_take(struct input *input, size_t count, struct text *bytes)
{
    *bytes = text_head(input_peek(input, count), count);
    if (bytes->length < count)
        return false;
    input_consume(input, count);
    return true;
}

/* The length of the line that the window starts with, or TEXT_NOT_FOUND if `most` bytes show no end. */
static inline size_t input_find_line_end(struct input *input, size_t most)
{
    size_t searched = 0, end;
    while ((end = text_find_byte(text_from(input->window, searched), '\n')) == TEXT_NOT_FOUND) {
        if (input->ended || input->window.length > most)
            return TEXT_NOT_FOUND;
        searched = input->window.length;
        input_fill(input, searched + 1);
    }
    return searched + end;
}

/* From the window on, the bytes are text, and go through pasted_tidy. */
void input_expect_text(struct input *input);

/* Moves past any number of bytes. Returns false if the input ends first. */
bool input_skip(struct input *input, uint64_t count);

/* Moves past bytes that can be understood only with what follows them, or as many as there are, and opens
 * `aside` to read them later. Unless the input is a plain file, they wait in a temporary one that has no
 * name. Close `aside` before the input, whether or not this succeeds. Returns false if the input ends first.
 */
bool input_set_aside(struct input *input, uint64_t count, struct input *aside);

#endif
