#include "formats/write/folded_parts.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/text/number.h"
#include "formats/read/flamegraph/folded_comments.h"

/* ",LINE" or ",LINE@FILE". */
struct spelt_position {
    char text[sizeof ",4294967295@4294967295"];
    uint8_t length; /* 0 until it is first needed */
};

struct found_part {
    size_t start, length; /* in `lines` */
    const char *category;
    struct cost weight;
};

static struct text key_of(const id_list *functions)
{
    return (struct text){(const char *)functions->items, functions->count * sizeof *functions->items};
}

static bool has_lines(struct folded_parts *parts)
{
    const struct profile *profile = parts->view->profile;
    for (uint32_t i = 0; i < profile->frames.count; i++)
        if (frame_position(profile, parts->positions, i).line)
            return true;
    return false;
}

static bool labels_bear_on_categories(const struct profile *profile)
{
    for (uint32_t i = 0; i < profile->label_clues.count; i++)
        if (profile->label_clues.items[i])
            return true;
    return false;
}

struct folded_parts folded_parts_new(const struct view *view)
{
    const struct profile *profile = view->profile;
    struct folded_parts parts = {view, alloc_zeroed(profile->frames.count, sizeof *parts.positions)};
    if (labels_bear_on_categories(profile))
        parts.entrances = entrances_new(view);
    if (!parts.entrances.profile && !has_lines(&parts))
        return parts;
    parts.spelt = alloc_zeroed(profile->frames.count, sizeof *parts.spelt);
    parts.earlier = alloc_ids(profile_sample_count(profile));
    id_list functions = {0};
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++) {
        const struct stack stack = profile_stack(profile, sample);
        if (!view_keeps(view, sample) || view->metric->values.items[sample] == 0)
            continue;
        functions.count = 0;
        for (uint32_t i = 0; i < stack.depth; i++)
            if (view->frame_functions[stack.frames[i]] != NO_ID)
                array_push(&functions, view->frame_functions[stack.frames[i]]);
        if (functions.count == 0)
            continue;
        uint32_t *last = memo_id(&parts.last_samples, key_of(&functions));
        parts.earlier[sample] = *last;
        *last = sample;
    }
    free(functions.items);
    return parts;
}

void folded_parts_free(struct folded_parts *parts)
{
    free(parts->positions);
    memo_free(&parts->last_samples);
    free(parts->earlier);
    free(parts->spelt);
    buffer_free(&parts->lines);
    free(parts->found.items);
    hash_index_free(&parts->index);
    entrances_free(&parts->entrances);
    dictionary_free(&parts->files);
}

/* A file gets its own comment when it is first needed. */
static uint32_t file_number(struct folded_parts *parts, struct buffer *to, const char *path)
{
    const uint32_t known = parts->files.entries.count,
                   number = dictionary_add(&parts->files, text_of(path)) + 1;
    if (number > known) {
        buffer_add_string(to, COMMENT_FILE);
        export_add_number(to, "number", number);
        export_add_text(to, "path", text_of(path));
        buffer_add_string(to, "\n");
    }
    return number;
}

static struct text spell_position(struct folded_parts *parts, struct buffer *to, uint32_t frame)
{
    struct spelt_position *spelt = &parts->spelt[frame];
    if (spelt->length == 0) {
        const struct position position = frame_position(parts->view->profile, parts->positions, frame);
        const uint32_t file = position.file ? file_number(parts, to, position.file) : 0;
        spelt->length = (uint8_t)snprintf(spelt->text, sizeof spelt->text,
                                          file ? ",%" PRIu32 "@%" PRIu32 : ",%" PRIu32, position.line, file);
    }
    return (struct text){spelt->text, spelt->length};
}

/* Adds them to `parts->lines`, each after a comma. Returns whether any frame has a line. */
static bool spell_lines(struct folded_parts *parts, struct buffer *to, uint32_t sample)
{
    const struct stack stack = profile_stack(parts->view->profile, sample);
    bool has_any = false;
    for (uint32_t i = 0; i < stack.depth; i++)
        __builtin_prefetch(&parts->spelt[stack.frames[i]]);
    for (uint32_t i = 0; i < stack.depth; i++) {
        if (parts->view->frame_functions[stack.frames[i]] == NO_ID)
            continue;
        const struct text position = spell_position(parts, to, stack.frames[i]);
        has_any |= !text_is(position, ",0");
        buffer_add(&parts->lines, position);
    }
    return has_any;
}

/* The sample's category if its stack alone would put it in another, and otherwise "". */
static const char *category_to_state(const struct folded_parts *parts, uint32_t sample)
{
    const struct entrances *entrances = &parts->entrances;
    if (!entrances->profile)
        return "";
    const uint32_t *set_clues = entrances->clues.of_label_sets;
    const enum category category =
        sample_category(entrances->profile, sample, entrances->frame_clues, set_clues);
    const uint32_t by_stack = stack_clues(profile_stack(entrances->profile, sample), entrances->frame_clues);
    return category != category_of_clues(by_stack | set_clues[NO_LABELS]) ? category_name(category) : "";
}

static struct text lines_of(const struct folded_parts *parts, const struct found_part *part)
{
    return (struct text){parts->lines.bytes + part->start, part->length};
}

struct wanted_part {
    const struct folded_parts *parts;
    struct found_part part;
};

static bool is_wanted(const void *key, uint32_t id)
{
    const struct wanted_part *wanted = key;
    const struct found_part *other = &wanted->parts->found.items[id];
    return strcmp(other->category, wanted->part.category) == 0 &&
           text_same(lines_of(wanted->parts, other), lines_of(wanted->parts, &wanted->part));
}

/* `part` has the last of the lines. They are taken off again if an earlier part is the same. */
static struct found_part *keep_part(struct folded_parts *parts, struct found_part part)
{
    const uint32_t hash = hash_bytes(lines_of(parts, &part).start, part.length);
    const uint32_t id = hash_index_find(&parts->index, hash, is_wanted, &(struct wanted_part){parts, part});
    if (id != NO_ID) {
        buffer_cut(&parts->lines, part.start);
        return &parts->found.items[id];
    }
    hash_index_add(&parts->index, hash, parts->found.count);
    array_push(&parts->found, part);
    return &array_last(&parts->found);
}

/* Returns whether they say more than the stack does. */
static bool find_parts(struct folded_parts *parts, struct buffer *to, const id_list *functions)
{
    bool has_any = false;
    parts->found.count = 0;
    buffer_cut(&parts->lines, 0);
    hash_index_free(&parts->index);
    for (uint32_t sample = memo_find(&parts->last_samples, key_of(functions)); sample != NO_ID;
         sample = parts->earlier[sample]) {
        __builtin_prefetch(&parts->view->metric->values.items[sample]);
        __builtin_prefetch(&parts->earlier[sample]);
        struct found_part part = {parts->lines.length, .category = category_to_state(parts, sample)};
        has_any |= spell_lines(parts, to, sample) || *part.category;
        part.length = parts->lines.length - part.start;
        view_add_sample(parts->view, sample, &keep_part(parts, part)->weight);
    }
    return has_any;
}

void folded_parts_write(struct folded_parts *parts, struct buffer *to, const id_list *functions,
                        struct text stack)
{
    if (!parts->earlier || functions->count == 0)
        return;
    if (!find_parts(parts, to, functions))
        return;
    const uint32_t checksum = stack_checksum(stack);
    for (uint32_t i = 0; i < parts->found.count; i++) {
        const struct found_part *part = &parts->found.items[i];
        buffer_add_string(to, COMMENT_PART);
        export_add_number(to, "of", checksum);
        if (profile_has(parts->view->profile, HAS_TWO_SIDES))
            export_add_number(to, "base", part->weight.on[BEFORE]);
        export_add_number(to, "weight", part->weight.on[AFTER]);
        export_add_text(to, "lines", text_from(lines_of(parts, part), strlen(",")));
        export_add_text(to, "category", text_of(part->category));
        buffer_add_string(to, "\n");
    }
}
