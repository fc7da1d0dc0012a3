#include "formats/symbols/declared.h"

#include "core/base/ids.h"
#include "core/base/scan.h"
#include "formats/symbols/names.h"

/* Units in different folders reach one header as "a/../x.h" and "b/../x.h". */
static void add_plain_path(struct buffer *key, struct text path)
{
    const size_t start = key->length;
    while (path.length) {
        const struct text part = scan_item(&path, '/');
        const size_t last = text_find_last(text_from(buffer_text(key), start), "/");
        if (text_is(part, "..") && last != TEXT_NOT_FOUND && !text_ends(buffer_text(key), "/.."))
            buffer_cut(key, start + last);
        else if (part.length && !text_is(part, "."))
            buffer_printf(key, "/%.*s", TEXT_ARGS(part));
    }
}

/* Without ".isra.0" and the like. Only Rust has dots within a name, and then dollar signs too. */
static struct text without_clone_suffix(struct text symbol)
{
    return text_holds(symbol, "$") ? symbol : text_head(symbol, text_find_byte(symbol, '.'));
}

/* Where the linker has folded equal functions into one, the symbol may be another's. */
static bool could_be_symbol_of(struct text symbol, struct text stem)
{
    scan_literal(&stem, "~");
    if (text_starts(stem, "operator") || text_starts(stem, "{") || text_starts(stem, "<"))
        return true;
    char *wanted = text_copy(stem);
    const bool is_there = text_holds(symbol, wanted);
    free(wanted);
    return is_there;
}

uint32_t declared_add(struct declared_functions *declared, const struct source_function *function,
                      const struct symbol_table *symbols)
{
    struct buffer key = {0};
    buffer_add(&key, (struct text){(const char *)&function->tag, sizeof function->tag});
    buffer_add(&key, function->name);
    buffer_repeat(&key, '\0', 1);
    const size_t path_start = key.length;
    add_plain_path(&key, function->file);
    const uint32_t number = dictionary_add(&declared->keys, buffer_text(&key));
    const struct text path = text_from(buffer_text(&key), path_start + !text_starts(function->file, "/"));
    if (number == declared->list.count)
        array_push(&declared->list,
                   (struct function_spec){.name = dictionary_keep(&declared->texts, function->name),
                                          .file = dictionary_keep(&declared->texts, path),
                                          .tag = function->tag,
                                          .line = function->line});
    buffer_free(&key);
    if (function->stem.length)
        id_offer(dictionary_value(&declared->spelled, function->name), number);
    const struct symbol *copy = function->copy ? symbol_table_find(symbols, function->copy) : NULL;
    if (copy && could_be_symbol_of(text_of(copy->name), function->stem))
        declared->list.items[number].name = without_clone_suffix(text_of(copy->name));
    return number;
}

uint32_t declared_find(const struct declared_functions *declared, const struct symbol *symbol)
{
    struct buffer name = {0};
    const bool is_mangled = declared->spelled.entries.count && names_clean(symbol->name, &name);
    const uint32_t entry = is_mangled ? dictionary_find(&declared->spelled, buffer_text(&name)) : NO_ID;
    buffer_free(&name);
    if (entry == NO_ID || declared->spelled.entries.items[entry].value == SEVERAL_IDS)
        return NO_ID;
    return declared->spelled.entries.items[entry].value;
}

void declared_free(struct declared_functions *declared)
{
    free(declared->list.items);
    dictionary_free(&declared->keys);
    dictionary_free(&declared->texts);
    dictionary_free(&declared->spelled);
}
