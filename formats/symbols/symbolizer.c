#include "formats/symbols/symbolizer_parts.h"

#include <assert.h>

#include "core/base/ids.h"

struct symbolizer *symbolizer_new(struct builder *builder, const struct symbolizer_options *options,
                                  struct error *error)
{
    struct symbolizer *symbolizer = alloc(1, sizeof *symbolizer);
    *symbolizer = (struct symbolizer){builder, *options, error};
    symbolizer->options.binaries = binary_store_hold(options->binaries);
    return symbolizer;
}

void symbolizer_free(struct symbolizer *symbolizer)
{
    for (uint32_t i = 0; i < symbolizer->modules.count; i++) {
        struct recorded_module *module = &symbolizer->modules.items[i];
        free(module->path);
        free(module->lookups.items);
        free(module->unnamed.items);
        free(module->earlier.items);
        module_symbols_free(&module->symbols);
        id_map_free(&module->frames[false]);
        id_map_free(&module->frames[true]);
        buffer_free(&module->problem);
    }
    free(symbolizer->modules.items);
    free(symbolizer->builds.items);
    dictionary_free(&symbolizer->module_keys);
    dictionary_free(&symbolizer->build_paths);
    buffer_free(&symbolizer->kernel_release);
    buffer_free(&symbolizer->kernel_anchor);
    binary_store_release(symbolizer->options.binaries);
    kernel_symbols_free(symbolizer->kernel);
    free(symbolizer);
}

uint32_t symbolizer_module(struct symbolizer *symbolizer, enum module_kind kind, struct text path,
                           const struct module_identity *identity)
{
    const uint64_t numbers[] = {kind, identity->inode, identity->start, identity->pid};
    struct buffer key = {0};
    buffer_add(&key, (struct text){(const char *)numbers, sizeof numbers});
    buffer_add(&key, (struct text){(const char *)identity->build_id.bytes, BUILD_ID_BYTES});
    buffer_add(&key, path);
    const uint32_t module = dictionary_add(&symbolizer->module_keys, buffer_text(&key));
    buffer_free(&key);
    if (module == symbolizer->modules.count)
        array_push(&symbolizer->modules, (struct recorded_module){kind, text_copy(path), *identity});
    struct module_identity *known = &symbolizer->modules.items[module].identity;
    known->code_end = MAX_OF(known->code_end, identity->code_end);
    if (identity->mapping.offset < known->mapping.offset) {
        known->mapping = identity->mapping;
        known->mapped_by = identity->mapped_by;
    }
    return module;
}

const char *symbolizer_path(const struct symbolizer *symbolizer, uint32_t module)
{
    return symbolizer->modules.items[module].path;
}

void symbolizer_expect_build(struct symbolizer *symbolizer, struct text path, struct build_id build_id)
{
    uint32_t *build = dictionary_value(&symbolizer->build_paths, path);
    if (*build == NO_ID) {
        *build = symbolizer->builds.count;
        array_push(&symbolizer->builds, build_id);
    }
}

void symbolizer_kernel_release(struct symbolizer *symbolizer, struct text release)
{
    buffer_set(&symbolizer->kernel_release, release);
}

void symbolizer_kernel_anchor(struct symbolizer *symbolizer, struct text anchor)
{
    buffer_set(&symbolizer->kernel_anchor, anchor);
}

void symbolizer_add(struct symbolizer *symbolizer, uint32_t module, struct code_address at, uint32_t frame)
{
    const bool is_return = at.is_return && at.position > 0;
    symbolizer->modules.items[module].is_used = true;
    array_push(&symbolizer->modules.items[module].lookups,
               (struct address_lookup){at.position - is_return, at.address, frame, is_return});
}

uint32_t symbolizer_frame(struct symbolizer *symbolizer, uint32_t module, struct code_address at)
{
    struct id_map *frames = &symbolizer->modules.items[module].frames[at.is_return];
    uint32_t frame = id_map_get(frames, at.position);
    if (frame == NO_ID) {
        frame = builder_reserve_frame(symbolizer->builder);
        id_map_set(frames, at.position, frame);
        symbolizer_add(symbolizer, module, at, frame);
    }
    return frame;
}

void module_define(struct symbolizer *symbolizer, struct address_lookup *lookup,
                   const struct frame_spec *specs, uint32_t count)
{
    builder_define_frame(symbolizer->builder, lookup->frame, specs, count);
    lookup->is_named = specs->function.name.length > 0 || specs->line > 0;
}

void module_explain(struct recorded_module *module, const char *format, ...)
{
    if (module->problem.length)
        return;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&module->problem, format, arguments);
    va_end(arguments);
}

static void apply_build(struct symbolizer *symbolizer, struct recorded_module *module)
{
    const uint32_t build = *dictionary_value(&symbolizer->build_paths, text_of(module->path));
    if (build != NO_ID && module->identity.build_id.size == 0)
        module->identity.build_id = symbolizer->builds.items[build];
}

/* One path can stand for several files: in different containers, or rebuilt while recording. A build id
 * listed by path may then be that of any of them, and only the inode can tell which is on disk. */
static void apply_builds(struct symbolizer *symbolizer)
{
    struct dictionary files = {0};
    for (uint32_t i = 0; i < symbolizer->modules.count; i++) {
        const struct recorded_module *module = &symbolizer->modules.items[i];
        if (module->identity.inode && module->is_used)
            id_offer(dictionary_value(&files, text_of(module->path)), i);
    }
    for (uint32_t i = 0; i < symbolizer->modules.count; i++) {
        struct recorded_module *module = &symbolizer->modules.items[i];
        module->is_ambiguous =
            module->identity.inode && *dictionary_value(&files, text_of(module->path)) == SEVERAL_IDS;
        apply_build(symbolizer, module);
    }
    dictionary_free(&files);
}

static int compare_lookups(const void *first, const void *second)
{
    const struct address_lookup *a = first, *b = second;
    return a->position != b->position ? ORDER_OF(a->position, b->position) : ORDER_OF(a->frame, b->frame);
}

static void name_module(struct symbolizer *symbolizer, struct recorded_module *module)
{
    sort_items(module->lookups.items, module->lookups.count, sizeof(struct address_lookup), compare_lookups);
    if (module->kind == MODULE_FILE || module->kind == MODULE_IMAGE || module->kind == MODULE_FIXED)
        name_from_binary(symbolizer, module);
    else if (module->kind == MODULE_JIT)
        name_from_perf_map(symbolizer, module);
    else if (module->kind == MODULE_KERNEL_MODULE ||
             (module->kind == MODULE_KERNEL && !name_from_binary(symbolizer, module)))
        name_from_kallsyms(symbolizer, module);
    const struct text name = text_of(module->kind == MODULE_KERNEL_SYMBOL ? module->path : "");
    for (uint32_t i = 0; i < module->lookups.count; i++) {
        struct address_lookup *lookup = &module->lookups.items[i];
        if (module->kind == MODULE_JIT)
            array_push(&module->earlier, *lookup);
        if (lookup->is_named)
            continue;
        const struct frame_spec spec = module_frame(symbolizer, module, lookup, name);
        module_define(symbolizer, lookup, &spec, 1);
        if (!lookup->is_named)
            array_push(&module->unnamed, *lookup);
        /* Its callers were found by the tables of what has turned out to be another build. */
        if (module->unwinder && !module->binary)
            builder_forget_callers(symbolizer->builder, lookup->frame);
    }
    module->lookups.count = 0;
    if (!symbolizer->options.is_watched)
        module_symbols_free(&module->symbols);
}

/* A runtime may write its map later, or write it anew. A name that is no longer listed stays. */
static void try_again(const struct symbolizer *symbolizer, struct recorded_module *module)
{
    if (module->earlier.count == 0 || !perf_map_has_changed(symbolizer, module))
        return;
    for (uint32_t i = 0; i < module->earlier.count; i++)
        array_push(&module->lookups, module->earlier.items[i]);
    module->earlier.count = module->unnamed.count = 0;
    buffer_cut(&module->problem, 0);
}

static bool open_executable(struct symbolizer *symbolizer)
{
    const char *path = symbolizer->options.executable;
    if (!path || !binary_is_supported() || symbolizer->executable)
        return true;
    symbolizer->executable = binary_store_open(symbolizer->options.binaries, path, symbolizer->error);
    return symbolizer->executable != NULL;
}

uint32_t symbolizer_adopt(struct symbolizer *symbolizer, uint32_t id, struct text build)
{
    struct recorded_module *module = &symbolizer->modules.items[id];
    assert(module->kind == MODULE_FILE);
    struct module_spec spec = {text_of(module->path), build, module->identity.mapping};
    struct binary *binary = open_executable(symbolizer) ? module_locate(symbolizer, module) : NULL;
    if (binary)
        binary_store_attach(symbolizer->options.binaries, binary, &spec);
    else
        spec.trouble = buffer_text(&module->problem);
    return builder_module(symbolizer->builder, spec);
}

static void seek_unwinder(struct symbolizer *symbolizer, struct recorded_module *module)
{
    module->has_sought_unwinder = true;
    apply_build(symbolizer, module);
    if (open_executable(symbolizer))
        module->unwinder = module_locate(symbolizer, module);
}

struct unwind_advice symbolizer_unwind_advice(struct symbolizer *symbolizer, uint32_t id, uint64_t position,
                                              enum processor processor)
{
    struct recorded_module *module = &symbolizer->modules.items[id];
    if (module->kind != MODULE_FILE)
        return (struct unwind_advice){0};
    if (!module->has_sought_unwinder)
        seek_unwinder(symbolizer, module);
    struct binary *binary = module->unwinder;
    if (binary && binary->processor == processor && binary_code_from(binary, position))
        return (struct unwind_advice){binary_unwind_rule(binary, position)};
    /* The vdso is always built with frame pointers. */
    return (struct unwind_advice){.lacks_binary = !module_is_vdso(module)};
}

static bool goes_on(const struct symbolizer *symbolizer)
{
    return !error_is_set(symbolizer->error) && !builder_problem(symbolizer->builder);
}

void symbolizer_lock(struct symbolizer *symbolizer)
{
    binary_store_lock(symbolizer->options.binaries);
}

void symbolizer_unlock(struct symbolizer *symbolizer)
{
    binary_store_unlock(symbolizer->options.binaries);
}

static bool is_of_kernel(const struct recorded_module *module)
{
    return module->kind == MODULE_KERNEL || module->kind == MODULE_KERNEL_MODULE;
}

static void name_modules(struct symbolizer *symbolizer, bool of_kernel)
{
    for (uint32_t i = 0; i < symbolizer->modules.count && goes_on(symbolizer); i++) {
        struct recorded_module *module = &symbolizer->modules.items[i];
        if (is_of_kernel(module) != of_kernel)
            continue;
        try_again(symbolizer, module);
        symbolizer_lock(symbolizer);
        if (open_executable(symbolizer) && module->lookups.count)
            name_module(symbolizer, module);
        symbolizer_unlock(symbolizer);
        if (!progress_report(symbolizer->options.progress, "finding symbols",
                             of_kernel ? 1 : (double)i / symbolizer->modules.count))
            error_cancel(symbolizer->error);
    }
}

bool symbolizer_name(struct symbolizer *symbolizer)
{
    apply_builds(symbolizer);
    for (uint32_t i = 0; i < symbolizer->modules.count; i++)
        if (is_of_kernel(&symbolizer->modules.items[i]) && symbolizer->modules.items[i].lookups.count)
            kernel_symbols_start(symbolizer);
    name_modules(symbolizer, false);
    name_modules(symbolizer, true);

    return !error_is_set(symbolizer->error);
}

void symbolizer_add_notes(const struct symbolizer *symbolizer, struct builder *builder)
{
    if (symbolizer->modules.count == 0)
        return;
    note_unnamed(symbolizer, builder);
    if (symbolizer->executable && !symbolizer->executable_is_matched)
        builder_note(builder,
                     "%s was not used: no sampled code is from a file with its name or its build id.",
                     symbolizer->options.executable);
    if (symbolizer->options.perf_map && !symbolizer->perf_map_is_matched)
        builder_note(builder, "%s was not used: no sampled code of its process was compiled at run time.",
                     symbolizer->options.perf_map);
}

bool symbolizer_finish(struct symbolizer *symbolizer)
{
    if (!symbolizer_name(symbolizer))
        return false;
    symbolizer_add_notes(symbolizer, symbolizer->builder);
    return true;
}
