/* Allocation that never returns NULL, and arrays that grow. Callers free with free(). */
#ifndef NCPROF_CORE_BASE_ALLOC_H
#define NCPROF_CORE_BASE_ALLOC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

/* Stands for "none" wherever a 32-bit id is expected. */
#define NO_ID UINT32_MAX

/* Defined by the program, which alone knows how to put the terminal back before it ends. */
_Noreturn void alloc_failed(void);

void *alloc(size_t count, size_t size) __attribute__((returns_nonnull, malloc));
void *alloc_zeroed(size_t count, size_t size) __attribute__((returns_nonnull, malloc));
void *alloc_resize(void *old, size_t count, size_t size) __attribute__((returns_nonnull));
char *alloc_string(const char *string) __attribute__((returns_nonnull, malloc));

/* An array of `count` ids, each NO_ID. */
uint32_t *alloc_ids(size_t count) __attribute__((returns_nonnull, malloc));

/* Tunes the allocator for a load, whose outgrown arrays should go back to the system, or for queries, whose
 * scratch memory should be kept for the next. */
void alloc_expect_load(bool is_loading);

/* A zeroed ARRAY is empty. Growing one moves its items; free(array.items) releases it. */
#define ARRAY(type)               \
    struct {                      \
        type *items; /* NOLINT */ \
        uint32_t count, capacity; \
    }

void *array_grow(void *items, uint32_t *capacity, uint64_t wanted, size_t size)
    __attribute__((returns_nonnull));

static inline void *array_with_room(void *items, uint32_t *capacity, uint64_t wanted, size_t size)
{
    return items && wanted <= *capacity ? items : array_grow(items, capacity, wanted, size);
}

#define array_reserve(array, wanted) \
    ((array)->items = array_with_room((array)->items, &(array)->capacity, (wanted), sizeof *(array)->items))

/* The value must not itself add to the array. */
#define array_push(array, ...)                                                                           \
    (array_reserve(array, (uint64_t)(array)->count + 1), (array)->items[(array)->count] = (__VA_ARGS__), \
     (void)(array)->count++)

/* Leaves it empty, and ready to be used again. */
#define array_free(array) \
    (free((array)->items), (array)->items = NULL, (void)((array)->count = (array)->capacity = 0))

#define array_last(array) ((array)->items[(array)->count - 1])

void *alloc_copy(const void *items, size_t count, size_t size) __attribute__((returns_nonnull, malloc));

/* Gives an array that was copied by assignment items of its own. */
#define array_unshare(array) \
    ((array)->items = alloc_copy((array)->items, (array)->capacity = (array)->count, sizeof *(array)->items))

typedef ARRAY(uint32_t) id_list;

/* qsort, which may also be given no items. */
void sort_items(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

/* -1, 0 or 1, for the functions that sort_items takes. */
#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

#endif
