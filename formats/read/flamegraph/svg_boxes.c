#include "formats/read/flamegraph/svg_boxes.h"

#include <expat.h>

#include "core/base/limits.h"
#include "core/base/scan.h"

struct parsing {
    struct svg_boxes *boxes;
    struct reader *reader;
    XML_Parser parser;
    uint32_t depth;
    struct buffer title, digits;
    bool is_in_title, has_title, is_closed;
    uint64_t fed, last_progress, end; /* in bytes */
};

static bool parse_count(struct parsing *parsing, struct text text, double *count)
{
    buffer_cut(&parsing->digits, 0);
    for (struct text group; scan_until(&text, ",", &group);)
        buffer_add(&parsing->digits, group);
    buffer_add(&parsing->digits, text);
    return parse_decimal(buffer_text(&parsing->digits), 0, count) && *count < 1e24;
}

/* NAME (1,234 samples, 5.67%), and in a differential graph "; +1.23%" before the bracket. The name may be
 * empty. */
static bool parse_title(struct parsing *parsing, struct svg_box *box)
{
    struct text name = trim_end(buffer_text(&parsing->title)), unit, share;
    if (!scan_suffix(&name, "%)") || !scan_after_last(&name, " (", &unit) ||
        !scan_after_last(&unit, ", ", &share) || !parse_count(parsing, scan_word(&unit), &box->count))
        return false;
    struct svg_boxes *boxes = parsing->boxes;
    box->name = dictionary_add(&boxes->names, trim(name));
    boxes->is_differential |= text_holds(share, ";");
    if (boxes->unit.length == 0)
        buffer_set(&boxes->unit, unit);
    return true;
}

static double attribute_figure(const char *const *attributes, const char *name)
{
    for (double figure; *attributes; attributes += 2) {
        struct text value = text_of(attributes[1]);
        if (strcmp(attributes[0], name) == 0 && scan_decimal(&value, 0, &figure))
            return figure;
    }
    return UNKNOWN;
}

/* inferno gives each box's exact start and width too. */
static double place(const char *const *attributes, const char *exact, const char *drawn)
{
    const double figure = attribute_figure(attributes, exact);
    return is_known(figure) ? figure : attribute_figure(attributes, drawn);
}

static void add_box(struct parsing *parsing, const char *const *attributes)
{
    struct svg_box box = {.x = place(attributes, "fg:x", "x"),
                          .y = attribute_figure(attributes, "y"),
                          .width = place(attributes, "fg:w", "width")};
    if (!is_known(box.x) || !is_known(box.y))
        return;
    if (parse_title(parsing, &box))
        array_push(&parsing->boxes->list, box);
    else if (!parsing->boxes->uncounted_line)
        parsing->boxes->uncounted_line = parsing->reader->line_number;
}

static void on_start(void *context, const char *name, const char **attributes)
{
    struct parsing *parsing = context;
    parsing->depth++;
    parsing->last_progress = parsing->fed;
    parsing->is_in_title = strcmp(name, "title") == 0;
    if (parsing->is_in_title) {
        buffer_cut(&parsing->title, 0);
        /* One right under the svg element is the picture's own. */
        parsing->has_title = parsing->depth > 2;
    } else if (parsing->has_title && strcmp(name, "rect") == 0) {
        parsing->has_title = false;
        add_box(parsing, attributes);
    }
}

static void on_end(void *context, const char *name)
{
    (void)name;
    struct parsing *parsing = context;
    parsing->is_in_title = false;
    if (--parsing->depth > 0)
        return;
    parsing->is_closed = true;
    parsing->end =
        (uint64_t)(XML_GetCurrentByteIndex(parsing->parser) + XML_GetCurrentByteCount(parsing->parser));
    XML_StopParser(parsing->parser, XML_FALSE);
}

static void on_text(void *context, const char *bytes, int length)
{
    struct parsing *parsing = context;
    if (parsing->is_in_title)
        buffer_add(&parsing->title, (struct text){bytes, (size_t)length});
}

static void feed(struct parsing *parsing, struct text text)
{
    parsing->fed += text.length;
    if (XML_Parse(parsing->parser, text.start, (int)text.length, XML_FALSE) != XML_STATUS_OK &&
        !parsing->is_closed)
        reader_fail(parsing->reader, "not valid XML: %s", XML_ErrorString(XML_GetErrorCode(parsing->parser)));
    else if (parsing->fed - parsing->last_progress > LIMIT_RECORD_BYTES)
        reader_fail(parsing->reader, "longer than the limit of %d MiB for an element",
                    LIMIT_RECORD_BYTES >> 20);
    else if (parsing->depth > LIMIT_STACK_DEPTH)
        reader_fail(parsing->reader, "nested deeper than the limit of %d levels", LIMIT_STACK_DEPTH);
}

bool svg_boxes_read(struct svg_boxes *boxes, struct reader *reader)
{
    struct parsing parsing = {boxes, reader, XML_ParserCreate("UTF-8")};
    if (!parsing.parser)
        alloc_failed();
    XML_SetUserData(parsing.parser, &parsing);
    XML_SetElementHandler(parsing.parser, on_start, on_end);
    XML_SetCharacterDataHandler(parsing.parser, on_text);
    for (struct text piece; !parsing.is_closed && reader_piece(reader, &piece);) {
        if (parsing.fed == 0)
            piece = text_from(piece, text_find(piece, "<svg"));
        feed(&parsing, piece);
        if (parsing.is_closed)
            reader_repeat_rest(
                reader,
                text_from(piece, piece.length - (size_t)MIN_OF(parsing.fed - parsing.end, piece.length)));
        else if (parsing.fed && !reader->within_line)
            feed(&parsing, text_of("\n"));
    }
    XML_ParserFree(parsing.parser);
    buffer_free(&parsing.title);
    buffer_free(&parsing.digits);
    return (parsing.is_closed ||
            reader_fail(reader, "the picture stops unfinished: it may have been cut off")) &&
           reader_ok(reader);
}

void svg_boxes_free(struct svg_boxes *boxes)
{
    free(boxes->list.items);
    dictionary_free(&boxes->names);
    buffer_free(&boxes->unit);
}
