#include "formats/symbols/unwind/rule.h"

#include <assert.h>

const struct processor_facts *processor_facts(enum processor processor)
{
    static const struct processor_facts facts[] = {
        [PROCESSOR_X86_64] = {.word_bytes = 8, .registers = 16, .stack_pointer = 7, .frame_pointer = 6},
        [PROCESSOR_I386] = {.word_bytes = 4, .registers = 8, .stack_pointer = 4, .frame_pointer = 5},
        [PROCESSOR_ARM64] = {.word_bytes = 8, .registers = 32, .stack_pointer = 31, .frame_pointer = 29},
    };
    assert(processor != PROCESSOR_OTHER);
    return &facts[processor];
}

uint32_t rule_finish(struct rule_book *book, bool is_signal)
{
    const uint32_t count = book->draft.count;
    const size_t bytes = count * sizeof(struct rule_step);
    /* One step more, for a moment, makes the flag part of the key. */
    rule_add(book, STEP_CONSTANT, 0, is_signal);
    const uint32_t number = dictionary_add(
        &book->contents, (struct text){(const char *)book->draft.items, bytes + sizeof(struct rule_step)});
    book->draft.count = 0;
    if (number < book->rules.count)
        return number;
    struct unwind_rule *rule = alloc(1, sizeof *rule + bytes);
    rule->is_signal = is_signal;
    rule->count = count;
    memcpy(rule->steps, book->draft.items, bytes);
    array_push(&book->rules, rule);
    return number;
}

void rule_book_free(struct rule_book *book)
{
    for (uint32_t i = 0; i < book->rules.count; i++)
        free(book->rules.items[i]);
    free(book->rules.items);
    free(book->draft.items);
    dictionary_free(&book->contents);
}

static void define_frame(struct rule_book *book, unsigned base, uint64_t offset)
{
    rule_add(book, STEP_REGISTER, base, offset);
    rule_add(book, STEP_DEFINE_FRAME, 0, 0);
}

static void restore(struct rule_book *book, unsigned reg, uint64_t offset_in_frame)
{
    rule_add(book, STEP_REGISTER, REGISTER_FRAME, offset_in_frame);
    rule_add(book, STEP_RESTORE, reg, 0);
}

uint32_t rule_of_frame_pointer(struct rule_book *book, enum processor processor)
{
    const struct processor_facts *facts = processor_facts(processor);
    const uint64_t word = facts->word_bytes;
    define_frame(book, facts->frame_pointer, 2 * word);
    restore(book, facts->frame_pointer, -(2 * word));
    restore(book, REGISTER_PC, -word);
    return rule_finish(book, false);
}

uint32_t rule_of_entry(struct rule_book *book, enum processor processor, unsigned pushed)
{
    const struct processor_facts *facts = processor_facts(processor);
    const uint64_t word = facts->word_bytes;
    if (processor == PROCESSOR_ARM64) {
        define_frame(book, facts->stack_pointer, pushed * word);
        rule_add(book, STEP_REGISTER, ARM64_LINK, 0);
        rule_add(book, STEP_ASSIGN, REGISTER_PC, 0);
    } else {
        define_frame(book, facts->stack_pointer, (pushed + 1) * word);
        restore(book, REGISTER_PC, -word);
    }
    return rule_finish(book, false);
}

/* Linux's struct rt_sigframe holds x0 to x30, sp and pc, in that order. */
uint32_t rule_of_arm64_signal(struct rule_book *book)
{
    enum { SIGNAL_INFO_BYTES = 128, BEFORE_MACHINE_CONTEXT = 176, FAULT_ADDRESS_BYTES = 8 };
    const struct processor_facts *facts = processor_facts(PROCESSOR_ARM64);
    define_frame(book, facts->stack_pointer,
                 SIGNAL_INFO_BYTES + BEFORE_MACHINE_CONTEXT + FAULT_ADDRESS_BYTES);
    for (unsigned reg = 0; reg < facts->registers; reg++)
        restore(book, reg, (uint64_t)reg * facts->word_bytes);
    restore(book, REGISTER_PC, (uint64_t)facts->registers * facts->word_bytes);
    return rule_finish(book, true);
}

bool rule_uses_link(const struct unwind_rule *rule)
{
    for (uint32_t i = 1; i < rule->count; i++) {
        const struct rule_step *value = &rule->steps[i - 1], *end = &rule->steps[i];
        if (end->kind == STEP_ASSIGN && end->reg == REGISTER_PC)
            return value->kind == STEP_REGISTER && value->reg == ARM64_LINK;
    }
    return false;
}
