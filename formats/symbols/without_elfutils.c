/* Stands in for elf/ where there is no elfutils. No binary opens, so the rest is never reached. */
#include "formats/symbols/binary.h"

bool binary_is_supported(void)
{
    return false;
}

struct binary *binary_open(const char *path, struct error *error)
{
    error_set(error, "%s: this ncprof was built without elfutils (libdw), which it needs to read symbols",
              path);
    return NULL;
}

void binary_close(struct binary *binary)
{
    (void)binary;
}

bool binary_is_intact(const struct binary *binary)
{
    (void)binary;
    return false;
}

bool binary_read_symbols(struct binary *binary, struct symbol_table *table)
{
    (void)binary, (void)table;
    return false;
}

bool binary_has_source(struct binary *binary)
{
    (void)binary;
    return false;
}

bool binary_find_functions(struct binary *binary, const struct address_query *query,
                           const struct function_visitor *visitor)
{
    (void)binary, (void)query, (void)visitor;
    return true;
}

bool binary_find_lines(struct binary *binary, const struct address_query *query)
{
    (void)binary, (void)query;
    return true;
}

struct binary *binary_open_vdso(void)
{
    return NULL;
}

struct text binary_code(const struct binary *binary, uint64_t offset)
{
    (void)binary, (void)offset;
    return text_of("");
}

void binary_read_unwind_entries(const struct binary *binary, struct symbol_table *table)
{
    (void)binary, (void)table;
}

const struct unwind_rule *binary_unwind_rule(struct binary *binary, uint64_t offset)
{
    (void)binary, (void)offset;
    return NULL;
}

const char *binary_debug_problem(const struct binary *binary)
{
    (void)binary;
    return "";
}

void binary_read_slots(const struct binary *binary, slot_list *slots)
{
    (void)binary, (void)slots;
}
