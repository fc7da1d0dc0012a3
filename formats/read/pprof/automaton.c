#include "formats/read/pprof/automaton.h"

#include "core/text/utf8.h"

/* The characters on either side of a position. At an end of the name, that one is NO_ID. */
struct gap {
    uint32_t before, after;
};

static bool goes_on(enum step_kind kind, struct gap gap)
{
    switch (kind) {
    case STEP_FORK:
        return true;
    case STEP_AT_START:
        return gap.before == NO_ID;
    case STEP_AT_END:
        return gap.after == NO_ID;
    case STEP_AT_WORD_EDGE:
        return is_word_character(gap.before) != is_word_character(gap.after);
    case STEP_NOT_AT_WORD_EDGE:
        return is_word_character(gap.before) == is_word_character(gap.after);
    default:
        return false;
    }
}

/* Follows each path until it waits for a character. */
static void follow_paths(struct automaton *automaton, struct gap gap, int64_t *budget)
{
    automaton->round++;
    automaton->waiting.count = 0;
    while (automaton->paths.count) {
        const uint32_t at = automaton->paths.items[--automaton->paths.count];
        const bool is_new = automaton->visited[at] != automaton->round;
        automaton->visited[at] = automaton->round;
        --*budget;
        if (!is_new || at == automaton->steps.count)
            continue;
        const struct step *step = &automaton->steps.items[at];
        if (step->kind == STEP_CLASS)
            array_push(&automaton->waiting, at);
        if (step->kind == STEP_JUMP || step->kind == STEP_FORK)
            array_push(&automaton->paths, at + (uint32_t)step->distance);
        if (goes_on(step->kind, gap))
            array_push(&automaton->paths, at + 1);
    }
}

static void take_character(struct automaton *automaton, uint32_t character, int64_t *budget)
{
    for (uint32_t i = 0; i < automaton->waiting.count && *budget >= 0; i++) {
        const uint32_t at = automaton->waiting.items[i];
        const struct character_class *class = &automaton->steps.items[at].class;
        *budget -= class->spans.end - class->spans.begin;
        if (class_holds(&automaton->spans, class, character))
            array_push(&automaton->paths, at + 1);
    }
}

bool automaton_matches(struct automaton *automaton, struct text name, int64_t *budget)
{
    if (!automaton->visited)
        automaton->visited = alloc_zeroed(automaton->steps.count + 1, sizeof *automaton->visited);
    automaton->paths.count = 0;
    array_push(&automaton->paths, 0);
    for (struct gap gap = {NO_ID, NO_ID}; automaton->paths.count && *budget >= 0; gap.before = gap.after) {
        gap.after = name.length ? scan_character(&name) : NO_ID;
        follow_paths(automaton, gap, budget);
        if (gap.after == NO_ID)
            return automaton->visited[automaton->steps.count] == automaton->round;
        take_character(automaton, gap.after, budget);
    }
    return false;
}

void automaton_free(struct automaton *automaton)
{
    free(automaton->steps.items);
    free(automaton->spans.items);
    free(automaton->visited);
    free(automaton->paths.items);
    free(automaton->waiting.items);
}
