#include "formats/read/common/memory_map.h"

#include "core/base/id_map.h"
#include "core/base/scan.h"
#include "formats/read/common/reader_symbols.h"
#include "formats/symbols/address_space.h"

enum { LONGEST_PATH = 4096 };

struct unmapped_frame {
    uint64_t address;
    uint32_t frame;
    bool is_return;
};

struct process {
    struct reader *reader;
    struct symbolizer *symbolizer;
    struct address_space space;
    struct id_map frames[2]; /* by address: of instructions, and of return addresses */
    ARRAY(struct unmapped_frame) pending;
    struct buffer build, path;
};

struct process *process_new(struct reader *reader)
{
    struct process *process = alloc_zeroed(1, sizeof *process);
    process->reader = reader;
    process->symbolizer = reader_new_symbolizer(reader);
    return process;
}

void process_free(struct process *process)
{
    symbolizer_free(process->symbolizer);
    address_space_free(&process->space);
    id_map_free(&process->frames[false]);
    id_map_free(&process->frames[true]);
    free(process->pending.items);
    buffer_free(&process->build);
    buffer_free(&process->path);
    free(process);
}

uint32_t process_frame(struct process *process, uint64_t address, bool is_return)
{
    uint32_t frame = id_map_get(&process->frames[is_return], address);
    if (frame == NO_ID) {
        frame = builder_reserve_frame(process->reader->builder);
        id_map_set(&process->frames[is_return], address, frame);
        array_push(&process->pending, (struct unmapped_frame){address, frame, is_return});
    }
    return frame;
}

static bool scan_range(struct text *line, struct mapping *mapping)
{
    return (scan_address(line, &mapping->start) || scan_hex(line, &mapping->start)) &&
           scan_literal(line, "-") && (scan_address(line, &mapping->end) || scan_hex(line, &mapping->end));
}

static struct text expand_path(struct process *process, struct text path)
{
    if (!scan_literal(&path, "$build"))
        return path;
    buffer_set(&process->path, buffer_text(&process->build));
    buffer_add(&process->path, path);
    return buffer_text(&process->path);
}

static void add_mapping(struct process *process, struct mapping mapping, enum module_kind kind,
                        struct text path, struct module_identity identity)
{
    identity.mapping = mapping_code(&mapping);
    mapping.module = symbolizer_module(process->symbolizer, kind, expand_path(process, path), &identity);
    if (!address_space_map(&process->space, mapping))
        reader_fail(process->reader, "more than the limit of %d mappings", MOST_MAPPINGS);
}

/* "PATH", then perhaps "(@OFFSET)" and a build id. */
static bool read_short_form(struct process *process, struct mapping mapping, struct text rest)
{
    const struct text path = scan_word(&rest);
    if (scan_literal(&rest, "(@") && !(scan_hex(&rest, &mapping.position) && scan_literal(&rest, ")")))
        return false;
    const struct module_identity identity = {build_id_parse(trim(rest))};
    if (path.length)
        add_mapping(process, mapping, MODULE_FILE, path, identity);
    return true;
}

bool process_read_map_line(struct process *process, struct text line)
{
    struct mapping mapping = {0};
    line = trim(line);
    if (scan_literal(&line, "build=")) {
        buffer_set(&process->build, text_head(line, LONGEST_PATH));
        return true;
    }
    if (!scan_range(&line, &mapping))
        return false;
    if (scan_literal(&line, ":"))
        return read_short_form(process, mapping, line);
    const struct text permissions = scan_word(&line);
    struct module_identity identity = {0};
    if (permissions.length != 4 || !scan_hex(&line, &mapping.position) || !scan_word(&line).length ||
        !parse_integer(scan_word(&line), &identity.inode))
        return false;
    identity.code_end = mapping_position(&mapping, mapping.end);
    if (permissions.start[2] == 'x' && line.length)
        add_mapping(process, mapping, MODULE_FILE, line, identity);
    return true;
}

struct text process_path_at(const struct process *process, uint64_t address)
{
    const struct mapping *mapping = address_space_find(&process->space, address);
    return text_of(mapping ? symbolizer_path(process->symbolizer, mapping->module) : "");
}

bool process_finish(struct process *process)
{
    const enum module_kind elsewhere = process->space.mappings.count ? MODULE_UNMAPPED : MODULE_FIXED;
    const uint32_t unmapped =
        symbolizer_module(process->symbolizer, elsewhere, text_of(""), &(struct module_identity){0});
    for (uint32_t i = 0; i < process->pending.count; i++) {
        const struct unmapped_frame pending = process->pending.items[i];
        const struct mapping *mapping = address_space_find(&process->space, pending.address);
        const struct code_address at = {mapping ? mapping_position(mapping, pending.address)
                                                : pending.address,
                                        pending.address, pending.is_return};
        symbolizer_add(process->symbolizer, mapping ? mapping->module : unmapped, at, pending.frame);
    }
    return symbolizer_finish(process->symbolizer);
}
