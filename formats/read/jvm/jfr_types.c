#include "formats/read/jvm/jfr_types.h"

#include "core/base/scan.h"
#include "core/text/utf8.h"

enum { STRING_NULL, STRING_EMPTY, STRING_KEY, STRING_UTF8, STRING_UTF16, STRING_LATIN1 };

/* Of values within values. The JDK's go two deep. */
enum { DEEPEST = 16 };

static const struct {
    const char *name;
    enum jfr_role role;
} roles[] = {
    {"startTime", JFR_START},       {"duration", JFR_DURATION},  {"eventThread", JFR_THREAD},
    {"sampledThread", JFR_THREAD},  {"stackTrace", JFR_STACK},   {"state", JFR_STATE},
    {"weight", JFR_WEIGHT},         {"tlabSize", JFR_TLAB_SIZE}, {"allocationSize", JFR_SIZE},
    {"samplingPeriod", JFR_PERIOD}, {"samples", JFR_SAMPLES},    {"lostSamples", JFR_LOST},
    {"truncated", JFR_TRUNCATED},   {"frames", JFR_FRAMES},      {"method", JFR_METHOD},
    {"lineNumber", JFR_LINE},       {"type", JFR_TYPE},          {"name", JFR_NAME},
    {"hidden", JFR_HIDDEN},         {"string", JFR_STRING},      {"description", JFR_DESCRIPTION},
    {"javaName", JFR_JAVA_NAME},    {"osName", JFR_OS_NAME},     {"javaThreadId", JFR_JAVA_ID},
};

static const struct {
    const char *name;
    enum jfr_coding coding;
} primitives[] = {
    {"long", JFR_AS_INTEGER}, {"int", JFR_AS_INTEGER},   {"short", JFR_AS_INTEGER},
    {"char", JFR_AS_INTEGER}, {"byte", JFR_AS_BYTE},     {"boolean", JFR_AS_BYTE},
    {"float", JFR_AS_FLOAT},  {"double", JFR_AS_DOUBLE}, {"java.lang.String", JFR_AS_STRING},
};

static void take_utf16(struct fields *fields, uint64_t count, struct buffer *to)
{
    enum { HIGH = 0xd800, LOW = 0xdc00, PAST_LOW = 0xe000, FIRST_PAIRED = 0x10000, REPLACEMENT = 0xfffd };
    for (uint32_t high = 0; count > 0 && !fields->is_short; count--) {
        const uint32_t unit = (uint16_t)jfr_integer(fields);
        const bool is_high = unit >= HIGH && unit < LOW, is_low = unit >= LOW && unit < PAST_LOW;
        if (to && is_low)
            buffer_add_character(to,
                                 high ? FIRST_PAIRED + ((high - HIGH) << 10) + (unit - LOW) : REPLACEMENT);
        else if (to && !is_high)
            buffer_add_character(to, unit);
        high = is_high ? unit : 0;
    }
}

bool jfr_string(struct fields *fields, struct buffer *to, uint64_t *key)
{
    const uint64_t coding = field_number(fields, 1);
    *key = coding > STRING_EMPTY ? jfr_integer(fields) : 0;
    if (coding == STRING_UTF16) {
        take_utf16(fields, *key, to);
    } else if (coding > STRING_KEY) {
        const struct text bytes = field_bytes(fields, coding <= STRING_LATIN1 ? *key : UINT64_MAX);
        if (to && coding == STRING_UTF8)
            buffer_add(to, bytes);
        for (size_t i = 0; to && coding == STRING_LATIN1 && i < bytes.length; i++)
            buffer_add_character(to, (uint8_t)bytes.start[i]);
    }
    return coding != STRING_KEY;
}

/* ---- Metadata: a table of strings, and a tree of elements, each with a name, attributes and children ----
 */

struct element {
    struct text tag, name, id, type;
    bool is_key, is_array;
    uint64_t children;
};

struct metadata {
    struct jfr_types *types;
    struct fields *event;
    id_list strings;
    ARRAY(uint64_t) field_types; /* as ids */
};

static struct text take_listed(struct metadata *metadata)
{
    const uint64_t number = jfr_integer(metadata->event);
    if (number < metadata->strings.count)
        return dictionary_key(&metadata->types->strings, metadata->strings.items[number]);
    return field_bytes(metadata->event, UINT64_MAX);
}

static struct element take_element(struct metadata *metadata)
{
    struct element element = {take_listed(metadata)};
    for (uint64_t left = jfr_integer(metadata->event); left > 0 && !metadata->event->is_short; left--) {
        const struct text key = take_listed(metadata), value = take_listed(metadata);
        if (text_is(key, "name"))
            element.name = value;
        else if (text_is(key, "id"))
            element.id = value;
        else if (text_is(key, "class"))
            element.type = value;
        element.is_key |= text_is(key, "constantPool") && text_is(value, "true");
        element.is_array |= text_is(key, "dimension") && !text_is(value, "0");
    }
    element.children = jfr_integer(metadata->event);
    return element;
}

static void add_type(struct jfr_types *types, const struct element *element, uint64_t id)
{
    struct jfr_type type = {element->name, JFR_AS_FIELDS, {types->fields.count, types->fields.count}};
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        if (text_is(type.name, primitives[i].name))
            type.coding = primitives[i].coding;
    id_map_set(&types->by_id, id, types->list.count);
    array_push(&types->list, type);
}

static void add_field(struct metadata *metadata, const struct element *element, uint64_t type)
{
    struct jfr_field field = {NO_ID, JFR_ROLES, element->is_key ? JFR_AS_INTEGER : JFR_AS_FIELDS,
                              element->is_array};
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (text_is(element->name, roles[i].name))
            field.role = roles[i].role;
    array_push(&metadata->types->fields, field);
    array_push(&metadata->field_types, type);
    array_last(&metadata->types->list).fields.end++;
}

/* Only a class has fields, and classes do not nest, so the tree can be taken as a list. */
static void take_elements(struct metadata *metadata)
{
    struct fields *event = metadata->event;
    for (uint64_t left = 1, id; left > 0 && !event->is_short; left--) {
        const struct element element = take_element(metadata);
        left += MIN_OF(element.children, event->rest.length + 1);
        if (text_is(element.tag, "class") && parse_integer(element.id, &id))
            add_type(metadata->types, &element, id);
        else if (text_is(element.tag, "field") && metadata->types->list.count &&
                 parse_integer(element.type, &id))
            add_field(metadata, &element, id);
    }
}

static bool link_fields(const struct metadata *metadata)
{
    const struct jfr_types *types = metadata->types;
    for (uint32_t i = 0; i < metadata->field_types.count; i++) {
        struct jfr_field *field = &types->fields.items[i];
        field->type = id_map_get(&types->by_id, metadata->field_types.items[i]);
        if (field->type == NO_ID)
            return false;
        if (field->coding == JFR_AS_FIELDS)
            field->coding = types->list.items[field->type].coding;
        /* So every value takes a byte, and reading ends. */
        if (field->coding == JFR_AS_FIELDS && range_length(types->list.items[field->type].fields) == 0)
            return false;
    }
    return true;
}

bool jfr_types_read(struct jfr_types *types, struct fields *event)
{
    struct metadata metadata = {types, event};
    struct buffer string = {0};
    for (uint64_t left = jfr_integer(event); left > 0 && !event->is_short; left--) {
        buffer_cut(&string, 0);
        jfr_string(event, &string, &(uint64_t){0});
        array_push(&metadata.strings, dictionary_add(&types->strings, buffer_text(&string)));
    }
    take_elements(&metadata);
    const bool ok = !event->is_short && link_fields(&metadata);
    buffer_free(&string);
    free(metadata.strings.items);
    free(metadata.field_types.items);
    return ok;
}

void jfr_types_free(struct jfr_types *types)
{
    free(types->list.items);
    free(types->fields.items);
    id_map_free(&types->by_id);
    dictionary_free(&types->strings);
    *types = (struct jfr_types){0};
}

/* ---- Values ---- */

static inline uint64_t take_primitive(struct fields *fields, enum jfr_coding coding)
{
    if (coding == JFR_AS_INTEGER)
        return jfr_integer(fields);
    if (coding == JFR_AS_BYTE)
        return field_number(fields, 1);
    if (coding == JFR_AS_STRING)
        jfr_string(fields, NULL, &(uint64_t){0});
    else
        field_bytes(fields, coding == JFR_AS_FLOAT ? sizeof(float) : sizeof(double));
    return 0;
}

/* Values of one field that are being passed over. */
struct passing {
    const struct jfr_field *field;
    uint64_t left;
    struct range rest; /* of the fields of the one that has been begun */
};

static void pass_over(const struct jfr_types *types, const struct jfr_field *field, uint64_t count,
                      struct fields *fields)
{
    struct passing levels[DEEPEST], *top = levels;
    *top = (struct passing){field, count};
    while (!fields->is_short) {
        if (top->rest.begin < top->rest.end) {
            const struct jfr_field *inner = &types->fields.items[top->rest.begin++];
            if (inner->coding != JFR_AS_FIELDS && !inner->is_array)
                take_primitive(fields, inner->coding);
            else if (top + 1 < levels + DEEPEST)
                *++top = (struct passing){inner, inner->is_array ? jfr_integer(fields) : 1};
            else
                field_bytes(fields, UINT64_MAX);
        } else if (top->left == 0) {
            if (top == levels)
                return;
            top--;
        } else if (top->field->coding == JFR_AS_FIELDS) {
            top->left--;
            top->rest = types->list.items[top->field->type].fields;
        } else {
            top->left--;
            take_primitive(fields, top->field->coding);
        }
    }
}

void jfr_object_read(const struct jfr_types *types, uint32_t type, struct fields *fields,
                     struct jfr_object *object)
{
    const struct jfr_type *whole = &types->list.items[type];
    object->present = 0;
    if (whole->coding != JFR_AS_FIELDS)
        take_primitive(fields, whole->coding);
    for (uint32_t i = whole->fields.begin; i < whole->fields.end && !fields->is_short; i++) {
        const struct jfr_field *field = &types->fields.items[i];
        uint64_t number = field->is_array ? jfr_integer(fields) : 1;
        const char *start = fields->rest.start;
        if (field->is_array || field->coding == JFR_AS_FIELDS)
            pass_over(types, field, number, fields);
        else
            number = take_primitive(fields, field->coding);
        if (field->role == JFR_ROLES)
            continue;
        object->present |= UINT32_C(1) << field->role;
        object->parts[field->role].number = number;
        object->parts[field->role].start = start;
        object->parts[field->role].field = field;
    }
}
