/* Any bytes as a program. Each function that its unwind table lists is decoded, and unwound from some of its
 * addresses, with the same bytes as the registers and the stack. */
#include <unistd.h>

#include "formats/input/fields.h"
#include "formats/symbols/code_map.h"
#include "formats/symbols/unwind/unwind.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_ENTRIES = 32, MOST_ADDRESSES = 48, STACK_ADDRESS = 0x7000 };

/* Small values point into the stack. */
static struct thread_state state_of(enum processor processor, struct text bytes, uint64_t seed)
{
    struct thread_state state = {processor, .stack = text_from(bytes, seed % bytes.length), STACK_ADDRESS,
                                 seed & 1};
    struct fields fields = {state.stack};
    for (unsigned reg = 0; reg <= REGISTER_PC; reg++)
        registers_set(&state.registers, reg,
                      STACK_ADDRESS + field_number(&fields, reg % 5 == seed % 5 ? 8 : 1));
    return state;
}

static void unwind_in(struct binary *binary, uint64_t start, uint64_t size, struct text bytes)
{
    for (uint64_t offset = start; offset - start < MIN_OF(size, MOST_ADDRESSES); offset++) {
        const struct unwind_rule *rule = binary_unwind_rule(binary, offset);
        if (!rule)
            continue;
        struct thread_state state = state_of(binary->processor, bytes, offset);
        const uint64_t *stack_pointer =
            &state.registers.values[processor_facts(binary->processor)->stack_pointer];
        const uint64_t before = *stack_pointer;
        if (unwind_frame(&state, rule) == UNWOUND && *stack_pointer < before)
            abort();
    }
}

static void decode(const struct code_map *map, uint64_t offset)
{
    struct dictionary texts = {0};
    struct code code = {0};
    const struct code_request request = {offset, offset & 16 ? SYNTAX_INTEL : SYNTAX_ATT, &texts};
    if (code_map_read(map, &request, &code, &(struct task){0}, &(struct error){0}) &&
        code.instructions.count == 0)
        abort();
    free(code.instructions.items);
    dictionary_free(&texts);
}

static void exercise(struct binary *binary, struct text bytes)
{
    struct symbol_table entries = {0};
    binary_read_unwind_entries(binary, &entries);
    struct code_map *map = code_map_new(binary);
    for (uint32_t i = 0; i < MIN_OF(entries.symbols.count, MOST_ENTRIES); i++) {
        uint64_t offset;
        if (!binary_offset_of_address(binary, entries.symbols.items[i].address, &offset))
            continue;
        unwind_in(binary, offset, entries.symbols.items[i].size + 8, bytes);
        decode(map, offset);
    }
    code_map_free(map);
    symbol_table_free(&entries);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = fuzz_file(data, size);
    struct binary *binary = binary_open(path, &(struct error){0});
    if (binary)
        exercise(binary, (struct text){(const char *)data, size});
    binary_close(binary);
    unlink(path);
    return 0;
}
