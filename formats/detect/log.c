#include "formats/detect/log.h"

#include "formats/detect/format.h"
#include "formats/detect/log_cuts.h"

/* How far apart two records of one dump can be, among other processes' lines. */
enum { LINES_AHEAD = 128 };

static enum claim claim_of(const struct log *log, struct text line)
{
    return format_claims_line(log->format, line, text_of(""));
}

static struct text name_of(struct log *log, const struct log_prefix *process)
{
    buffer_cut(&log->scratch, 0);
    log_prefix_name(process, &log->scratch);
    return buffer_text(&log->scratch);
}

static struct log_prefix process_of(const struct log *log, struct text line)
{
    struct log_prefix process;
    log_prefix_of(&process, line);
    process.count = MIN_OF(process.count, log->prefix.count);
    return process;
}

/* Returns whether the line is a record of a sibling that may be read next. */
static bool consider_successor(struct log *log, struct text line)
{
    struct text message = line;
    if (log_prefix_take(&log->prefix, &message) != LIKE_SIBLING || claim_of(log, message) < CLAIM_LIKELY)
        return false;
    const struct log_prefix process = process_of(log, line);
    if (dictionary_find(&log->left_out, name_of(log, &process)) != NO_ID)
        return false;
    log->successor = process;
    return true;
}

/* A service that restarts, or a command that is run in a loop, writes report after report under new numbers.
 * Those are all read. But while our process has records to come, any other's lie between them. */
static void look_for_successor(struct log *log, struct text line, struct lookahead ahead)
{
    log->successor.count = 0;
    bool is_found = consider_successor(log, line);
    struct preview all = {.rest = ahead.text};
    struct text previous = text_of("");
    log->settled_until = ahead.offset;
    for (unsigned count = 0; count < LINES_AHEAD && preview_next(&all); count++) {
        const uint64_t offset = preview_offset(&all, ahead);
        struct text message = all.line;
        if (log_prefix_take(&log->prefix, &message) != LIKE_SAME) {
            is_found = is_found || consider_successor(log, all.line);
        } else if (format_claims_line(log->format, message, previous) != CLAIM_NONE) {
            log->successor.count = 0;
            log->settled_until = offset;
            return;
        } else {
            previous = message;
        }
        if (count < LINES_AHEAD / 2)
            log->settled_until = offset;
    }
}

static bool takes_over(struct log *log, struct text line, struct lookahead ahead)
{
    if (ahead.offset > log->settled_until || ahead.text.length == 0)
        look_for_successor(log, line, ahead);
    if (log->successor.count == 0 || log_prefix_take(&log->successor, &line) != LIKE_SAME)
        return false;
    log->prefix = log->successor;
    log->successor.count = 0;
    log->settled_until = 0;
    log->has_several_processes = true;
    return true;
}

static enum log_line leave_out(struct log *log, struct text line, struct text message, enum likeness likeness)
{
    if (claim_of(log, message) < CLAIM_LIKELY && claim_of(log, line) < CLAIM_LIKELY)
        return LOG_ANOTHERS;
    if (likeness == LIKE_SIBLING) {
        const struct log_prefix process = process_of(log, line);
        dictionary_add(&log->left_out, name_of(log, &process));
    }
    return LOG_RECORD_OF_ANOTHER;
}

/* syslog writes a tab as #011. */
static struct text with_tabs(struct log *log, struct text message)
{
    size_t at = text_find(message, "#011");
    if (at == TEXT_NOT_FOUND)
        return message;
    buffer_cut(&log->scratch, 0);
    for (; at != TEXT_NOT_FOUND; at = text_find(message, "#011")) {
        buffer_add(&log->scratch, text_head(message, at));
        buffer_add_string(&log->scratch, "\t");
        message = text_from(message, at + strlen("#011"));
    }
    buffer_add(&log->scratch, message);
    return buffer_text(&log->scratch);
}

enum log_line log_take_prefix(struct log *log, struct text *line, struct lookahead ahead)
{
    struct text message = *line;
    const enum likeness likeness = log_prefix_take(&log->prefix, &message);
    if (likeness == LIKE_NOTHING || (likeness == LIKE_SIBLING && !takes_over(log, *line, ahead)))
        return leave_out(log, *line, message, likeness);
    *line = with_tabs(log, message);
    return LOG_OURS;
}

static bool is_followed_by_entry(const struct log *log, struct lookahead ahead)
{
    struct preview next = {.rest = ahead.text, .prefix = &log->prefix};
    return preview_next(&next) && log_starts_entry(next.line);
}

/* An entry starts the profile, or is a message of its own. Not every first line can be told by itself: a
 * thread's title cannot, nor JSON's brace. So one that is unclear is passed on, unless it would break into
 * a record, or could pass for a plain one. */
enum log_line log_take_entry(const struct log *log, struct text *line, struct lookahead ahead,
                             bool is_within_record)
{
    struct cuts cuts;
    cuts_list(&cuts, *line, NULL, 0);
    enum claim claim;
    *line = cuts_best(&cuts, log->format, &claim)->message;
    if (is_followed_by_entry(log, ahead))
        return claim >= CLAIM_LIKELY ? LOG_RECORD_OF_ANOTHER : LOG_ANOTHERS;
    if (claim >= CLAIM_LIKELY)
        return LOG_OURS;
    if (log->format->is_plain)
        return claim == CLAIM_MAYBE ? LOG_RECORD_OF_ANOTHER : LOG_ANOTHERS;
    return is_within_record ? LOG_ANOTHERS : LOG_OURS;
}

void log_free(struct log *log)
{
    dictionary_free(&log->left_out);
    buffer_free(&log->scratch);
}
