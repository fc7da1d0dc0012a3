/* g++ gives no mangled name to a function that is private to its source file, and its own name is bare:
 * "run", "operator()". This spells the whole name from DWARF, as nearly as it can as the demangler would:
 * "(anonymous namespace)::Parser::run(long)", "shade()::{lambda(long)#1}::operator()(long) const". */
#ifndef NCPROF_FORMATS_SYMBOLS_ELF_SPELLING_H
#define NCPROF_FORMATS_SYMBOLS_ELF_SPELLING_H

#include "core/base/buffer.h"
#include "formats/symbols/elf/scopes.h"

/* Returns false if the name has no end, or is too long. Without `with_signature` there is no return type,
 * and there are no parameters. */
bool spell_function(struct outlines *outlines, Dwarf_Die *function, bool with_signature, struct buffer *name);

/* The entry's own name, without template arguments: "get" for "get<int>", and "operator<" as it is. */
struct text spelling_stem(Dwarf_Die *entry);

#endif
