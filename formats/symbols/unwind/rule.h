/* An unwind rule says how to get from the registers at one address to those of the caller. It is a short
 * program for a stack machine, so that DWARF's expressions need nothing of their own. After the usual
 * "push %rbp" on x86-64 it reads:
 *
 *     REGISTER rsp+16, DEFINE_FRAME      the frame starts where the caller's stack pointer was
 *     REGISTER frame-16, RESTORE rbp
 *     REGISTER frame-8, RESTORE pc
 *
 * Registers have DWARF's numbers. One that a rule does not mention keeps its value. */
#ifndef NCPROF_FORMATS_SYMBOLS_UNWIND_RULE_H
#define NCPROF_FORMATS_SYMBOLS_UNWIND_RULE_H

#include "core/base/dictionary.h"
#include "formats/symbols/processor.h"

enum {
    GENERAL_REGISTERS = 32, /* the most that any of the processors has */
    REGISTER_PC = GENERAL_REGISTERS,
    REGISTER_FRAME, /* DWARF's canonical frame address */
    REGISTER_COUNT,
    ARM64_LINK = 30,
};

struct processor_facts {
    unsigned word_bytes;
    unsigned registers; /* general ones */
    unsigned stack_pointer, frame_pointer;
};

/* Not for PROCESSOR_OTHER. */
const struct processor_facts *processor_facts(enum processor processor);

enum step_kind {
    /* These push. */
    STEP_CONSTANT,
    STEP_REGISTER, /* plus the number */
    STEP_PICK,     /* a copy of what lies `number` below the top */
    /* These change the top. */
    STEP_LOAD, /* `number` bytes, or a word if that is 0 */
    STEP_ADD_CONSTANT,
    STEP_NEGATE,
    STEP_INVERT,
    STEP_ABSOLUTE,
    /* These take two and push one. */
    STEP_ADD,
    STEP_SUBTRACT,
    STEP_MULTIPLY,
    STEP_DIVIDE,
    STEP_REMAINDER,
    STEP_AND,
    STEP_OR,
    STEP_XOR,
    STEP_SHIFT_LEFT,
    STEP_SHIFT_RIGHT,
    STEP_SHIFT_RIGHT_SIGNED,
    STEP_EQUAL,
    STEP_UNEQUAL,
    STEP_LESS,
    STEP_LESS_OR_EQUAL,
    STEP_GREATER,
    STEP_GREATER_OR_EQUAL,
    /* These move things about. */
    STEP_DROP,
    STEP_SINK,    /* the top goes under the `number` that lie below it */
    STEP_JUMP,    /* to the step of that number */
    STEP_JUMP_IF, /* likewise, unless the top, which it takes, is 0 */
    STEP_UNKNOWN, /* what is being worked out cannot be known */
    /* These end an expression, and take its result. */
    STEP_DEFINE_FRAME,
    STEP_RESTORE, /* the caller's register is the word at that address */
    STEP_ASSIGN,  /* the caller's register is that value */
};

/* It has no padding, so that equal rules have equal bytes. */
struct rule_step {
    uint32_t kind, reg;
    uint64_t number;
};

/* A rule without steps is for the outermost function, which has no caller. */
struct unwind_rule {
    bool is_signal; /* the "caller" was interrupted, so its address is no return address */
    uint32_t count;
    struct rule_step steps[];
};

/* Makes rules and owns them. Most addresses share a few hundred. A zeroed book is empty. */
struct rule_book {
    ARRAY(struct unwind_rule *) rules;
    struct dictionary contents; /* numbered as `rules` is */
    ARRAY(struct rule_step) draft;
};

static inline void rule_add(struct rule_book *book, enum step_kind kind, unsigned reg, uint64_t number)
{
    array_push(&book->draft, (struct rule_step){kind, reg, number});
}

/* The position in `rules` of the one that is made of the steps added since the last call. */
uint32_t rule_finish(struct rule_book *book, bool is_signal);

void rule_book_free(struct rule_book *book);

/* Rules for code that no table describes, each as from rule_finish. */

uint32_t rule_of_frame_pointer(struct rule_book *book, enum processor processor);

/* For code that has done nothing since it was called but push that many words. */
uint32_t rule_of_entry(struct rule_book *book, enum processor processor, unsigned pushed);

/* For the two instructions to which a signal handler returns on arm64. */
uint32_t rule_of_arm64_signal(struct rule_book *book);

/* Whether the return address is still in arm64's link register. */
bool rule_uses_link(const struct unwind_rule *rule);

#endif
