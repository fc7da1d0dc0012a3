/* Runs a pattern that came from a file, in bounded time.
 *
 * The pattern is in RE2's syntax, as pprof's are. It becomes a program of steps, and a match follows every
 * path through the program at once, so each character costs at most one visit to each step. The visits are
 * paid for from a budget, which bounds the time of many matches together. The C library has no such bound,
 * PCRE2 backtracks and so gives up on patterns that pprof runs, and RE2 needs a C++ runtime.
 *
 *     a+|b    0 FORK +4   1 CLASS a   2 FORK -1   3 JUMP +3   4 JUMP +1   5 CLASS b
 */
#ifndef NCPROF_FORMATS_READ_PPROF_AUTOMATON_H
#define NCPROF_FORMATS_READ_PPROF_AUTOMATON_H

#include "core/base/error.h"
#include "formats/read/pprof/character_class.h"

enum step_kind {
    STEP_CLASS, /* takes one character of its class */
    STEP_JUMP,
    STEP_FORK, /* goes on, and jumps too */
    STEP_AT_START,
    STEP_AT_END,
    STEP_AT_WORD_EDGE,
    STEP_NOT_AT_WORD_EDGE,
};

struct step {
    enum step_kind kind;
    int32_t distance; /* of a jump; relative, so that steps can be copied */
    struct character_class class;
};

typedef ARRAY(struct step) step_list;

/* A zeroed one is ready to be compiled. A path that runs off the end of the steps is a match. */
struct automaton {
    step_list steps;
    character_spans spans;

    uint64_t *visited; /* for each step and the end: the last round that reached it */
    uint64_t round;
    id_list paths, waiting;
};

/* The steps are paid for as they are written. Free the automaton even if this fails. */
bool automaton_compile(struct automaton *automaton, struct text pattern, int64_t *budget,
                       struct error *error);
void automaton_free(struct automaton *automaton);

/* Whether the whole name matches. The answer means nothing if that leaves the budget below zero. */
bool automaton_matches(struct automaton *automaton, struct text name, int64_t *budget);

#endif
