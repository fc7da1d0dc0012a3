/* Lists the stretches of code that .eh_frame describes. Each is a function, or the cold part of one, and
 * stripping leaves them. libdw walks the entries, but keeps their addresses to itself. */
#include "formats/symbols/elf/elf_file.h"

#include <dwarf.h>

#include "formats/input/fields.h"

struct entries {
    const struct binary *binary;
    const unsigned char *identity; /* of the ELF file */
    Elf_Data *data;
    uint64_t address; /* of the section */
};

static struct fields fields_between(const struct entries *entries, const uint8_t *start, const uint8_t *end)
{
    return (struct fields){{(const char *)start, (size_t)(end - start)}, entries->binary->is_big_endian};
}

/* Linkers need fields of a fixed size here, so the other encodings leave the fields short. */
static uint64_t read_encoded(const struct entries *entries, struct fields *fields, unsigned encoding)
{
    switch (encoding & 0x0f) {
    case DW_EH_PE_absptr:
        return entries->binary->pointer_size == sizeof(uint32_t) ? field_u32(fields) : field_u64(fields);
    case DW_EH_PE_udata4:
        return field_u32(fields);
    case DW_EH_PE_sdata4:
        return (uint64_t)(int32_t)field_u32(fields);
    case DW_EH_PE_udata8:
    case DW_EH_PE_sdata8:
        return field_u64(fields);
    default:
        fields->is_short = true;
        return 0;
    }
}

/* How the entries that share this common one write their addresses, or DW_EH_PE_omit. */
static unsigned find_encoding(const struct entries *entries, Dwarf_Off common)
{
    Dwarf_CFI_Entry entry;
    Dwarf_Off next;
    if (dwarf_next_cfi(entries->identity, entries->data, true, common, &next, &entry) != 0 ||
        !dwarf_cfi_cie_p(&entry))
        return DW_EH_PE_omit;
    const Dwarf_CIE *cie = &entry.cie;
    if (cie->augmentation[0] != 'z')
        return DW_EH_PE_absptr;
    struct fields fields =
        fields_between(entries, cie->augmentation_data, cie->augmentation_data + cie->augmentation_data_size);
    for (const char *letter = cie->augmentation + 1; *letter && !fields.is_short; letter++) {
        const unsigned encoding = strchr("LPR", *letter) ? (unsigned)field_number(&fields, 1) : 0;
        if (*letter == 'R')
            return encoding;
        if (*letter == 'P')
            read_encoded(entries, &fields, encoding);
    }
    return fields.is_short ? DW_EH_PE_omit : DW_EH_PE_absptr;
}

static void add_entry(const struct entries *entries, const Dwarf_FDE *entry, unsigned encoding,
                      struct symbol_table *table)
{
    struct fields fields = fields_between(entries, entry->start, entry->end);
    uint64_t start = read_encoded(entries, &fields, encoding);
    const uint64_t size = read_encoded(entries, &fields, encoding);
    const unsigned base = encoding & 0xf0;
    if (base == DW_EH_PE_pcrel)
        start += entries->address + (uint64_t)(entry->start - (const uint8_t *)entries->data->d_buf);
    if (!fields.is_short && size > 0 && (base == DW_EH_PE_pcrel || base == DW_EH_PE_absptr))
        array_push(&table->symbols, (struct symbol){start, "", size});
}

void binary_read_unwind_entries(const struct binary *binary, struct symbol_table *table)
{
    Elf *elf = binary->files->main.elf;
    GElf_Shdr header;
    Elf_Scn *section = elf_section_named(elf, ".eh_frame", &header);
    if (!section || header.sh_type == SHT_NOBITS)
        return;
    const struct entries entries = {binary, (const unsigned char *)elf_getident(elf, NULL),
                                    elf_getdata(section, NULL), header.sh_addr};
    if (!entries.data || !entries.data->d_buf)
        return;
    Dwarf_Off common = (Dwarf_Off)-1;
    unsigned encoding = DW_EH_PE_omit;
    Dwarf_CFI_Entry entry;
    for (Dwarf_Off at = 0; dwarf_next_cfi(entries.identity, entries.data, true, at, &at, &entry) == 0;) {
        if (dwarf_cfi_cie_p(&entry))
            continue;
        if (entry.fde.CIE_pointer != common) {
            common = entry.fde.CIE_pointer;
            encoding = find_encoding(&entries, common);
        }
        add_entry(&entries, &entry.fde, encoding, table);
    }
}
