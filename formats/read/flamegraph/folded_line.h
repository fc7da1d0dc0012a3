/* What a line of folded stacks looks like. Much else ends in a number too: sentences, logs and tables. */
#ifndef NCPROF_FORMATS_READ_FLAMEGRAPH_FOLDED_LINE_H
#define NCPROF_FORMATS_READ_FLAMEGRAPH_FOLDED_LINE_H

#include "core/base/scan.h"
#include "formats/read/common/reader.h"

/* Takes a weight off the end, with the blanks before it. */
bool scan_weight(struct text *line, bool may_be_negative, double *weight);

size_t count_byte(struct text text, char byte);

/* Whether it has a semicolon, and not as prose has them. */
bool joins_frames(struct text stack);

/* Several words, with none of the marks that only names have. */
bool reads_as_prose(struct text frame);

/* Whether a time of day comes before the first semicolon. */
bool reads_as_log(struct text stack);

/* How much the line looks like a stack and its weight. */
enum claim folded_line_claim(struct text line);

#endif
