/* Frames that only DWARF's expressions describe, on x86-64, without a C library:
 *   gcc -O2 -g -fdebug-prefix-map=$PWD=/src -nostdlib -static -Wl,--build-id,-z,noseparate-code -o detour detour.c
 *   perf record -N --buildid-mmap -z -e cpu-clock:u -c 2000000 --call-graph dwarf,SIZE -o FILE ./detour
 * _start calls run, and that calls realigned, bare and interrupted in turn. Each of them ends up in spin. */
#define KEEP __attribute__((noipa))

static long call_kernel(long number, long first, long second, long third)
{
    register long fourth __asm__("r10") = 8;
    __asm__ volatile("syscall" : "+a"(number) : "D"(first), "S"(second), "d"(third), "r"(fourth) : "rcx", "r11", "memory");
    return number;
}

KEEP void spin(void)
{
    for (volatile int i = 0; i < 60000000; i++)
        ;
}

KEEP static void keep(volatile char *room)
{
    spin();
    room[0] = 1;
}

KEEP static int realigned(int size)
{
    volatile char aligned[64] __attribute__((aligned(64))), sized[size];
    aligned[0] = 0;
    keep(sized);
    return aligned[0];
}

/* Like compiled JavaScript, it has a frame pointer and no unwind entry. */
void bare(void);
__asm__(".type bare, @function\nbare: push %rbp\n mov %rsp, %rbp\n sub $48, %rsp\n call spin\n leave\n ret\n.size bare, .-bare");

/* The saved rsp and rip are the 16th and 17th registers of the context, which come after 40 bytes. */
void signal_return(void);
__asm__(".cfi_startproc simple\n .cfi_signal_frame\n"
        ".cfi_escape 0x0f, 4, 0x77, 0xa0, 1, 0x06\n"
        ".cfi_escape 0x10, 16, 3, 0x77, 0xa8, 1\n"
        " nop\n.type signal_return, @function\nsignal_return: mov $15, %eax\n syscall\n.cfi_endproc\n"
        ".size signal_return, .-signal_return");

KEEP static void on_signal(void)
{
    spin();
    __asm__ volatile("");
}

KEEP static void interrupted(void)
{
    __asm__ volatile("int3");
}

KEEP static void run(void)
{
    const long action[] = {(long)on_signal, 0x04000000, (long)signal_return, 0};
    call_kernel(13, 5, (long)action, 0);
    realigned(100);
    bare();
    interrupted();
    call_kernel(60, 0, 0, 0);
}

__asm__(".globl _start\n.type _start, @function\n_start: .cfi_startproc\n .cfi_undefined rip\n call run\n.cfi_endproc\n.size _start, .-_start");
void (*const entry)(void) = run;
