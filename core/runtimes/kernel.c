/* The kernels of Linux and macOS. */
#include "core/runtimes/runtime.h"

/* clang-format off */
#define SYSTEM_CALL_ENTRIES \
    "entry_SYSCALL_*|do_syscall_64|x64_sys_call|system_call_fastpath|el0_svc*|el0t_64_sync*|do_el0_svc|" \
    "invoke_syscall*|unix_syscall*|hndl_unix_scall*"
#define SYSTEM_CALLS "__x64_sys_*|__arm64_sys_*|__do_sys_*|__se_sys_*"
#define PAGE_FAULTS "asm_exc_page_fault|exc_page_fault|do_user_addr_fault|handle_mm_fault|__handle_mm_fault"
#define INTERRUPTS "asm_sysvec_*|asm_common_interrupt|__do_softirq|handle_softirqs"
#define IDLING "do_idle|cpu_startup_entry|default_idle*|native_safe_halt|intel_idle*"

static const struct role roles[] = {
    UNKNOWN_ROLE,
    {CATEGORY_KERNEL, SYSTEM_CALL_ENTRIES, "the way into the kernel for a system call", TRAIT_GLUE},
    {CATEGORY_KERNEL, SYSTEM_CALLS, "the kernel's side of a system call"},
    {CATEGORY_KERNEL, PAGE_FAULTS, "a page fault: memory touched for the first time, or copied"},
    {CATEGORY_KERNEL, INTERRUPTS, "an interrupt"},
    {CATEGORY_KERNEL, "schedule|__schedule|finish_task_switch*|try_to_wake_up", "the kernel, switching tasks",
     TRAIT_EVERYDAY},
    {CATEGORY_KERNEL, "_raw_spin_*|native_queued_spin_lock_slowpath|osq_lock", "a lock inside the kernel"},
    {CATEGORY_KERNEL, "clear_page_*|copy_page*|copy_user_*|rep_movs_alternative|_copy_to_*|_copy_from_*",
     "the kernel, zeroing or copying memory", TRAIT_EVERYDAY},
    {CATEGORY_WAITING, IDLING, "a processor with nothing to do", TRAIT_IDLE},
    {CATEGORY_WAITING, "cpu_idle|machine_idle|processor_idle", "a processor with nothing to do",
     TRAIT_IDLE | TRAIT_EVERYDAY},
    {0},
};
/* clang-format on */

const struct runtime kernel_runtime = {
    .name = "the kernel",
    .binaries = "vmlinux*|[kernel.kallsyms]*|mach_kernel|*.ko",
    /* Folded stacks seldom say which frames are the kernel's. */
    .signs = SYSTEM_CALL_ENTRIES "|" SYSTEM_CALLS "|" PAGE_FAULTS "|" INTERRUPTS
                                 "|cpu_startup_entry|native_safe_halt",
    .roles = roles,
};
