#include "formats/input/stream.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <poll.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

#include "core/util/limits.h"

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
    bool started, is_gzip, is_utf16;
    z_stream zlib;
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
        const ssize_t count = read(stream->descriptor, to, room);
        if (count >= 0) {
            stream->position += (uint64_t)count;
            return (size_t)count;
        }
        if (errno != EINTR && errno != EAGAIN)
            error_set(stream->error, "byte %" PRIu64 ": %s", stream->position, strerror(errno));
    }
    return 0;
}

static void fail_gzip(struct stream *stream, const char *cause)
{
    error_set(stream->error, "byte %" PRIu64 ": %s", stream->position - staged(&stream->file), cause);
}

/* Several gzip members may follow one another. After them, only padding may. */
static void start_next_member(struct stream *stream)
{
    struct stage *file = &stream->file;
    while (fill(stream, file, read_file, 1) && file->bytes[file->begin] == '\0')
        file->begin++;
    if (comes_next(stream, file, read_file, "\x1f\x8b"))
        inflateReset(&stream->zlib);
    else if (staged(file))
        fail_gzip(stream, "other data follows the gzip data");
}

/* The ratio stops a bomb within seconds, where the size alone would take minutes. */
static void check_inflated_size(struct stream *stream)
{
    const bool is_bomb =
        stream->inflated > LIMIT_ANY_RATIO_BYTES && stream->inflated / LIMIT_GZIP_RATIO > stream->position;
    if (is_bomb || stream->inflated > stream->inflated_limit)
        error_set(stream->error,
                  "decompresses to more than the limit of %d times %s; to read it all the same, pipe it "
                  "through zcat",
                  is_bomb ? LIMIT_GZIP_RATIO : LIMIT_INFLATED_MEMORIES,
                  is_bomb ? "its size" : "the memory available");
}

static size_t read_gzip(struct stream *stream, char *to, size_t room)
{
    struct stage *file = &stream->file;
    z_stream *zlib = &stream->zlib;
    zlib->next_out = (Bytef *)to;
    zlib->avail_out = (uInt)room;
    while (zlib->avail_out == room && !error_is_set(stream->error)) {
        const bool more = fill(stream, file, read_file, 1);
        zlib->next_in = (const Bytef *)file->bytes + file->begin;
        zlib->avail_in = (uInt)staged(file);
        const int status = inflate(zlib, Z_NO_FLUSH);
        file->begin = file->end - zlib->avail_in;
        if (status == Z_STREAM_END && !more)
            break;
        if (status == Z_STREAM_END)
            start_next_member(stream);
        else if (status == Z_MEM_ERROR)
            alloc_failed();
        else if (status != Z_OK)
            fail_gzip(stream, more ? "the gzip data is corrupt" : "the gzip data is cut off");
    }
    stream->inflated += room - zlib->avail_out;
    check_inflated_size(stream);
    return room - zlib->avail_out;
}

static size_t read_plain(struct stream *stream, char *to, size_t room)
{
    return stream->is_gzip ? read_gzip(stream, to, room)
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
    stream->is_gzip = comes_next(stream, &stream->file, read_file, "\x1f\x8b");
    if (stream->is_gzip && inflateInit2(&stream->zlib, MAX_WBITS + 16) != Z_OK)
        alloc_failed();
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

void stream_free(struct stream *stream)
{
    if (stream->is_gzip)
        inflateEnd(&stream->zlib);
    if (stream->is_utf16)
        iconv_close(stream->converter);
    free(stream);
}

uint64_t stream_position(const struct stream *stream)
{
    return stream->position;
}

void stream_interrupt(struct stream *stream)
{
    stream->interrupted = true;
}
