/* Names code that was compiled at run time, from the runtime's list of "START SIZE NAME" lines. */
#include "formats/symbols/symbolizer_parts.h"

#include <inttypes.h>

#include "core/base/scan.h"
#include "core/base/sort.h"
#include "formats/input/files.h"
#include "formats/symbols/container.h"
#include "formats/symbols/names.h"

struct perf_map {
    const struct recorded_module *module;
    struct dictionary names;
    uint32_t *lookup_names;
};

static bool scan_number(struct text *line, uint64_t *value)
{
    return (scan_address(line, value) || scan_hex(line, value)) && scan_blanks(line);
}

/* A runtime reuses the memory of code that it has thrown away, and the later line wins. */
static void read_line(void *context, struct text line)
{
    struct perf_map *map = context;
    uint64_t start, size;
    if (!scan_number(&line, &start) || !scan_number(&line, &size))
        return;
    scan_suffix(&line, "\r");
    const struct address_lookup *lookups = map->module->lookups.items;
    const uint32_t count = map->module->lookups.count;
    uint32_t name = NO_ID;
    for (uint32_t i = count_below(lookups, count, sizeof *lookups, start);
         i < count && lookups[i].position - start < size; i++) {
        if (name == NO_ID)
            name = dictionary_add(&map->names, line);
        map->lookup_names[i] = name;
    }
}

/* The user's map is for every process, unless its name is that of one of them. */
static bool is_given_for(const struct symbolizer *symbolizer, const struct recorded_module *module)
{
    struct text name = text_base_name(text_of(symbolizer->options.perf_map));
    uint64_t pid;
    if (!scan_literal(&name, "perf-") || !scan_integer(&name, &pid) || pid == module->identity.pid)
        return true;
    for (uint32_t i = 0; i < symbolizer->modules.count; i++)
        if (symbolizer->modules.items[i].kind == MODULE_JIT &&
            symbolizer->modules.items[i].identity.pid == pid)
            return false;
    return true;
}

static void define_lookups(struct symbolizer *symbolizer, struct recorded_module *module,
                           const struct perf_map *map)
{
    for (uint32_t i = 0; i < module->lookups.count; i++) {
        if (map->lookup_names[i] == NO_ID)
            continue;
        struct address_lookup *lookup = &module->lookups.items[i];
        struct frame_spec spec =
            module_frame(symbolizer, module, lookup, dictionary_key(&map->names, map->lookup_names[i]));
        names_split_jit_label(&spec);
        module_define(symbolizer, lookup, &spec, 1);
    }
}

static void add_usual_path(const struct recorded_module *module, struct buffer *path)
{
    const lookup_list *some = module->lookups.count ? &module->lookups : &module->earlier;
    const struct container container = container_of(module->identity.pid, some->items[0].position);
    buffer_printf(path, "%s/tmp/perf-%" PRIu32 ".map", container.root, container.own_pid);
    /* A tool outside may have written it. */
    if (*container.root && stat(buffer_string(path), &(struct stat){0}) != 0) {
        buffer_cut(path, 0);
        buffer_printf(path, "/tmp/perf-%" PRIu32 ".map", module->identity.pid);
    }
}

/* Returns whether it is the user's. */
static bool add_path(const struct symbolizer *symbolizer, const struct recorded_module *module,
                     struct buffer *path)
{
    const bool is_given = symbolizer->options.perf_map && is_given_for(symbolizer, module);
    if (is_given)
        buffer_add_string(path, symbolizer->options.perf_map);
    else
        add_usual_path(module, path);
    return is_given;
}

static uint64_t size_of(const struct buffer *path)
{
    struct stat status;
    return stat(buffer_string(path), &status) == 0 ? (uint64_t)status.st_size : 0;
}

bool perf_map_has_changed(const struct symbolizer *symbolizer, const struct recorded_module *module)
{
    struct buffer path = {0};
    add_path(symbolizer, module, &path);
    const bool has_changed = size_of(&path) != module->map_size;
    buffer_free(&path);
    return has_changed;
}

void name_from_perf_map(struct symbolizer *symbolizer, struct recorded_module *module)
{
    const struct symbolizer_options *options = &symbolizer->options;
    struct buffer path = {0};
    const bool is_given = add_path(symbolizer, module, &path);
    symbolizer->perf_map_is_matched |= is_given;
    module->map_size = size_of(&path);
    struct perf_map map = {module, .lookup_names = alloc_ids(module->lookups.count)};
    struct error error = {0};
    if (file_visit_lines(buffer_string(&path), read_line, &map, options->progress, &error)) {
        define_lookups(symbolizer, module, &map);
        module_explain(module, "%s does not list those addresses.", buffer_string(&path));
    } else if (is_given) {
        error_pass(symbolizer->error, &error, NULL);
    } else {
        module_explain(module,
                       "Cannot read %s. Have the runtime write that map (node --perf-basic-prof, python -X "
                       "perf from 3.12, DOTNET_PerfMapEnabled=1, java -XX:+UnlockDiagnosticVMOptions "
                       "-XX:+DumpPerfMapAtExit, or jcmd PID Compiler.perfmap while it runs), or give it with "
                       "--perf-map.",
                       error.message);
    }
    free(map.lookup_names);
    dictionary_free(&map.names);
    buffer_free(&path);
}
