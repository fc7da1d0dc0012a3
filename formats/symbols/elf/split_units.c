/* Split DWARF leaves a skeleton of each unit in the binary, with its lines, and the rest in a .dwo file.
 * libdw cannot be handed that file. It opens the path that the skeleton names, whatever is there, so each
 * place where it will look is checked first. */
#include "formats/symbols/elf/elf_file.h"

#include <dwarf.h>
#include <errno.h>

#include "formats/symbols/elf/scopes.h"

/* Nothing is there, or else an ELF file that leads to no other. */
static bool is_harmless(const struct buffer *path)
{
    if (stat(buffer_string(path), &(struct stat){0}) != 0)
        return errno == ENOENT || errno == ENOTDIR || errno == EACCES;
    struct elf_file file = {0};
    if (!elf_file_open(&file, buffer_string(path), &(struct error){0}))
        return false;
    const bool leads_on =
        elf_has_section(file.elf, "gnu_debugaltlink") || elf_has_section(file.elf, "debug_sup");
    elf_file_close(&file);
    return !leads_on;
}

static void follow(struct buffer *path, const char *step)
{
    if (step[0] == '/')
        buffer_cut(path, 0);
    else if (!text_ends(buffer_text(path), "/"))
        buffer_add_string(path, "/");
    buffer_add_string(path, step);
}

/* In a package beside the file, from the file's folder, and from the folder of the compilation. */
static bool may_seek(const char *file, const char *compiled_in, const char *name)
{
    const struct text folder = text_folder(text_of(file));
    struct buffer path = {0};
    buffer_printf(&path, "%s.dwp", file);
    bool is_safe = is_harmless(&path);
    buffer_set(&path, folder);
    follow(&path, name);
    is_safe = is_safe && is_harmless(&path);
    buffer_set(&path, folder);
    follow(&path, compiled_in ? compiled_in : "");
    follow(&path, name);
    is_safe = is_safe && is_harmless(&path);
    buffer_free(&path);
    return is_safe;
}

/* Where libdw takes the file to be. Under a container's root, that is not the path by which it was opened. */
static bool may_seek_from(const struct elf_file *file, Dwarf_Die *skeleton, const char *name)
{
    const char *compiled_in = entry_string(skeleton, DW_AT_comp_dir);
    char *resolved = realpath(file->path, NULL);
    const bool is_safe = may_seek(resolved ? resolved : file->path, compiled_in, name);
    free(resolved);
    return is_safe;
}

bool binary_whole_unit(struct binary *binary, Dwarf_Die *unit, Dwarf_Die *whole)
{
    struct binary_files *files = binary->files;
    uint8_t type = 0;
    *whole = *unit;
    if (dwarf_cu_info(unit->cu, NULL, &type, NULL, NULL, NULL, NULL, NULL) != 0 || type != DW_UT_skeleton)
        return true;
    const char *name = entry_string(unit, DW_AT_dwo_name);
    if (!name)
        name = entry_string(unit, DW_AT_GNU_dwo_name);
    const struct elf_file *file = files->dwarf == files->main.dwarf ? &files->main : &files->debug;
    if (name && may_seek_from(file, unit, name) &&
        dwarf_cu_info(unit->cu, NULL, NULL, NULL, whole, NULL, NULL, NULL) == 0 && whole->addr)
        return true;
    binary_explain_debug(binary,
                         "has no inlined functions where its split debug information is missing, as %s is. "
                         "Keep the .dwo files where they were built, or build without -gsplit-dwarf.",
                         name ? name : "one file");
    return false;
}
