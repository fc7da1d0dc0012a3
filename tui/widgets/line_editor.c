#include "tui/widgets/line_editor.h"

#include <ctype.h>

#include "core/text/utf8.h"

enum { LONGEST_LINE = 8192 };

static void insert(struct line_editor *editor, struct text text)
{
    if (editor->text.length + text.length > LONGEST_LINE)
        return;
    buffer_splice(&editor->text, editor->cursor, 0, text);
    editor->cursor += text.length;
}

void line_editor_set(struct line_editor *editor, struct text text)
{
    buffer_set(&editor->text, text);
    editor->cursor = text.length;
    editor->age = 0;
}

void line_editor_insert(struct line_editor *editor, uint32_t character)
{
    struct buffer bytes = {0};
    buffer_add_character(&bytes, character);
    insert(editor, buffer_text(&bytes));
    buffer_free(&bytes);
}

static bool continues_character(unsigned char byte)
{
    return (byte & 0xc0) == 0x80;
}

static bool is_in_word(unsigned char byte)
{
    return byte >= 0x80 || isalnum(byte);
}

static bool is_between_words(unsigned char byte)
{
    return !is_in_word(byte);
}

static size_t skip_left(const struct line_editor *editor, size_t at, bool (*passes)(unsigned char))
{
    while (at > 0 && passes((unsigned char)editor->text.bytes[at - 1]))
        at--;
    return at;
}

static size_t skip_right(const struct line_editor *editor, size_t at, bool (*passes)(unsigned char))
{
    while (at < editor->text.length && passes((unsigned char)editor->text.bytes[at]))
        at++;
    return at;
}

/* Where a move goes, or where a deletion reaches; the cursor for other actions. */
static size_t target_of(const struct line_editor *editor, enum action action)
{
    const size_t at = editor->cursor;
    switch (action) {
    case ACTION_CHAR_LEFT:
    case ACTION_DELETE_LEFT:
        return MAX_OF(skip_left(editor, at, continues_character), 1) - 1;
    case ACTION_CHAR_RIGHT:
    case ACTION_DELETE_RIGHT:
        return skip_right(editor, MIN_OF(at + 1, editor->text.length), continues_character);
    case ACTION_WORD_LEFT:
    case ACTION_KILL_WORD_LEFT:
        return skip_left(editor, skip_left(editor, at, is_between_words), is_in_word);
    case ACTION_WORD_RIGHT:
    case ACTION_KILL_WORD_RIGHT:
        return skip_right(editor, skip_right(editor, at, is_between_words), is_in_word);
    case ACTION_LINE_START:
    case ACTION_KILL_TO_START:
        return 0;
    case ACTION_LINE_END:
    case ACTION_KILL_TO_END:
        return editor->text.length;
    default:
        return at;
    }
}

static void recall(struct line_editor *editor, const line_history *history, uint32_t age)
{
    if (age > history->count)
        return;
    if (editor->age == 0)
        buffer_set(&editor->draft, buffer_text(&editor->text));
    line_editor_set(editor,
                    age ? text_of(history->items[history->count - age]) : buffer_text(&editor->draft));
    editor->age = age;
}

/* Takes out all between the cursor and the target. */
static void delete_to(struct line_editor *editor, size_t target, bool can_be_yanked)
{
    const size_t start = MIN_OF(target, editor->cursor), length = MAX_OF(target, editor->cursor) - start;
    if (can_be_yanked && length)
        buffer_set(&editor->cut, text_head(text_from(buffer_text(&editor->text), start), length));
    buffer_splice(&editor->text, start, length, text_of(""));
    editor->cursor = start;
}

bool line_editor_act(struct line_editor *editor, enum action action, const line_history *history)
{
    const size_t target = target_of(editor, action);
    switch (action) {
    case ACTION_OLDER:
        recall(editor, history, editor->age + 1);
        return true;
    case ACTION_NEWER:
        recall(editor, history, editor->age - 1);
        return true;
    case ACTION_YANK:
        insert(editor, buffer_text(&editor->cut));
        return true;
    case ACTION_DELETE_LEFT:
    case ACTION_DELETE_RIGHT:
        delete_to(editor, target, false);
        return true;
    case ACTION_KILL_WORD_LEFT:
    case ACTION_KILL_WORD_RIGHT:
    case ACTION_KILL_TO_START:
    case ACTION_KILL_TO_END:
        delete_to(editor, target, true);
        return true;
    default:
        editor->cursor = target;
        return false;
    }
}

void line_editor_free(struct line_editor *editor)
{
    buffer_free(&editor->text);
    buffer_free(&editor->cut);
    buffer_free(&editor->draft);
}

void line_history_add(line_history *history, const char *entry)
{
    if (*entry && (history->count == 0 || strcmp(array_last(history), entry) != 0))
        array_push(history, alloc_string(entry));
}

void line_history_free(line_history *history)
{
    for (uint32_t i = 0; i < history->count; i++)
        free(history->items[i]);
    free(history->items);
}
