#include "formats/read/firefox/frames.h"

#include "core/base/scan.h"
#include "formats/read/common/shape.h"

static struct text string_at(const struct firefox_tables *tables, uint32_t index)
{
    return dictionary_key(&tables->document->strings,
                          index < tables->strings->count ? tables->strings->items[index] : 0);
}

static struct text path_of(const struct firefox_tables *tables, const struct firefox_library *library)
{
    return dictionary_key(&tables->document->strings, library->path ? library->path : library->name);
}

static bool is_kernel(struct text path)
{
    const struct text name = text_base_name(path);
    return text_starts(name, "[kernel") || text_starts(name, "vmlinu") || text_ends(name, ".ko") ||
           text_is(name, "ntoskrnl.exe");
}

static uint32_t unnamed_frame(const struct firefox_tables *tables, const struct firefox_library *library,
                              enum module_kind kind, struct code_address at)
{
    const struct text path = path_of(tables, library);
    const struct module_identity identity = {
        build_id_parse(dictionary_key(&tables->document->strings, library->code_id))};
    return symbolizer_frame(
        tables->symbolizer,
        symbolizer_module(tables->symbolizer, is_kernel(path) ? MODULE_KERNEL_OTHER : kind, path, &identity),
        at);
}

static void place_script(struct function_spec *function, uint32_t line, uint32_t first_column)
{
    function->line = line;
    function->tag = json_position_tag(line, first_column);
}

/* "NAME (URL:LINE:COLUMN)", "URL:LINE:COLUMN" for a script's top level, or "NAME (in LIBRARY) + OFFSET". */
static struct function_spec parse_location(struct text location)
{
    struct function_spec function = {location};
    struct text rest = location, name;
    uint32_t line = 0, first_column = 0;
    if (scan_until(&rest, " (in ", &name) && scan_until(&rest, ")", &function.module)) {
        function.name = name;
        return function;
    }
    rest = location;
    if (text_ends(rest, "]"))
        scan_after_last(&rest, "[", &name);
    const bool has_name = scan_suffix(&rest, ")") && scan_until(&rest, " (", &name);
    if (!scan_line_number(&rest, &line))
        return function;
    for (uint32_t earlier; !first_column && scan_line_number(&rest, &earlier); line = earlier)
        first_column = line;
    function.name = has_name && name.length ? name : location;
    function.file = rest;
    place_script(&function, line, first_column);
    return function;
}

static uint32_t gecko_frame(const struct firefox_tables *tables, uint32_t row, bool is_leaf)
{
    const column *frames = tables->of[FRAMES];
    const struct text location = string_at(tables, cell_index(&frames[COLUMN_LOCATION], row));
    uint64_t address;
    if (text_is(location, "(root)"))
        return NO_ID;
    if (!parse_address(location, &address))
        return builder_frame(tables->builder,
                             (struct frame_spec){parse_location(location),
                                                 .line = json_position(cell(&frames[COLUMN_LINE], row))});
    for (uint32_t i = 0; i < tables->libraries->count; i++) {
        const struct firefox_library *library = &tables->libraries->items[i];
        const double position = (double)address - library->start + library->offset;
        if ((double)address >= library->start && (double)address < library->end && position >= 0 &&
            position < 0x1p53)
            return unnamed_frame(tables, library, MODULE_FILE,
                                 (struct code_address){(uint64_t)position, address, !is_leaf});
    }
    return builder_frame(tables->builder, (struct frame_spec){.address = address});
}

static const struct firefox_library *library_of(const struct firefox_tables *tables, uint32_t frame,
                                                uint32_t function)
{
    uint32_t library = cell_index(&tables->of[FRAMES][COLUMN_LIBRARY], frame);
    if (tables->of[FRAMES][COLUMN_LIBRARY].count == 0)
        library = cell_index(&tables->of[RESOURCES][COLUMN_LIBRARY],
                             cell_index(&tables->of[FUNCTIONS][COLUMN_RESOURCE], function));
    return library < tables->libraries->count ? &tables->libraries->items[library] : NULL;
}

static void add_source(const struct firefox_tables *tables, uint32_t function, struct function_spec *spec)
{
    const column *functions = tables->of[FUNCTIONS];
    uint32_t file = cell_index(&functions[COLUMN_FILE], function);
    if (file == NO_ID)
        file = cell_index(&tables->of[SOURCES][COLUMN_SOURCE_FILE],
                          cell_index(&functions[COLUMN_SOURCE], function));
    spec->file = string_at(tables, file);
    place_script(spec, json_position(cell(&functions[COLUMN_FIRST_LINE], function)),
                 json_position(cell(&functions[COLUMN_FIRST_COLUMN], function)));
}

/* In the newest files a column of flags says which cells mean anything. Of those, only the address is used.
 */
static uint32_t processed_frame(const struct firefox_tables *tables, uint32_t row)
{
    enum { FLAG_HAS_ADDRESS = 2 };
    const column *frames = tables->of[FRAMES], *functions = tables->of[FUNCTIONS];
    const uint32_t function = cell_index(&frames[COLUMN_FUNCTION], row);
    struct frame_spec spec = {.function.name =
                                  string_at(tables, cell_index(&functions[COLUMN_NAME], function))};
    if (text_is(spec.function.name, "(root)"))
        return NO_ID;
    const bool may_have_address = cell_index(&frames[COLUMN_FLAGS], row) & FLAG_HAS_ADDRESS;
    const struct firefox_library *library = may_have_address ? library_of(tables, row, function) : NULL;
    const uint32_t position = cell_index(&frames[COLUMN_ADDRESS], row);
    uint64_t address;
    if (parse_address(spec.function.name, &address) && library && position != NO_ID)
        return unnamed_frame(tables, library, MODULE_IMAGE, (struct code_address){position, address});
    if (library)
        spec.function.module = path_of(tables, library);
    if (functions[COLUMN_FLAGS].count == 0)
        add_source(tables, function, &spec.function);
    if (frames[COLUMN_FLAGS].count == 0)
        spec.line = json_position(cell(&frames[COLUMN_LINE], row));
    spec.flags = (is_kernel(spec.function.module) ? FRAME_KERNEL : 0) |
                 (cell(&frames[COLUMN_INLINE_DEPTH], row) > 0 ? FRAME_INLINED : 0);
    return builder_frame(tables->builder, spec);
}

uint32_t firefox_frame(const struct firefox_tables *tables, uint32_t row, bool is_leaf)
{
    return tables->of[FRAMES][COLUMN_LOCATION].count ? gecko_frame(tables, row, is_leaf)
                                                     : processed_frame(tables, row);
}
