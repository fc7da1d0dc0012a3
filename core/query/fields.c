#include "core/query/fields.h"

#include <assert.h>

#include "core/base/scan.h"
#include "core/model/frame_lines.h"
#include "core/runtimes/runtime.h"

enum { STEPS_PER_VALUE = 16, BYTES_PER_STEP = 8 };

const char *field_word(enum field field)
{
    static const char *const words[FIELDS] = {[FIELD_NAME] = "function",
                                              [FIELD_PACKAGE] = "package",
                                              [FIELD_FILE] = "file",
                                              [FIELD_MODULE] = "module"};
    return words[field];
}

enum field field_named(struct text word)
{
    enum field field = 0;
    while (field < FIELDS && !text_is(word, field_word(field)))
        field++;
    return field;
}

enum field scan_field(struct text *text, char separator)
{
    const size_t length = text_find_byte(*text, separator);
    const enum field field = length != TEXT_NOT_FOUND ? field_named(text_head(*text, length)) : FIELDS;
    /* "file::open" is a name. */
    if (field == FIELDS || field == FIELD_NAME || text_starts(text_from(*text, length), "::"))
        return FIELD_NAME;
    *text = text_from(*text, length + 1);
    return field;
}

/* The files of native functions are mostly still in their binaries, and one frame of each is enough to ask.
 */
static const char **find_files(const struct profile *profile, struct task *task)
{
    const char **files = alloc(profile->functions.count, sizeof *files);
    for (uint32_t i = 0; i < profile->functions.count; i++)
        files[i] = *profile_function(profile, i)->file ? profile_function(profile, i)->file : NULL;
    id_list asked = {0};
    for (uint32_t i = 0; i < profile->frames.count && task_goes_on(task, 1); i++) {
        const struct frame *frame = &profile->frames.items[i];
        if (frame->flags & FRAME_LINE_PENDING && !files[frame->function]) {
            files[frame->function] = "";
            array_push(&asked, i);
        }
    }
    struct frame_line *lines = task->is_cancelled ? NULL : lines_of_frames(profile, &asked, task->progress);
    if (!lines)
        task_cancel(task);
    for (uint32_t i = 0; lines && i < asked.count; i++)
        files[profile->frames.items[asked.items[i]].function] = lines[i].file;
    free(lines);
    free(asked.items);
    return files;
}

struct field_values field_values_find(const struct profile *profile, enum field field, struct task *task)
{
    assert(field != FIELD_NAME && field < FIELDS);
    struct field_values values = {.of_functions = alloc_ids(profile->functions.count)};
    const char **files = field == FIELD_FILE ? find_files(profile, task) : NULL;
    struct buffer room = {0};
    for (uint32_t i = 0; i < profile->functions.count && !task->is_cancelled; i++) {
        const struct function *function = profile_function(profile, i);
        struct text value = text_of(function->module);
        if (files) {
            value = text_of(files[i] ? files[i] : "");
        } else if (field == FIELD_PACKAGE) {
            buffer_cut(&room, 0);
            function_add_package(&room, function);
            value = buffer_text(&room);
        }
        values.of_functions[i] = dictionary_add(&values.distinct, value);
        task_goes_on(task, STEPS_PER_VALUE + strlen(function->name) / BYTES_PER_STEP);
    }
    buffer_free(&room);
    free((void *)files);
    return values;
}

void field_values_free(struct field_values *values)
{
    dictionary_free(&values->distinct);
    free(values->of_functions);
}

struct text field_group_name(enum field field, struct text value)
{
    const struct text name = field == FIELD_MODULE ? text_base_name(value) : value;
    return name.length ? name : text_of(UNKNOWN_GROUP);
}

bool *field_choose(const struct profile *profile, enum field field, value_test *test, const void *context,
                   struct task *task)
{
    struct field_values values = field_values_find(profile, field, task);
    bool *passes = alloc_zeroed(values.distinct.entries.count, sizeof *passes);
    for (uint32_t i = 0; i < values.distinct.entries.count; i++) {
        const struct text value = dictionary_key(&values.distinct, i);
        if (!task_goes_on(task, STEPS_PER_VALUE + value.length))
            break;
        passes[i] = test(context, field, value);
    }
    bool *chosen = alloc_zeroed(profile->functions.count, sizeof *chosen);
    for (uint32_t i = 0; i < profile->functions.count && !task->is_cancelled; i++)
        chosen[i] = passes[values.of_functions[i]];
    free(passes);
    field_values_free(&values);
    return chosen;
}

static bool is_of_group(const void *name, enum field field, struct text value)
{
    return text_same(field_group_name(field, value), *(const struct text *)name);
}

bool *field_choose_group(const struct profile *profile, enum field field, struct text name, struct task *task)
{
    return field_choose(profile, field, is_of_group, &name, task);
}
