/* Tells an input's format from its content, and what has been done to its lines. */
#ifndef NCPROF_FORMATS_DETECT_DETECT_H
#define NCPROF_FORMATS_DETECT_DETECT_H

#include "formats/detect/format.h"
#include "formats/input/input.h"
#include "formats/input/log_prefix.h"

enum { DETECT_NEAR_BYTES = 64 * 1024, DETECT_FAR_BYTES = 8 << 20 };

struct finding {
    const struct format *format;
    bool is_claimed; /* and not only wanted */
    unsigned quote_depth;
    struct log_prefix prefix;
    bool is_double_spaced;
    uint64_t lines_passed; /* of a long log before the profile, which have been consumed */
};

/* `formats` ends in NULL. `wanted` is the one that the user named, or NULL. The input is left expecting text
 * if it is text. */
bool detect_format(struct input *input, const struct format *const *formats, const struct format *wanted,
                   struct finding *finding, struct error *error);

/* What one format makes of the start of a file, with no rival. */
enum claim detect_claim(const struct format *format, struct text head);

#endif
