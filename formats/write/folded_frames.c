#include "formats/write/folded_frames.h"

#include <inttypes.h>

#include "core/base/scan.h"
#include "core/text/escape.h"
#include "formats/read/flamegraph/folded_comments.h"
#include "formats/read/flamegraph/folded_frame.h"
#include "formats/read/flamegraph/folded_line.h"
#include "formats/write/positions.h"

/* The format has no escapes, so whatever would read as syntax is spelt out. */
static void spell_name(struct buffer *to, struct text name)
{
    buffer_cut(to, 0);
    /* At the root, these would start a comment, a quotation, a fence or a label. */
    if (name.length && (strchr(" #>`~", name.start[0]) || folded_is_label(name))) {
        buffer_printf(to, "\\x%02x", (unsigned char)name.start[0]);
        name = text_from(name, 1);
    }
    /* A no-break space would be read back as a plain one. */
    const bool ascii = text_holds(name, "\xc2\xa0");
    struct text plain;
    while (scan_until(&name, ";", &plain)) {
        escape_text(to, plain, ascii);
        buffer_add_string(to, "\\x3b");
    }
    escape_text(to, name, ascii);
    if (to->length == 0 || text_ends(buffer_text(to), " ") || text_ends(buffer_text(to), FOLDED_KERNEL_MARK))
        buffer_add_string(to, "_");
    /* At the leaf, a last word that is a number would read as a second weight. */
    struct text start = buffer_text(to);
    if (scan_weight(&start, true, &(double){0}) && start.length)
        to->bytes[text_find_last(buffer_text(to), " ")] = '_';
}

/* The first function of a name goes by it, and the others by "name #2" and so on. */
static uint32_t add_text(struct folded_frames *frames, struct buffer *text, const char *mark)
{
    const size_t length = text->length;
    buffer_add_string(text, mark);
    const uint32_t known = frames->texts.entries.count,
                   first = dictionary_add(&frames->texts, buffer_text(text));
    uint32_t number = first;
    while (number < known) {
        uint32_t *count = &frames->texts.entries.items[first].value;
        *count = *count == NO_ID ? 2 : *count + 1;
        buffer_cut(text, length);
        buffer_printf(text, " #%" PRIu32 "%s", *count, mark);
        number = dictionary_add(&frames->texts, buffer_text(text));
    }
    return number;
}

static bool speaks_for_itself(struct text text, const struct function *function, uint32_t tag)
{
    const struct frame_spec read = folded_frame(text);
    return text_is(read.function.name, function->name) && !*function->module && !*function->file && !tag;
}

static void add_comment(struct buffer *to, struct text text, const struct function *function, uint32_t tag)
{
    buffer_add_string(to, COMMENT_FUNCTION);
    export_add_text(to, "frame", text);
    scan_suffix(&text, FOLDED_KERNEL_MARK);
    if (!text_is(text, function->name))
        export_add_text(to, "name", text_of(function->name));
    export_add_text(to, "module", text_of(function->module));
    export_add_text(to, function->file_is_guessed ? "seen_in" : "file", text_of(function->file));
    export_add_number(to, "line", function->line ? function->line : UNKNOWN);
    export_add_number(to, "tag", tag ? tag : UNKNOWN);
    buffer_add_string(to, "\n");
}

struct folded_frames folded_frames_new(const struct view *view, const bool *wanted)
{
    struct folded_frames frames = {.numbers = alloc_ids(view->profile->functions.count)};
    const id_list order = report_functions_by_index(view);
    uint32_t *tags = distinct_tags(view->profile);
    struct buffer text = {0};
    for (uint32_t i = 0; i < order.count; i++) {
        const uint32_t id = order.items[i];
        const struct function *function = profile_function(view->profile, id);
        if (!wanted[id])
            continue;
        spell_name(&text, text_of(function->name));
        frames.numbers[id] =
            add_text(&frames, &text, function->flags & FUNCTION_KERNEL ? FOLDED_KERNEL_MARK : "");
        if (!speaks_for_itself(buffer_text(&text), function, tags[id]))
            add_comment(&frames.comments, buffer_text(&text), function, tags[id]);
    }
    buffer_free(&text);
    free(tags);
    free(order.items);
    return frames;
}

void folded_frames_free(struct folded_frames *frames)
{
    dictionary_free(&frames->texts);
    free(frames->numbers);
    buffer_free(&frames->comments);
}
