/* What the suites for recordings of addresses share. */
#ifndef NCPROF_TESTS_SUPPORT_RAW_H
#define NCPROF_TESTS_SUPPORT_RAW_H

#include "tests/support/support.h"

/* Places in tests/data/programs/nested, which is loaded at NESTED_START. */
enum {
    NESTED_START = 0x400000,
    IN_OUTER = 0x400144,
    IN_INNER = 0x400158,
    END_OF_OUTER = 0x400163,
    AFTER_CALL_OF_OUTER = 0x400168,
};
#define NESTED_BUILD_ID "d92c86f37796d73550a217406b152543a170d372"

/* Skips the test in a build without it. */
void need_elfutils(void);
void need_capstone(void); /* and elfutils */

/* A binary file in the making, freed when the test ends. */
struct packer {
    struct buffer bytes;
    bool is_big_endian;
};

struct packer *packer_new(bool is_big_endian);
void pack(struct packer *packer, uint64_t number, unsigned size);
void pack_list(struct packer *packer, const uint64_t *numbers, size_t count, unsigned size);

#define NUMBERS(...) (const uint64_t[]){__VA_ARGS__}, COUNT_OF(((const uint64_t[]){__VA_ARGS__}))

const struct profile *load_packed(const struct packer *packer, const struct load_options *options);

/* Copies a file of tests/data/programs/ into the scratch folder. */
const char *scratch_program(const char *program, const char *name);

/* Puts a file in a build-id cache that only this test sees. */
void put_in_cache(const char *build_id, const char *name, struct text contents);

#endif
