#include "core/runtimes/vocabulary.h"

#include <assert.h>

struct vocabulary *vocabulary_new(void)
{
    struct vocabulary *vocabulary = alloc_zeroed(1, sizeof *vocabulary);
    for (enum runtime_id id = 0; id < RUNTIMES; id++) {
        word_table_add(&vocabulary->sources, runtimes[id]->sources, id);
        word_table_add(&vocabulary->binaries, runtimes[id]->binaries, id);
        word_table_add(&vocabulary->signs, runtimes[id]->signs, id);
        word_table_add(&vocabulary->starts, runtimes[id]->starts, id);
    }
    word_table_add(&vocabulary->system_folders, system_folders, 0);
    word_table_add(&vocabulary->shared_libraries, shared_libraries, 0);
    word_table_add(&vocabulary->system_binaries, system_binaries, 0);
    word_table_add(&vocabulary->c_library_signs, c_library_signs, 0);
    word_table_add(&vocabulary->compiled_at_run_time, compiled_at_run_time, 0);
    return vocabulary;
}

static struct runtime_words *words_new(const struct runtime *runtime)
{
    struct runtime_words *words = alloc_zeroed(1, sizeof *words);
    for (uint32_t role = 0; runtime->roles[role].names; role++) {
        assert(role <= UINT8_MAX);
        word_table_add(&words->roles, runtime->roles[role].names, role);
    }
    word_table_add(&words->library_paths, runtime->library_paths, 0);
    word_table_add(&words->neutral_paths, runtime->neutral_paths, 0);
    word_table_add(&words->standard, runtime->standard, 0);
    word_table_add(&words->popular, runtime->popular, 0);
    return words;
}

static void words_free(struct runtime_words *words)
{
    if (!words)
        return;
    word_table_free(&words->roles);
    word_table_free(&words->library_paths);
    word_table_free(&words->neutral_paths);
    word_table_free(&words->standard);
    word_table_free(&words->popular);
    free(words);
}

void vocabulary_free(struct vocabulary *vocabulary)
{
    word_table_free(&vocabulary->sources);
    word_table_free(&vocabulary->binaries);
    word_table_free(&vocabulary->signs);
    word_table_free(&vocabulary->starts);
    word_table_free(&vocabulary->system_folders);
    word_table_free(&vocabulary->shared_libraries);
    word_table_free(&vocabulary->system_binaries);
    word_table_free(&vocabulary->c_library_signs);
    word_table_free(&vocabulary->compiled_at_run_time);
    for (enum runtime_id id = 0; id < RUNTIMES; id++)
        words_free(vocabulary->of_runtimes[id]);
    free(vocabulary);
}

const struct runtime_words *vocabulary_of(struct vocabulary *vocabulary, enum runtime_id runtime)
{
    if (!vocabulary->of_runtimes[runtime])
        vocabulary->of_runtimes[runtime] = words_new(runtimes[runtime]);
    return vocabulary->of_runtimes[runtime];
}

uint8_t vocabulary_role(struct vocabulary *vocabulary, enum runtime_id runtime, struct text name)
{
    const uint32_t role = word_table_find(&vocabulary_of(vocabulary, runtime)->roles, name);
    return role != NO_ID ? (uint8_t)role : NO_ROLE;
}
