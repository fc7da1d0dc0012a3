/* Stands in for capstone.c where there is no Capstone. No disassembler is made, so the rest is never reached.
 */
#include "formats/symbols/disassembler.h"

struct disassembler *disassembler_new(enum processor processor, enum syntax syntax, struct dictionary *texts,
                                      struct error *error)
{
    (void)processor, (void)syntax, (void)texts;
    error_set(error,
              "This ncprof was built without Capstone (libcapstone-dev), which it needs to show assembly.");
    return NULL;
}

void disassembler_free(struct disassembler *disassembler)
{
    (void)disassembler;
}

struct instruction disassembler_next(struct disassembler *disassembler, struct text bytes, uint64_t address,
                                     uint64_t *slot)
{
    (void)disassembler, (void)bytes, (void)address;
    *slot = 0;
    return (struct instruction){0};
}
