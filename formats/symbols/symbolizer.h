/* Gives names to addresses. A reader says which module each address is in, and uses the frame that it
 * gets back in its stacks. At the end, each distinct address is looked up once. An address that cannot
 * be named for certain keeps its number, and a note tells the user how much is affected and what to do.
 * For a profile that comes with a listing of /proc/PID/maps, formats/read/common/memory_map.h is simpler. */
#ifndef NCPROF_FORMATS_SYMBOLS_SYMBOLIZER_H
#define NCPROF_FORMATS_SYMBOLS_SYMBOLIZER_H

#include "formats/symbols/build_id.h"
#include "formats/symbols/store.h"
#include "formats/symbols/unwind/rule.h"

/* Where names come from, and what the positions in the module mean. */
enum module_kind {
    MODULE_UNMAPPED,      /* nowhere */
    MODULE_FILE,          /* an ELF file; positions are offsets in it */
    MODULE_IMAGE,         /* an ELF file; positions count from its lowest address */
    MODULE_FIXED,         /* the user's executable, if it is no PIE; here and below, they are addresses */
    MODULE_JIT,           /* a perf map */
    MODULE_KERNEL,        /* kallsyms, or a vmlinux that the user gives */
    MODULE_KERNEL_MODULE, /* kallsyms */
    MODULE_KERNEL_OTHER,  /* nowhere */
    MODULE_KERNEL_SYMBOL, /* the module is one function, such as a BPF program, and `path` is its name */
};

/* What the profile knows that tells the right symbols from wrong ones. Zero is unknown. */
struct module_identity {
    struct build_id build_id;
    uint64_t inode;
    uint64_t code_end;           /* the offset in the file at which its executable mapping ends */
    uint64_t start;              /* the address of a kernel module, or of the kernel's anchor */
    uint32_t pid;                /* that wrote the perf map */
    struct code_mapping mapping; /* of a MODULE_FILE, in one process */
    uint32_t mapped_by;          /* the id of that process */
};

struct symbolizer;

/* Any of the pointers may be NULL. */
struct symbolizer_options {
    const char *executable, *perf_map; /* that the user named */
    const char *profile_path;
    bool profile_is_file; /* and no pipe, so its date says when it was written */
    bool is_watched;      /* names will be asked for again and again, so what it takes to find them is kept */
    struct binary_store *binaries;
    const struct progress *progress;
};

/* The builder, the error and what the options point to must outlast it. */
struct symbolizer *symbolizer_new(struct builder *builder, const struct symbolizer_options *options,
                                  struct error *error);
void symbolizer_free(struct symbolizer *symbolizer);

/* Finds the module, or adds it. Modules are numbered from 0. A file without a path is taken to be the
 * user's executable. */
uint32_t symbolizer_module(struct symbolizer *symbolizer, enum module_kind kind, struct text path,
                           const struct module_identity *identity);

const char *symbolizer_path(const struct symbolizer *symbolizer, uint32_t module);

/* For a profile that lists build ids apart from its mappings, before or after them. */
void symbolizer_expect_build(struct symbolizer *symbolizer, struct text path, struct build_id build_id);

/* The recorded kernel's `uname -r`, and the symbol whose address was recorded, such as "_text". */
void symbolizer_kernel_release(struct symbolizer *symbolizer, struct text release);
void symbolizer_kernel_anchor(struct symbolizer *symbolizer, struct text anchor);

/* The position of an address that lies outside its module. */
#define NO_POSITION UINT64_MAX

/* An address as the profiler recorded it. */
struct code_address {
    uint64_t position; /* in the module */
    uint64_t address;  /* the name of its function, if no other is found */
    bool is_return;    /* it follows a call, so the byte before it is looked up */
};

/* Reserves a frame for the address, unless it has one. */
uint32_t symbolizer_frame(struct symbolizer *symbolizer, uint32_t module, struct code_address at);

/* The same for a frame that the caller has reserved. */
void symbolizer_add(struct symbolizer *symbolizer, uint32_t module, struct code_address at, uint32_t frame);

/* For code that the profile names itself: seeks the binary of a MODULE_FILE, and gives the profile's module.
 * `build` is its build id as the profile spells it, which need not be in hexadecimal. */
uint32_t symbolizer_adopt(struct symbolizer *symbolizer, uint32_t id, struct text build);

/* How to find the caller of the code at that position. The module's binary is sought now, so first say all
 * that is known of builds. */
struct unwind_advice {
    const struct unwind_rule *rule; /* lasts as long as the symbolizer; NULL if no table has one */
    bool lacks_binary;              /* there may be a table, in a file that is not at hand */
};
struct unwind_advice symbolizer_unwind_advice(struct symbolizer *symbolizer, uint32_t id, uint64_t position,
                                              enum processor processor);

/* For symbolizer_unwind_advice, in a load whose editions another thread may be showing. */
void symbolizer_lock(struct symbolizer *symbolizer);
void symbolizer_unlock(struct symbolizer *symbolizer);

/* Defines the frames that are new since the last call. Returns false, with the error set, if cancelled or if
 * a file that the user named is unusable. */
bool symbolizer_name(struct symbolizer *symbolizer);

/* Says what has no name. The builder is the symbolizer's or a copy, with the samples and the default metric
 * in it. */
void symbolizer_add_notes(const struct symbolizer *symbolizer, struct builder *builder);

/* Both, for a reader that names only once. */
bool symbolizer_finish(struct symbolizer *symbolizer);

#endif
