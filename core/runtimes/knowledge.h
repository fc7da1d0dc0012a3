/* What ncprof knows about runtimes and libraries, as data. To teach it more, add a row in knowledge.c. */
#ifndef NCPROF_CORE_RUNTIMES_KNOWLEDGE_H
#define NCPROF_CORE_RUNTIMES_KNOWLEDGE_H

#include <stddef.h>

#include "core/model/category.h"

/* Whose a name must be, so that a user's function of the same name is not taken for it. */
enum runtime {
    RUNTIME_ANY,
    RUNTIME_GO,
    RUNTIME_C,      /* reserved or unmistakable names, in anything but a script */
    RUNTIME_SYSTEM, /* everyday names, and so only in a system library */
    RUNTIME_KERNEL,
    RUNTIME_JVM,
    RUNTIME_GUILE,
    RUNTIME_NODE,
    RUNTIME_PYTHON,
    RUNTIME_PHP,
    RUNTIME_GHC,
};

enum trait {
    TRAIT_NONE,
    TRAIT_IDLE, /* it counts as waiting even in processor time, where other calls that wait are running */
    TRAIT_STUB, /* it is in its category only by the clock, when a thread found there is inside the kernel */
    TRAIT_SYSCALL_ENTRY, /* every system call passes through it, so the next frame says more */
};

/* Functions that play one part. None of them is the user's own code. */
struct role {
    enum runtime runtime;
    enum category category; /* of every sample that holds one of them */
    const char *names;      /* with | between; a final * matches any ending; the longest match wins */
    const char *meaning;    /* a few words for the status line, or NULL */
    enum trait trait;
};

/* Row 0 is for functions of which nothing is known. */
extern const struct role roles[];
extern const size_t role_count;

struct advice {
    enum runtime runtime;
    enum category category;
    const char *text; /* what the share is, and what to do next */
};

/* For a category, the first row whose runtime fits; each ends with one for RUNTIME_ANY. */
extern const struct advice advice[];
extern const size_t advice_count;

/* A part of a category that is worth a sentence of its own when the profile has it. */
struct detail {
    enum category category;
    const char *function, *text;
};

extern const struct detail details[];
extern const size_t detail_count;

/* Every function in this library is a stub for a system call, as `syscall` is. */
extern const char system_call_library[];

/* Lists that end in NULL: parts of paths that mark a library, or more narrowly a system library. */
extern const char *const library_paths[], *const system_paths[];

#endif
