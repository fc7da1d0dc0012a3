/* Function symbols, and the search for the one that holds an address. A zeroed table is empty. */
#ifndef NCPROF_FORMATS_SYMBOLS_SYMBOL_TABLE_H
#define NCPROF_FORMATS_SYMBOLS_SYMBOL_TABLE_H

#include "core/base/dictionary.h"

/* In the order in which aliases are preferred. */
enum symbol_binding { SYMBOL_GLOBAL, SYMBOL_LOCAL, SYMBOL_WEAK };

enum symbol_kind {
    SYMBOL_FUNCTION,
    SYMBOL_LABEL, /* a place in code that has no type, as in assembly */
    SYMBOL_STUB,  /* made up for an entry of the procedure linkage table: "memcpy@plt" */
};

struct symbol {
    uint64_t address;
    const char *name; /* still mangled */
    uint64_t size;    /* 0 if the file does not say */
    uint64_t limit;   /* without a size, it reaches the next symbol or this address, whichever is first */
    enum symbol_binding binding;
    enum symbol_kind kind;
};

struct symbol_table {
    ARRAY(struct symbol) symbols;
    struct dictionary names; /* those that nobody else keeps */
};

/* A copy of the name, which lasts as long as the table. */
const char *symbol_table_keep_name(struct symbol_table *table, struct text name);

/* Sorts by address, leaves only the best of each set of aliases, and gives every symbol a size. */
void symbol_table_prepare(struct symbol_table *table);

/* In a prepared table, the symbol that holds the address, or NULL. */
const struct symbol *symbol_table_find(const struct symbol_table *table, uint64_t address);

/* The first symbol of that name, or NULL. Aliases can be found only before the table is prepared. */
const struct symbol *symbol_table_named(const struct symbol_table *table, const char *name);

void symbol_table_free(struct symbol_table *table);

#endif
