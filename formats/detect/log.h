/* Takes a profile out of a log. Either the log put a prefix before every line, and then the lines of other
 * processes are no part of the profile; or a logger put one before the first line only; or both. */
#ifndef NCPROF_FORMATS_DETECT_LOG_H
#define NCPROF_FORMATS_DETECT_LOG_H

#include "core/base/dictionary.h"
#include "formats/detect/preview.h"

struct format;

/* Set `format` and `prefix`, and zero the rest. */
struct log {
    const struct format *format;
    struct log_prefix prefix; /* of the process that is being read; none if lines have none */

    struct log_prefix successor; /* the process that has records next, once this one has no more */
    uint64_t settled_until;      /* the offset up to which that is known */
    struct dictionary left_out;  /* processes that have had records between ours */
    bool has_several_processes;
    bool is_within_profile;
    struct buffer scratch;
};

enum log_line { LOG_OURS, LOG_ANOTHERS, LOG_RECORD_OF_ANOTHER };

/* Takes the prefixes off a line that is ours. It then holds until the next call. */
enum log_line log_take_line(struct log *log, struct text *line, struct lookahead ahead);
void log_free(struct log *log);

#endif
