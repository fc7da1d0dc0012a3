/* The ELF files behind a binary. They are opened here and not by libdw, which would follow any
 * path that a file names, or ask a debuginfod server. split_units.c makes the one exception. */
#ifndef NCPROF_FORMATS_SYMBOLS_ELF_ELF_FILE_H
#define NCPROF_FORMATS_SYMBOLS_ELF_ELF_FILE_H

#include <elfutils/libdw.h>
#include <gelf.h>

#include "formats/symbols/binary.h"

/* A zeroed one is closed. */
struct elf_file {
    Elf *elf;
    char *path;     /* with links resolved, except under a container's root */
    int descriptor; /* -1 if it could not be spared */
    struct stat status;
    Dwarf *dwarf;
    char *image; /* its bytes, if it is not from a file of its own */
};

struct binary_files {
    struct elf_file main;
    struct elf_file debug;  /* what was stripped from it */
    struct elf_file shared; /* what dwz moved out of several debug files */
    struct elf_file mini;   /* the symbols that some distributions pack into a stripped file */
    bool sought_debug, sought_dwarf;
    Dwarf *dwarf;                 /* one of the above */
    struct buffer debug_problem;  /* see binary_debug_problem */
    struct unwind_tables *unwind; /* NULL until a rule is asked for */
};

bool elf_file_open(struct elf_file *file, const char *path, struct error *error);
bool elf_file_open_vdso(struct elf_file *file);
void elf_file_close(struct elf_file *file);
bool elf_file_is_intact(const struct elf_file *file);
struct build_id elf_file_build_id(const struct elf_file *file);

/* libelf inflates sections unasked, to whatever size they claim. */
bool elf_inflates_within_limit(Elf *elf);

/* Empty if it has none. */
const char *elf_section_name(Elf *elf, const GElf_Shdr *header);

/* Each gives the first such section, or NULL. */
Elf_Scn *elf_section_of_type(Elf *elf, GElf_Word type);
Elf_Scn *elf_section_named(Elf *elf, const char *ending, GElf_Shdr *header);

static inline bool elf_has_section(Elf *elf, const char *ending)
{
    return elf_section_named(elf, ending, &(GElf_Shdr){0}) != NULL;
}

/* Each looks for it on the first call, and gives NULL if there is none. */
Elf *binary_debug_file(struct binary *binary);
Elf *binary_mini_debug_file(struct binary *binary);
Dwarf *binary_dwarf(struct binary *binary);
Dwarf_CFI *binary_debug_frames(struct binary *binary);

/* The entry that holds the unit's functions, which may be in a file apart. Returns false if that is missing.
 */
bool binary_whole_unit(struct binary *binary, Dwarf_Die *unit, Dwarf_Die *whole);

/* Keeps the first explanation, for binary_debug_problem. */
void binary_explain_debug(struct binary *binary, const char *format, ...) PRINTF_LIKE(2, 3);

void unwind_tables_free(struct unwind_tables *tables);

#endif
