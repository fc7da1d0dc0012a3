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

static enum processor processor_of(const GElf_Ehdr *header)
{
    const bool is_wide = header->e_ident[EI_CLASS] == ELFCLASS64;
    if (header->e_ident[EI_DATA] != ELFDATA2LSB)
        return PROCESSOR_OTHER;
    if (header->e_machine == EM_X86_64 && is_wide)
        return PROCESSOR_X86_64;
    if (header->e_machine == EM_AARCH64 && is_wide)
        return PROCESSOR_ARM64;
    return header->e_machine == EM_386 ? PROCESSOR_I386 : PROCESSOR_OTHER;
}

/* Takes over the file. */
static struct binary *binary_of(struct elf_file file)
{
    struct binary *binary = alloc_zeroed(1, sizeof *binary);
    binary->files = alloc_zeroed(1, sizeof *binary->files);
    binary->files->main = file;
    GElf_Ehdr header = {0};
    gelf_getehdr(file.elf, &header);
    binary->status = file.status;
    binary->processor = processor_of(&header);
    binary->pointer_size = header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
    binary->is_big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
    binary->is_fixed = header.e_type == ET_EXEC;
    binary->build_id = elf_file_build_id(&file);
    read_segments(binary, file.elf);
    return binary;
}

struct binary *binary_open(const char *path, struct error *error)
{
    struct elf_file file = {0};
    return elf_file_open(&file, path, error) ? binary_of(file) : NULL;
}

struct binary *binary_open_vdso(void)
{
    struct elf_file file = {0};
    return elf_file_open_vdso(&file) ? binary_of(file) : NULL;
}

struct text binary_code(const struct binary *binary, uint64_t offset)
{
    struct text file = {0};
    file.start = elf_rawfile(binary->files->main.elf, &file.length);
    if (!file.start || offset >= file.length)
        return text_of("");
    const uint64_t length = binary_code_from(binary, offset);
    return text_head(text_from(file, (size_t)offset), (size_t)MIN_OF(length, file.length));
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
    unwind_tables_free(binary->files->unwind);
    buffer_free(&binary->files->debug_problem);
    elf_file_close(&binary->files->mini);
    elf_file_close(&binary->files->main);
    elf_file_close(&binary->files->debug);
    elf_file_close(&binary->files->shared);
    free(binary->files);
    free(binary->segments.items);
    free(binary);
}
