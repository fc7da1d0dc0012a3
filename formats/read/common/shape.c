#include "formats/read/common/shape.h"

#include <assert.h>

#include "core/base/limits.h"

enum { ANY_LENGTH = -1 };

static void index_rules(struct shape *shape)
{
    const struct json_schema *schema = shape->schema;
    shape->key_lengths = alloc(schema->rule_count, sizeof *shape->key_lengths);
    for (uint32_t i = 0; i < schema->rule_count; i++) {
        const struct json_rule *rule = &schema->rules[i];
        assert(rule->parent < JSON_MOST_PLACES && rule->place < JSON_MOST_PLACES);
        struct range *range = &shape->rules_of[rule->parent];
        *range = (struct range){range->end ? range->begin : i, i + 1};
        const struct text key = text_of(rule->key ? rule->key : "");
        shape->key_lengths[i] = text_is(key, JSON_ANY_KEY) ? (uint32_t)ANY_LENGTH : (uint32_t)key.length;
    }
}

void shape_start(struct shape *shape)
{
    if (!shape->key_lengths)
        index_rules(shape);
    shape->places.count = shape->unknown = 0;
    shape->wanted = (struct range){0};
    shape->is_closed = false;
}

void shape_free(struct shape *shape)
{
    free(shape->places.items);
    free(shape->key_lengths);
    buffer_free(&shape->key);
}

/* NULL if the value is to be passed over, or if it is wrong, which also sets the error. */
static const struct json_rule *find_rule(struct shape *shape, enum json_type type)
{
    const struct json_rule *rules = shape->schema->rules;
    if (!shape_wants(shape))
        return NULL;
    for (uint32_t i = shape->wanted.begin; i < shape->wanted.end; i++)
        if (rules[i].type == type)
            return &rules[i];
    const char *key = rules[shape->wanted.begin].key;
    if (!shape->is_ours || shape->schema->is_loose || (key && (type == JSON_NULL || type == JSON_BOOLEAN)))
        return NULL;
    if (key)
        reader_fail(shape->reader, "\"%s\" has the wrong type of value", key);
    else
        reader_fail(shape->reader, "a list holds the wrong type of value");
    return NULL;
}

bool shape_value(struct shape *shape, struct json_value value)
{
    const struct json_rule *rule = find_rule(shape, value.type);
    value.key = buffer_text(&shape->key);
    return rule ? shape->schema->take(shape->context, rule->place, &value)
                : !error_is_set(shape->reader->error);
}

static bool has_key(const struct shape *shape, uint32_t rule, struct text key)
{
    /* Keys are short and mostly differ at once, so this is quicker than a call of memcmp. */
    if (key.length != shape->key_lengths[rule])
        return false;
    const char *own = shape->schema->rules[rule].key;
    for (size_t i = 0; i < key.length; i++)
        if (key.start[i] != own[i])
            return false;
    return true;
}

void shape_key(struct shape *shape, struct text key)
{
    if (shape->unknown)
        return;
    const struct range all = shape->rules_of[array_last(&shape->places)];
    uint32_t at = all.begin;
    while (at < all.end && shape->key_lengths[at] != (uint32_t)ANY_LENGTH && !has_key(shape, at, key))
        at++;
    shape->wanted.begin = at;
    if (at < all.end && shape->key_lengths[at] == (uint32_t)ANY_LENGTH) {
        buffer_set(&shape->key, key);
        at = all.end;
    }
    while (at < all.end && has_key(shape, at, key))
        at++;
    shape->wanted.end = at;
}

bool shape_open(struct shape *shape, enum json_type type)
{
    if (shape->places.count + shape->unknown >= LIMIT_STACK_DEPTH)
        return reader_fail(shape->reader, "nested deeper than the limit of %d levels", LIMIT_STACK_DEPTH);
    const struct json_rule root = {.place = type == JSON_ARRAY ? shape->schema->root_list : JSON_DOCUMENT};
    const struct json_rule *rule = shape->places.count ? find_rule(shape, type) : &root;
    if (!rule) {
        shape->unknown++;
        return !error_is_set(shape->reader->error);
    }
    shape->is_ours |= rule != &root && rule->place != JSON_DOCUMENT;
    array_push(&shape->places, rule->place);
    shape->wanted = shape->rules_of[rule->place];
    return shape->schema->take(shape->context, rule->place,
                               &(struct json_value){.key = buffer_text(&shape->key), .type = type});
}

bool shape_close(struct shape *shape)
{
    if (shape->unknown) {
        shape->unknown--;
        return true;
    }
    const uint32_t place = shape->places.items[--shape->places.count];
    shape->is_closed = shape->places.count == 0;
    if (!shape->is_closed)
        shape->wanted = shape->rules_of[array_last(&shape->places)];
    return !shape->schema->close || shape->schema->close(shape->context, place);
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

void json_spell(struct buffer *to, const struct json_value *value)
{
    buffer_set(to, value->string);
    if (value->type == JSON_NUMBER)
        buffer_printf(to, "%.17g", value->number);
}
