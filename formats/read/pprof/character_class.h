/* The parts of RE2's syntax that stand for one character: itself, an escape, a dot or a class in brackets. */
#ifndef NCPROF_FORMATS_READ_PPROF_CHARACTER_CLASS_H
#define NCPROF_FORMATS_READ_PPROF_CHARACTER_CLASS_H

#include "core/base/alloc.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

struct character_span {
    uint32_t first, last;
};

typedef ARRAY(struct character_span) character_spans;

struct character_class {
    struct range spans; /* in a list that a pattern's classes share */
    bool is_negated;
    bool ignores_case; /* of ASCII letters */
};

/* Takes one such part off a pattern that is not empty, and adds its spans. Returns false if it is malformed,
 * or is one of Unicode's classes, such as \pL. */
bool scan_class(struct text *pattern, character_spans *spans, struct character_class *class);

/* Takes one character, whatever it is. */
struct character_class scan_quoted_character(struct text *pattern, character_spans *spans);

bool class_holds(const character_spans *spans, const struct character_class *class, uint32_t character);
bool is_word_character(uint32_t character);

#endif
