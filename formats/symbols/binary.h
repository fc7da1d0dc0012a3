/* An executable or shared library, with its separate debug file if one can be found by build id or by
 * debuglink. This is all that ncprof asks of elfutils: elf/ implements it, or else without_elfutils.c.
 * Addresses here are those of the symbol table, before the program is loaded anywhere. */
#ifndef NCPROF_FORMATS_SYMBOLS_BINARY_H
#define NCPROF_FORMATS_SYMBOLS_BINARY_H

#include <sys/stat.h>

#include "core/base/error.h"
#include "core/base/progress.h"
#include "core/model/module.h"
#include "formats/symbols/build_id.h"
#include "formats/symbols/symbol_table.h"
#include "formats/symbols/unwind/rule.h"

/* The smallest page of any system that ELF files are mapped on. */
enum { PAGE_BYTES = 4096 };

/* A part of the file that is loaded into memory. */
struct loaded_segment {
    uint64_t address, offset, file_size, memory_size;
    bool is_code;
};

struct binary {
    enum processor processor;
    unsigned pointer_size; /* 4 or 8 */
    bool is_big_endian;
    bool is_fixed;                 /* it always runs at its own addresses: it is no PIE or library */
    uint64_t code_start, code_end; /* around all executable segments */
    ARRAY(struct loaded_segment) segments;
    struct build_id build_id;
    struct stat status;
    struct binary_files *files;
};

/* False in a build without elfutils, where binary_open always fails and says so. */
bool binary_is_supported(void);

/* Opens only regular files. Returns NULL on error, with a message that starts with the path. */
struct binary *binary_open(const char *path, struct error *error);

/* The code that the running kernel maps into every process like this one, or NULL. */
struct binary *binary_open_vdso(void);

void binary_close(struct binary *binary);

/* Its files are mapped, not copied, so once one has been written over, nothing more may be read of it. */
bool binary_is_intact(const struct binary *binary);

/* How many bytes of code follow that offset in the file. A separate debug file holds none, and its offsets
 * need not be those of the program that ran. */
uint64_t binary_code_from(const struct binary *binary, uint64_t offset);

/* Those bytes, which last until the binary is closed. */
struct text binary_code(const struct binary *binary, uint64_t offset);

/* Each returns false for what is not in its code. */
bool binary_address_of_offset(const struct binary *binary, uint64_t offset, uint64_t *address);
bool binary_offset_of_address(const struct binary *binary, uint64_t address, uint64_t *offset);

/* How its code is mapped if it runs at its own addresses. */
struct code_mapping binary_code_mapping(const struct binary *binary);

/* Adds every symbol that lies in code, unsorted, with local and weak ones and all aliases. The names
 * last until the binary is closed. Returns false if it is stripped, so that only what it exports was
 * added. */
bool binary_read_symbols(struct binary *binary, struct symbol_table *table);

/* Adds a symbol without a name for each stretch of code that has an entry in the unwind table. */
void binary_read_unwind_entries(const struct binary *binary, struct symbol_table *table);

/* A word that the dynamic linker fills with the address of a function: by its name, or else `target`. */
struct slot {
    uint64_t address, target;
    const char *name; /* may be empty; lasts until the binary is closed */
};

typedef ARRAY(struct slot) slot_list;

/* Adds them, unsorted. */
void binary_read_slots(const struct binary *binary, slot_list *slots);

/* The rule for the code at that offset, which lasts until the binary is closed, or NULL if it has none. */
const struct unwind_rule *binary_unwind_rule(struct binary *binary, uint64_t offset);

/* A line of source. The text lasts only for the call that it is passed to. */
struct file_line {
    struct text file;
    uint32_t line; /* 0 if unknown */
};

/* A question about many addresses at once, since debug information is slow to search. */
struct address_query {
    const uint64_t *addresses; /* in rising order */
    uint32_t count;
    /* For lines. `which` is a position in `addresses`. */
    void (*answer)(void *context, uint32_t which, struct file_line found);
    void *context;
    const struct progress *progress;
};

/* Whether there is debug information to answer the two questions below. */
bool binary_has_source(struct binary *binary);

/* Empty, or words to follow the binary's path: what debug information could not be read so far, and the
 * cure. */
const char *binary_debug_problem(const struct binary *binary);

/* A function as the debug information gives it. The texts last only for the call that they are passed to. */
struct source_function {
    struct text name; /* mangled, or else spelled out with its class or enclosing function */

    /* Only where the name may be another function's too, as that of a static function or a closure may. */
    struct text file;
    uint32_t line, tag;

    /* Only where the name was spelled out, since a symbol spells it better. */
    uint64_t copy;    /* the address of its code out of line, or 0 */
    struct text stem; /* the last part of the name, which that symbol should hold */
};

/* Its calls get the context of the query. */
struct function_visitor {
    /* Returns the number by which the function goes from then on. */
    uint32_t (*meet)(void *context, const struct source_function *function);
    /* `call` is where an inlined function is called from, and NULL for the one that holds it. */
    void (*find)(void *context, uint32_t which, uint32_t function, const struct file_line *call);
};

/* Finds each function that runs at an address, outermost first. Returns false if cancelled. */
bool binary_find_functions(struct binary *binary, const struct address_query *query,
                           const struct function_visitor *visitor);

/* Answers with the line of each address that has one. Returns false if cancelled. */
bool binary_find_lines(struct binary *binary, const struct address_query *query);

#endif
