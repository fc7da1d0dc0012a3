/* The executable that a gmon.out belongs to, as a row of regions that covers every address. A region is a
 * function with the padding after it, or else a gap that no symbol covers. */
#ifndef NCPROF_FORMATS_READ_GPROF_PROGRAM_H
#define NCPROF_FORMATS_READ_GPROF_PROGRAM_H

#include "formats/read/gprof/gmon_file.h"
#include "formats/symbols/binary.h"
#include "formats/symbols/store.h"

struct region {
    uint64_t start;   /* it ends where the next starts */
    const char *name; /* NULL for a gap */
};

struct program {
    const char *path;
    struct binary_store *store;
    struct binary *binary; /* the store's */
    struct symbol_table symbols;
    ARRAY(struct region) regions;
    uint64_t text_end;
    bool samples_all_text; /* it has glibc's start-up code for -pg, which ends the histogram at `text_end` */
};

/* Call program_close whether it fails or not. */
bool program_open(struct program *program, const char *path, const struct reader *reader);
void program_close(struct program *program);

uint32_t program_region(const struct program *program, uint64_t address);

/* A gmon.out does not say what wrote it, but its addresses fit no other build. Fails if they do not fit
 * this one, and leaves a note if there is doubt. */
bool program_check(const struct program *program, const struct gmon_file *file, struct reader *reader);

#endif
