#include "formats/symbols/elf/functions.h"

#include <dwarf.h>

#include "core/base/scan.h"
#include "formats/symbols/elf/spelling.h"

/* A tag is the line times this, and the column. */
enum { COLUMNS_IN_LINE = 1024 };

struct text path_in_unit(Dwarf_Die *entry, const char *file, struct buffer *path)
{
    Dwarf_Die unit;
    const char *folder = dwarf_diecu(entry, &unit, NULL, NULL) ? entry_string(&unit, DW_AT_comp_dir) : NULL;
    buffer_cut(path, 0);
    if (file && folder && file[0] != '/' && !text_starts(text_of(file), folder))
        buffer_printf(path, "%s/", folder);
    buffer_add_string(path, file ? file : "");
    return buffer_text(path);
}

/* The number counts in the unit of the attribute, which after link-time optimisation is not the caller's. */
struct text path_of_attribute(Dwarf_Attribute *attribute, struct buffer *path)
{
    Dwarf_Word number;
    Dwarf_Die unit;
    Dwarf_Files *files;
    if (dwarf_formudata(attribute, &number) != 0 ||
        !dwarf_cu_die(attribute->cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return text_of("");
    return path_in_unit(&unit, dwarf_filesrc(files, number, NULL, NULL), path);
}

static int language_of(Dwarf_Die *entry)
{
    Dwarf_Die unit;
    return dwarf_diecu(entry, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1;
}

static bool is_cxx(int language)
{
    enum { CXX_03 = 0x19, CXX_11 = 0x1a, CXX_14 = 0x21, CXX_17 = 0x2a, CXX_20 = 0x2b, CXX_23 = 0x3a };
    return language == DW_LANG_C_plus_plus || language == CXX_03 || language == CXX_11 ||
           language == CXX_14 || language == CXX_17 || language == CXX_20 || language == CXX_23;
}

static uint64_t find_copy(const struct outline *outline, Dwarf_Die *origin)
{
    const uint32_t scope = id_map_get(&outline->copies, (uintptr_t)origin->addr);
    if (scope == NO_ID)
        return 0;
    Dwarf_Die copy = outline_entry(outline, scope);
    Dwarf_Addr base, start, end;
    return dwarf_ranges(&copy, 0, &base, &start, &end) > 0 ? start : 0;
}

/* Rust gives no columns, but numbers the closures of a function. */
static uint32_t column_in_line(Dwarf_Die *declaration)
{
    struct text name = spelling_stem(declaration);
    uint64_t column = entry_number(declaration, DW_AT_decl_column);
    if (scan_literal(&name, "{") && scan_after_last(&name, "#", &name))
        scan_integer(&name, &column);
    return (uint32_t)(column % COLUMNS_IN_LINE);
}

/* If so it needs no tag, and stays the same function when lines are added above it. */
static bool is_unique_in_file(struct outlines *outlines, Dwarf_Die *origin)
{
    const int language = language_of(origin);
    if (!is_cxx(language))
        return language != DW_LANG_Rust;
    Dwarf_Die scope = *origin;
    while (entry_parent(outlines, &scope, &scope))
        if (dwarf_tag(&scope) == DW_TAG_subprogram)
            return false;
    return outline_of(outlines, origin)->has_types;
}

/* g++ gives the position of a lambda to its class, and another to its code out of line. */
static void find_declaration(struct outlines *outlines, Dwarf_Die *entry, struct source_function *function,
                             struct buffer *path)
{
    Dwarf_Die declaration = entry_definition(entry), origin = entry_origin(entry);
    if (!dwarf_hasattr(&origin, DW_AT_decl_line))
        entry_parent(outlines, &origin, &declaration);
    Dwarf_Attribute file;
    function->line = (uint32_t)entry_number(&declaration, DW_AT_decl_line);
    if (function->line == 0)
        return;
    function->file = path_of_attribute(dwarf_attr_integrate(&declaration, DW_AT_decl_file, &file), path);
    if (!is_unique_in_file(outlines, &origin))
        function->tag = function->line * COLUMNS_IN_LINE + column_in_line(&declaration);
}

struct source_function describe_function(struct outlines *outlines, Dwarf_Die *entry, struct buffer *name,
                                         struct buffer *path)
{
    const char *mangled = entry_string(entry, DW_AT_linkage_name), *bare = entry_string(entry, DW_AT_name);
    if (!mangled)
        mangled = entry_string(entry, DW_AT_MIPS_linkage_name);
    struct source_function function = {text_of(bare ? bare : "")};
    if (mangled)
        function.name = text_of(mangled);
    Dwarf_Die origin = entry_origin(entry);
    const int language = language_of(&origin);
    const bool is_public = entry_flag(entry, DW_AT_external);
    /* Rust calls some instances of one generic function public and others not. */
    if (language == DW_LANG_Rust ? text_starts(spelling_stem(entry), "{") : !is_public)
        find_declaration(outlines, entry, &function, path);
    if (mangled || !bare || !(is_cxx(language) || language == DW_LANG_Rust))
        return function;
    const bool has_types = outline_of(outlines, &origin)->has_types;
    if (spell_function(outlines, entry, has_types && is_cxx(language), name))
        function.name = buffer_text(name);
    function.stem = spelling_stem(entry);
    function.copy = find_copy(outline_of(outlines, entry), &origin);
    /* With line tables alone, nothing but its entry tells one "run" from another. */
    if (!is_public && function.line == 0 && dwarf_hasattr(entry, DW_AT_abstract_origin))
        function.tag = (uint32_t)(dwarf_dieoffset(&origin) % NO_ID);
    return function;
}
