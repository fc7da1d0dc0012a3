#include "formats/read/pprof/boundary.h"

#include "core/base/limits.h"

enum {
    BIT_SAMPLE_TYPE = 1 << FIELD_SAMPLE_TYPE,
    BIT_SAMPLE = 1 << FIELD_SAMPLE,
    BIT_STRING = 1 << FIELD_STRING,
    /* The fields that a profile has once at most. */
    BITS_SETTINGS = ((2 << FIELD_LAST_DEFINED) - (1 << FIELD_DROP_FRAMES)) & ~(1 << FIELD_COMMENT),
};

static uint32_t bit_of(struct wire_field field)
{
    return field.number <= FIELD_LAST_DEFINED ? UINT32_C(1) << field.number : 0;
}

static bool is_empty_string(struct wire_field field)
{
    return field.number == FIELD_STRING && field.payload == 0;
}

struct field_cursor {
    struct input *input;
    size_t offset; /* of the next field, in the window */
    struct wire_field field;
    struct text payload;
};

static bool look_further(struct field_cursor *ahead)
{
    struct text rest =
        text_from(input_peek(ahead->input, ahead->offset + WIRE_LONGEST_HEADER), ahead->offset);
    const size_t length = rest.length;
    if (ahead->offset > LIMIT_RECORD_BYTES || !wire_scan_header(&rest, &ahead->field) ||
        ahead->field.payload > LIMIT_RECORD_BYTES)
        return false;
    const size_t start = ahead->offset + length - rest.length;
    ahead->offset = start + (size_t)ahead->field.payload;
    ahead->payload = text_from(text_head(input_peek(ahead->input, ahead->offset), ahead->offset), start);
    return true;
}

/* The position of a sample type's name among the strings. */
static uint64_t name_of_type(struct text payload)
{
    struct wire_arena arena = {0};
    const Pprof__ValueType *type = wire_decode(&arena, &pprof__value_type__descriptor, payload);
    const uint64_t name = type ? type->name : UINT64_MAX;
    wire_arena_free(&arena);
    return name;
}

/* Whether a table of strings starts here that holds the name of the sample type that follows it. */
static bool strings_lead_to_type(struct input *input)
{
    struct field_cursor ahead = {input};
    for (uint64_t strings = 0; look_further(&ahead); strings += ahead.field.number == FIELD_STRING) {
        if (ahead.field.number == FIELD_SAMPLE_TYPE)
            return name_of_type(ahead.payload) < strings;
        if (ahead.field.number == FIELD_SAMPLE || (strings && is_empty_string(ahead.field)))
            break;
    }
    return false;
}

/* Whether a sample type follows, with only settings before it, and none of them twice. */
static bool settings_lead_to_type(struct input *input)
{
    struct field_cursor ahead = {input};
    uint32_t unseen = BITS_SETTINGS;
    while (look_further(&ahead) && bit_of(ahead.field) & unseen)
        unseen &= ~bit_of(ahead.field);
    return ahead.field.number == FIELD_SAMPLE_TYPE;
}

static bool a_sample_follows(struct input *input)
{
    struct field_cursor ahead = {input};
    while (look_further(&ahead))
        if (ahead.field.number == FIELD_SAMPLE)
            return true;
    return false;
}

static bool starts_profile(const struct pprof_layout *layout, const struct pprof_tables *tables,
                           struct input *input, struct wire_field field)
{
    if (!(layout->seen & BIT_STRING) || tables->sample_types.count < MAX_OF(tables->value_count, 1))
        return false;
    /* Some writers put out each string as they need it, and so between the sample types. */
    if (field.number == FIELD_SAMPLE_TYPE)
        return layout->seen & BIT_SAMPLE || layout->before_strings & BIT_SAMPLE_TYPE;
    if (is_empty_string(field))
        return tables->last_string_used < tables->string_ends.count && strings_lead_to_type(input);
    /* Go's runtime starts with its settings and ends with its strings, where others end with their settings.
     */
    const bool ends_with_strings = layout->before_strings & BITS_SETTINGS && !layout->has_late_samples;
    const uint32_t finished = ends_with_strings ? BITS_SETTINGS : layout->seen & BITS_SETTINGS;
    return bit_of(field) & finished && settings_lead_to_type(input);
}

enum boundary boundary_before(struct pprof_layout *layout, const struct pprof_tables *tables,
                              struct input *input, struct wire_field field)
{
    if (starts_profile(layout, tables, input, field)) {
        /* If the next profile has no samples left, it may have begun with those that were just read. */
        return layout->has_late_samples && !a_sample_follows(input) ? BOUNDARY_UNCLEAR : NEXT_PROFILE;
    }
    if (!(layout->seen & BIT_STRING))
        layout->before_strings = layout->seen;
    else if (field.number == FIELD_SAMPLE)
        layout->has_late_samples = true;
    layout->seen |= bit_of(field);
    return SAME_PROFILE;
}
