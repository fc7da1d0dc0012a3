/* Offers the lines at the start of a text to some formats, and finds which has the best claim. */
#ifndef NCPROF_FORMATS_DETECT_SURVEY_H
#define NCPROF_FORMATS_DETECT_SURVEY_H

#include "formats/detect/format.h"
#include "formats/detect/preview.h"
#include "formats/detect/refusals.h"

struct survey {
    const struct format *format; /* NULL if none claims the text */
    enum claim claim;
    uint64_t weight; /* of its records; for comparing surveys of one text */
    unsigned quote_depth;
    bool is_double_spaced;

    const struct refusal *refusal; /* what the text seems to be, if `format` is NULL */
    bool is_settled;               /* more text would not change it */
    bool is_log;                   /* most lines start as a log's do */
    size_t length;                 /* of the text that was looked at */
};

/* Looks at the lines that have the prefix or, if that is none, at those that are not a log's. */
struct survey survey_text(struct text text, const struct format *const *candidates,
                          const struct log_prefix *prefix);

#endif
