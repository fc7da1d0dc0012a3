/* What the parts of the symbolizer share. Each source of names defines the frames that it can, and says
 * why if that may not be all of them. */
#ifndef NCPROF_FORMATS_SYMBOLS_SYMBOLIZER_PARTS_H
#define NCPROF_FORMATS_SYMBOLS_SYMBOLIZER_PARTS_H

#include "core/base/id_map.h"
#include "formats/symbols/binary.h"
#include "formats/symbols/symbolizer.h"

/* An address to look up, and the frame that waits for its name. */
struct address_lookup {
    uint64_t position; /* for a return address, of the byte before it */
    uint64_t address;  /* as it was recorded */
    uint32_t frame;
    bool is_return, is_named;
};

typedef ARRAY(struct address_lookup) lookup_list;

/* Prepared tables of a module's binary. */
struct module_symbols {
    struct symbol_table named, unwind_entries;
    bool has_unwind_entries;
};

void module_symbols_free(struct module_symbols *symbols);

/* What the profile says was mapped. If it is a file, it becomes one of the profile's modules. */
struct recorded_module {
    enum module_kind kind;
    char *path;
    struct module_identity identity;
    lookup_list lookups; /* that wait to be named; sorted by position before they are */
    lookup_list unnamed; /* that could not be */
    lookup_list earlier; /* all that have been tried, if it is JIT code */
    bool is_used;        /* it has had some */
    struct module_symbols symbols;
    uint64_t map_size;       /* of its perf map, when that was last read */
    struct id_map frames[2]; /* by position: of instructions, and of return addresses */
    struct buffer problem;   /* sentences: why names are missing, and the cure */
    bool is_ambiguous;       /* the profile has other files at this path */
    bool is_refused;         /* symbols were there, but not the recorded ones */
    struct binary *binary;   /* the store's; NULL unless the build that was profiled has been found */
    struct binary *unwinder; /* what was taken for that build before the whole profile was known, or NULL */
    bool has_sought_unwinder;
    uint64_t shift; /* from the binary's addresses to positions that are addresses */
    uint32_t id;    /* in the profile; NO_MODULE until a frame has an offset in it */
};

struct symbolizer {
    struct builder *builder;
    struct symbolizer_options options; /* `binaries` is held, and never NULL */
    struct error *error;
    ARRAY(struct recorded_module) modules;
    struct dictionary module_keys;
    struct dictionary build_paths; /* to positions in `builds` */
    ARRAY(struct build_id) builds;
    struct buffer kernel_release, kernel_anchor;

    struct binary *executable; /* the user's */
    bool executable_is_matched, perf_map_is_matched;
    struct kernel_symbols *kernel;
};

/* A frame_spec for the lookup, with all that does not depend on where its name comes from. */
struct frame_spec module_frame(struct symbolizer *symbolizer, struct recorded_module *module,
                               const struct address_lookup *lookup, struct text name);
void module_define(struct symbolizer *symbolizer, struct address_lookup *lookup,
                   const struct frame_spec *specs, uint32_t count);

/* Keeps the first explanation. */
void module_explain(struct recorded_module *module, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool module_is_vdso(const struct recorded_module *module)
{
    return text_starts(text_of(module->path), "[vdso");
}

/* The binary that the module was, or NULL. It stays the store's. */
struct binary *module_locate(struct symbolizer *symbolizer, struct recorded_module *module);

/* Where the lookup is in the module's binary, which must have been found. Returns false if nowhere. */
bool module_address(const struct recorded_module *module, const struct address_lookup *lookup,
                    uint64_t *address);

/* The sources of names. The first returns whether it found a binary. */
bool name_from_binary(struct symbolizer *symbolizer, struct recorded_module *module);
void name_from_perf_map(struct symbolizer *symbolizer, struct recorded_module *module);
bool perf_map_has_changed(const struct symbolizer *symbolizer, const struct recorded_module *module);
void name_from_kallsyms(struct symbolizer *symbolizer, struct recorded_module *module);

/* Whether the recorded kernel is the one that is running. */
bool kernel_is_running(const struct symbolizer *symbolizer);

/* Begins to read them, unless that has been done, so that name_from_kallsyms has less long to wait. */
void kernel_symbols_start(struct symbolizer *symbolizer);
void kernel_symbols_free(struct kernel_symbols *kernel);

/* Adds the notes on what has no name. */
void note_unnamed(const struct symbolizer *symbolizer, struct builder *builder);

#endif
