#include "formats/read/common/json_walk.h"

#include <inttypes.h>
#include <yajl/yajl_parse.h>

#include "core/base/limits.h"
#include "core/base/scan.h"

enum { SNIFFED_BYTES = 64 * 1024 };

struct walk {
    struct shape shape;
    struct reader *reader;
    yajl_handle parser;   /* NULL while looking for a document */
    uint64_t token_bytes; /* fed since the parser last found something */
    bool is_fed;
};

static struct shape *shape_at_token(void *context)
{
    struct walk *walk = context;
    walk->token_bytes = 0;
    return &walk->shape;
}

static int on_null(void *context)
{
    return shape_value(shape_at_token(context), (struct json_value){.type = JSON_NULL});
}

static int on_boolean(void *context, int value)
{
    return shape_value(shape_at_token(context), (struct json_value){value != 0, .type = JSON_BOOLEAN});
}

static int on_number(void *context, const char *digits, size_t length)
{
    struct shape *shape = shape_at_token(context);
    if (!shape_wants(shape))
        return true;
    struct text text = {digits, length};
    double number;
    const bool is_negative = scan_literal(&text, "-");
    if (!parse_decimal(text, 0, &number))
        return reader_fail(shape->reader, "a number too large to be real");
    return shape_value(shape, (struct json_value){is_negative ? -number : number, .type = JSON_NUMBER});
}

static int on_string(void *context, const unsigned char *bytes, size_t length)
{
    struct shape *shape = shape_at_token(context);
    return !shape_wants(shape) ||
           shape_value(shape,
                       (struct json_value){.string = {(const char *)bytes, length}, .type = JSON_STRING});
}

static int on_key(void *context, const unsigned char *bytes, size_t length)
{
    shape_key(shape_at_token(context), (struct text){(const char *)bytes, length});
    return true;
}

static int on_object(void *context)
{
    return shape_open(shape_at_token(context), JSON_OBJECT);
}

static int on_array(void *context)
{
    return shape_open(shape_at_token(context), JSON_ARRAY);
}

static int on_close(void *context)
{
    struct shape *shape = shape_at_token(context);
    return shape_close(shape) && !shape->is_closed;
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
    shape_start(&walk->shape);
    walk->token_bytes = 0;
    walk->is_fed = false;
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
    if (status == yajl_status_error && walk->shape.is_ours)
        fail_syntax(walk, end - text->length);
    if (status != yajl_status_ok)
        stop_parser(walk);
}

static bool is_done(const struct walk *walk)
{
    return (walk->shape.is_ours && walk->shape.is_closed) || error_is_set(walk->reader->error);
}

static size_t find_start(const struct walk *walk, struct text piece)
{
    const size_t object = text_find_byte(piece, '{');
    const size_t list =
        walk->shape.schema->root_list ? text_find_byte(text_head(piece, object), '[') : TEXT_NOT_FOUND;
    return MIN_OF(object, list);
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
            *piece = text_from(*piece, find_start(walk, *piece));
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

static bool may_stop_here(const struct shape *shape)
{
    return shape->places.count == 1 && !shape->unknown && shape->places.items[0] != JSON_DOCUMENT;
}

bool json_walk(struct reader *reader, const struct json_schema *schema, void *context)
{
    struct walk walk = {{reader, schema, context}, reader};
    struct text piece = {0};
    for (uint64_t end = 0; !is_done(&walk) && reader_piece(reader, &piece); end *= reader->within_line) {
        end += piece.length;
        read_piece(&walk, &piece, end);
    }
    if (!walk.shape.is_ours)
        reader_fail(reader, "the text ends with no JSON object that holds a %s profile",
                    reader->format->name);
    else if (walk.shape.is_closed)
        reader_repeat_rest(reader, piece);
    else if (!may_stop_here(&walk.shape))
        reader_fail(reader, "the JSON stops unfinished after %" PRIu64 " bytes: it may have been cut off",
                    reader->input.offset);
    stop_parser(&walk);
    shape_free(&walk.shape);
    return reader_ok(reader);
}

struct text json_sniffable(struct text line)
{
    line = text_head(line, SNIFFED_BYTES);
    return text_from(line, text_find_byte(line, '"'));
}

/* Takes a string whose opening quote has been taken. */
static struct text scan_string(struct text *line)
{
    size_t length = 0;
    while (length < line->length && line->start[length] != '"')
        length += line->start[length] == '\\' ? 2 : 1;
    const struct text string = text_head(*line, length);
    *line = text_from(*line, length + 1);
    return string;
}

bool json_has_key(struct text line, const char *key)
{
    line = trim(text_head(line, SNIFFED_BYTES));
    if (!text_holds(line, key))
        return false;
    if (!text_starts(line, "\""))
        line = text_from(line, MIN_OF(text_find_byte(line, '{'), line.length) + 1);
    for (int depth = 0; line.length && depth >= 0;) {
        const char byte = line.start[0];
        line = text_from(line, 1);
        depth += (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
        if (byte == '"' && text_is(scan_string(&line), key) && depth == 0 && text_starts(trim(line), ":"))
            return true;
    }
    return false;
}
