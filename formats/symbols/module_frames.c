/* Says where a lookup's frame is: in which of the profile's modules, and at which offset. */
#include "formats/symbols/symbolizer_parts.h"

#include <assert.h>

static bool is_kernel(enum module_kind kind)
{
    return kind == MODULE_KERNEL || kind == MODULE_KERNEL_MODULE || kind == MODULE_KERNEL_OTHER ||
           kind == MODULE_KERNEL_SYMBOL;
}

bool module_address(const struct recorded_module *module, const struct address_lookup *lookup,
                    uint64_t *address)
{
    assert(module->binary);
    if (lookup->position == NO_POSITION)
        return false;
    if (module->kind == MODULE_FILE)
        return binary_code_from(module->binary, lookup->position) > 0 &&
               binary_address_of_offset(module->binary, lookup->position, address);
    *address = lookup->position - module->shift;
    if (module->kind == MODULE_IMAGE && module->binary->segments.count)
        *address += module->binary->segments.items[0].address;
    return true;
}

static bool find_offset(const struct recorded_module *module, const struct address_lookup *lookup,
                        uint64_t *offset)
{
    if (module->kind == MODULE_FILE) {
        *offset = lookup->position;
        return lookup->position != NO_POSITION;
    }
    uint64_t address;
    return module->binary && module_address(module, lookup, &address) &&
           binary_offset_of_address(module->binary, address, offset);
}

static uint32_t module_in_profile(struct symbolizer *symbolizer, struct recorded_module *module)
{
    if (module->id != NO_MODULE)
        return module->id;
    struct buffer build_id = {0};
    build_id_print(module->binary ? &module->binary->build_id : &module->identity.build_id, &build_id);
    const bool is_given = !module->path[0] && module->binary && module->binary == symbolizer->executable;
    struct module_spec spec = {text_of(is_given ? symbolizer->options.executable : module->path),
                               buffer_text(&build_id), module->identity.mapping};
    if (module->binary)
        binary_store_attach(symbolizer->options.binaries, module->binary, &spec);
    else
        spec.trouble = buffer_text(&module->problem);
    if (module->binary && spec.mapping.size == 0) {
        spec.mapping = binary_code_mapping(module->binary);
        spec.mapping.address += module->shift;
    }
    module->id = builder_module(symbolizer->builder, spec);
    buffer_free(&build_id);
    return module->id;
}

struct frame_spec module_frame(struct symbolizer *symbolizer, struct recorded_module *module,
                               const struct address_lookup *lookup, struct text name)
{
    struct frame_spec spec = {
        .function = {name, text_of(module->kind == MODULE_KERNEL_SYMBOL ? "[kernel]" : module->path)},
        /* A function without a name is called by the address that the profiler would show. */
        .address = lookup->address - (name.length && lookup->is_return),
        .flags = is_kernel(module->kind) ? FRAME_KERNEL : 0,
    };
    if (find_offset(module, lookup, &spec.offset))
        spec.module = module_in_profile(symbolizer, module);
    return spec;
}
