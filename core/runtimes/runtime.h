/* What ncprof knows of one language and its runtime, mostly as data. Each has a file of its own in this
 * folder. All lists of names and paths are written as core/text/word_table.h takes them. */
#ifndef NCPROF_CORE_RUNTIMES_RUNTIME_H
#define NCPROF_CORE_RUNTIMES_RUNTIME_H

#include "core/base/buffer.h"
#include "core/model/category.h"
#include "core/model/profile.h"
#include "core/text/name_parts.h"

/* Where a name could be of several that a profile has, the first takes it. */
enum runtime_id {
    RUNTIME_NATIVE, /* C and C++, and whatever shows no sign of the rest */
    RUNTIME_KERNEL,
    RUNTIME_DOTNET,
    RUNTIME_JVM,
    RUNTIME_GO,
    RUNTIME_PHP,
    RUNTIME_RUBY,
    RUNTIME_NODE,
    RUNTIME_PYTHON,
    RUNTIME_GUILE,
    RUNTIME_GHC,
    RUNTIME_RUST,
    RUNTIMES
};

enum trait {
    /* When the role's category applies. With none of these, waiting applies unless only running code was
     * measured, and the other categories always do. */
    TRAIT_IDLE = 1 << 0,     /* it is waiting even in processor time */
    TRAIT_BY_CLOCK = 1 << 1, /* only where waiting is known to be measured */
    TRAIT_LOOP = 1 << 2, /* a thread that serves the category, and is in it unless it is waiting for work */

    TRAIT_EVERYDAY = 1 << 3,   /* a name that anyone might use, so only in a system library */
    TRAIT_GLUE = 1 << 4,       /* much passes through it, so the next frame says more */
    TRAIT_INNER_LOCK = 1 << 5, /* the runtime's own, so the operation that took it says more */
    TRAIT_OPERATION = 1 << 6,  /* its meaning names such an operation */
    TRAIT_PART = 1 << 7,       /* a part of its category that gets a line in the summary */
    TRAIT_RUNS = 1 << 8,       /* a state in which the thread is not waiting, whatever its stack suggests */
};

/* Functions that play one part. None of them is the user's own code. Beside names, a list can hold
 * "module=BASE NAME" for all else in a binary, and "state=" or "thread=" for a sample's labels. In a script,
 * a name may follow its file, as "threading.py:wait". */
struct role { /* NOLINT(clang-analyzer-optin.performance.Padding): in the order that its tables read best */
    enum category category; /* of every sample that holds one of them */
    const char *names;
    const char *meaning; /* a few words for the status line and the summary, or NULL */
    unsigned traits;
};

/* The first row of each table, for functions of which nothing is known. */
#define UNKNOWN_ROLE         \
    {                        \
        CATEGORY_PROGRAM, "" \
    }
enum { NO_ROLE = 0 };

#define KIND_BIT(kind) (1U << (kind))

/* What a large share of a category is, and what to do next. It names no key, since keys can be rebound and
 * not every profile takes every filter. */
struct advice { /* NOLINT(clang-analyzer-optin.performance.Padding): as for a role */
    enum category category;
    const char *text;
    unsigned kinds; /* the KIND_BIT of each metric that it fits, or 0 for all */
};

struct parsed_function {
    const struct function *function;
    struct text name;
    struct name_parts parts;
    struct text file; /* with / between its folders, on Windows too */
};

enum execution {
    RUNS_NATIVELY, /* its code lies in binaries, beside C's */
    RUNS_BYTECODE, /* a name shows its package, and a file shows nothing */
    RUNS_SCRIPTS,  /* a function's file shows whose it is, and one that has none is built in */
};

/* Any list or function may be NULL, except `roles`. */
struct runtime {
    const char *name; /* of what is built into it, as the summary shows that among packages */
    enum execution execution;

    /* How it is recognised. */
    const char *sources;  /* paths of source files */
    const char *binaries; /* paths or base names of its own programs and libraries */
    const char *signs;    /* names that show that a binary holds some of it */
    const char *starts;   /* names that show that it runs all of a binary */
    /* Whether a name could be in its language. This is asked only where it is known to be present. */
    bool (*spells)(const struct parsed_function *parsed);

    const struct role *roles; /* ends in a row without names */
    /* The name as `roles` spells it. By default that is from its package to its own name. */
    struct text (*listed_name)(const struct parsed_function *parsed, struct buffer *room);
    const struct advice *advice; /* ends in a row without text */

    /* Whose its code is: see core/runtimes/homes.h. */
    struct text (*package)(const struct parsed_function *parsed, struct buffer *room);
    const char *library_paths; /* of source files */
    const char *neutral_paths; /* of code that is inlined everywhere, and so can be given as anyone's file */
    const char *standard;      /* packages that are never the user's */
    const char *popular;       /* packages that are not, unless a path or the entry point says so */
    /* The start of a package that all of one project share. Without this, an unknown package is the user's.
     */
    struct text (*family)(struct text package);
    bool (*is_entry)(const struct parsed_function *parsed, struct text package);
    const char *private_mark; /* in a package that only its own family can call */
};

extern const struct runtime native_runtime, kernel_runtime, dotnet_runtime, jvm_runtime, go_runtime,
    php_runtime, ruby_runtime, node_runtime, python_runtime, guile_runtime, ghc_runtime, rust_runtime;

extern const struct runtime *const runtimes[RUNTIMES];

/* Paths and base names of libraries that come with a system or from a package manager. */
extern const char system_folders[], shared_libraries[], system_binaries[];

/* Names that show that a profile has the C library's frames. */
extern const char c_library_signs[];

/* The modules of code that was compiled as the program ran. */
extern const char compiled_at_run_time[];

static inline const struct role *function_role(const struct function *function)
{
    return &runtimes[function->runtime]->roles[function->role];
}

/* The result may point into `room`. */
struct parsed_function parse_function(const struct function *function, struct buffer *room);

/* Go's import path, Java's package, the first part of a C++ or Rust path, or a script's library or folder. It
 * adds nothing if there is none. */
void function_add_package(struct buffer *to, const struct function *function);

/* The runtime's own advice on the category, or else what holds for all. NULL if there is none. */
const char *runtime_advice(enum runtime_id runtime, enum category category, enum metric_kind kind);

/* For the runtimes' files. */

struct text plain_listed_name(const struct parsed_function *parsed);

/* The first of a name's scopes, less its template arguments. */
struct text first_scope(struct text scopes);

/* What precedes the `count`th separator, or all if there are fewer. */
struct text leading_parts(struct text path, char separator, unsigned count);

/* Whether it starts at the root, or at a drive. */
bool path_is_whole(struct text path);

/* The name of the folder that a script is in, or else its own without the ending. */
struct text script_folder(struct text path);

#endif
