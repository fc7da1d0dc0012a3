#include "formats/symbols/elf/elf_file.h"

#include <elfutils/libdwelf.h>
#include <unistd.h>

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "formats/input/files.h"
#include "formats/symbols/container.h"

/* The files of /proc pass for regular and empty, and reading some of them consumes what they hold. */
static bool starts_as_elf(int descriptor, const struct stat *status)
{
    char magic[SELFMAG];
    return status->st_size >= (off_t)sizeof(Elf32_Ehdr) && pread(descriptor, magic, SELFMAG, 0) == SELFMAG &&
           memcmp(magic, ELFMAG, SELFMAG) == 0;
}

static uint64_t inflated_size(Elf_Scn *section)
{
    GElf_Chdr header;
    if (gelf_getchdr(section, &header))
        return header.ch_size;
    const ssize_t size = dwelf_scn_gnu_compressed_size(section);
    return size > 0 ? (uint64_t)size : 0;
}

bool elf_inflates_within_limit(Elf *elf)
{
    uint64_t room = memory_for_load();
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
        const uint64_t size = inflated_size(section);
        if (size > room)
            return false;
        room -= size;
    }
    return true;
}

/* A recording of a whole machine has more binaries than a process may have descriptors. libelf needs none
 * for a file that it has mapped. Descriptors are given out lowest first, so a high one means many. */
static void spare_descriptor(struct elf_file *file)
{
    enum { MOST_KEPT = 256 };
    if (file->descriptor < MIN_OF(MOST_KEPT, sysconf(_SC_OPEN_MAX) / 2))
        return;
    elf_cntl(file->elf, ELF_C_FDREAD);
    close(file->descriptor);
    file->descriptor = -1;
}

bool elf_file_open(struct elf_file *file, const char *path, struct error *error)
{
    struct stat status;
    const int descriptor = file_open_regular(path, &status, error);
    if (descriptor < 0)
        return false;
    elf_version(EV_CURRENT);
    Elf *elf = starts_as_elf(descriptor, &status) ? elf_begin(descriptor, ELF_C_READ_MMAP, NULL) : NULL;
    GElf_Ehdr header;
    if (!elf || !gelf_getehdr(elf, &header) || header.e_type == ET_CORE) {
        elf_end(elf);
        close(descriptor);
        return error_set(error, "%s: not an ELF executable or library", path);
    }
    *file = (struct elf_file){elf, container_resolve(path), descriptor, status};
    spare_descriptor(file);
    if (elf_inflates_within_limit(elf))
        return true;
    elf_file_close(file);
    return error_set(error, "%s: its compressed sections need more than half the memory available", path);
}

void elf_file_close(struct elf_file *file)
{
    if (!file->elf)
        return;
    dwarf_end(file->dwarf);
    elf_end(file->elf);
    if (file->descriptor >= 0)
        close(file->descriptor);
    free(file->path);
    free(file->image);
    *file = (struct elf_file){0};
}

/* A linker makes a new file and leaves the old one whole, but only a descriptor can show that. */
bool elf_file_is_intact(const struct elf_file *file)
{
    if (!file->elf || file->image)
        return true;
    const struct stat *then = &file->status;
    struct stat now;
    const int failure = file->descriptor >= 0 ? fstat(file->descriptor, &now) : stat(file->path, &now);
    return !failure && now.st_ino == then->st_ino && now.st_size == then->st_size &&
           now.st_mtim.tv_sec == then->st_mtim.tv_sec && now.st_mtim.tv_nsec == then->st_mtim.tv_nsec;
}

struct build_id elf_file_build_id(const struct elf_file *file)
{
    const void *bytes = NULL;
    const ssize_t size = dwelf_elf_gnu_build_id(file->elf, &bytes);
    return build_id_of((struct text){bytes, size > 0 ? (size_t)size : 0});
}

const char *elf_section_name(Elf *elf, const GElf_Shdr *header)
{
    size_t names;
    const char *name = elf_getshdrstrndx(elf, &names) == 0 ? elf_strptr(elf, names, header->sh_name) : NULL;
    return name ? name : "";
}

Elf_Scn *elf_section_of_type(Elf *elf, GElf_Word type)
{
    GElf_Shdr header;
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section))
        if (gelf_getshdr(section, &header) && header.sh_type == type)
            return section;
    return NULL;
}

Elf_Scn *elf_section_named(Elf *elf, const char *ending, GElf_Shdr *header)
{
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section))
        if (gelf_getshdr(section, header) && text_ends(text_of(elf_section_name(elf, header)), ending))
            return section;
    return NULL;
}
