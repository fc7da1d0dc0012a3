/* The types of a JFR chunk, from its metadata, and the decoding of values by them. Ids and fields differ from
 * one JDK to the next, so everything goes by name. */
#ifndef NCPROF_FORMATS_READ_JVM_JFR_TYPES_H
#define NCPROF_FORMATS_READ_JVM_JFR_TYPES_H

#include "core/base/id_map.h"
#include "formats/input/fields.h"
#include "formats/read/common/reader.h"

/* The fields that are wanted, in whatever type has them. */
enum jfr_role {
    JFR_START,
    JFR_DURATION,
    JFR_THREAD,
    JFR_STACK,
    JFR_STATE,
    JFR_WEIGHT,
    JFR_TLAB_SIZE,
    JFR_SIZE,
    JFR_PERIOD,
    JFR_SAMPLES,
    JFR_LOST,
    JFR_TRUNCATED,
    JFR_FRAMES,
    JFR_METHOD,
    JFR_LINE,
    JFR_TYPE,
    JFR_NAME,
    JFR_HIDDEN,
    JFR_STRING,
    JFR_DESCRIPTION,
    JFR_JAVA_NAME,
    JFR_OS_NAME,
    JFR_JAVA_ID,
    JFR_ROLES
};

enum jfr_coding { JFR_AS_FIELDS, JFR_AS_INTEGER, JFR_AS_BYTE, JFR_AS_FLOAT, JFR_AS_DOUBLE, JFR_AS_STRING };

struct jfr_field {
    uint32_t type;          /* its number among the types */
    enum jfr_role role;     /* JFR_ROLES if it has none */
    enum jfr_coding coding; /* a key into the type's pool is an integer */
    bool is_array;
};

struct jfr_type {
    struct text name;
    enum jfr_coding coding;
    struct range fields;
};

/* A zeroed one has none. */
struct jfr_types {
    ARRAY(struct jfr_type) list;
    ARRAY(struct jfr_field) fields;
    struct id_map by_id;
    struct dictionary strings;
};

/* Takes the event of metadata, from its strings on. Returns false if it is corrupt. Free the types either
 * way. */
bool jfr_types_read(struct jfr_types *types, struct fields *event);
void jfr_types_free(struct jfr_types *types);

/* Seven bits a byte, and all eight of a ninth. */
static inline uint64_t jfr_integer(struct fields *fields)
{
    enum { LONGEST = 9 };
    uint64_t number = 0;
    for (size_t i = 0; i < fields->rest.length; i++) {
        const uint64_t byte = (uint8_t)fields->rest.start[i];
        number |= (i + 1 < LONGEST ? byte & 0x7f : byte) << 7 * i;
        if (byte < 0x80 || i + 1 == LONGEST) {
            fields->rest.start += i + 1;
            fields->rest.length -= i + 1;
            return number;
        }
    }
    field_bytes(fields, UINT64_MAX);
    return 0;
}

/* Adds the string as UTF-8 to `to`, unless that is NULL. If it is only a key into the pool of strings, gives
 * that and returns false. */
bool jfr_string(struct fields *fields, struct buffer *to, uint64_t *key);

/* What a value has of the wanted fields. */
struct jfr_object {
    uint32_t present; /* a bit for each role */
    struct {
        uint64_t number;   /* or a key, or an array's length */
        const char *start; /* of a string, or of an array's items */
        const struct jfr_field *field;
    } parts[JFR_ROLES];
};

/* Takes a value of that type. The fields are left short if it is corrupt. */
void jfr_object_read(const struct jfr_types *types, uint32_t type, struct fields *fields,
                     struct jfr_object *object);

static inline bool jfr_has(const struct jfr_object *object, enum jfr_role role)
{
    return object->present >> role & 1;
}

static inline uint64_t jfr_number(const struct jfr_object *object, enum jfr_role role)
{
    return jfr_has(object, role) ? object->parts[role].number : 0;
}

#endif
