/* What the parts of the symbolizer share. Each source of names defines the frames that it can, and says
 * why if that may not be all of them. */
#ifndef NCPROF_FORMATS_SYMBOLS_MODULES_H
#define NCPROF_FORMATS_SYMBOLS_MODULES_H

#include "core/base/id_map.h"
#include "formats/symbols/binary.h"
#include "formats/symbols/symbolizer.h"

/* A frame that waits for its name. */
struct site {
    uint64_t position; /* to look up */
    uint64_t address;
    const char
        *symbol; /* if the profiler named it. The position then counts from the symbol, until it is placed. */
    uint32_t frame;
    bool is_return, is_named;
};

struct module {
    enum module_kind kind;
    char *path;
    struct module_identity identity;
    ARRAY(struct site) sites; /* sorted by position before they are named */
    struct id_map frames[2];  /* by position: of instructions, and of return addresses */
    struct buffer problem;    /* sentences: why names are missing, and the cure */
    bool is_ambiguous;        /* the profile has other files at this path */
    bool is_refused;          /* symbols were there, but not the recorded ones */
};

struct symbolizer {
    struct reader *reader;
    ARRAY(struct module) modules;
    struct dictionary module_keys;
    struct dictionary build_paths; /* to positions in `builds` */
    ARRAY(struct build_id) builds;
    struct dictionary symbols; /* of sites */
    struct buffer kernel_release, kernel_anchor;

    struct binary *executable; /* the user's */
    bool executable_is_matched, perf_map_is_matched;
    struct line_index *lines;
    struct kernel_symbols *kernel;
};

/* A frame_spec for the site, with all that does not depend on where its name comes from. */
struct frame_spec module_frame(const struct module *module, const struct site *site, struct text name);
void module_define(struct symbolizer *symbolizer, struct site *site, const struct frame_spec *specs,
                   uint32_t count);

/* Keeps the first explanation. */
void module_explain(struct module *module, const char *format, ...) PRINTF_LIKE(2, 3);

/* The binary that the module was, or NULL. Unless it is the user's executable, the caller closes it.
 * `path` is set to where it was found. */
struct binary *module_locate(struct symbolizer *symbolizer, struct module *module, struct buffer *path);

/* Gives each site that has a symbol its address in the binary as its position, or else NO_POSITION. The
 * table must still have its aliases. */
#define NO_POSITION UINT64_MAX
void module_place_named_sites(struct module *module, const struct symbol_table *table);

/* The sources of names. The first returns whether it found a binary. */
bool name_from_binary(struct symbolizer *symbolizer, struct module *module);
void name_from_perf_map(struct symbolizer *symbolizer, struct module *module);
void name_from_kallsyms(struct symbolizer *symbolizer, struct module *module);
void kernel_symbols_free(struct kernel_symbols *kernel);

/* Adds the notes on what has no name. */
void note_unnamed(const struct symbolizer *symbolizer);

#endif
