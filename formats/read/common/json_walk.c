#include "formats/read/common/json_walk.h"

#include <inttypes.h>
#include <yajl/yajl_parse.h>

#include "core/base/limits.h"
#include "core/base/scan.h"
#include "formats/read/common/reader.h"

enum { SNIFFED_BYTES = 64 * 1024 };

struct walk {
    struct reader *reader;
    const struct json_schema *schema;
    void *context;
    struct range rules_of[JSON_MOST_PLACES];
    uint32_t *key_lengths; /* of each rule */

    yajl_handle parser;  /* NULL while looking for a document */
    id_list places;      /* of the open containers that the rules know */
    uint32_t unknown;    /* open containers within those */
    struct range wanted; /* the rules for the next value */
    bool in_array;
    uint64_t token_bytes; /* fed since the parser last found something */
    bool is_ours, is_closed, is_fed;
};

static void enter(struct walk *walk, uint32_t place)
{
    walk->wanted = walk->rules_of[place];
    walk->in_array = walk->wanted.begin < walk->wanted.end && !walk->schema->rules[walk->wanted.begin].key;
}

/* NULL if the value is to be passed over, or if it is wrong, which also sets the error. */
static const struct json_rule *find_rule(struct walk *walk, enum json_type type)
{
    const struct json_rule *rules = walk->schema->rules;
    walk->token_bytes = 0;
    if (walk->unknown || walk->wanted.begin == walk->wanted.end)
        return NULL;
    for (uint32_t i = walk->wanted.begin; i < walk->wanted.end; i++)
        if (rules[i].type == type)
            return &rules[i];
    const char *key = rules[walk->wanted.begin].key;
    if (walk->is_ours && key)
        reader_fail(walk->reader, "\"%s\" has the wrong type of value", key);
    else if (walk->is_ours)
        reader_fail(walk->reader, "a list holds the wrong type of value");
    return NULL;
}

static int go_on(const struct walk *walk)
{
    return !error_is_set(walk->reader->error);
}

static int on_null(void *context)
{
    struct walk *walk = context;
    walk->token_bytes = 0;
    return walk->unknown || !walk->in_array || !walk->is_ours ||
           reader_fail(walk->reader, "a list holds something other than a figure, a name or an object");
}

static int on_boolean(void *context, int value)
{
    (void)value;
    return on_null(context);
}

static int on_number(void *context, const char *digits, size_t length)
{
    struct walk *walk = context;
    const struct json_rule *rule = find_rule(walk, JSON_NUMBER);
    if (!rule)
        return go_on(walk);
    struct text text = {digits, length};
    struct json_value value = {0};
    const bool is_negative = scan_literal(&text, "-");
    if (!parse_decimal(text, 0, &value.number))
        return reader_fail(walk->reader, "a number too large to be real");
    if (is_negative)
        value.number = -value.number;
    return walk->schema->take(walk->context, rule->place, &value);
}

static int on_string(void *context, const unsigned char *bytes, size_t length)
{
    struct walk *walk = context;
    const struct json_rule *rule = find_rule(walk, JSON_STRING);
    const struct json_value value = {.string = {(const char *)bytes, length}};
    return rule ? walk->schema->take(walk->context, rule->place, &value) : go_on(walk);
}

static bool has_key(const struct walk *walk, uint32_t rule, struct text key)
{
    return text_same(key, (struct text){walk->schema->rules[rule].key, walk->key_lengths[rule]});
}

static int on_key(void *context, const unsigned char *bytes, size_t length)
{
    struct walk *walk = context;
    const struct text key = {(const char *)bytes, length};
    walk->token_bytes = 0;
    if (walk->unknown)
        return true;
    const struct range all = walk->rules_of[array_last(&walk->places)];
    uint32_t at = all.begin;
    while (at < all.end && !has_key(walk, at, key))
        at++;
    walk->wanted.begin = at;
    while (at < all.end && has_key(walk, at, key))
        at++;
    walk->wanted.end = at;
    return true;
}

static int open_container(struct walk *walk, enum json_type type)
{
    static const struct json_rule document = {.place = JSON_DOCUMENT};
    if (walk->places.count + walk->unknown >= LIMIT_STACK_DEPTH)
        return reader_fail(walk->reader, "nested deeper than the limit of %d levels", LIMIT_STACK_DEPTH);
    const struct json_rule *rule = walk->places.count ? find_rule(walk, type) : &document;
    if (!rule) {
        walk->unknown++;
        return go_on(walk);
    }
    walk->is_ours |= rule->place != JSON_DOCUMENT;
    array_push(&walk->places, rule->place);
    enter(walk, rule->place);
    return walk->schema->take(walk->context, rule->place, &(struct json_value){0});
}

static int on_object(void *context)
{
    return open_container(context, JSON_OBJECT);
}

static int on_array(void *context)
{
    return open_container(context, JSON_ARRAY);
}

static int on_close(void *context)
{
    struct walk *walk = context;
    walk->token_bytes = 0;
    if (walk->unknown) {
        walk->unknown--;
        return true;
    }
    const uint32_t place = walk->places.items[--walk->places.count];
    walk->is_closed = walk->places.count == 0;
    if (!walk->is_closed)
        enter(walk, array_last(&walk->places));
    return walk->schema->close(walk->context, place) && !walk->is_closed;
}

static void *on_resize(void *context, void *old, size_t size)
{
    (void)context;
    return alloc_resize(old, size, 1);
}

static void *on_alloc(void *context, size_t size)
{
    return on_resize(context, NULL, size);
}

static void on_free(void *context, void *bytes)
{
    (void)context;
    free(bytes);
}

static void start_parser(struct walk *walk)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_close,
        .yajl_start_array = on_array,
        .yajl_end_array = on_close,
    };
    yajl_alloc_funcs memory = {on_alloc, on_resize, on_free, NULL};
    walk->parser = yajl_alloc(&callbacks, &memory, walk);
    /* Names are bytes here as in every format, and are escaped when shown. */
    yajl_config(walk->parser, yajl_dont_validate_strings, 1);
    walk->places.count = walk->unknown = 0;
    walk->token_bytes = 0;
    walk->is_closed = walk->is_fed = false;
}

static void stop_parser(struct walk *walk)
{
    if (walk->parser)
        yajl_free(walk->parser);
    walk->parser = NULL;
}

static void fail_syntax(struct walk *walk, uint64_t column)
{
    unsigned char *message = yajl_get_error(walk->parser, 0, NULL, 0);
    struct text cause = text_of((const char *)message), kind;
    scan_until(&cause, ": ", &kind);
    cause = text_head(cause, text_find_byte(cause, '\n'));
    reader_fail(walk->reader, "not valid JSON at byte %" PRIu64 " of the line: %.*s", column,
                TEXT_ARGS(cause));
    yajl_free_error(walk->parser, message);
}

/* Takes what the parser uses of the text, which ends `end` bytes into its line. Until a document has shown
 * that it is ours it may be prose with a brace in it, so a fault only makes the search go on. */
static void feed(struct walk *walk, struct text *text, uint64_t end)
{
    const yajl_status status = yajl_parse(walk->parser, (const unsigned char *)text->start, text->length);
    const size_t used = status == yajl_status_ok ? text->length : yajl_get_bytes_consumed(walk->parser);
    /* The token that a fault is found in may be the brace that opens the real document, unless it is the
     * one that this parser started at. */
    const bool retry = status == yajl_status_error && used > !walk->is_fed && used <= text->length &&
                       text->start[used - 1] == '{';
    *text = text_from(*text, MAX_OF(used - retry, (size_t)!walk->is_fed));
    walk->is_fed = true;
    if (status == yajl_status_error && walk->is_ours)
        fail_syntax(walk, end - text->length);
    if (status != yajl_status_ok)
        stop_parser(walk);
}

static bool is_done(const struct walk *walk)
{
    return (walk->is_ours && walk->is_closed) || error_is_set(walk->reader->error);
}

/* Leaves in the piece whatever follows our document. */
static void read_piece(struct walk *walk, struct text *piece, uint64_t end)
{
    /* The parser keeps an unfinished token, and reads it again with each piece. */
    if (walk->parser && walk->token_bytes > LIMIT_RECORD_BYTES)
        reader_fail(walk->reader, "longer than the limit of %d MiB for a JSON value",
                    LIMIT_RECORD_BYTES >> 20);
    while (!is_done(walk)) {
        if (!walk->parser) {
            *piece = text_from(*piece, text_find_byte(*piece, '{'));
            if (piece->length)
                start_parser(walk);
        }
        if (piece->length == 0)
            break;
        walk->token_bytes++;
        const size_t length = piece->length;
        feed(walk, piece, end);
        if (walk->token_bytes)
            walk->token_bytes += length;
    }
    if (walk->parser && !walk->reader->within_line && !walk->reader->line_is_cut && !is_done(walk))
        feed(walk, &(struct text){"\n", 1}, end + 1);
}

static void index_rules(struct walk *walk)
{
    const struct json_schema *schema = walk->schema;
    walk->key_lengths = alloc(schema->rule_count, sizeof *walk->key_lengths);
    for (uint32_t i = 0; i < schema->rule_count; i++) {
        struct range *range = &walk->rules_of[schema->rules[i].parent];
        *range = (struct range){range->end ? range->begin : i, i + 1};
        walk->key_lengths[i] = schema->rules[i].key ? (uint32_t)strlen(schema->rules[i].key) : 0;
    }
}

bool json_walk(struct reader *reader, const struct json_schema *schema, void *context)
{
    struct walk walk = {reader, schema, context};
    index_rules(&walk);
    struct text piece = {0};
    for (uint64_t end = 0; !is_done(&walk) && reader_piece(reader, &piece); end *= reader->within_line) {
        end += piece.length;
        read_piece(&walk, &piece, end);
    }
    if (!walk.is_ours)
        reader_fail(reader, "the text ends with no JSON object that holds a %s profile",
                    reader->format->name);
    else if (!walk.is_closed)
        reader_fail(reader, "the JSON stops unfinished after %" PRIu64 " bytes: it may have been cut off",
                    reader->input.offset);
    else
        reader_repeat_rest(reader, piece);
    stop_parser(&walk);
    free(walk.places.items);
    free(walk.key_lengths);
    return reader_ok(reader);
}

bool json_natural(struct reader *reader, const struct json_value *value, uint32_t *natural)
{
    if (value->number >= 0 && value->number < NO_ID) {
        *natural = (uint32_t)value->number;
        if (*natural == value->number)
            return true;
    }
    return reader_fail(reader, "%g cannot be an id or a count", value->number);
}

struct text json_sniffable(struct text line)
{
    line = text_head(line, SNIFFED_BYTES);
    return text_from(line, text_find_byte(line, '"'));
}
