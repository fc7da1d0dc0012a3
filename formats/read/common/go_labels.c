#include "formats/read/common/go_labels.h"

#include "core/base/scan.h"

void go_labels_add(struct go_labels *labels, struct text key, struct text value)
{
    const struct label_spec label = {dictionary_keep(&labels->texts, key),
                                     dictionary_keep(&labels->texts, value)};
    array_push(&labels->list, label);
}

/* Escapes of control characters stay as Go wrote them, which is how they are best shown. */
static bool scan_string(struct go_labels *labels, struct text *text, struct text *string)
{
    scan_blanks(text);
    const bool is_quoted = scan_literal(text, "\"");
    const char *ends = is_quoted ? "\"" : ":,}";
    buffer_cut(&labels->unquoted, 0);
    while (text->length && !strchr(ends, text->start[0])) {
        if (text_starts(*text, "\\\"") || text_starts(*text, "\\\\"))
            *text = text_from(*text, 1);
        buffer_add(&labels->unquoted, text_head(*text, 1));
        *text = text_from(*text, 1);
    }
    *string = dictionary_keep(&labels->texts, buffer_text(&labels->unquoted));
    return !is_quoted || scan_literal(text, "\"");
}

bool go_labels_parse(struct go_labels *labels, struct text text)
{
    if (!scan_literal(&text, "{"))
        return false;
    while (!scan_literal(&text, "}")) {
        struct label_spec label;
        if (!scan_string(labels, &text, &label.key) || !scan_literal(&text, ":") ||
            !scan_string(labels, &text, &label.value))
            return false;
        array_push(&labels->list, label);
        scan_literal(&text, ",");
    }
    return true;
}

uint32_t go_labels_take(struct go_labels *labels, struct builder *builder)
{
    const uint32_t count = labels->list.count;
    labels->list.count = 0;
    return count ? builder_labels(builder, labels->list.items, count) : NO_LABELS;
}

void go_labels_free(struct go_labels *labels)
{
    free(labels->list.items);
    dictionary_free(&labels->texts);
    buffer_free(&labels->unquoted);
}
