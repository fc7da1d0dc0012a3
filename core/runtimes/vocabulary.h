/* The runtimes' lists, made ready to search. Those of one runtime are made when they are first asked for. */
#ifndef NCPROF_CORE_RUNTIMES_VOCABULARY_H
#define NCPROF_CORE_RUNTIMES_VOCABULARY_H

#include "core/runtimes/runtime.h"
#include "core/text/word_table.h"

struct runtime_words {
    struct word_table roles; /* to the number of the row */
    struct word_table library_paths, neutral_paths, standard, popular;
};

struct vocabulary {
    struct word_table sources, binaries, signs, starts; /* each to a runtime_id */
    struct word_table system_folders, shared_libraries, system_binaries, c_library_signs,
        compiled_at_run_time;
    struct runtime_words *of_runtimes[RUNTIMES];
};

struct vocabulary *vocabulary_new(void);
void vocabulary_free(struct vocabulary *vocabulary);

const struct runtime_words *vocabulary_of(struct vocabulary *vocabulary, enum runtime_id runtime);

/* The row of that runtime's roles that lists the name, or NO_ROLE. */
uint8_t vocabulary_role(struct vocabulary *vocabulary, enum runtime_id runtime, struct text name);

#endif
