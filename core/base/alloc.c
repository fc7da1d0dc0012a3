#include "core/base/alloc.h"

#include <string.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

void alloc_expect_load(bool is_loading)
{
#ifdef __GLIBC__
    /* An arena for another thread takes 64 MB of addresses, which ulimit -v counts. */
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, is_loading ? 1 << 20 : 32 << 20);
    mallopt(M_TRIM_THRESHOLD, is_loading ? 2 << 20 : 64 << 20);
#else
    (void)is_loading;
#endif
}

static void *checked(void *memory)
{
    if (!memory)
        alloc_failed();
    return memory;
}

void *alloc(size_t count, size_t size)
{
    return alloc_resize(NULL, count, size);
}

void *alloc_zeroed(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

void *alloc_resize(void *old, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        alloc_failed();
    return checked(realloc(old, bytes ? bytes : 1));
}

char *alloc_string(const char *string)
{
    return checked(strdup(string));
}

uint32_t *alloc_ids(size_t count)
{
    uint32_t *ids = alloc(count, sizeof *ids);
    return memset(ids, 0xff, count * sizeof *ids);
}

void *array_grow(void *items, uint32_t *capacity, uint64_t wanted, size_t size)
{
    if (wanted >= NO_ID)
        alloc_failed();
    const uint64_t room = MAX_OF(wanted, (uint64_t)*capacity * 3 / 2 + 8);
    *capacity = (uint32_t)MIN_OF(room, NO_ID - 1);
    return alloc_resize(items, *capacity, size);
}

void sort_items(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, size, compare);
}

void *alloc_copy(const void *items, size_t count, size_t size)
{
    void *copy = alloc(count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}
