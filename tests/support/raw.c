#include "tests/support/raw.h"

#include <sys/stat.h>

#include "formats/symbols/binary.h"

void need_elfutils(void)
{
    if (!binary_is_supported())
        cr_skip_test("built without elfutils");
}

void need_capstone(void)
{
    need_elfutils();
#ifndef HAVE_CAPSTONE
    cr_skip_test("built without Capstone");
#endif
}

static void packer_free(void *packer)
{
    buffer_free(&((struct packer *)packer)->bytes);
    free(packer);
}

struct packer *packer_new(bool is_big_endian)
{
    struct packer *packer = keep(alloc_zeroed(1, sizeof *packer), packer_free);
    packer->is_big_endian = is_big_endian;
    return packer;
}

void pack(struct packer *packer, uint64_t number, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        buffer_repeat(&packer->bytes, (char)(number >> 8 * (packer->is_big_endian ? size - 1 - i : i)), 1);
}

void pack_list(struct packer *packer, const uint64_t *numbers, size_t count, unsigned size)
{
    for (size_t i = 0; i < count; i++)
        pack(packer, numbers[i], size);
}

const struct profile *load_packed(const struct packer *packer, const struct load_options *options)
{
    return load_path(scratch_file("packed", buffer_text(&packer->bytes)), options);
}

const char *scratch_program(const char *program, const char *name)
{
    return scratch_file(name, file_contents(data_path(format_string("programs/%s", program))));
}

void put_in_cache(const char *build_id, const char *name, struct text contents)
{
    const char *folder = format_string(".build-id/%.2s/%s", build_id, build_id + 2);
    setenv("PERF_BUILDID_DIR", scratch_path(""), true);
    mkdir(scratch_path(".build-id"), 0700);
    mkdir(scratch_path(format_string(".build-id/%.2s", build_id)), 0700);
    mkdir(scratch_path(folder), 0700);
    scratch_file(format_string("%s/%s", folder, name), contents);
}
