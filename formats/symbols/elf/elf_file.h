/* The ELF files behind a binary. All of them are opened here, never by libdw, which would follow any
 * path that a file names, or ask a debuginfod server. */
#ifndef NCPROF_FORMATS_SYMBOLS_ELF_ELF_FILE_H
#define NCPROF_FORMATS_SYMBOLS_ELF_ELF_FILE_H

#include <elfutils/libdw.h>
#include <gelf.h>

#include "formats/symbols/binary.h"

/* A zeroed one is closed. */
struct elf_file {
    Elf *elf;
    char *path;     /* with links resolved */
    int descriptor; /* -1 if it could not be spared */
    struct stat status;
    Dwarf *dwarf;
};

struct binary_files {
    struct elf_file main;
    struct elf_file debug;  /* what was stripped from it */
    struct elf_file shared; /* what dwz moved out of several debug files */
    bool sought_debug, sought_dwarf;
    Dwarf *dwarf; /* one of the above */
};

bool elf_file_open(struct elf_file *file, const char *path, struct error *error);
void elf_file_close(struct elf_file *file);
bool elf_file_is_intact(const struct elf_file *file);
struct build_id elf_file_build_id(const struct elf_file *file);

/* Empty if it has none. */
const char *elf_section_name(Elf *elf, const GElf_Shdr *header);

/* The first section of that type, or NULL. */
Elf_Scn *elf_section_of_type(Elf *elf, GElf_Word type);

/* Each looks for it on the first call, and gives NULL if there is none. */
Elf *binary_debug_file(struct binary *binary);
Dwarf *binary_dwarf(struct binary *binary);

#endif
