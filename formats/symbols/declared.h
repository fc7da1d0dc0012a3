/* The functions that a binary's debug information tells of. A function is one, however many units hold it,
 * and whether it is inlined or has code of its own. A zeroed set is empty. */
#ifndef NCPROF_FORMATS_SYMBOLS_DECLARED_H
#define NCPROF_FORMATS_SYMBOLS_DECLARED_H

#include "core/model/builder.h"
#include "formats/symbols/binary.h"

struct declared_functions {
    ARRAY(struct function_spec) list; /* without modules */
    struct dictionary keys;           /* numbered as `list` is */
    struct dictionary texts;
    struct dictionary spelled; /* from a name that was spelled out to its function, if it has only one */
};

/* Finds the function, or adds it. `symbols` is prepared, and must outlast the set. */
uint32_t declared_add(struct declared_functions *declared, const struct source_function *function,
                      const struct symbol_table *symbols);

/* The function of a symbol that has no debug information, or NO_ID. g++ drops it from the code of a
 * function that equals another's, and keeps it for the inlined calls. */
uint32_t declared_find(const struct declared_functions *declared, const struct symbol *symbol);

void declared_free(struct declared_functions *declared);

#endif
