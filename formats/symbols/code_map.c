#include "formats/symbols/code_map.h"

#include "core/base/limits.h"
#include "core/base/sort.h"
#include "formats/symbols/disassembler.h"
#include "formats/symbols/names.h"

struct code_map {
    const struct binary *binary;
    struct symbol_table symbols, entries;
    slot_list slots;
};

static int compare_slots(const void *first, const void *second)
{
    return ORDER_OF(((const struct slot *)first)->address, ((const struct slot *)second)->address);
}

struct code_map *code_map_new(struct binary *binary)
{
    struct code_map *map = alloc_zeroed(1, sizeof *map);
    map->binary = binary;
    binary_read_symbols(binary, &map->symbols);
    binary_read_unwind_entries(binary, &map->entries);
    binary_read_slots(binary, &map->slots);
    symbol_table_prepare(&map->symbols);
    symbol_table_prepare(&map->entries);
    sort_items(map->slots.items, map->slots.count, sizeof(struct slot), compare_slots);
    return map;
}

void code_map_free(struct code_map *map)
{
    if (!map)
        return;
    symbol_table_free(&map->symbols);
    symbol_table_free(&map->entries);
    free(map->slots.items);
    free(map);
}

static const char *keep_name(struct dictionary *texts, const char *name)
{
    struct buffer clean = {0};
    const struct text kept =
        dictionary_keep(texts, names_clean(name, &clean) ? buffer_text(&clean) : text_of(name));
    buffer_free(&clean);
    return kept.start;
}

static void name_target(const struct code_map *map, struct instruction *instruction, uint64_t slot_address,
                        const struct symbol *own, struct dictionary *texts)
{
    const uint32_t at = count_below(map->slots.items, map->slots.count, sizeof(struct slot), slot_address);
    const struct slot *slot =
        at < map->slots.count && map->slots.items[at].address == slot_address ? &map->slots.items[at] : NULL;
    if (slot && *slot->name) {
        instruction->target_name = keep_name(texts, slot->name);
        return;
    }
    if (slot)
        instruction->target = slot->target;
    const struct symbol *target =
        instruction->target ? symbol_table_find(&map->symbols, instruction->target) : NULL;
    if (target && (target != own || (instruction->flow == FLOW_CALL && instruction->target == own->address)))
        instruction->target_name = keep_name(texts, target->name);
}

bool code_map_read(const struct code_map *map, const struct code_request *request, struct code *code,
                   struct task *task, struct error *error)
{
    enum { INSTRUCTION_STEPS = 64 };
    uint64_t address = 0;
    const bool is_code = binary_address_of_offset(map->binary, request->offset, &address);
    const struct symbol *symbol = symbol_table_find(&map->symbols, address);
    if (!symbol)
        symbol = symbol_table_find(&map->entries, address);
    if (!is_code || !symbol)
        return error_set(error, "Neither a symbol nor an unwind entry says where this function starts.");
    *code = (struct code){keep_name(request->texts, symbol->name),
                          request->offset - (address - symbol->address), symbol->size};
    struct text bytes =
        text_head(binary_code(map->binary, code->offset), (size_t)MIN_OF(code->size, SIZE_MAX));
    if (bytes.length <= address - symbol->address)
        return error_set(error,
                         "The file holds debug information, and not the code. Give the program with --exe.");
    if (bytes.length > LIMIT_FUNCTION_BYTES)
        return error_set(error, "This function is longer than the limit of %d MiB.",
                         LIMIT_FUNCTION_BYTES >> 20);
    struct disassembler *disassembler =
        disassembler_new(map->binary->processor, request->syntax, request->texts, error);
    if (!disassembler)
        return false;
    for (uint64_t done = 0, slot;
         done < bytes.length && (done == 0 || task_goes_on(task, INSTRUCTION_STEPS));) {
        struct instruction instruction =
            disassembler_next(disassembler, text_from(bytes, (size_t)done), symbol->address + done, &slot);
        instruction.offset = code->offset + done;
        if (instruction.target || slot)
            name_target(map, &instruction, slot, symbol, request->texts);
        array_push(&code->instructions, instruction);
        done += instruction.size;
    }
    disassembler_free(disassembler);
    return true;
}
