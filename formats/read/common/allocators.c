#include "formats/read/common/allocators.h"

static const char *const names[] = {"malloc",        "calloc", "realloc", "memalign", "posix_memalign",
                                    "aligned_alloc", "valloc", "mallocx", "rallocx"};

static const char *const starts[] = {"operator new(",
                                     "operator new[](",
                                     "je_",
                                     "_rjem_",
                                     "prof_backtrace",
                                     "__rust_alloc",
                                     "__rust_realloc",
                                     "__rustc::__rust_alloc",
                                     "__rustc::__rust_realloc",
                                     "__rg_",
                                     "__rdl_"};

static bool is_allocator(struct text name)
{
    return text_is_any(name, names, COUNT_OF(names)) || text_starts_with_any(name, starts, COUNT_OF(starts));
}

void allocators_prune(struct builder *builder)
{
    const struct profile *profile = builder_profile(builder);
    for (uint32_t i = 0; i < profile->functions.count; i++)
        if (is_allocator(text_of(profile_function(profile, i)->name)))
            builder_prune_function(builder, i);
}
