/* Turns what libdw reads in .eh_frame and .debug_frame into rules, once for each address. */
#include "formats/symbols/elf/elf_file.h"

#include <dwarf.h>

#include "core/base/id_map.h"
#include "formats/symbols/elf/symbols.h"
#include "formats/symbols/unwind/rule.h"

/* Compilers and assembly write a dozen at most. */
enum { LONGEST_EXPRESSION = 64 };

struct unwind_tables {
    Dwarf_CFI *for_exceptions; /* may be NULL */
    struct rule_book book;
    struct id_map rules; /* by offset; NO_RULE where no table has one */
};

#define NO_RULE (NO_ID - 1)

/* The operations that have no operand, or one that is used as it is. */
static const struct {
    uint8_t atom, kind, number;
    bool has_operand;
} plain_operations[] = {
    {DW_OP_const1u, STEP_CONSTANT, .has_operand = true},
    {DW_OP_const1s, STEP_CONSTANT, .has_operand = true},
    {DW_OP_const2u, STEP_CONSTANT, .has_operand = true},
    {DW_OP_const2s, STEP_CONSTANT, .has_operand = true},
    {DW_OP_const4u, STEP_CONSTANT, .has_operand = true},
    {DW_OP_const4s, STEP_CONSTANT, .has_operand = true},
    {DW_OP_const8u, STEP_CONSTANT, .has_operand = true},
    {DW_OP_const8s, STEP_CONSTANT, .has_operand = true},
    {DW_OP_constu, STEP_CONSTANT, .has_operand = true},
    {DW_OP_consts, STEP_CONSTANT, .has_operand = true},
    {DW_OP_plus_uconst, STEP_ADD_CONSTANT, .has_operand = true},
    {DW_OP_pick, STEP_PICK, .has_operand = true},
    {DW_OP_dup, STEP_PICK, 0},
    {DW_OP_over, STEP_PICK, 1},
    {DW_OP_swap, STEP_SINK, 1},
    {DW_OP_rot, STEP_SINK, 2},
    {DW_OP_nop, STEP_SINK, 0},
    {DW_OP_drop, STEP_DROP},
    {DW_OP_deref, STEP_LOAD},
    {DW_OP_neg, STEP_NEGATE},
    {DW_OP_not, STEP_INVERT},
    {DW_OP_abs, STEP_ABSOLUTE},
    {DW_OP_plus, STEP_ADD},
    {DW_OP_minus, STEP_SUBTRACT},
    {DW_OP_mul, STEP_MULTIPLY},
    {DW_OP_div, STEP_DIVIDE},
    {DW_OP_mod, STEP_REMAINDER},
    {DW_OP_and, STEP_AND},
    {DW_OP_or, STEP_OR},
    {DW_OP_xor, STEP_XOR},
    {DW_OP_shl, STEP_SHIFT_LEFT},
    {DW_OP_shr, STEP_SHIFT_RIGHT},
    {DW_OP_shra, STEP_SHIFT_RIGHT_SIGNED},
    {DW_OP_eq, STEP_EQUAL},
    {DW_OP_ne, STEP_UNEQUAL},
    {DW_OP_lt, STEP_LESS},
    {DW_OP_le, STEP_LESS_OR_EQUAL},
    {DW_OP_gt, STEP_GREATER},
    {DW_OP_ge, STEP_GREATER_OR_EQUAL},
};

struct translation {
    struct rule_book *book;
    enum processor processor;
    Dwarf_Frame *frame;
};

struct expression {
    Dwarf_Op *operations;
    size_t count;
};

/* On x86, the program counter comes right after the general registers. */
static struct rule_step register_step(const struct translation *translation, uint64_t reg, uint64_t offset)
{
    const unsigned general = processor_facts(translation->processor)->registers;
    if (reg > general)
        return (struct rule_step){STEP_UNKNOWN};
    return (struct rule_step){STEP_REGISTER, reg == general ? REGISTER_PC : (uint32_t)reg, offset};
}

/* DWARF counts a jump in bytes. `first` is where the expression starts in the rule. */
static struct rule_step jump_step(struct expression expression, const Dwarf_Op *jump, uint32_t first)
{
    enum { JUMP_BYTES = 3 };
    const uint64_t target = jump->offset + JUMP_BYTES + (uint64_t)(int16_t)jump->number;
    size_t at = 0;
    /* libdw gives the operations that it adds an offset of -1. */
    while (at < expression.count && (int64_t)expression.operations[at].offset < (int64_t)target)
        at++;
    return (struct rule_step){jump->atom == DW_OP_skip ? STEP_JUMP : STEP_JUMP_IF, 0, first + at};
}

static struct rule_step translate(const struct translation *translation, const Dwarf_Op *operation)
{
    const unsigned atom = operation->atom;
    if (atom == DW_OP_call_frame_cfa)
        return (struct rule_step){STEP_REGISTER, REGISTER_FRAME};
    if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
        return (struct rule_step){STEP_CONSTANT, 0, atom - DW_OP_lit0};
    if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
        return register_step(translation, atom - DW_OP_breg0, operation->number);
    if (atom == DW_OP_bregx || atom == DW_OP_regx)
        return register_step(translation, operation->number, atom == DW_OP_bregx ? operation->number2 : 0);
    if (atom == DW_OP_deref_size && operation->number <= sizeof(uint64_t))
        return (struct rule_step){STEP_LOAD, 0, operation->number};
    for (size_t i = 0; i < COUNT_OF(plain_operations); i++)
        if (plain_operations[i].atom == atom)
            return (struct rule_step){plain_operations[i].kind, 0,
                                      plain_operations[i].has_operand ? operation->number
                                                                      : plain_operations[i].number};
    return (struct rule_step){STEP_UNKNOWN};
}

/* Returns whether the result is a value, and not the address of one. */
static bool add_expression(const struct translation *translation, struct expression expression)
{
    struct rule_book *book = translation->book;
    if (expression.count == 0 || expression.count > LONGEST_EXPRESSION) {
        rule_add(book, STEP_UNKNOWN, 0, 0);
        return true;
    }
    const unsigned last = expression.operations[expression.count - 1].atom;
    expression.count -= last == DW_OP_stack_value;
    const uint32_t first = book->draft.count;
    for (size_t i = 0; i < expression.count; i++) {
        const Dwarf_Op *operation = &expression.operations[i];
        const bool is_jump = operation->atom == DW_OP_skip || operation->atom == DW_OP_bra;
        array_push(&book->draft,
                   is_jump ? jump_step(expression, operation, first) : translate(translation, operation));
    }
    return last == DW_OP_stack_value || last == DW_OP_regx;
}

enum recovery { RECOVERY_ADDED, RECOVERY_SAME, RECOVERY_UNDEFINED };

/* Adds the steps that give the caller's register `to`, from the table's column. */
static enum recovery add_recovery(const struct translation *translation, unsigned column, unsigned to)
{
    Dwarf_Op room[3];
    struct expression expression = {0};
    const bool is_read = dwarf_frame_register(translation->frame, (int)column, room, &expression.operations,
                                              &expression.count) == 0;
    if (is_read && expression.count == 0)
        return expression.operations ? RECOVERY_UNDEFINED : RECOVERY_SAME;
    const bool is_value = add_expression(translation, is_read ? expression : (struct expression){0});
    rule_add(translation->book, is_value ? STEP_ASSIGN : STEP_RESTORE, to, 0);
    return RECOVERY_ADDED;
}

static uint32_t rule_of_frame(const struct translation *translation)
{
    struct rule_book *book = translation->book;
    const struct processor_facts *facts = processor_facts(translation->processor);
    bool is_signal = false;
    const unsigned return_column = (unsigned)dwarf_frame_info(translation->frame, NULL, NULL, &is_signal);
    struct expression frame = {0};
    if (dwarf_frame_cfa(translation->frame, &frame.operations, &frame.count) != 0)
        frame.count = 0;
    add_expression(translation, frame);
    rule_add(book, STEP_DEFINE_FRAME, 0, 0);
    /* libdw calls some registers undefined that the table leaves alone, so only a recovery counts. */
    for (unsigned reg = 0; reg < facts->registers; reg++)
        if (reg != return_column)
            add_recovery(translation, reg, reg);
    const enum recovery recovery = add_recovery(translation, return_column, REGISTER_PC);
    if (recovery == RECOVERY_UNDEFINED)
        book->draft.count = 0;
    if (recovery == RECOVERY_SAME && return_column < facts->registers) {
        rule_add(book, STEP_REGISTER, return_column, 0);
        rule_add(book, STEP_ASSIGN, REGISTER_PC, 0);
    }
    return rule_finish(book, is_signal);
}

static uint32_t rule_in_table(struct binary *binary, Dwarf_CFI *table, uint64_t address)
{
    struct translation translation = {&binary->files->unwind->book, binary->processor};
    if (!table || dwarf_cfi_addrframe(table, address, &translation.frame) != 0)
        return NO_RULE;
    const uint32_t rule = rule_of_frame(&translation);
    free(translation.frame);
    return rule;
}

/* Newer kernels give it no entry. `offset` is that of one of its two instructions, or of the byte before. */
static bool is_arm64_signal_return(const struct binary *binary, uint64_t offset)
{
    static const struct text code = {"\x68\x11\x80\xd2\x01\x00\x00\xd4", 8}; /* mov x8, #139; svc #0 */
    const uint64_t start = (offset + 1) & ~UINT64_C(3);
    return binary->processor == PROCESSOR_ARM64 &&
           (text_starts_with(binary_code(binary, start), code) ||
            (start == offset && text_starts_with(binary_code(binary, start - 4), code)));
}

/* Only GNU's linkers describe their stubs, and only on x86. There, a stub that has not been bound yet pushes
 * a word and jumps to the first, which pushes another. */
static uint32_t rule_of_stub(struct binary *binary, uint64_t address)
{
    enum { STUB_BYTES = 16, AFTER_FIRST_PUSH = 6, AFTER_PUSH = 11 };
    GElf_Shdr section;
    if (!elf_stubs_around(binary->files->main.elf, address, &section))
        return NO_RULE;
    const uint64_t at = address - section.sh_addr;
    unsigned pushed = 0;
    if (binary->processor != PROCESSOR_ARM64 &&
        text_is(text_of(elf_section_name(binary->files->main.elf, &section)), ".plt"))
        pushed = at < STUB_BYTES ? 1 + (at >= AFTER_FIRST_PUSH) : at % STUB_BYTES >= AFTER_PUSH;
    return rule_of_entry(&binary->files->unwind->book, binary->processor, pushed);
}

static uint32_t work_out_rule(struct binary *binary, uint64_t offset)
{
    struct unwind_tables *tables = binary->files->unwind;
    uint64_t address;
    if (!binary_address_of_offset(binary, offset, &address))
        return NO_RULE;
    if (is_arm64_signal_return(binary, offset))
        return rule_of_arm64_signal(&tables->book);
    uint32_t rule = rule_in_table(binary, tables->for_exceptions, address);
    if (rule == NO_RULE)
        rule = rule_of_stub(binary, address);
    if (rule == NO_RULE)
        rule = rule_in_table(binary, binary_debug_frames(binary), address);
    return rule;
}

const struct unwind_rule *binary_unwind_rule(struct binary *binary, uint64_t offset)
{
    struct binary_files *files = binary->files;
    if (binary->processor == PROCESSOR_OTHER)
        return NULL;
    if (!files->unwind) {
        files->unwind = alloc_zeroed(1, sizeof *files->unwind);
        files->unwind->for_exceptions = dwarf_getcfi_elf(files->main.elf);
    }
    uint32_t rule = id_map_get(&files->unwind->rules, offset);
    if (rule == NO_ID) {
        rule = work_out_rule(binary, offset);
        id_map_set(&files->unwind->rules, offset, rule);
    }
    return rule == NO_RULE ? NULL : files->unwind->book.rules.items[rule];
}

void unwind_tables_free(struct unwind_tables *tables)
{
    if (!tables)
        return;
    dwarf_cfi_end(tables->for_exceptions);
    rule_book_free(&tables->book);
    id_map_free(&tables->rules);
    free(tables);
}
