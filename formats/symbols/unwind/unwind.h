/* Goes from a frame to its caller, on a copy of a thread's registers and of the top of its stack. */
#ifndef NCPROF_FORMATS_SYMBOLS_UNWIND_UNWIND_H
#define NCPROF_FORMATS_SYMBOLS_UNWIND_UNWIND_H

#include "formats/symbols/unwind/rule.h"

#define REGISTER_BIT(reg) (UINT64_C(1) << (reg))

struct registers {
    uint64_t values[REGISTER_COUNT];
    uint64_t known; /* a bit for each */
};

static inline void registers_set(struct registers *registers, unsigned reg, uint64_t value)
{
    registers->values[reg] = value;
    registers->known |= REGISTER_BIT(reg);
}

static inline bool registers_know(const struct registers *registers, unsigned reg)
{
    return registers->known & REGISTER_BIT(reg);
}

struct thread_state {
    enum processor processor;
    struct registers registers;
    struct text stack; /* little-endian */
    uint64_t stack_address;
    bool is_return; /* REGISTER_PC follows a call. If not, that very instruction was interrupted. */
};

enum unwind_result {
    UNWOUND,       /* the state is now the caller's */
    UNWIND_ROOT,   /* there is no caller */
    UNWIND_OUTRUN, /* the caller lies past the end of the copy */
    UNWIND_LOST,
};

/* `rule` is that of the state's address, or for a return address of the byte before it. */
enum unwind_result unwind_frame(struct thread_state *state, const struct unwind_rule *rule);

#endif
