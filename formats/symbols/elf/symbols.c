/* Reads ELF symbol tables. */
#include "formats/symbols/elf/symbols.h"

#include <limits.h>

struct symbol_section open_symbols(Elf *elf, GElf_Word type)
{
    Elf_Scn *section = elf ? elf_section_of_type(elf, type) : NULL;
    GElf_Shdr header;
    if (!section || !gelf_getshdr(section, &header))
        return (struct symbol_section){0};
    return (struct symbol_section){elf, elf_getdata(section, NULL), header.sh_link};
}

const char *read_symbol(const struct symbol_section *section, uint64_t number, GElf_Sym *symbol)
{
    if (!section->data || number > INT_MAX || !gelf_getsym(section->data, (int)number, symbol))
        return NULL;
    const char *name = elf_strptr(section->elf, section->names, symbol->st_name);
    return name ? name : "";
}

static enum symbol_binding binding_of(const GElf_Sym *symbol)
{
    if (GELF_ST_BIND(symbol->st_info) == STB_LOCAL)
        return SYMBOL_LOCAL;
    return GELF_ST_BIND(symbol->st_info) == STB_WEAK ? SYMBOL_WEAK : SYMBOL_GLOBAL;
}

/* Assemblers and their plugins leave marks that name no code: "$x", ".L3", ".annobin_main.c". */
static bool is_label(const GElf_Sym *symbol, const char *name)
{
    return GELF_ST_TYPE(symbol->st_info) == STT_NOTYPE && name[0] != '$' && name[0] != '.';
}

static void add_symbols(Elf *elf, GElf_Word type, struct symbol_table *table)
{
    const struct symbol_section section = open_symbols(elf, type);
    GElf_Ehdr file;
    /* On 32-bit ARM, the lowest bit only says that the function is Thumb code. */
    const uint64_t mask = gelf_getehdr(elf, &file) && file.e_machine == EM_ARM ? ~UINT64_C(1) : UINT64_MAX;
    GElf_Sym symbol;
    for (uint64_t i = 0;; i++) {
        const char *name = read_symbol(&section, i, &symbol);
        if (!name)
            break;
        const bool is_function =
            GELF_ST_TYPE(symbol.st_info) == STT_FUNC || GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC;
        GElf_Shdr home;
        if (!name[0] || !(is_function || is_label(&symbol, name)) ||
            !gelf_getshdr(elf_getscn(elf, symbol.st_shndx), &home) || !(home.sh_flags & SHF_EXECINSTR))
            continue;
        array_push(&table->symbols,
                   (struct symbol){
                       .address = symbol.st_value & mask,
                       .name = name,
                       .size = symbol.st_size,
                       /* What follows an exported symbol may be a function that was stripped. */
                       .limit = type == SHT_SYMTAB ? home.sh_addr + home.sh_size : 0,
                       .binding = binding_of(&symbol),
                       .kind = is_function ? SYMBOL_FUNCTION : SYMBOL_LABEL,
                   });
    }
}

static bool has_all_symbols(Elf *elf)
{
    return elf && elf_section_of_type(elf, SHT_SYMTAB);
}

bool binary_read_symbols(struct binary *binary, struct symbol_table *table)
{
    Elf *elf = binary->files->main.elf;
    Elf *full = has_all_symbols(elf) ? elf : binary_debug_file(binary);
    if (!has_all_symbols(full)) {
        add_symbols(elf, SHT_DYNSYM, table);
        /* It has just the functions that are not exported. */
        full = binary_mini_debug_file(binary);
    }
    if (has_all_symbols(full))
        add_symbols(full, SHT_SYMTAB, table);
    add_stubs(binary, table);
    return has_all_symbols(full);
}
