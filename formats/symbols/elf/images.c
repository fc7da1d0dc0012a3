/* ELF files that are not on the disk by themselves: the kernel's vdso, and MiniDebugInfo. */
#include "formats/symbols/elf/elf_file.h"

#include <link.h>
#include <lzma.h>
#include <sys/auxv.h>

#include "core/base/memory.h"

/* Takes over `bytes`. */
static bool open_image(struct elf_file *file, char *bytes, size_t size)
{
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory(bytes, size);
    if (elf && gelf_getehdr(elf, &(GElf_Ehdr){0})) {
        *file = (struct elf_file){elf, alloc_string(""), -1, .image = bytes};
        return true;
    }
    elf_end(elf);
    free(bytes);
    return false;
}

bool elf_file_open_vdso(struct elf_file *file)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives its address as a number */
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)getauxval(AT_SYSINFO_EHDR);
    if (!header)
        return false;
    const size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    return open_image(file, memcpy(alloc(size, 1), header, size), size);
}

static bool inflate_xz(const Elf_Data *data, struct buffer *inflated)
{
    enum { PIECE_BYTES = 64 << 10, MOST_RATIO = 100, DECODER_BYTES = 128 << 20 };
    const uint64_t limit = MIN_OF(memory_for_load() / 2, (uint64_t)data->d_size * MOST_RATIO);
    lzma_stream stream = LZMA_STREAM_INIT;
    lzma_ret result = lzma_stream_decoder(&stream, DECODER_BYTES, 0);
    stream.next_in = data->d_buf;
    stream.avail_in = data->d_size;
    while (result == LZMA_OK && inflated->length < limit) {
        buffer_repeat(inflated, 0, PIECE_BYTES);
        stream.next_out = (uint8_t *)inflated->bytes + stream.total_out;
        stream.avail_out = inflated->length - stream.total_out;
        result = lzma_code(&stream, LZMA_FINISH);
        buffer_cut(inflated, stream.total_out);
    }
    lzma_end(&stream);
    return result == LZMA_STREAM_END;
}

Elf *binary_mini_debug_file(struct binary *binary)
{
    struct elf_file *file = &binary->files->mini;
    Elf_Scn *section = elf_section_named(binary->files->main.elf, ".gnu_debugdata", &(GElf_Shdr){0});
    const Elf_Data *data = section && !file->elf ? elf_rawdata(section, NULL) : NULL;
    if (!data || !data->d_buf)
        return file->elf;
    struct buffer inflated = {0};
    if (!inflate_xz(data, &inflated))
        buffer_free(&inflated);
    else if (open_image(file, inflated.bytes, inflated.length) && !elf_inflates_within_limit(file->elf))
        elf_file_close(file);
    return file->elf;
}
