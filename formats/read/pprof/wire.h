/* Splits a protobuf message into its top-level fields, and decodes them one at a time.
 * Decoding a whole profile at once would take four times the memory and twice the time. */
#ifndef NCPROF_FORMATS_READ_PPROF_WIRE_H
#define NCPROF_FORMATS_READ_PPROF_WIRE_H

#include <protobuf-c/protobuf-c.h>

#include "core/base/alloc.h"
#include "core/base/text.h"

/* The field numbers of Profile in pprof.proto. */
enum profile_field {
    FIELD_SAMPLE_TYPE = 1,
    FIELD_SAMPLE = 2,
    FIELD_MAPPING = 3,
    FIELD_LOCATION = 4,
    FIELD_FUNCTION = 5,
    FIELD_STRING = 6,
    FIELD_DROP_FRAMES = 7,
    FIELD_KEEP_FRAMES = 8,
    FIELD_DURATION = 10,
    FIELD_PERIOD_TYPE = 11,
    FIELD_COMMENT = 13,
    FIELD_DEFAULT_SAMPLE_TYPE = 14,
    FIELD_LAST_DEFINED = 15,
};

enum { WIRE_LONGEST_HEADER = 20 };

struct wire_field {
    uint64_t number;
    bool is_message; /* or a string, or packed numbers */
    bool is_varint;
    uint64_t value;   /* of a varint */
    uint64_t payload; /* how many bytes follow the header */
};

/* Takes a field's header. Returns false if it is cut short or cannot be one. */
bool wire_scan_header(struct text *bytes, struct wire_field *field);

typedef ARRAY(uint64_t) number_list;

/* A Sample. Nearly all of a profile is these, and protobuf-c takes as long over them as inflating
 * does. A zeroed one is ready, and can be used again and again. */
struct wire_sample {
    number_list locations, values;
    ARRAY(struct text) labels; /* each still encoded, in the bytes that were given */
};

/* Returns false if the bytes are no Sample. */
bool wire_decode_sample(struct wire_sample *sample, struct text bytes);
void wire_sample_free(struct wire_sample *sample);

/* Memory for one decoded message, used again for the next. A zeroed one is ready. */
struct wire_arena {
    char *bytes;
    size_t used, size;
    ARRAY(char *) outgrown;
};

/* NULL if the bytes are no such message. It holds until the arena is next used. */
const void *wire_decode(struct wire_arena *arena, const ProtobufCMessageDescriptor *type, struct text bytes);
void wire_arena_free(struct wire_arena *arena);

#endif
