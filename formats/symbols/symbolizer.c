#include "formats/symbols/modules.h"

struct symbolizer *symbolizer_new(struct reader *reader)
{
    struct symbolizer *symbolizer = alloc_zeroed(1, sizeof *symbolizer);
    symbolizer->reader = reader;
    return symbolizer;
}

void symbolizer_free(struct symbolizer *symbolizer)
{
    for (uint32_t i = 0; i < symbolizer->modules.count; i++) {
        struct module *module = &symbolizer->modules.items[i];
        free(module->path);
        free(module->sites.items);
        id_map_free(&module->frames[false]);
        id_map_free(&module->frames[true]);
        buffer_free(&module->problem);
    }
    free(symbolizer->modules.items);
    free(symbolizer->builds.items);
    dictionary_free(&symbolizer->module_keys);
    dictionary_free(&symbolizer->build_paths);
    dictionary_free(&symbolizer->symbols);
    buffer_free(&symbolizer->kernel_release);
    buffer_free(&symbolizer->kernel_anchor);
    binary_close(symbolizer->executable);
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
        array_push(&symbolizer->modules, (struct module){kind, text_copy(path), *identity});
    struct module_identity *known = &symbolizer->modules.items[module].identity;
    known->code_end = MAX_OF(known->code_end, identity->code_end);
    return module;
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

void symbolizer_add(struct symbolizer *symbolizer, uint32_t module, struct place place, uint32_t frame)
{
    const bool is_return = place.is_return && place.position > 0;
    array_push(&symbolizer->modules.items[module].sites,
               (struct site){place.position - is_return, place.address, NULL, frame, is_return});
}

uint32_t symbolizer_frame(struct symbolizer *symbolizer, uint32_t module, struct place place)
{
    struct id_map *frames = &symbolizer->modules.items[module].frames[place.is_return];
    uint32_t frame = id_map_get(frames, place.position);
    if (frame == NO_ID) {
        frame = builder_reserve_frame(symbolizer->reader->builder);
        id_map_set(frames, place.position, frame);
        symbolizer_add(symbolizer, module, place, frame);
    }
    return frame;
}

void symbolizer_add_named(struct symbolizer *symbolizer, const struct frame_spec *spec, uint64_t offset,
                          uint32_t frame)
{
    const uint32_t module =
        symbolizer_module(symbolizer, MODULE_FILE, spec->function.module, &(struct module_identity){0});
    const uint32_t symbol = dictionary_add(&symbolizer->symbols, spec->function.name);
    array_push(
        &symbolizer->modules.items[module].sites,
        (struct site){offset, spec->address, dictionary_key(&symbolizer->symbols, symbol).start, frame});
}

struct frame_spec module_frame(const struct module *module, const struct site *site, struct text name)
{
    return (struct frame_spec){
        .function = {name, text_of(module->kind == MODULE_KERNEL_SYMBOL ? "[kernel]" : module->path)},
        /* Lines are found by this address, so a named frame has that of the call, not of the return. */
        .address = site->address - (name.length && site->is_return),
        .flags = module->kind >= MODULE_KERNEL ? FRAME_KERNEL : 0,
    };
}

void module_define(struct symbolizer *symbolizer, struct site *site, const struct frame_spec *specs,
                   uint32_t count)
{
    builder_define_frame(symbolizer->reader->builder, site->frame, specs, count);
    site->is_named = specs->function.name.length > 0 || specs->line > 0;
}

void module_explain(struct module *module, const char *format, ...)
{
    if (module->problem.length)
        return;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&module->problem, format, arguments);
    va_end(arguments);
}

/* One path can stand for several files: in different containers, or rebuilt while recording. A build id
 * listed by path may then be that of any of them, and only the inode can tell which is on disk. */
static void apply_builds(struct symbolizer *symbolizer)
{
    const uint32_t several = NO_ID - 1;
    struct dictionary files = {0};
    for (uint32_t i = 0; i < symbolizer->modules.count; i++) {
        const struct module *module = &symbolizer->modules.items[i];
        if (module->identity.inode && module->sites.count) {
            uint32_t *file = dictionary_value(&files, text_of(module->path));
            *file = *file == NO_ID ? i : several;
        }
    }
    for (uint32_t i = 0; i < symbolizer->modules.count; i++) {
        struct module *module = &symbolizer->modules.items[i];
        const uint32_t build = *dictionary_value(&symbolizer->build_paths, text_of(module->path));
        module->is_ambiguous =
            module->identity.inode && *dictionary_value(&files, text_of(module->path)) == several;
        if (build != NO_ID && module->identity.build_id.size == 0)
            module->identity.build_id = symbolizer->builds.items[build];
    }
    dictionary_free(&files);
}

static int compare_sites(const void *first, const void *second)
{
    const struct site *a = first, *b = second;
    return a->position != b->position ? ORDER_OF(a->position, b->position) : ORDER_OF(a->frame, b->frame);
}

static void name_module(struct symbolizer *symbolizer, struct module *module)
{
    sort_items(module->sites.items, module->sites.count, sizeof(struct site), compare_sites);
    if (module->kind == MODULE_FILE || module->kind == MODULE_FIXED)
        name_from_binary(symbolizer, module);
    else if (module->kind == MODULE_JIT)
        name_from_perf_map(symbolizer, module);
    else if (module->kind == MODULE_KERNEL_MODULE ||
             (module->kind == MODULE_KERNEL && !name_from_binary(symbolizer, module)))
        name_from_kallsyms(symbolizer, module);
    const struct text name = text_of(module->kind == MODULE_KERNEL_SYMBOL ? module->path : "");
    for (uint32_t i = 0; i < module->sites.count; i++) {
        struct site *site = &module->sites.items[i];
        const struct frame_spec spec =
            module_frame(module, site, site->symbol ? text_of(site->symbol) : name);
        if (!site->is_named)
            module_define(symbolizer, site, &spec, 1);
    }
}

static bool open_executable(struct symbolizer *symbolizer)
{
    const char *path = symbolizer->reader->options->executable;
    if (!path || !binary_is_supported())
        return true;
    symbolizer->executable = binary_open(path, symbolizer->reader->error);
    return symbolizer->executable != NULL;
}

bool symbolizer_finish_named(struct symbolizer *symbolizer)
{
    struct reader *reader = symbolizer->reader;
    apply_builds(symbolizer);
    for (uint32_t i = 0; i < symbolizer->modules.count && reader_ok(reader); i++) {
        if (symbolizer->modules.items[i].sites.count)
            name_module(symbolizer, &symbolizer->modules.items[i]);
        if (!progress_report(reader->options->progress, "finding symbols",
                             (double)i / symbolizer->modules.count))
            error_cancel(reader->error);
    }
    return reader_ok(reader);
}

bool symbolizer_finish(struct symbolizer *symbolizer)
{
    struct reader *reader = symbolizer->reader;
    if (symbolizer->modules.count == 0 || !open_executable(symbolizer) ||
        !symbolizer_finish_named(symbolizer))
        return reader_ok(reader);
    note_unnamed(symbolizer);
    if (symbolizer->executable && !symbolizer->executable_is_matched)
        builder_note(reader->builder,
                     "%s was not used: no sampled code is from a file with its name or its build id.",
                     reader->options->executable);
    if (reader->options->perf_map && !symbolizer->perf_map_is_matched)
        builder_note(reader->builder,
                     "%s was not used: no sampled code of its process was compiled at run time.",
                     reader->options->perf_map);
    return true;
}
