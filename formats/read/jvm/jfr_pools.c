#include "formats/read/jvm/jfr_pools.h"

#include "core/model/threads.h"

enum frame_kind { FRAME_OF_JAVA, FRAME_OF_NATIVE_CODE, FRAME_OF_KERNEL, FRAME_KINDS };

struct jfr_method {
    struct text name, holder; /* its class; or for async-profiler's native code, its library */
    bool is_hidden;
};

static struct jfr_pool *pool_of(struct jfr_pools *pools, uint32_t type)
{
    while (pools->list.count <= type)
        array_push(&pools->list, (struct jfr_pool){0});
    return &pools->list.items[type];
}

bool jfr_pools_add(struct jfr_pools *pools, struct fields *event)
{
    enum { INTEGERS_BEFORE_KIND = 3 };
    for (int i = 0; i < INTEGERS_BEFORE_KIND; i++)
        jfr_integer(event);
    field_bytes(event, 1);
    if (pools->bytes.length + event->rest.length >= NO_ID)
        return false;
    buffer_add(&pools->bytes, event->rest);
    struct jfr_object unused;
    for (uint64_t left = jfr_integer(event); left > 0 && !event->is_short; left--) {
        const uint32_t type = id_map_get(&pools->types->by_id, jfr_integer(event));
        if (type == NO_ID)
            return false;
        struct jfr_pool *pool = pool_of(pools, type);
        for (uint64_t entries = jfr_integer(event); entries > 0 && !event->is_short; entries--) {
            const uint64_t key = jfr_integer(event);
            id_map_set(&pool->offsets, key, (uint32_t)(pools->bytes.length - event->rest.length));
            jfr_object_read(pools->types, type, event, &unused);
        }
    }
    return !event->is_short;
}

void jfr_pools_free(struct jfr_pools *pools)
{
    for (uint32_t i = 0; i < pools->list.count; i++) {
        id_map_free(&pools->list.items[i].offsets);
        id_map_free(&pools->list.items[i].made);
    }
    free(pools->list.items);
    free(pools->methods.items);
    id_map_free(&pools->frames);
    dictionary_free(&pools->names);
    buffer_free(&pools->bytes);
    buffer_free(&pools->name);
    buffer_free(&pools->file);
}

struct jfr_key jfr_key_of(const struct jfr_object *object, enum jfr_role role)
{
    return jfr_has(object, role)
               ? (struct jfr_key){object->parts[role].number, object->parts[role].field->type}
               : (struct jfr_key){0, NO_ID};
}

static struct fields bytes_from(const struct jfr_pools *pools, const char *start)
{
    return (struct fields){text_from(buffer_text(&pools->bytes), (size_t)(start - pools->bytes.bytes))};
}

/* NULL if it is not there. */
static const char *find_entry(const struct jfr_pools *pools, struct jfr_key key)
{
    const uint32_t offset =
        key.type < pools->list.count ? id_map_get(&pools->list.items[key.type].offsets, key.key) : NO_ID;
    return offset != NO_ID ? pools->bytes.bytes + offset : NULL;
}

static void look_up(const struct jfr_pools *pools, struct jfr_key key, struct jfr_object *object)
{
    const char *start = find_entry(pools, key);
    object->present = 0;
    if (!start)
        return;
    struct fields fields = bytes_from(pools, start);
    jfr_object_read(pools->types, key.type, &fields, object);
}

static void add_string_field(const struct jfr_pools *pools, const struct jfr_object *object,
                             enum jfr_role role, struct buffer *to)
{
    if (!jfr_has(object, role) || object->parts[role].field->coding != JFR_AS_STRING ||
        object->parts[role].field->is_array)
        return;
    struct jfr_key pooled = jfr_key_of(object, role);
    struct fields fields = bytes_from(pools, object->parts[role].start);
    const char *entry = jfr_string(&fields, to, &pooled.key) ? NULL : find_entry(pools, pooled);
    if (entry) {
        fields = bytes_from(pools, entry);
        jfr_string(&fields, to, &pooled.key);
    }
}

/* A text is a string, or the key of a symbol that has one. */
static struct text text_in(const struct jfr_pools *pools, const struct jfr_object *object, enum jfr_role role,
                           struct buffer *room)
{
    buffer_cut(room, 0);
    add_string_field(pools, object, role, room);
    if (jfr_has(object, role) && object->parts[role].field->coding == JFR_AS_INTEGER) {
        struct jfr_object symbol;
        look_up(pools, jfr_key_of(object, role), &symbol);
        add_string_field(pools, &symbol, JFR_STRING, room);
    }
    return buffer_text(room);
}

static struct text kept_text(struct jfr_pools *pools, const struct jfr_object *object, enum jfr_role role)
{
    return dictionary_keep(&pools->names, text_in(pools, object, role, &pools->name));
}

/* What `make` gave for the key, the first time. */
static uint32_t remembered(struct jfr_pools *pools, struct jfr_key key,
                           uint32_t (*make)(struct jfr_pools *, const struct jfr_object *))
{
    uint32_t made =
        key.type < pools->list.count ? id_map_get(&pools->list.items[key.type].made, key.key) : NO_ID;
    if (made != NO_ID)
        return made;
    struct jfr_object object;
    look_up(pools, key, &object);
    made = make(pools, &object);
    if (key.type != NO_ID)
        id_map_set(&pool_of(pools, key.type)->made, key.key, made);
    return made;
}

static uint32_t make_method(struct jfr_pools *pools, const struct jfr_object *method)
{
    struct jfr_object holder;
    look_up(pools, jfr_key_of(method, JFR_TYPE), &holder);
    const struct text name = kept_text(pools, method, JFR_NAME);
    array_push(&pools->methods, (struct jfr_method){name, kept_text(pools, &holder, JFR_NAME),
                                                    jfr_number(method, JFR_HIDDEN) != 0});
    return pools->methods.count - 1;
}

static uint32_t make_frame_kind(struct jfr_pools *pools, const struct jfr_object *type)
{
    const struct text kind = text_in(pools, type, JFR_DESCRIPTION, &pools->name);
    if (text_is(kind, "Kernel"))
        return FRAME_OF_KERNEL;
    return text_is(kind, "C++") || text_is(kind, "Native") ? FRAME_OF_NATIVE_CODE : FRAME_OF_JAVA;
}

/* The JDK calls a Java method "Native" too. Its holder is then a class, where async-profiler's is a library.
 */
static bool is_library(struct text holder)
{
    return holder.length == 0 || text_holds(holder, ".") || text_starts(holder, "[") ||
           !text_holds(holder, "/");
}

/* A recording names no source files, so that of a class is taken to be Java's usual one. */
static struct function_spec java_function(struct jfr_pools *pools, struct jfr_method method)
{
    struct buffer *name = &pools->name;
    buffer_set(name, method.holder);
    for (size_t i = 0; i < name->length; i++)
        if (name->bytes[i] == '/')
            name->bytes[i] = '.';
    buffer_printf(name, "%s%.*s", name->length ? "." : "", TEXT_ARGS(method.name));
    buffer_set(&pools->file, text_head(method.holder, text_find_byte(method.holder, '$')));
    buffer_add_string(&pools->file, pools->file.length ? ".java" : "");
    return (struct function_spec){buffer_text(name), .file = buffer_text(&pools->file)};
}

static uint32_t make_frame(struct jfr_pools *pools, struct jfr_method method, uint32_t line,
                           enum frame_kind kind)
{
    struct frame_spec spec = {{method.name, method.holder},
                              .flags = kind == FRAME_OF_KERNEL ? FRAME_KERNEL : 0};
    if (kind == FRAME_OF_JAVA || !is_library(method.holder)) {
        spec.function = java_function(pools, method);
        spec.line = line;
    }
    if (spec.function.name.length == 0)
        spec.function.name = text_of("(unknown)");
    return builder_frame(pools->reader->builder, spec);
}

/* A hidden method is the JVM's glue for a lambda, and has a name of its own in each run. */
static void push_frame(struct jfr_pools *pools, const struct jfr_object *frame)
{
    enum { LINES = 1 << 24 };
    const uint32_t method = remembered(pools, jfr_key_of(frame, JFR_METHOD), make_method);
    const uint32_t kind = remembered(pools, jfr_key_of(frame, JFR_TYPE), make_frame_kind);
    if (method >= pools->methods.count || kind >= FRAME_KINDS || pools->methods.items[method].is_hidden)
        return;
    const uint32_t line = jfr_number(frame, JFR_LINE) < LINES ? (uint32_t)jfr_number(frame, JFR_LINE) : 0;
    const uint64_t key = id_pair(kind * LINES + line, method);
    uint32_t made = id_map_get(&pools->frames, key);
    if (made == NO_ID) {
        made = make_frame(pools, pools->methods.items[method], line, (enum frame_kind)kind);
        id_map_set(&pools->frames, key, made);
    }
    reader_push(pools->reader, made);
}

bool jfr_push_stack(struct jfr_pools *pools, struct jfr_key stack)
{
    struct jfr_object trace, frame;
    look_up(pools, stack, &trace);
    if (!jfr_has(&trace, JFR_FRAMES) || !trace.parts[JFR_FRAMES].field->is_array ||
        trace.parts[JFR_FRAMES].field->coding != JFR_AS_FIELDS)
        return false;
    struct fields frames = bytes_from(pools, trace.parts[JFR_FRAMES].start);
    for (uint64_t left = jfr_number(&trace, JFR_FRAMES); left > 0 && !frames.is_short; left--) {
        jfr_object_read(pools->types, trace.parts[JFR_FRAMES].field->type, &frames, &frame);
        push_frame(pools, &frame);
    }
    return jfr_number(&trace, JFR_TRUNCATED) != 0;
}

uint32_t jfr_thread_labels(struct jfr_pools *pools, struct jfr_key key, enum jfr_state state)
{
    static const char *const states[JFR_STATES] = {"", "SLEEPING", "BLOCKED"};
    struct jfr_object thread;
    look_up(pools, key, &thread);
    struct thread_spec spec = {.name = text_in(pools, &thread, JFR_JAVA_NAME, &pools->name),
                               .state = text_of(states[state])};
    if (spec.name.length == 0)
        spec.name = text_in(pools, &thread, JFR_OS_NAME, &pools->name);
    /* A virtual thread has no name, and is one of very many. */
    if (spec.name.length == 0 && jfr_number(&thread, JFR_JAVA_ID))
        spec.name = text_of("(unnamed)");
    return builder_thread(pools->reader->builder, spec);
}

static uint32_t make_state(struct jfr_pools *pools, const struct jfr_object *state)
{
    return text_is(text_in(pools, state, JFR_NAME, &pools->name), "STATE_SLEEPING");
}

bool jfr_is_sleeping(struct jfr_pools *pools, struct jfr_key state)
{
    return state.type != NO_ID && remembered(pools, state, make_state) == 1;
}
