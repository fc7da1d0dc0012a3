#include "core/base/owned_index.h"
#include "core/base/sort.h"
#include "core/base/sum_map.h"
#include "tests/support/support.h"

static int by_key_and_id(const void *left, const void *right)
{
    const struct keyed *a = left, *b = right;
    return a->key != b->key ? ORDER_OF(a->key, b->key) : ORDER_OF(a->id, b->id);
}

Test(containers, a_sort_keeps_the_order_of_equal_keys_whichever_bits_differ)
{
    uint64_t seed = 1;
    for (unsigned round = 0; round < 200; round++) {
        const uint32_t count = random_below(&seed, round % 10 ? 300 : 20000);
        const unsigned low = random_below(&seed, 64), high = random_below(&seed, 64);
        struct keyed *items = keep(alloc_zeroed(count, sizeof *items), free);
        for (uint32_t i = 0; i < count; i++)
            items[i] = (struct keyed){(uint64_t)random_below(&seed, 1 + round * 5) << low ^
                                          (uint64_t)random_below(&seed, 3) << high,
                                      i};
        struct keyed *wanted = keep(alloc_copy(items, count, sizeof *items), free);
        sort_items(wanted, count, sizeof *wanted, by_key_and_id);
        sort_keyed(items, count);
        uint32_t misplaced = 0;
        for (uint32_t i = 0; i < count; i++)
            misplaced += items[i].id != wanted[i].id;
        cr_expect_eq(misplaced, 0, "round %u", round);
    }
}

static void subtract(void *sums, struct sum_slot entry)
{
    ((double *)sums)[entry.key] -= entry.sum;
}

Test(containers, a_map_of_sums_loses_no_addition_that_is_still_waiting)
{
    enum { KEYS = 1000 };
    static const unsigned counts[] = {0, 1, SUMS_IN_WAITING, SUMS_IN_WAITING + 1, 5000};
    uint64_t seed = 1;
    for (size_t nth = 0; nth < COUNT_OF(counts); nth++) {
        double sums[KEYS] = {0}, left = 0;
        struct sum_map map;
        sum_map_init(&map);
        for (unsigned i = 1; i <= counts[nth]; i++) {
            const uint32_t key = random_below(&seed, KEYS);
            sums[key] += i;
            sum_map_add(&map, key, i);
        }
        sum_maps_drain(&map, 1, subtract, sums, &(struct task){0});
        for (int key = 0; key < KEYS; key++)
            left += fabs(sums[key]);
        expect_figure(left, 0);
    }
}

/* An item's key is its id, and its owner the remainder of that by OWNERS. */
enum { OWNERS = 7 };

static bool is_item(const void *key, uint32_t id)
{
    return *(const uint32_t *)key == id;
}

static uint32_t hash_item(const void *key)
{
    return hash_bytes(key, sizeof(uint32_t));
}

Test(containers, an_owner_s_items_are_found_on_its_list_and_past_it)
{
    for (uint32_t most_listed = 1; most_listed <= 16; most_listed *= 4) {
        const struct owned_kind kind = {most_listed, hash_item, is_item};
        struct owned_index index = {0};
        for (uint32_t id = 0; id < 200; id++) {
            cr_expect_eq(owned_index_find(&index, kind, id % OWNERS, &id), NO_ID);
            owned_index_add(&index, kind, id % OWNERS, &id, id);
        }
        for (uint32_t id = 0; id < 200; id++)
            cr_expect_eq(owned_index_find(&index, kind, id % OWNERS, &id), id);
        owned_index_free(&index);
    }
}
