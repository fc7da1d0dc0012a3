/* Finds the binary that a module was, and turns down any that may be another build. */
#include "formats/symbols/symbolizer_parts.h"

#include <inttypes.h>

#include "core/base/scan.h"
#include "formats/symbols/container.h"

/* The kernel marks the path of a file that was removed or replaced while it was mapped. */
static struct text plain_path(const struct recorded_module *module)
{
    struct text path = text_of(module->path);
    scan_suffix(&path, " (deleted)");
    return path;
}

static bool rounds_up_to(uint64_t end, uint64_t rounded)
{
    static const uint64_t page_sizes[] = {4 << 10, 16 << 10, 64 << 10};
    for (size_t i = 0; i < COUNT_OF(page_sizes); i++)
        if (rounded % page_sizes[i] == 0 && rounded - end < page_sizes[i])
            return true;
    return false;
}

/* Code is mapped by whole pages. If it comes first in the file, room for the rest is mapped with it. */
static bool has_layout(const struct binary *binary, uint64_t code_end)
{
    for (uint32_t i = 0; i < binary->segments.count; i++) {
        const struct loaded_segment *segment = &binary->segments.items[i], *first = binary->segments.items;
        if (segment->is_code && rounds_up_to(segment->offset + segment->file_size, code_end))
            return true;
        if (first->is_code &&
            rounds_up_to(segment->address + segment->memory_size - first->address, code_end))
            return true;
    }
    return false;
}

static bool is_newer_than_profile(const struct binary *binary, const struct symbolizer_options *options)
{
    struct stat profile;
    return options->profile_path && options->profile_is_file && stat(options->profile_path, &profile) == 0 &&
           binary->status.st_mtime > profile.st_mtime;
}

/* Why the binary cannot be trusted, or NULL. Without a build id there are only signs, and the user's
 * word for an executable outweighs the weaker ones. */
static const char *objection(const struct symbolizer *symbolizer, const struct recorded_module *module,
                             const struct binary *binary, bool is_given)
{
    const struct module_identity *identity = &module->identity;
    const bool is_same_file = identity->inode && identity->inode == binary->status.st_ino;
    if (module->kind == MODULE_FIXED && !binary->is_fixed)
        return "it can be loaded anywhere, and the profile does not say where it was";
    if (identity->build_id.size && !build_id_same(&identity->build_id, &binary->build_id))
        return "its build id is not the recorded one";
    if (module->is_ambiguous && !is_same_file)
        return "several files ran under that path, and it may be another of them";
    if (identity->build_id.size)
        return NULL;
    if (identity->code_end && !is_same_file && !has_layout(binary, identity->code_end))
        return "its code is not of the recorded size";
    if (!is_given && is_newer_than_profile(binary, &symbolizer->options))
        return "it has changed since the profile was written";
    return NULL;
}

static void refuse(struct recorded_module *module, const char *path, const char *reason)
{
    module->is_refused = true;
    module_explain(module, "%s was not used, because %s. %s", path, reason,
                   module->is_ambiguous ? "Record with perf's --buildid-mmap."
                                        : "Give the build that was profiled with --exe.");
}

/* Only a failure at the recorded path is worth telling; the others are guesses. */
static struct binary *try_path(const struct symbolizer *symbolizer, struct recorded_module *module,
                               const struct buffer *path, bool is_guess)
{
    struct error error = {0};
    struct binary *binary = binary_store_open(symbolizer->options.binaries, buffer_string(path), &error);
    if (!binary) {
        if (!is_guess)
            module_explain(module, "Cannot read %s.%s", error.message,
                           binary_is_supported() ? " Give a copy of it with --exe." : "");
        return NULL;
    }
    const char *reason = objection(symbolizer, module, binary, false);
    if (reason && !is_guess)
        refuse(module, buffer_string(path), reason);
    return reason ? NULL : binary;
}

static bool is_meant(const struct symbolizer *symbolizer, const struct recorded_module *module)
{
    const struct text given = text_of(symbolizer->options.executable);
    if (build_id_same(&module->identity.build_id, &symbolizer->executable->build_id))
        return true;
    return module->kind != MODULE_KERNEL &&
           (!module->path[0] || text_same(text_base_name(given), text_base_name(plain_path(module))));
}

/* In perf's cache, in debuginfod's, or beside the profile. */
static struct binary *find_copy(const struct symbolizer *symbolizer, struct recorded_module *module,
                                struct buffer *path)
{
    build_id_cache_path(&module->identity.build_id, module_is_vdso(module) ? "vdso" : "elf", path);
    struct binary *binary = try_path(symbolizer, module, path, true);
    if (binary)
        return binary;
    build_id_debuginfod_path(&module->identity.build_id, "executable", path);
    binary = try_path(symbolizer, module, path, true);
    if (binary || !symbolizer->options.profile_path)
        return binary;
    buffer_set(path, text_folder(text_of(symbolizer->options.profile_path)));
    buffer_add(path, text_base_name(plain_path(module)));
    return try_path(symbolizer, module, path, true);
}

/* A process in a container meant its own file. But under chroot, /proc gives paths as they are outside. */
static struct binary *find_at_path(const struct symbolizer *symbolizer, struct recorded_module *module,
                                   struct buffer *path)
{
    const struct module_identity *identity = &module->identity;
    const struct text recorded = identity->build_id.size ? plain_path(module) : text_of(module->path);
    const struct container container = container_of(identity->mapped_by, identity->mapping.address);
    buffer_set(path, text_of(container.root));
    buffer_add(path, recorded);
    struct binary *binary = try_path(symbolizer, module, path, false);
    if (binary || !*container.root || (module->is_refused && identity->build_id.size == 0))
        return binary;
    buffer_set(path, recorded);
    return try_path(symbolizer, module, path, true);
}

/* A server often runs on after its program has been replaced. The second path takes root. */
static struct binary *find_in_process(const struct symbolizer *symbolizer, struct recorded_module *module,
                                      struct buffer *path)
{
    const struct module_identity *identity = &module->identity;
    buffer_cut(path, 0);
    buffer_printf(path, "/proc/%" PRIu32 "/exe", identity->mapped_by);
    struct binary *binary = try_path(symbolizer, module, path, true);
    if (binary)
        return binary;
    buffer_cut(path, 0);
    buffer_printf(path, "/proc/%" PRIu32 "/map_files/%" PRIx64 "-%" PRIx64, identity->mapped_by,
                  identity->mapping.address, identity->mapping.address + identity->mapping.size);
    return try_path(symbolizer, module, path, true);
}

/* A kernel has another vdso for 32-bit processes, which lies below 4 GB as all their code does. */
static struct binary *find_own_vdso(const struct symbolizer *symbolizer, const struct recorded_module *module)
{
    struct binary *vdso = binary_store_vdso(symbolizer->options.binaries);
    if (!vdso)
        return NULL;
    if (module->identity.build_id.size)
        return build_id_same(&module->identity.build_id, &vdso->build_id) ? vdso : NULL;
    const bool is_wide = module->identity.mapping.address > UINT32_MAX;
    return is_wide == (vdso->pointer_size == sizeof(uint64_t)) && kernel_is_running(symbolizer) ? vdso : NULL;
}

static struct binary *find_file(const struct symbolizer *symbolizer, struct recorded_module *module,
                                struct buffer *path)
{
    const bool has_id = module->identity.build_id.size > 0;
    struct binary *binary = NULL;
    if (module->path[0] == '/')
        binary = find_at_path(symbolizer, module, path);
    else if (module_is_vdso(module))
        binary = find_own_vdso(symbolizer, module);
    if (!binary && has_id && module->identity.mapped_by)
        binary = find_in_process(symbolizer, module, path);
    if (!binary && has_id)
        binary = find_copy(symbolizer, module, path);
    if (binary)
        return binary;
    if (!binary_is_supported())
        module_explain(module,
                       "This ncprof was built without elfutils (libdw), which it needs to read symbols.");
    else if (module->path[0] == '[')
        module_explain(module, "It is no file, and perf's build-id cache has no copy of it.");
    else
        module_explain(module, "Give the executable with --exe.");
    return NULL;
}

struct binary *module_locate(struct symbolizer *symbolizer, struct recorded_module *module)
{
    const char *given = symbolizer->options.executable;
    const bool is_given = symbolizer->executable && is_meant(symbolizer, module);
    if (is_given) {
        symbolizer->executable_is_matched = true;
        const char *reason = objection(symbolizer, module, symbolizer->executable, true);
        if (!reason)
            return symbolizer->executable;
        refuse(module, given, reason);
    }
    if (module->kind == MODULE_KERNEL)
        return NULL;
    struct buffer path = {0};
    struct binary *binary = find_file(symbolizer, module, &path);
    if (binary && is_given)
        builder_note_as(symbolizer->builder, NOTE_ASIDE,
                        "%s is not the build that was profiled, so %s was used.", given,
                        buffer_string(&path));
    buffer_free(&path);
    return binary;
}
