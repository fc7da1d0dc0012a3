/* Decodes machine code. This is all that ncprof asks of Capstone: capstone.c implements it, or else
 * without_capstone.c. */
#ifndef NCPROF_FORMATS_SYMBOLS_DISASSEMBLER_H
#define NCPROF_FORMATS_SYMBOLS_DISASSEMBLER_H

#include "core/base/error.h"
#include "core/model/code.h"
#include "formats/symbols/processor.h"

struct disassembler;

/* Returns NULL on error, with a whole sentence. `texts` keeps the strings of what it decodes. */
struct disassembler *disassembler_new(enum processor processor, enum syntax syntax, struct dictionary *texts,
                                      struct error *error);
void disassembler_free(struct disassembler *disassembler);

/* The instruction that the bytes, of which there must be one, start with. What it cannot decode comes as
 * data. If a call or jump takes its target from a fixed address, `slot` gets that, and otherwise 0. */
struct instruction disassembler_next(struct disassembler *disassembler, struct text bytes, uint64_t address,
                                     uint64_t *slot);

#endif
