/* Finds a binary's debug information, where gdb would look for it. */
#include "formats/symbols/elf/elf_file.h"

#include <elfutils/libdwelf.h>
#include <zlib.h>

#include "formats/symbols/container.h"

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

/* Does nothing if the file is already open. A debuglink can lead back to the stripped file itself. */
static void try_path(struct elf_file *file, const struct buffer *path, const struct wanted *wanted)
{
    if (file->elf || !elf_file_open(file, buffer_string(path), &(struct error){0}))
        return;
    if (!belongs(file, wanted) || elf_has_section(file->elf, ".gnu_debuglink"))
        elf_file_close(file);
}

/* `from` is the path of the file that wants it. */
static void try_build_id(struct elf_file *file, const char *from, const struct wanted *wanted)
{
    if (wanted->build_id.size == 0)
        return;
    struct buffer path = {0};
    build_id_debug_path(&wanted->build_id, &path);
    try_path(file, &path, wanted);
    const struct text root = container_root_in(from);
    buffer_splice(&path, 0, 0, root);
    if (root.length)
        try_path(file, &path, wanted);
    build_id_cache_path(&wanted->build_id, "debug", &path);
    try_path(file, &path, wanted);
    build_id_debuginfod_path(&wanted->build_id, "debuginfo", &path);
    try_path(file, &path, wanted);
    buffer_free(&path);
}

static void try_link(struct elf_file *file, const char *from, const char *link, const struct wanted *wanted)
{
    static const struct {
        const char *before, *after;
    } folders[] = {{"", ""}, {"", ".debug/"}, {DEBUG_FOLDER, ""}};
    const struct text root = container_root_in(from);
    const struct text folder =
        link[0] == '/' ? text_of("") : text_folder(text_from(text_of(from), root.length));
    struct buffer path = {0};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        buffer_set(&path, root);
        buffer_printf(&path, "%s%.*s%s%s", folders[i].before, TEXT_ARGS(folder), folders[i].after, link);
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
        try_build_id(&files->debug, files->main.path, &wanted);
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
    if (file->elf && !file->dwarf)
        file->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    if (file->dwarf)
        dwarf_new_oom_handler(file->dwarf, out_of_memory);
    return file->dwarf;
}

void binary_explain_debug(struct binary *binary, const char *format, ...)
{
    if (binary->files->debug_problem.length)
        return;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&binary->files->debug_problem, format, arguments);
    va_end(arguments);
}

const char *binary_debug_problem(const struct binary *binary)
{
    return buffer_string(&binary->files->debug_problem);
}

#define NO_SOURCE "has no lines or inlined functions, since "

/* libdw inflates the sections that it can when it begins, and passes over the rest. */
static bool open_dwarf(struct binary *binary, struct elf_file *file)
{
    enum { COMPRESSED_BY_ZSTD = 2 };
    const bool has_begun = begin_dwarf(file) != NULL;
    Elf_Scn *section = elf_section_named(file->elf, "debug_info", &(GElf_Shdr){0});
    GElf_Chdr header;
    if (section && gelf_getchdr(section, &header) && header.ch_type == COMPRESSED_BY_ZSTD)
        binary_explain_debug(binary,
                             NO_SOURCE "this elfutils cannot read sections that zstd compressed. Run objcopy "
                                       "--decompress-debug-sections %s",
                             file->path);
    else if (section && (!has_begun || gelf_getchdr(section, &header)))
        binary_explain_debug(binary, NO_SOURCE "the debug information in %s is corrupt.", file->path);
    else if (elf_has_section(file->elf, "debug_sup"))
        binary_explain_debug(
            binary, NO_SOURCE "ncprof cannot read what dwz -5 wrote in %s. Run dwz without -5.", file->path);
    else
        return has_begun;
    return false;
}

/* Left without the shared file that it names, libdw would open that path by itself. */
static bool attach_shared(struct binary *binary, const struct elf_file *file)
{
    struct elf_file *shared = &binary->files->shared;
    const char *link = "a shared file", *further;
    const void *id = NULL;
    const ssize_t size = dwelf_dwarf_gnu_debugaltlink(file->dwarf, &link, &id);
    if (size == 0)
        return true;
    if (size > 0) {
        const struct wanted wanted = {build_id_of((struct text){id, (size_t)size})};
        try_build_id(shared, file->path, &wanted);
        try_link(shared, file->path, link, &wanted);
    }
    if (shared->elf && open_dwarf(binary, shared) &&
        dwelf_dwarf_gnu_debugaltlink(shared->dwarf, &further, &id) == 0) {
        dwarf_setalt(file->dwarf, shared->dwarf);
        return true;
    }
    binary_explain_debug(
        binary, NO_SOURCE "part of its debug information is in %s, which is missing or of another build.",
        link);
    return false;
}

Dwarf *binary_dwarf(struct binary *binary)
{
    struct binary_files *files = binary->files;
    if (!files->sought_dwarf) {
        files->sought_dwarf = true;
        const bool is_apart = !elf_has_section(files->main.elf, "debug_info") && binary_debug_file(binary);
        struct elf_file *file = is_apart ? &files->debug : &files->main;
        if (open_dwarf(binary, file) && attach_shared(binary, file))
            files->dwarf = file->dwarf;
    }
    return files->dwarf;
}

Dwarf_CFI *binary_debug_frames(struct binary *binary)
{
    struct elf_file *file = &binary->files->main;
    if (!elf_has_section(file->elf, "debug_frame") && binary_debug_file(binary))
        file = &binary->files->debug;
    return elf_has_section(file->elf, "debug_frame") && begin_dwarf(file) ? dwarf_getcfi(file->dwarf) : NULL;
}

bool binary_has_source(struct binary *binary)
{
    return binary_dwarf(binary) != NULL;
}
