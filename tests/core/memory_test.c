#include <sys/mman.h>
#include <sys/stat.h>

#include "core/base/memory.h"
#include "tests/support/support.h"

static uint64_t limit_of(const char *membership)
{
    return memory_of_control_groups(scratch_file("membership", text_of(membership)), scratch_path("."));
}

Test(memory, the_lowest_limit_on_the_way_to_the_group_counts)
{
    mkdir(scratch_path("system.slice"), 0700);
    mkdir(scratch_path("system.slice/a.service"), 0700);
    scratch_file("system.slice/a.service/memory.max", text_of("max\n"));
    cr_expect_eq(limit_of("0::/system.slice/a.service\n"), UINT64_MAX);
    scratch_file("system.slice/memory.max", text_of("2000000\n"));
    cr_expect_eq(limit_of("0::/system.slice/a.service\n"), 2000000);
    scratch_file("system.slice/a.service/memory.high", text_of("1500000\n"));
    cr_expect_eq(limit_of("0::/system.slice/a.service\n"), 1500000);
    cr_expect_eq(limit_of("0::/user.slice\n"), UINT64_MAX);
}

Test(memory, a_container_sees_its_own_group_at_the_top)
{
    mkdir(scratch_path("memory"), 0700);
    scratch_file("memory/memory.limit_in_bytes", text_of("3000000\n"));
    cr_expect_eq(limit_of("5:pids:/docker/1f\n4:memory:/docker/1f\n0::/\n"), 3000000);
    scratch_file("memory.max", text_of("1000000\n"));
    cr_expect_eq(limit_of("0::/\n"), 1000000);
}

#ifdef __linux__
Test(memory, what_is_in_use_is_no_earlier_peak)
{
    enum { BYTES = 64 << 20 };
    const uint64_t before = memory_in_use();
    char *block = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cr_assert_neq(block, MAP_FAILED);
    memset(block, 1, BYTES);
    cr_expect_gt(memory_in_use(), before + BYTES * 3 / 4);
    munmap(block, BYTES);
    cr_expect_lt(memory_in_use(), before + BYTES / 2);
}
#endif
