/* Every load in the tests is checked for the invariants. These show that the checks see damage. */
#include "core/model/invariants.h"
#include "tests/support/views.h"

static void expect_seen(const struct profile *profile, const uint32_t *field, uint32_t damage,
                        const char *words)
{
    const uint32_t sound = *field;
    *(uint32_t *)field = damage;
    const char *broken = profile_broken_invariant(profile);
    *(uint32_t *)field = sound;
    expect_holds(broken ? broken : "", words);
    cr_expect_null(profile_broken_invariant(profile));
}

Test(invariants, damaged_stacks_are_seen)
{
    const struct profile *profile = load_text("main;a;b 3\nmain;c 2\nmain;a 1\n");
    expect_seen(profile, &profile->stacks.items[1], 99, "frames exist");
    expect_seen(profile, &profile->stack_starts.items[1], 6, "ascend");
    expect_seen(profile, &profile->frames.items[0].function, 99, "function exists");
    expect_seen(profile, &profile->sides[AFTER].end, 2, "then those of BEFORE");
    expect_seen(profile, &profile->sample_labels.items[2], 99, "label set exists");
    expect_seen(profile, &profile->functions.items[0].index, profile->functions.items[1].index, "one index");
    expect_seen(profile, &profile->functions.items[0].cycle, 1, "flagged as one");
}

Test(invariants, damaged_arcs_are_seen)
{
    const struct profile *profile = load_example("calc.gprof.txt");
    expect_seen(profile, &profile->arcs.items[0].callee, 999, "ends exist");
    expect_seen(profile, &profile->arcs.count, 1, "no column is longer");
    expect_seen(profile, &profile->totals->grouped[CALLERS][0], 999, "its own arcs");
}

Test(invariants, totals_that_do_not_add_up_are_seen)
{
    const struct profile *profile = load_text("main;a;b 3\nmain;c 2\nmain;a 1\n");
    struct function_totals *totals = &profile->totals->functions[function_named(profile, "a")];
    totals->total.on[AFTER] = 7;
    expect_holds(profile_broken_invariant(profile), "a part of the run");
    totals->self.on[AFTER] = 2;
    expect_holds(profile_broken_invariant(profile), "in one self");
}
