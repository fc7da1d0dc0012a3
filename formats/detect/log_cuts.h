/* Finds where a log's prefix ends, by asking the formats what they make of the rest of the line. */
#ifndef NCPROF_FORMATS_DETECT_LOG_CUTS_H
#define NCPROF_FORMATS_DETECT_LOG_CUTS_H

#include "formats/detect/format.h"
#include "formats/detect/preview.h"

struct cut {
    unsigned words;
    struct text message, previous;
};

/* The places where one line could be cut, the likeliest first. */
struct cuts {
    struct log_prefix words;
    struct log_stamp stamp;
    struct cut items[MOST_PREFIX_WORDS];
    unsigned count;
};

/* `earlier` are the lines before it, the nearest first. If any are given, the prefix is to stand before every
 * line, so words that no log is known to write count only if one of those has them too. */
void cuts_list(struct cuts *cuts, struct text line, const struct text *earlier, unsigned earlier_count);

/* The likeliest of the cuts that the format is surest of. There must be one at least. */
const struct cut *cuts_best(const struct cuts *cuts, const struct format *format, enum claim *claim);

/* The prefix behind which the text has the most records of any one of the formats. False if there is none. */
bool cuts_find_prefix(struct text text, const struct format *const *candidates, struct log_prefix *prefix);

#endif
