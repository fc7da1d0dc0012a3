/* Finds a binary's debug information, where gdb would look for it. */
#include "formats/symbols/elf/elf_file.h"

#include <elfutils/libdwelf.h>
#include <zlib.h>

/* A file belongs if it has the build id or, failing one, the checksum. */
struct wanted {
    struct build_id build_id;
    GElf_Word checksum;
};

static bool belongs(const struct elf_file *file, const struct wanted *wanted)
{
    if (wanted->build_id.size) {
        const struct build_id found = elf_file_build_id(file);
        return build_id_same(&found, &wanted->build_id);
    }
    size_t size = 0;
    const char *bytes = elf_rawfile(file->elf, &size);
    return bytes && crc32_z(0, (const Bytef *)bytes, size) == wanted->checksum;
}

static bool has_section(Elf *elf, const char *ending)
{
    GElf_Shdr header;
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section))
        if (gelf_getshdr(section, &header) && text_ends(text_of(elf_section_name(elf, &header)), ending))
            return true;
    return false;
}

/* Does nothing if the file is already open. A debuglink can lead back to the stripped file itself. */
static void try_path(struct elf_file *file, const struct buffer *path, const struct wanted *wanted)
{
    if (file->elf || !elf_file_open(file, buffer_string(path), &(struct error){0}))
        return;
    if (!belongs(file, wanted) || has_section(file->elf, ".gnu_debuglink"))
        elf_file_close(file);
}

static void try_build_id(struct elf_file *file, const struct wanted *wanted)
{
    if (wanted->build_id.size == 0)
        return;
    struct buffer path = {0};
    build_id_debug_path(&wanted->build_id, &path);
    try_path(file, &path, wanted);
    build_id_cache_path(&wanted->build_id, "debug", &path);
    try_path(file, &path, wanted);
    buffer_free(&path);
}

static void try_link(struct elf_file *file, const char *from, const char *link, const struct wanted *wanted)
{
    static const struct {
        const char *before, *after;
    } folders[] = {{"", ""}, {"", ".debug/"}, {DEBUG_FOLDER, ""}};
    const size_t folder = link[0] == '/' ? 0 : strlen(from) - text_base_name(text_of(from)).length;
    struct buffer path = {0};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        buffer_cut(&path, 0);
        buffer_printf(&path, "%s%.*s%s%s", folders[i].before, (int)folder, from, folders[i].after, link);
        try_path(file, &path, wanted);
    }
    buffer_free(&path);
}

Elf *binary_debug_file(struct binary *binary)
{
    struct binary_files *files = binary->files;
    if (!files->sought_debug) {
        files->sought_debug = true;
        struct wanted wanted = {binary->build_id};
        const char *link = dwelf_elf_gnu_debuglink(files->main.elf, &wanted.checksum);
        try_build_id(&files->debug, &wanted);
        if (link)
            try_link(&files->debug, files->main.path, link, &wanted);
    }
    return files->debug.elf;
}

/* libdw's own handler would exit without restoring the terminal. */
__attribute__((noreturn)) static void out_of_memory(void)
{
    alloc_failed();
}

static Dwarf *begin_dwarf(struct elf_file *file)
{
    file->dwarf = file->elf ? dwarf_begin_elf(file->elf, DWARF_C_READ, NULL) : NULL;
    if (file->dwarf)
        dwarf_new_oom_handler(file->dwarf, out_of_memory);
    return file->dwarf;
}

/* Left without the shared file that it names, libdw would open that path by itself. */
static bool attach_shared(const struct elf_file *file, struct elf_file *shared)
{
    const char *link;
    const void *id;
    const ssize_t size = dwelf_dwarf_gnu_debugaltlink(file->dwarf, &link, &id);
    if (size <= 0)
        return size == 0 && !has_section(file->elf, "debug_sup");
    const struct wanted wanted = {build_id_of((struct text){id, (size_t)size})};
    try_build_id(shared, &wanted);
    try_link(shared, file->path, link, &wanted);
    if (!begin_dwarf(shared) || dwelf_dwarf_gnu_debugaltlink(shared->dwarf, &link, &id) != 0 ||
        has_section(shared->elf, "debug_sup"))
        return false;
    dwarf_setalt(file->dwarf, shared->dwarf);
    return true;
}

Dwarf *binary_dwarf(struct binary *binary)
{
    struct binary_files *files = binary->files;
    if (!files->sought_dwarf) {
        files->sought_dwarf = true;
        const bool is_apart = !has_section(files->main.elf, "debug_info") && binary_debug_file(binary);
        struct elf_file *file = is_apart ? &files->debug : &files->main;
        if (begin_dwarf(file) && attach_shared(file, &files->shared))
            files->dwarf = file->dwarf;
    }
    return files->dwarf;
}

bool binary_has_source(struct binary *binary)
{
    return binary_dwarf(binary) != NULL;
}
