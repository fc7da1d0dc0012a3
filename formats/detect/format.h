/* A format is one reader, and the means to tell its files from others. */
#ifndef NCPROF_FORMATS_DETECT_FORMAT_H
#define NCPROF_FORMATS_DETECT_FORMAT_H

#include "core/base/buffer.h"

struct reader;

/* A claim is how sure a format is that a line or a file is its own. Claims are compared, so they go from the
 * weakest to the strongest. */
enum claim {
    CLAIM_NONE,
    CLAIM_MAYBE,   /* prose could look like this; it counts only if most lines do */
    CLAIM_LIKELY,  /* one of its records, or a part of one */
    CLAIM_CERTAIN, /* its magic number or heading, which ends the search */
};

struct format {
    const char *name;
    const char *summary; /* a few words, for --help */
    const char *caveat;  /* sentences for the summary pane: what this profiler cannot see */

    /* A binary format is offered the first 64 KiB. A text format is offered each clean line near the
     * start, with the one before it; a very long line is cut short. It has one of these, not both. */
    enum claim (*sniff_bytes)(struct text head);
    enum claim (*sniff_line)(struct text line, struct text previous);

    /* Its records have no more shape than a line of a log can have by chance, so a lone one proves nothing.
     */
    bool is_plain;

    /* Its samples can come down a pipe as they are taken, and its reader offers editions of them meanwhile.
     */
    bool may_stay_open;

    /* Input in, builder calls out. It starts at the first byte, so prose may come first. It may stop where
     * another report of its format starts: it then repeats that line, or leaves those bytes unconsumed. */
    bool (*read)(struct reader *reader);

    /* The file that its profiler writes unless told otherwise, which ncprof opens if given none. */
    const char *usual_file;
};

/* Adds the names of a list that ends in NULL, with commas between. */
void format_list_names(const struct format *const *formats, struct buffer *names);

enum claim format_claims_line(const struct format *format, struct text line, struct text previous);

#endif
