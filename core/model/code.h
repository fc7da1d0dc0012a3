/* Machine code, as the store of binaries decodes it. */
#ifndef NCPROF_CORE_MODEL_CODE_H
#define NCPROF_CORE_MODEL_CODE_H

#include "core/base/dictionary.h"

/* Of x86's assembly. Other processors have only one. */
enum syntax { SYNTAX_ATT, SYNTAX_INTEL };

/* Where the processor goes after an instruction. */
enum flow {
    FLOW_ON,
    FLOW_CALL,
    FLOW_BRANCH, /* to the target, or on */
    FLOW_JUMP,
    FLOW_RETURN,
};

struct instruction {
    uint64_t address; /* as objdump shows it */
    uint64_t offset;  /* in the file */
    uint64_t target;  /* of a call or jump; 0 unless the instruction or a relocation says */
    const char *mnemonic, *operands;
    const char *target_name; /* if that is in another function, or is a call of this one; or else empty */
    uint32_t size;
    enum flow flow;
};

/* The instructions of one symbol, or of one entry in the unwind table. */
struct code {
    const char *name; /* empty if it has none */
    uint64_t offset;  /* in the file, of the first instruction */
    uint64_t size;
    ARRAY(struct instruction) instructions;
};

struct code_request {
    uint64_t offset; /* of any byte of the code that is wanted */
    enum syntax syntax;
    struct dictionary *texts; /* keeps the strings of the result */
};

/* False unless the word is "att" or "intel". */
static inline bool syntax_named(struct text word, enum syntax *syntax)
{
    *syntax = text_is(word, "intel") ? SYNTAX_INTEL : SYNTAX_ATT;
    return text_is(word, "intel") || text_is(word, "att");
}

#endif
