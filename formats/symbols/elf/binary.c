/* Opens a binary and reads its headers. */
#include "formats/symbols/elf/elf_file.h"

/* Linkers write a handful, and each address is sought among them. */
enum { MOST_SEGMENTS = 256 };

bool binary_is_supported(void)
{
    return true;
}

static void read_segments(struct binary *binary, Elf *elf)
{
    GElf_Phdr header;
    for (int i = 0; i < MOST_SEGMENTS && gelf_getphdr(elf, i, &header); i++) {
        if (header.p_type != PT_LOAD || header.p_memsz > UINT64_MAX - header.p_vaddr)
            continue;
        const bool is_code = header.p_flags & PF_X;
        array_push(&binary->segments, (struct loaded_segment){header.p_vaddr, header.p_offset,
                                                              header.p_filesz, header.p_memsz, is_code});
        if (!is_code)
            continue;
        binary->code_start = binary->code_end ? MIN_OF(binary->code_start, header.p_vaddr) : header.p_vaddr;
        binary->code_end = MAX_OF(binary->code_end, header.p_vaddr + header.p_memsz);
    }
}

struct binary *binary_open(const char *path, struct error *error)
{
    struct binary *binary = alloc_zeroed(1, sizeof *binary);
    binary->files = alloc_zeroed(1, sizeof *binary->files);
    struct elf_file *file = &binary->files->main;
    GElf_Ehdr header;
    if (!elf_file_open(file, path, error) || !gelf_getehdr(file->elf, &header)) {
        binary_close(binary);
        return NULL;
    }
    binary->status = file->status;
    binary->pointer_size = header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
    binary->is_big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
    binary->is_fixed = header.e_type == ET_EXEC;
    binary->build_id = elf_file_build_id(file);
    read_segments(binary, file->elf);
    return binary;
}

bool binary_is_intact(const struct binary *binary)
{
    const struct binary_files *files = binary->files;
    return elf_file_is_intact(&files->main) && elf_file_is_intact(&files->debug) &&
           elf_file_is_intact(&files->shared);
}

void binary_close(struct binary *binary)
{
    if (!binary)
        return;
    elf_file_close(&binary->files->main);
    elf_file_close(&binary->files->debug);
    elf_file_close(&binary->files->shared);
    free(binary->files);
    free(binary->segments.items);
    free(binary);
}
