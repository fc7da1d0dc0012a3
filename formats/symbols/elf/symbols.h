/* What the readers of symbols and of stubs share. */
#ifndef NCPROF_FORMATS_SYMBOLS_ELF_SYMBOLS_H
#define NCPROF_FORMATS_SYMBOLS_ELF_SYMBOLS_H

#include "formats/symbols/elf/elf_file.h"

struct symbol_section {
    Elf *elf;
    Elf_Data *data; /* NULL if there is no such section */
    size_t names;
};

struct symbol_section open_symbols(Elf *elf, GElf_Word type);

/* Gives the symbol's name, or NULL past the end. */
const char *read_symbol(const struct symbol_section *section, uint64_t number, GElf_Sym *symbol);

/* Adds a symbol for each entry of the procedure linkage table. */
void add_stubs(const struct binary *binary, struct symbol_table *table);

/* Whether the address is in such a table, whose section's header it then gives. */
bool elf_stubs_around(Elf *elf, uint64_t address, GElf_Shdr *header);

#endif
