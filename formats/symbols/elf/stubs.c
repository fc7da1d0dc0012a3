/* Names the stubs through which libraries are called. Linkers order them in different ways, so only their
 * instructions can be trusted. */
#include "formats/symbols/elf/symbols.h"

#include <limits.h>

#include "core/base/id_map.h"
#include "formats/input/fields.h"

struct stub {
    uint64_t slot; /* that it jumps through, or 0 if the code is no stub */
    size_t size;
};

static bool holds_stubs(Elf *elf, const GElf_Shdr *header)
{
    const struct text name = text_of(elf_section_name(elf, header));
    return text_starts(name, ".plt") || text_is(name, ".iplt");
}

bool elf_stubs_around(Elf *elf, uint64_t address, GElf_Shdr *header)
{
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section))
        if (gelf_getshdr(section, header) && address - header->sh_addr < header->sh_size &&
            holds_stubs(elf, header))
            return true;
    return false;
}

typedef void relocation_visitor(void *context, const GElf_Rela *relocation, bool is_by_name);

/* Visits those that put an address in a word. */
static void visit_slots(const struct binary *binary, relocation_visitor *visit, void *context)
{
    Elf *elf = binary->files->main.elf;
    const bool is_arm = binary->processor == PROCESSOR_ARM64;
    const uint64_t on_call = is_arm ? R_AARCH64_JUMP_SLOT : R_X86_64_JUMP_SLOT,
                   at_start = is_arm ? R_AARCH64_GLOB_DAT : R_X86_64_GLOB_DAT,
                   relative = is_arm ? R_AARCH64_RELATIVE : R_X86_64_RELATIVE;
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
        GElf_Shdr header;
        GElf_Rela slot;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA || !(header.sh_flags & SHF_ALLOC))
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        for (int i = 0; data && i < INT_MAX && gelf_getrela(data, i, &slot); i++) {
            const uint64_t type = GELF_R_TYPE(slot.r_info);
            if (type == on_call || type == at_start || type == relative)
                visit(context, &slot, type != relative);
        }
    }
}

static void keep_import(void *slots, const GElf_Rela *relocation, bool is_by_name)
{
    if (is_by_name && GELF_R_SYM(relocation->r_info) != NO_ID)
        id_map_set(slots, relocation->r_offset, (uint32_t)GELF_R_SYM(relocation->r_info));
}

struct slot_listing {
    const struct binary *binary;
    struct symbol_section imports;
    slot_list *slots;
};

static void list_slot(void *context, const GElf_Rela *relocation, bool is_by_name)
{
    const struct slot_listing *listing = context;
    const uint64_t target = is_by_name ? 0 : (uint64_t)relocation->r_addend;
    const char *name =
        is_by_name ? read_symbol(&listing->imports, GELF_R_SYM(relocation->r_info), &(GElf_Sym){0}) : "";
    if (is_by_name ? name != NULL
                   : target >= listing->binary->code_start && target < listing->binary->code_end)
        array_push(listing->slots, (struct slot){relocation->r_offset, target, name});
}

static bool has_known_stubs(const struct binary *binary)
{
    return binary->processor == PROCESSOR_X86_64 || binary->processor == PROCESSOR_ARM64;
}

void binary_read_slots(const struct binary *binary, slot_list *slots)
{
    struct slot_listing listing = {binary, open_symbols(binary->files->main.elf, SHT_DYNSYM), slots};
    if (has_known_stubs(binary))
        visit_slots(binary, list_slot, &listing);
}

static struct stub read_x86_64_stub(struct text code, uint64_t address, const GElf_Shdr *section)
{
    const size_t size = section->sh_entsize == 8 ? 8 : 16;
    struct fields fields = {text_head(code, size)};
    field_bytes(&fields, text_starts(fields.rest, "\xf3\x0f\x1e\xfa") ? 4 : 0); /* endbr64 */
    field_bytes(&fields, text_starts(fields.rest, "\xf2"));                     /* bnd */
    const bool is_jump = text_is(field_bytes(&fields, 2), "\xff\x25");
    const int32_t distance = (int32_t)field_u32(&fields);
    const uint64_t next = address + (uint64_t)(fields.rest.start - code.start);
    return (struct stub){is_jump && !fields.is_short ? next + (uint64_t)distance : 0, size};
}

/* [bti c;] adrp x16, PAGE; ldr x17, [x16, #OFFSET]; add x16, x16, #OFFSET; [autia1716;] br x17 */
static struct stub read_arm64_stub(struct text code, uint64_t address)
{
    struct fields fields = {code};
    address += field_bytes(&fields, text_starts(code, "\x5f\x24\x03\xd5") ? 4 : 0).length;
    const uint32_t page = field_u32(&fields), load = field_u32(&fields);
    field_u32(&fields);
    if (field_u32(&fields) != 0xd61f0220)
        field_u32(&fields);
    if (fields.is_short || (page & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
        return (struct stub){0, 4};
    const uint64_t sign = 1 << 20, pages = (page >> 5 & 0x7ffff) << 2 | (page >> 29 & 3);
    const uint64_t slot = ((address >> 12) + ((pages ^ sign) - sign)) << 12 | (load >> 10 & 0xfff) << 3;
    return (struct stub){slot, code.length - fields.rest.length};
}

static void add_stub(struct symbol_table *table, const char *target, uint64_t address, size_t size)
{
    enum { LONGEST_NAME = 4096 };
    if (!target || !target[0] || strnlen(target, LONGEST_NAME) == LONGEST_NAME)
        return;
    struct buffer name = {0};
    buffer_printf(&name, "%s@plt", target);
    const char *kept = symbol_table_keep_name(table, buffer_text(&name));
    array_push(&table->symbols, (struct symbol){address, kept, size, 0, SYMBOL_WEAK, SYMBOL_STUB});
    buffer_free(&name);
}

void add_stubs(const struct binary *binary, struct symbol_table *table)
{
    if (!has_known_stubs(binary))
        return;
    Elf *elf = binary->files->main.elf;
    const struct symbol_section imports = open_symbols(elf, SHT_DYNSYM);
    struct id_map slots = {0}; /* to the numbers of their symbols */
    visit_slots(binary, keep_import, &slots);
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
        GElf_Shdr header;
        const Elf_Data *data =
            gelf_getshdr(section, &header) && holds_stubs(elf, &header) ? elf_getdata(section, NULL) : NULL;
        for (size_t at = 0; data && data->d_buf && at < data->d_size;) {
            const struct text code = {(const char *)data->d_buf + at, data->d_size - at};
            const uint64_t address = header.sh_addr + at;
            const struct stub stub = binary->processor == PROCESSOR_ARM64
                                         ? read_arm64_stub(code, address)
                                         : read_x86_64_stub(code, address, &header);
            add_stub(table, read_symbol(&imports, id_map_get(&slots, stub.slot), &(GElf_Sym){0}), address,
                     stub.size);
            at += stub.size;
        }
    }
    id_map_free(&slots);
}
