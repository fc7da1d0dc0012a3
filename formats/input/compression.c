#include "formats/input/compression.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "core/base/alloc.h"
#include "formats/input/fields.h"

static void fill_room(struct room *room, size_t count)
{
    room->start += count;
    room->length -= count;
}

static void gzip_begin_member(void **state)
{
    if (*state) {
        inflateReset(*state);
        return;
    }
    z_stream *zlib = *state = alloc_zeroed(1, sizeof *zlib);
    if (inflateInit2(zlib, MAX_WBITS + 16) != Z_OK)
        alloc_failed();
}

static enum inflation gzip_inflate(void *state, struct text *from, struct room *to)
{
    z_stream *zlib = state;
    zlib->next_in = (const Bytef *)from->start;
    zlib->avail_in = (uInt)from->length;
    zlib->next_out = (Bytef *)to->start;
    zlib->avail_out = (uInt)to->length;
    const int status = inflate(zlib, Z_NO_FLUSH);
    *from = text_from(*from, from->length - zlib->avail_in);
    fill_room(to, to->length - zlib->avail_out);
    if (status == Z_MEM_ERROR)
        alloc_failed();
    if (status == Z_STREAM_END)
        return INFLATION_ENDED;
    return status == Z_OK || status == Z_BUF_ERROR ? INFLATION_GOES_ON : INFLATION_CORRUPT;
}

static void gzip_free(void *state)
{
    inflateEnd(state);
    free(state);
}

static void zstd_begin_member(void **state)
{
    if (!*state && !(*state = ZSTD_createDStream()))
        alloc_failed();
}

static enum inflation zstd_inflate(void *state, struct text *from, struct room *to)
{
    ZSTD_inBuffer in = {from->start, from->length, 0};
    ZSTD_outBuffer out = {to->start, to->length, 0};
    const size_t status = ZSTD_decompressStream(state, &out, &in);
    *from = text_from(*from, in.pos);
    fill_room(to, out.pos);
    switch (ZSTD_getErrorCode(status)) {
    case ZSTD_error_no_error:
        return status == 0 ? INFLATION_ENDED : INFLATION_GOES_ON;
    case ZSTD_error_memory_allocation:
        alloc_failed();
    case ZSTD_error_frameParameter_windowTooLarge:
        return INFLATION_NEEDS_TOO_MUCH;
    default:
        return INFLATION_CORRUPT;
    }
}

static void zstd_free(void *state)
{
    ZSTD_freeDStream(state);
}

const struct compression *compression_of(struct text mark)
{
    static const struct compression gzip = {"gzip", "zcat", gzip_begin_member, gzip_inflate, gzip_free};
    static const struct compression zstd = {"zstd", "zstdcat --long=31", zstd_begin_member, zstd_inflate,
                                            zstd_free};
    if (text_starts(mark, "\x1f\x8b"))
        return &gzip;
    /* pzstd starts with a frame that is to be skipped. */
    const uint32_t magic = field_u32(&(struct fields){mark});
    const bool is_skippable = (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
    return magic == ZSTD_MAGICNUMBER || is_skippable ? &zstd : NULL;
}
