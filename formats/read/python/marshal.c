#include "formats/read/python/marshal.h"

#include "formats/input/fields.h"

enum {
    TAKES_SLOT = 0x80, /* in a type byte */
    DIGIT_BITS = 15,
    MOST_DIGITS = 5,
    MOST_STRING_BYTES = 64 * 1024, /* a reference can repeat one in every key */
};

static inline bool take(struct marshal *marshal, size_t count, struct text *bytes)
{
    return input_take(&marshal->reader->input, count, bytes) ||
           reader_fail(marshal->reader, "the file ends too soon: it may have been cut off");
}

/* With a size that is known when it is compiled, this is one load. */
static inline __attribute__((always_inline)) bool take_unsigned(struct marshal *marshal, unsigned size,
                                                                uint64_t *number)
{
    struct fields fields = {0};
    const bool is_there = take(marshal, size, &fields.rest);
    *number = field_number(&fields, size);
    return is_there;
}

static bool take_length(struct marshal *marshal, bool is_short, uint64_t *length)
{
    return is_short ? take_unsigned(marshal, 1, length) : take_unsigned(marshal, 4, length);
}

/* A count of digits that carries the sign, and then the digits, lowest first. */
static bool take_long(struct marshal *marshal, double *number)
{
    uint64_t bits, digit;
    if (!take_unsigned(marshal, 4, &bits))
        return false;
    const int64_t count = (int32_t)bits;
    if (llabs(count) > MOST_DIGITS)
        return reader_fail(marshal->reader, "a number too large to be real");
    for (int i = 0; i < llabs(count); i++) {
        if (!take_unsigned(marshal, 2, &digit))
            return false;
        *number += ldexp(copysign((double)digit, (double)count), i * DIGIT_BITS);
    }
    return true;
}

static bool take_number(struct marshal *marshal, int type, double *number)
{
    uint64_t bits;
    if (type == 'l')
        return take_long(marshal, number);
    if (type == 'i' ? !take_unsigned(marshal, 4, &bits) : !take_unsigned(marshal, 8, &bits))
        return false;
    if (type == 'g')
        memcpy(number, &bits, sizeof *number);
    else
        *number = (double)(type == 'i' ? (int32_t)bits : (int64_t)bits);
    return true;
}

static bool take_string(struct marshal *marshal, int type, struct value *value)
{
    uint64_t length;
    struct text bytes;
    if (!take_length(marshal, type == 'z' || type == 'Z', &length))
        return false;
    if (length > MOST_STRING_BYTES)
        return reader_fail(marshal->reader, "a name longer than the limit of %d KiB",
                           MOST_STRING_BYTES >> 10);
    if (!take(marshal, length, &bytes))
        return false;
    value->kind = VALUE_STRING;
    value->id = dictionary_add(&marshal->strings, bytes);
    if (type == 't')
        array_push(&marshal->interned, value->id);
    return true;
}

static bool take_tuple(struct marshal *marshal, int type, struct value *value)
{
    uint64_t length;
    if (!take_length(marshal, type == ')', &length))
        return false;
    value->kind = VALUE_TUPLE;
    value->number = (double)length;
    return true;
}

static bool take_reference(struct marshal *marshal, int type, struct value *value)
{
    uint64_t earlier;
    if (!take_unsigned(marshal, 4, &earlier))
        return false;
    if (earlier >= (type == 'r' ? marshal->slots.count : marshal->interned.count))
        return reader_fail(marshal->reader, "a reference to a value that has not been given");
    *value = type == 'r' ? marshal->slots.items[earlier]
                         : (struct value){VALUE_STRING, marshal->interned.items[earlier], NO_ID};
    value->is_repeat = true;
    return true;
}

static bool take_body(struct marshal *marshal, int type, struct value *value)
{
    if (type == 'i' || type == 'I' || type == 'l' || type == 'g')
        return take_number(marshal, type, &value->number);
    if (type == ')' || type == '(')
        return take_tuple(marshal, type, value);
    if (type == 'r' || type == 'R')
        return take_reference(marshal, type, value);
    if (type && strchr("zZaAuts", type))
        return take_string(marshal, type, value);
    if (type == 'T') {
        value->number = 1;
        return true;
    }
    if (type == 'c')
        return reader_fail(marshal->reader,
                           "a code object, as the profile module writes; record with cProfile");
    value->kind = type == '{' ? VALUE_DICTIONARY : VALUE_END;
    return type == '{' || type == '0' ||
           reader_fail(marshal->reader, "a value of type 0x%02x, which pstats files do not hold",
                       (unsigned)type);
}

bool marshal_next(struct marshal *marshal, struct value *value)
{
    uint64_t type;
    *value = (struct value){VALUE_NUMBER, NO_ID, NO_ID};
    if (!take_unsigned(marshal, 1, &type) || !take_body(marshal, (int)type & ~TAKES_SLOT, value))
        return false;
    if (type & TAKES_SLOT && !value->is_repeat) {
        value->slot = marshal->slots.count;
        array_push(&marshal->slots, *value);
    }
    return true;
}

bool marshal_expect(struct marshal *marshal, enum value_kind kind, struct value *value)
{
    static const char *const names[] = {"a number", "a string", "a tuple", "a dictionary",
                                        "a dictionary's end"};
    return marshal_next(marshal, value) &&
           (value->kind == kind ||
            reader_fail(marshal->reader, "%s where %s should be", names[value->kind], names[kind]));
}

void marshal_remember(struct marshal *marshal, const struct value *tuple, uint32_t id)
{
    if (tuple->slot != NO_ID)
        marshal->slots.items[tuple->slot].id = id;
}

static int type_at(struct text bytes, size_t offset)
{
    return offset < bytes.length ? (uint8_t)bytes.start[offset] & ~TAKES_SLOT : 0;
}

bool marshal_starts_keyed_dictionary(struct text head, uint8_t length)
{
    if (type_at(head, 0) != '{')
        return false;
    if (head.length == 2)
        return head.start[1] == '0';
    return (type_at(head, 1) == ')' || type_at(head, 1) == '(') && (uint8_t)head.start[2] == length;
}

void marshal_free(struct marshal *marshal)
{
    dictionary_free(&marshal->strings);
    free(marshal->slots.items);
    free(marshal->interned.items);
}
