#include "formats/read/ruby/marshal.h"

#include "core/base/limits.h"
#include "core/base/scan.h"

/* Values that are yet to be read within a container, or after a value that has attributes. */
struct level {
    enum { IN_ARRAY, IN_HASH, IN_WRAPPER, IN_UNUSED } kind;
    enum { THEN_NOTHING, THEN_ATTRIBUTES, THEN_DEFAULT, THEN_BYTES } then;
    uint64_t left;
};

/* What a link can refer to. A container is null here. */
struct earlier {
    enum json_type type;
    uint32_t string;
    double number;
};

struct marshal {
    struct shape shape;
    struct reader *reader;
    ARRAY(struct level) levels;
    uint32_t unused; /* how many of the levels are IN_UNUSED */
    ARRAY(struct earlier) objects;
    id_list symbols;
    struct dictionary strings;
    struct buffer key;
};

static struct text take_bytes(struct marshal *marshal, int64_t count)
{
    struct text bytes;
    if (count < 0 || count > LIMIT_RECORD_BYTES)
        reader_fail(marshal->reader, "a string's length is negative, or over the limit of %d MiB",
                    LIMIT_RECORD_BYTES >> 20);
    else if (input_take(&marshal->reader->input, (size_t)count, &bytes))
        return bytes;
    reader_fail(marshal->reader, "the data stops unfinished: it may have been cut off");
    return text_of("");
}

static uint8_t take_byte(struct marshal *marshal)
{
    const struct text bytes = take_bytes(marshal, 1);
    return bytes.length ? (uint8_t)bytes.start[0] : 0;
}

/* A first byte from -4 to 4 says how many follow, and any other holds the number, 5 further from zero. */
static int64_t take_integer(struct marshal *marshal)
{
    const uint8_t byte = take_byte(marshal);
    const int first = byte < 128 ? byte : byte - 256;
    if (first > 4 || first < -4)
        return first > 0 ? first - 5 : first + 5;
    const struct text bytes = take_bytes(marshal, abs(first));
    int64_t number = first < 0 ? -1 : 0;
    for (size_t i = bytes.length; i-- > 0;)
        number = number * 256 + (uint8_t)bytes.start[i];
    return number;
}

static double take_large_integer(struct marshal *marshal)
{
    const bool is_negative = take_byte(marshal) == '-';
    const struct text bytes = take_bytes(marshal, 2 * take_integer(marshal));
    double number = 0;
    for (size_t i = MIN_OF(bytes.length, 2 * sizeof(uint64_t)); i-- > 0;)
        number = number * 256 + (uint8_t)bytes.start[i];
    return is_negative ? -number : number;
}

static uint32_t take_string(struct marshal *marshal)
{
    return dictionary_add(&marshal->strings, take_bytes(marshal, take_integer(marshal)));
}

static uint64_t take_count(struct marshal *marshal)
{
    const int64_t count = take_integer(marshal);
    return count >= 0 ? (uint64_t)count : reader_fail(marshal->reader, "a count is negative");
}

/* Of the level that the value is in, which has been counted down for it. */
static bool is_at_key(const struct marshal *marshal)
{
    uint32_t depth = marshal->levels.count;
    while (depth > 0 && marshal->levels.items[depth - 1].kind == IN_WRAPPER)
        depth--;
    return depth > 0 && marshal->levels.items[depth - 1].kind == IN_HASH &&
           marshal->levels.items[depth - 1].left % 2;
}

static void give(struct marshal *marshal, struct earlier scalar)
{
    const struct json_value value = {scalar.number, dictionary_key(&marshal->strings, scalar.string),
                                     .type = scalar.type};
    if (marshal->unused)
        return;
    if (is_at_key(marshal)) {
        json_spell(&marshal->key, &value);
        shape_key(&marshal->shape, buffer_text(&marshal->key));
    } else {
        shape_value(&marshal->shape, value);
    }
}

static void give_object(struct marshal *marshal, struct earlier scalar)
{
    array_push(&marshal->objects, scalar);
    give(marshal, scalar);
}

static void enter(struct marshal *marshal, struct level level)
{
    if (marshal->levels.count >= LIMIT_STACK_DEPTH)
        reader_fail(marshal->reader, "nested deeper than the limit of %d levels", LIMIT_STACK_DEPTH);
    marshal->unused += level.kind == IN_UNUSED;
    array_push(&marshal->levels, level);
}

/* Such as an object of the user's among the metadata. It counts as null. */
static void enter_unused(struct marshal *marshal, struct level level)
{
    give_object(marshal, (struct earlier){JSON_NULL});
    level.kind = IN_UNUSED;
    enter(marshal, level);
}

static void enter_container(struct marshal *marshal, struct level level)
{
    if (marshal->unused || is_at_key(marshal)) {
        enter_unused(marshal, level);
        return;
    }
    array_push(&marshal->objects, (struct earlier){JSON_NULL});
    shape_open(&marshal->shape, level.kind == IN_ARRAY ? JSON_ARRAY : JSON_OBJECT);
    enter(marshal, level);
}

static void leave(struct marshal *marshal)
{
    const struct level level = marshal->levels.items[--marshal->levels.count];
    marshal->unused -= level.kind == IN_UNUSED;
    if (level.kind == IN_ARRAY || level.kind == IN_HASH)
        shape_close(&marshal->shape);
    if (level.then == THEN_BYTES)
        take_string(marshal);
    else if (level.then != THEN_NOTHING)
        enter(marshal, (struct level){IN_UNUSED, THEN_NOTHING,
                                      level.then == THEN_DEFAULT ? 1 : 2 * take_count(marshal)});
}

static void read_link(struct marshal *marshal, bool is_symbol)
{
    const uint64_t number = take_count(marshal);
    if (number >= (is_symbol ? marshal->symbols.count : marshal->objects.count))
        reader_fail(marshal->reader, "a link to something that has not come");
    else
        give(marshal, is_symbol ? (struct earlier){JSON_STRING, marshal->symbols.items[number]}
                                : marshal->objects.items[number]);
}

static void read_float(struct marshal *marshal)
{
    struct text digits = take_bytes(marshal, take_integer(marshal));
    const bool is_negative = scan_literal(&digits, "-");
    double number;
    give_object(marshal, parse_decimal(digits, 0, &number)
                             ? (struct earlier){JSON_NUMBER, 0, is_negative ? -number : number}
                             : (struct earlier){JSON_NULL});
}

/* The types are those of Ruby's doc/marshal.rdoc. */
static void read_value(struct marshal *marshal)
{
    const uint8_t type = take_byte(marshal);
    switch (type) {
    case '0':
    case 'T':
    case 'F':
        give(marshal, (struct earlier){type == '0' ? JSON_NULL : JSON_BOOLEAN, 0, type == 'T'});
        break;
    case 'i':
        give(marshal, (struct earlier){JSON_NUMBER, 0, (double)take_integer(marshal)});
        break;
    case 'l':
        give_object(marshal, (struct earlier){JSON_NUMBER, 0, take_large_integer(marshal)});
        break;
    case 'f':
        read_float(marshal);
        break;
    case '"':
    case 'c':
    case 'm':
    case 'M':
    case '/':
        give_object(marshal, (struct earlier){JSON_STRING, take_string(marshal)});
        take_bytes(marshal, type == '/');
        break;
    case ':':
        array_push(&marshal->symbols, take_string(marshal));
        give(marshal, (struct earlier){JSON_STRING, array_last(&marshal->symbols)});
        break;
    case ';':
    case '@':
        read_link(marshal, type == ';');
        break;
    case '[':
        enter_container(marshal, (struct level){IN_ARRAY, THEN_NOTHING, take_count(marshal)});
        break;
    case '{':
    case '}':
        enter_container(marshal, (struct level){IN_HASH, type == '}' ? THEN_DEFAULT : THEN_NOTHING,
                                                2 * take_count(marshal)});
        break;
    case 'I':
        enter(marshal, (struct level){IN_WRAPPER, THEN_ATTRIBUTES, 1});
        break;
    case 'C':
    case 'e':
        enter(marshal, (struct level){IN_WRAPPER, THEN_NOTHING, 1});
        enter(marshal, (struct level){IN_UNUSED, THEN_NOTHING, 1});
        break;
    case 'o':
    case 'S':
    case 'u':
        enter_unused(marshal, (struct level){.then = type == 'u' ? THEN_BYTES : THEN_ATTRIBUTES, .left = 1});
        break;
    case 'U':
    case 'd':
        enter_unused(marshal, (struct level){.left = 2});
        break;
    default:
        reader_fail(marshal->reader, "a value of the unknown type 0x%02x", type);
    }
}

bool ruby_marshal_walk(struct reader *reader, const struct json_schema *schema, void *context)
{
    struct marshal marshal = {{reader, schema, context}, reader};
    shape_start(&marshal.shape);
    dictionary_add(&marshal.strings, text_of(""));
    if (text_starts(input_peek(&reader->input, 3), RUBY_MARSHAL_MARK "{")) {
        input_consume(&reader->input, strlen(RUBY_MARSHAL_MARK));
        read_value(&marshal);
    } else {
        reader_fail(reader, "no hash in Ruby's Marshal");
    }
    while (marshal.levels.count && !error_is_set(reader->error)) {
        if (array_last(&marshal.levels).left-- > 0)
            read_value(&marshal);
        else
            leave(&marshal);
    }
    shape_free(&marshal.shape);
    free(marshal.levels.items);
    free(marshal.objects.items);
    free(marshal.symbols.items);
    dictionary_free(&marshal.strings);
    buffer_free(&marshal.key);
    return reader_ok(reader);
}
