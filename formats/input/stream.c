#include "formats/input/stream.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <poll.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "formats/input/compression.h"

enum { STAGE_BYTES = 64 * 1024, POLL_MILLISECONDS = 20 };

/* Bytes that one layer has fetched from the layer below, and not yet used. */
struct stage {
    char bytes[STAGE_BYTES];
    size_t begin, end;
};

struct stream {
    int descriptor;
    uint64_t position, inflated, inflated_limit, converted;
    atomic_bool interrupted;
    bool started, is_utf16, is_in_member, is_positioned;
    const struct compression *compression; /* NULL if there is none */
    void *inflater;
    iconv_t converter;
    struct error *error;
    struct stage file, plain;
};

typedef size_t layer(struct stream *stream, char *to, size_t room);

static size_t staged(const struct stage *stage)
{
    return stage->end - stage->begin;
}

/* Whether `wanted` bytes could be had. */
static bool fill(struct stream *stream, struct stage *stage, layer *below, size_t wanted)
{
    while (staged(stage) < wanted) {
        memmove(stage->bytes, stage->bytes + stage->begin, staged(stage));
        stage->end = staged(stage);
        stage->begin = 0;
        const size_t count = below(stream, stage->bytes + stage->end, STAGE_BYTES - stage->end);
        if (count == 0)
            return false;
        stage->end += count;
    }
    return true;
}

static bool comes_next(struct stream *stream, struct stage *stage, layer *below, const char mark[2])
{
    return fill(stream, stage, below, 2) && memcmp(stage->bytes + stage->begin, mark, 2) == 0;
}

static size_t pass_through(struct stream *stream, struct stage *stage, layer *below, char *to, size_t room)
{
    const size_t count = MIN_OF(staged(stage), room);
    if (count == 0)
        return below(stream, to, room);
    memcpy(to, stage->bytes + stage->begin, count);
    stage->begin += count;
    return count;
}

static size_t read_file(struct stream *stream, char *to, size_t room)
{
    while (!stream->interrupted && !error_is_set(stream->error)) {
        if (poll(&(struct pollfd){.fd = stream->descriptor, .events = POLLIN}, 1, POLL_MILLISECONDS) == 0)
            continue;
        const ssize_t count = stream->is_positioned
                                  ? pread(stream->descriptor, to, room, (off_t)stream->position)
                                  : read(stream->descriptor, to, room);
        if (count >= 0) {
            stream->position += (uint64_t)count;
            return (size_t)count;
        }
        if (errno != EINTR && errno != EAGAIN)
            error_set(stream->error, "byte %" PRIu64 ": %s", stream->position, strerror(errno));
    }
    return 0;
}

static struct text staged_text(const struct stage *stage)
{
    return (struct text){stage->bytes + stage->begin, staged(stage)};
}

static void fail_compressed(struct stream *stream, const char *cause)
{
    error_set(stream->error, "byte %" PRIu64 ": the %s data %s", stream->position - staged(&stream->file),
              stream->compression->name, cause);
}

/* Returns false if no compressed data comes next. */
static bool begin_member(struct stream *stream)
{
    fill(stream, &stream->file, read_file, COMPRESSION_MARK_BYTES);
    const struct compression *next = compression_of(staged_text(&stream->file));
    if (!next)
        return false;
    if (stream->compression && stream->compression != next) {
        stream->compression->free(stream->inflater);
        stream->inflater = NULL;
    }
    stream->compression = next;
    next->begin_member(&stream->inflater);
    stream->is_in_member = true;
    return true;
}

/* Several members may follow one another. After them, only padding may. */
static bool begin_next_member(struct stream *stream)
{
    struct stage *file = &stream->file;
    while (fill(stream, file, read_file, 1) && file->bytes[file->begin] == '\0')
        file->begin++;
    if (!begin_member(stream) && staged(file))
        fail_compressed(stream, "ends, and other data follows");
    return stream->is_in_member;
}

/* The ratio stops a bomb within seconds, where the size alone would take minutes. */
static void check_inflated_size(struct stream *stream)
{
    const bool is_bomb = stream->inflated > LIMIT_ANY_RATIO_BYTES &&
                         stream->inflated / LIMIT_INFLATED_RATIO > stream->position;
    if (is_bomb || stream->inflated > stream->inflated_limit)
        error_set(stream->error,
                  "decompresses to more than the limit of %d times %s; to read it all the same, pipe it "
                  "through %s",
                  is_bomb ? LIMIT_INFLATED_RATIO : LIMIT_INFLATED_MEMORIES,
                  is_bomb ? "its size" : "the memory available", stream->compression->command);
}

static void inflate_some(struct stream *stream, struct room *to)
{
    struct stage *file = &stream->file;
    const bool has_input = fill(stream, file, read_file, 1);
    const size_t room = to->length;
    struct text from = staged_text(file);
    const enum inflation result = stream->compression->inflate(stream->inflater, &from, to);
    file->begin = file->end - from.length;
    if (result == INFLATION_ENDED)
        stream->is_in_member = false;
    else if (result == INFLATION_CORRUPT)
        fail_compressed(stream, "is corrupt");
    else if (result == INFLATION_NEEDS_TOO_MUCH)
        error_set(stream->error,
                  "needs a window above the limit of 128 MiB to decompress; pipe it through %s",
                  stream->compression->command);
    else if (!has_input && to->length == room)
        fail_compressed(stream, "is cut off");
}

static size_t read_compressed(struct stream *stream, struct room left)
{
    const size_t room = left.length;
    while (left.length == room && !error_is_set(stream->error) &&
           (stream->is_in_member || begin_next_member(stream)))
        inflate_some(stream, &left);
    stream->inflated += room - left.length;
    check_inflated_size(stream);
    return room - left.length;
}

static size_t read_plain(struct stream *stream, char *to, size_t room)
{
    return stream->compression ? read_compressed(stream, (struct room){to, room})
                               : pass_through(stream, &stream->file, read_file, to, room);
}

static size_t read_utf16(struct stream *stream, char *to, size_t room)
{
    struct stage *plain = &stream->plain;
    size_t left = room;
    while (left == room && !error_is_set(stream->error)) {
        const bool more = fill(stream, plain, read_plain, 4);
        char *from = plain->bytes + plain->begin;
        size_t unused = staged(plain);
        if (unused == 0)
            break;
        const bool failed = iconv(stream->converter, &from, &unused, &to, &left) == (size_t)-1;
        stream->converted += staged(plain) - unused;
        plain->begin = plain->end - unused;
        if (failed && (errno == EILSEQ || (errno == EINVAL && !more)))
            error_set(stream->error, "byte %" PRIu64 ": not the UTF-16 that the file's first bytes promise",
                      stream->converted);
    }
    return room - left;
}

static void start(struct stream *stream)
{
    stream->started = true;
    begin_member(stream);
    if (comes_next(stream, &stream->plain, read_plain, "\xff\xfe") ||
        comes_next(stream, &stream->plain, read_plain, "\xfe\xff")) {
        stream->converter = iconv_open("UTF-8", "UTF-16");
        stream->is_utf16 = (intptr_t)stream->converter != -1 ||
                           error_set(stream->error, "cannot read UTF-16: %s", strerror(errno));
    }
}

size_t stream_read(struct stream *stream, char *to, size_t room, struct error *error)
{
    stream->error = error;
    if (!stream->started)
        start(stream);
    return stream->is_utf16 ? read_utf16(stream, to, room)
                            : pass_through(stream, &stream->plain, read_plain, to, room);
}

struct stream *stream_new(int descriptor)
{
    struct stream *stream = alloc_zeroed(1, sizeof *stream);
    stream->descriptor = descriptor;
    stream->inflated_limit =
        MIN_OF(memory_available(), UINT64_MAX / LIMIT_INFLATED_MEMORIES) * LIMIT_INFLATED_MEMORIES;
    return stream;
}

struct stream *stream_new_at(int descriptor, uint64_t offset)
{
    struct stream *stream = stream_new(descriptor);
    stream->position = offset;
    stream->started = stream->is_positioned = true;
    return stream;
}

void stream_free(struct stream *stream)
{
    if (stream->compression)
        stream->compression->free(stream->inflater);
    if (stream->is_utf16)
        iconv_close(stream->converter);
    free(stream);
}

uint64_t stream_position(const struct stream *stream)
{
    return stream->position;
}

bool stream_is_plain(const struct stream *stream)
{
    return !stream->compression && !stream->is_utf16;
}

void stream_interrupt(struct stream *stream)
{
    stream->interrupted = true;
}
