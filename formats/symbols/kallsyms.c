/* Names the kernel's frames from a listing of "ADDRESS TYPE NAME [MODULE]" lines: the running kernel's
 * if that is the one recorded, or else the copy in perf's build-id cache. */
#include "formats/symbols/symbolizer_parts.h"

#include <sys/utsname.h>
#include <unistd.h>

#include "core/base/scan.h"
#include "formats/input/files.h"

struct kernel_listing {
    struct dictionary owners; /* "" for the kernel itself, and "[name]" for a module */
    ARRAY(struct symbol_table) tables;
    uint64_t shift; /* from the listing's addresses to the recorded ones */
};

/* The kernel takes some 40 ms to write its listing, so that is read on a thread, which has all this to
 * itself. */
struct kernel_symbols {
    struct module_identity recorded;
    char *anchor; /* the symbol at the recorded start */
    bool is_running;
    struct kernel_listing listing;
    pthread_t thread;
    bool has_thread;
};

static void empty(struct kernel_listing *listing)
{
    for (uint32_t i = 0; i < listing->tables.count; i++)
        symbol_table_free(&listing->tables.items[i]);
    free(listing->tables.items);
    dictionary_free(&listing->owners);
    *listing = (struct kernel_listing){0};
}

static void await_listing(struct kernel_symbols *kernel)
{
    if (kernel->has_thread)
        pthread_join(kernel->thread, NULL);
    kernel->has_thread = false;
}

void kernel_symbols_free(struct kernel_symbols *kernel)
{
    if (!kernel)
        return;
    await_listing(kernel);
    empty(&kernel->listing);
    free(kernel->anchor);
    free(kernel);
}

static void read_line(void *context, struct text line)
{
    struct kernel_listing *listing = context;
    uint64_t address;
    if (!scan_hex(&line, &address) || address == 0)
        return;
    const struct text type = scan_word(&line), name = scan_word(&line);
    if (type.length != 1 || !strchr("tTwW", type.start[0]) || name.length == 0 || name.start[0] == '$')
        return;
    const uint32_t owner = dictionary_add(&listing->owners, scan_word(&line));
    if (owner == listing->tables.count)
        array_push(&listing->tables, (struct symbol_table){0});
    struct symbol_table *table = &listing->tables.items[owner];
    /* Of aliases, perf shows the one listed last: __x64_sys_vfork, and not __ia32_sys_vfork. */
    if (table->symbols.count && array_last(&table->symbols).address == address)
        array_last(&table->symbols).binding = SYMBOL_WEAK;
    const struct symbol symbol = {address, symbol_table_keep_name(table, name), .limit = UINT64_MAX};
    array_push(&table->symbols, symbol);
}

static struct symbol_table *table_of(const struct kernel_listing *listing, struct text owner)
{
    const uint32_t number = dictionary_find(&listing->owners, owner);
    return number < listing->tables.count ? &listing->tables.items[number] : NULL;
}

/* Whether a file of ELF notes under /sys holds the build id. */
static bool notes_hold(const char *path, const struct build_id *id)
{
    static const char owner[] = "GNU";
    char notes[4096];
    const ssize_t size = file_read_head(path, notes, sizeof notes);
    for (ssize_t at = 0; at + (ssize_t)(sizeof owner + id->size) <= size; at += 4)
        if (memcmp(notes + at, owner, sizeof owner) == 0 &&
            memcmp(notes + at + sizeof owner, id->bytes, id->size) == 0)
            return true;
    return false;
}

/* NULL if the recording does not say where the kernel was. */
static const struct recorded_module *find_core(const struct symbolizer *symbolizer)
{
    const struct recorded_module *core = NULL;
    for (uint32_t i = 0; i < symbolizer->modules.count; i++)
        if (symbolizer->modules.items[i].kind == MODULE_KERNEL)
            core = &symbolizer->modules.items[i];
    return core;
}

/* A streamed recording has no build ids, and only its release tells which kernel it was. */
bool kernel_is_running(const struct symbolizer *symbolizer)
{
    const struct recorded_module *core = find_core(symbolizer);
    struct utsname system;
    if (core && core->identity.build_id.size)
        return notes_hold("/sys/kernel/notes", &core->identity.build_id);
    return uname(&system) >= 0 && text_is(buffer_text(&symbolizer->kernel_release), system.release);
}

static bool read_listing(struct kernel_symbols *kernel, const char *path)
{
    struct kernel_listing *listing = &kernel->listing;
    empty(listing);
    if (!file_visit_lines(path, read_line, listing, NULL, &(struct error){0}))
        return false;
    const struct symbol_table *table = table_of(listing, text_of(""));
    const struct symbol *anchor = table ? symbol_table_named(table, kernel->anchor) : NULL;
    if (!anchor)
        return false;
    listing->shift = kernel->recorded.start - anchor->address;
    for (uint32_t i = 0; i < listing->tables.count; i++)
        symbol_table_prepare(&listing->tables.items[i]);
    return true;
}

static void *load(void *context)
{
    struct kernel_symbols *kernel = context;
    kernel->is_running =
        kernel->is_running && read_listing(kernel, "/proc/kallsyms") && !kernel->listing.shift;
    if (kernel->is_running)
        return NULL;
    struct buffer path = {0};
    build_id_cache_path(&kernel->recorded.build_id, "kallsyms", &path);
    if (kernel->recorded.build_id.size == 0 || !read_listing(kernel, buffer_string(&path)))
        empty(&kernel->listing);
    buffer_free(&path);
    return NULL;
}

void kernel_symbols_start(struct symbolizer *symbolizer)
{
    if (symbolizer->kernel)
        return;
    struct kernel_symbols *kernel = symbolizer->kernel = alloc_zeroed(1, sizeof *kernel);
    const struct recorded_module *core = find_core(symbolizer);
    if (!core || core->identity.start == 0)
        return;
    kernel->recorded = core->identity;
    kernel->anchor = text_copy(buffer_text(&symbolizer->kernel_anchor));
    kernel->is_running = kernel_is_running(symbolizer);
    kernel->has_thread = parallel_start_thread(&kernel->thread, load, kernel);
    if (!kernel->has_thread)
        load(kernel);
}

/* From "/lib/modules/6.1/kernel/snd-pcm.ko.xz" or "[snd_pcm]" to "snd_pcm". */
static void add_module_name(const struct recorded_module *module, struct buffer *to)
{
    struct text name = text_base_name(text_of(module->path));
    scan_literal(&name, "[");
    for (size_t i = 0; i < name.length && !strchr(".]", name.start[i]); i++)
        buffer_add(to, name.start[i] == '-' ? text_of("_") : (struct text){name.start + i, 1});
}

/* A module can be reloaded elsewhere, or rebuilt, under the same kernel. */
static const struct symbol_table *loaded_module(const struct kernel_symbols *kernel,
                                                const struct recorded_module *module)
{
    struct buffer owner = {0}, notes = {0};
    buffer_add_string(&owner, "[");
    add_module_name(module, &owner);
    buffer_printf(&notes, "/sys/module/%s/notes/.note.gnu.build-id", buffer_string(&owner) + 1);
    buffer_add_string(&owner, "]");
    const struct symbol_table *table = table_of(&kernel->listing, buffer_text(&owner));
    const struct build_id *id = &module->identity.build_id;
    const bool is_same = table && kernel->listing.shift == 0 &&
                         table->symbols.items[0].address - module->identity.start < PAGE_BYTES &&
                         (!kernel->is_running || id->size == 0 || notes_hold(buffer_string(&notes), id));
    buffer_free(&owner);
    buffer_free(&notes);
    return is_same ? table : NULL;
}

void name_from_kallsyms(struct symbolizer *symbolizer, struct recorded_module *module)
{
    kernel_symbols_start(symbolizer);
    await_listing(symbolizer->kernel);
    const struct kernel_symbols *kernel = symbolizer->kernel;
    const struct symbol_table *table = module->kind == MODULE_KERNEL ? table_of(&kernel->listing, text_of(""))
                                                                     : loaded_module(kernel, module);
    if (!table) {
        module_explain(module, "/proc/kallsyms does not show that code at the recorded addresses. Record and "
                               "open the profile as root, on the same machine and before it restarts, or "
                               "bring the symbols along with perf archive.");
        return;
    }
    module_explain(module, "The kernel lists no symbol for those addresses.");
    for (uint32_t i = 0; i < module->lookups.count; i++) {
        struct address_lookup *lookup = &module->lookups.items[i];
        const struct symbol *symbol = symbol_table_find(table, lookup->position - kernel->listing.shift);
        /* Nothing says where the kernel's last symbol ends, whereas a module ends with its mapping. */
        if (!symbol || (module->kind == MODULE_KERNEL && symbol == &array_last(&table->symbols)))
            continue;
        const struct frame_spec spec = module_frame(symbolizer, module, lookup, text_of(symbol->name));
        module_define(symbolizer, lookup, &spec, 1);
    }
}
