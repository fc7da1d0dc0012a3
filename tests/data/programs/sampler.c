/* Samples itself on arm64, as perf would, for machines that cannot run perf there. Each sample has real registers
 * and either a copy of the stack ("dwarf") or the chain of frame pointers and the link register ("fp").
 *
 *   aarch64-linux-gnu-gcc -O2 -g1 -mbranch-protection=standard -Wl,-z,max-page-size=4096 -o sampler sampler.c
 *   qemu-aarch64 -singlestep -cpu max,pauth-impdef=on -L /usr/aarch64-linux-gnu ./sampler dwarf 60 > FILE
 *
 * main calls outer, which calls sized, and that the leaf spin. Now and then spin raises a signal, whose handler
 * calls it too. With a third argument, main also sorts and prints through the C library. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#define KEEP __attribute__((noipa))

extern void *__libc_stack_end;
static int copies_stack;
static volatile int wanted;
static uint64_t record[2200];

static void emit(uint32_t type, uint16_t misc, size_t words)
{
    record[0] = type | (uint64_t)misc << 32 | (uint64_t)words * 8 << 48;
    if (write(1, record, words * 8) < 0)
        _exit(1);
}

static void take_sample(int number, siginfo_t *info, void *context)
{
    const mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
    size_t at = 1;
    record[at++] = machine->pc;
    record[at++] = 7 | 7ull << 32;
    uint64_t *depth = &record[at++];
    if (!copies_stack) {
        record[at++] = -512;
        record[at++] = machine->pc;
        for (uint64_t *frame = (uint64_t *)machine->regs[29]; frame && at < 40; frame = (uint64_t *)frame[0])
            record[at++] = frame[1] & 0xffffffffffff;
    }
    *depth = at - 4;
    record[at++] = 2;
    for (int i = copies_stack ? 0 : 30; i < (copies_stack ? 33 : 31); i++)
        record[at++] = (&machine->regs[0])[i];
    if (copies_stack) {
        const uint64_t used = ((uint64_t)__libc_stack_end - machine->sp + 7) & ~7ull;
        record[at++] = used;
        memcpy(&record[at], (void *)machine->sp, used);
        at += used / 8;
        record[at++] = used;
    }
    if (wanted-- > 0)
        emit(9, 2, at);
}

static void describe(void)
{
    const uint64_t head[] = {0x32454c4946524550, 16};
    if (write(1, head, sizeof head) < 0)
        _exit(1);
    const uint64_t fields = 1 | 2 | 32 | 1 << 12 | (copies_stack ? 1 << 13 : 0);
    const uint64_t event[] = {1 | 96ull << 32, 0, 1000000, fields, 0, 0, 0, 0, 0, 0, copies_stack ? 0x1ffffffff : 1 << 30, 0};
    memcpy(record + 1, event, sizeof event);
    emit(64, 0, 13);
    record[1] = 6;
    memcpy(record + 2, "\x08\0\0\0aarch64\0\0\0\0", 16);
    emit(80, 0, 4);
    FILE *maps = fopen("/proc/self/maps", "r");
    for (char line[512]; fgets(line, sizeof line, maps);) {
        char rights[5], path[256] = "//anon";
        uint64_t start, end, offset;
        sscanf(line, "%lx-%lx %4s %lx %*s %*s %255s", &start, &end, rights, &offset, path);
        const uint64_t mapping[] = {7 | 7ull << 32, start, end - start, offset};
        memcpy(record + 1, mapping, sizeof mapping);
        strncpy((char *)(record + 5), path, 256);
        if (rights[2] == 'x')
            emit(1, 2, 6 + strlen(path) / 8);
    }
}

KEEP static uint64_t spin(uint64_t x, int raises)
{
    for (int i = 0; i < 3; i++)
        x = x * 6364136223846793005u + 1;
    if (raises)
        __asm__ volatile("brk #0");
    return x;
}

KEEP static uint64_t sized(uint64_t x, int count)
{
    volatile char room[count];
    room[0] = 1;
    return spin(x, x % 64 == 0) + room[0];
}

KEEP static uint64_t outer(uint64_t x)
{
    return sized(x, 8 + x % 32) + 1;
}

KEEP static void on_trap(int number, siginfo_t *info, void *context)
{
    for (int i = 0; i < 40; i++)
        spin(i, 0);
    ((ucontext_t *)context)->uc_mcontext.pc += 4;
}

/* As the vdso of newer kernels has it, without an unwind entry. */
void signal_return(void);
__asm__(".text\n nop\n .type signal_return, %function\n signal_return: mov x8, #139\n svc #0\n .size signal_return, 8");

static int compare(const void *a, const void *b)
{
    return strcmp(a, b);
}

int main(int count, char **words)
{
    static char own_stack[1 << 16], names[50][16];
    copies_stack = strcmp(words[1], "dwarf") == 0;
    wanted = atoi(words[2]);
    describe();
    const uint64_t action[] = {(uint64_t)on_trap, SA_SIGINFO | 0x04000000, (uint64_t)signal_return, 0};
    syscall(SYS_rt_sigaction, SIGTRAP, action, NULL, 8);
    sigaltstack(&(stack_t){own_stack, 0, sizeof own_stack}, NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_ONSTACK}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 997}, {0, 5000}}, NULL);
    for (uint64_t i = 0; wanted > 0; i++) {
        outer(i);
        if (count > 3)
            snprintf(names[i % 50], 16, "%lu", i * 7919);
        if (count > 3 && i % 50 == 0)
            qsort(names, 50, 16, compare);
    }
    _exit(0);
}
