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
    struct buffer scratch;
};

enum log_line { LOG_OURS, LOG_ANOTHERS, LOG_RECORD_OF_ANOTHER };

/* Each takes its prefix off a line that is ours, which then holds until the next call. The first is for every
 * line, if there is a prefix. The second is for a line that starts an entry; `is_within_record` says that the
 * line before it was not empty. */
enum log_line log_take_prefix(struct log *log, struct text *line, struct lookahead ahead);
enum log_line log_take_entry(const struct log *log, struct text *line, struct lookahead ahead,
                             bool is_within_record);

void log_free(struct log *log);

#endif
