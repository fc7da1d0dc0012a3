/* Reads ELF symbol tables, and names the stubs through which libraries are called. */
#include "formats/symbols/elf/elf_file.h"

#include <limits.h>

#include "core/base/id_map.h"

struct symbol_section {
    Elf *elf;
    Elf_Data *data;
    size_t names;
};

static struct symbol_section open_symbols(Elf *elf, Elf_Scn *section)
{
    GElf_Shdr header;
    if (!section || !gelf_getshdr(section, &header))
        return (struct symbol_section){0};
    return (struct symbol_section){elf, elf_getdata(section, NULL), header.sh_link};
}

/* NULL past the end. */
static const char *read_symbol(const struct symbol_section *section, uint64_t number, GElf_Sym *symbol)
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
    const struct symbol_section section = open_symbols(elf, elf_section_of_type(elf, type));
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

/* From the address of each slot that the dynamic linker fills to the number of its symbol. */
static void read_slots(Elf *elf, struct id_map *slots)
{
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
        GElf_Shdr header;
        GElf_Rela slot;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA || !(header.sh_flags & SHF_ALLOC))
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        for (int i = 0; data && i < INT_MAX && gelf_getrela(data, i, &slot); i++)
            if ((GELF_R_TYPE(slot.r_info) == R_X86_64_JUMP_SLOT ||
                 GELF_R_TYPE(slot.r_info) == R_X86_64_GLOB_DAT) &&
                GELF_R_SYM(slot.r_info) != NO_ID)
                id_map_set(slots, slot.r_offset, (uint32_t)GELF_R_SYM(slot.r_info));
    }
}

/* The slot that an x86-64 stub jumps through, or 0. Linkers order stubs in different ways, so only
 * the instruction itself can be trusted. */
static uint64_t slot_of_stub(struct text code, uint64_t address)
{
    enum { JUMP_BYTES = 6 };
    size_t at = text_starts(code, "\xf3\x0f\x1e\xfa") ? 4 : 0; /* endbr64 */
    at += text_starts(text_from(code, at), "\xf2");            /* bnd */
    if (!text_starts(text_from(code, at), "\xff\x25") || code.length < at + JUMP_BYTES)
        return 0;
    uint32_t distance = 0;
    for (size_t i = JUMP_BYTES; i-- > 2;)
        distance = distance << 8 | (uint8_t)code.start[at + i];
    return address + at + JUMP_BYTES + (uint64_t)(int32_t)distance;
}

static void add_stubs(Elf *elf, struct symbol_table *table)
{
    enum { USUAL_STUB_BYTES = 16, LONGEST_NAME = 4096 };
    const struct symbol_section imports = open_symbols(elf, elf_section_of_type(elf, SHT_DYNSYM));
    struct id_map slots = {0};
    struct buffer name = {0};
    read_slots(elf, &slots);
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || !text_starts(text_of(elf_section_name(elf, &header)), ".plt"))
            continue;
        const Elf_Data *data = elf_getdata(section, NULL);
        const size_t size = header.sh_entsize == 8 ? 8 : USUAL_STUB_BYTES;
        for (size_t at = 0; data && data->d_buf && at + size <= data->d_size; at += size) {
            const uint64_t address = header.sh_addr + at;
            const uint64_t slot = slot_of_stub((struct text){(const char *)data->d_buf + at, size}, address);
            const char *target = read_symbol(&imports, id_map_get(&slots, slot), &(GElf_Sym){0});
            if (!target || !target[0] || strnlen(target, LONGEST_NAME) == LONGEST_NAME)
                continue;
            buffer_cut(&name, 0);
            buffer_printf(&name, "%s@plt", target);
            const char *kept = symbol_table_keep_name(table, buffer_text(&name));
            array_push(&table->symbols, (struct symbol){address, kept, size, 0, SYMBOL_WEAK, SYMBOL_STUB});
        }
    }
    buffer_free(&name);
    id_map_free(&slots);
}

bool binary_read_symbols(struct binary *binary, struct symbol_table *table)
{
    Elf *elf = binary->files->main.elf;
    Elf *full = elf_section_of_type(elf, SHT_SYMTAB) ? elf : binary_debug_file(binary);
    const bool is_whole = full && elf_section_of_type(full, SHT_SYMTAB);
    add_symbols(is_whole ? full : elf, is_whole ? SHT_SYMTAB : SHT_DYNSYM, table);
    GElf_Ehdr header;
    if (gelf_getehdr(elf, &header) && header.e_machine == EM_X86_64)
        add_stubs(elf, table);
    return is_whole;
}
