/* The parts of Python's marshal format that a pstats file uses. The caller asks for what it expects
 * next, so nesting needs no stack. A function that returns false has set the reader's error. */
#ifndef NCPROF_FORMATS_READ_PYTHON_MARSHAL_H
#define NCPROF_FORMATS_READ_PYTHON_MARSHAL_H

#include "formats/read/common/reader.h"

enum value_kind { VALUE_NUMBER, VALUE_STRING, VALUE_TUPLE, VALUE_DICTIONARY, VALUE_END };

struct value {
    enum value_kind kind;
    uint32_t id;    /* a string's, in `strings`; for a tuple that is met again, what it was remembered as */
    uint32_t slot;  /* by which later values refer to it, or NO_ID */
    bool is_repeat; /* it was met before, and its items do not follow */
    double number;  /* for a tuple, its length */
};

/* All but the reader start zeroed. */
struct marshal {
    struct reader *reader;
    struct dictionary strings;
    ARRAY(struct value) slots;
    id_list interned; /* strings, as Python 2 refers to them */
};

/* A whole number or string, or the start of a tuple or dictionary, or the end of a dictionary. */
bool marshal_next(struct marshal *marshal, struct value *value);

/* Like marshal_next, but any other kind is an error. */
bool marshal_expect(struct marshal *marshal, enum value_kind kind, struct value *value);

/* Says what the caller made of a tuple's items, for when it is met again. Until then its id is NO_ID. */
void marshal_remember(struct marshal *marshal, const struct value *tuple, uint32_t id);

/* Whether the bytes start a dictionary that is empty, or whose first key is a tuple of `length` items. */
bool marshal_starts_keyed_dictionary(struct text head, uint8_t length);

void marshal_free(struct marshal *marshal);

#endif
