/* What a log puts before a line: a time, the name of the process, a level. This file knows only their
 * shapes; formats/detect/log.h decides which of a file's words are such. */
#ifndef NCPROF_FORMATS_INPUT_LOG_PREFIX_H
#define NCPROF_FORMATS_INPUT_LOG_PREFIX_H

#include "core/base/buffer.h"
#include "core/base/scan.h"

enum { LONGEST_PREFIX = 256, MOST_PREFIX_WORDS = 12 };

struct prefix_word {
    uint16_t begin, length;
    bool varies; /* from line to line of one process, as a time does */
};

/* One line's prefix, which stands for those of all the lines from its process. A zeroed one is none. */
struct log_prefix {
    char text[LONGEST_PREFIX];
    struct prefix_word words[MOST_PREFIX_WORDS];
    unsigned count;
    bool is_tag; /* one word in brackets */
};

enum likeness {
    LIKE_NOTHING,
    LIKE_SIBLING, /* only numbers differ, as after a restart */
    LIKE_SAME,
};

/* All the words that could be a prefix of the line. Lower `count` to keep fewer. */
void log_prefix_of(struct log_prefix *prefix, struct text line);

/* Takes as many words off the line as the prefix has, and the one blank after them. */
enum likeness log_prefix_take(const struct log_prefix *prefix, struct text *line);

/* What follows the prefix in the line that it was made of. */
struct text log_prefix_rest(const struct log_prefix *prefix, struct text line);

/* How many of the prefix's first words the line has too. */
unsigned log_prefix_shared(const struct log_prefix *prefix, struct text line);

/* Adds the words that name the process. */
void log_prefix_name(const struct log_prefix *prefix, struct buffer *name);

/* The start of a line as well-known logs write it. Both counts of words are 0 for any other line. A tag
 * such as [stdout] is only likely. */
struct log_stamp {
    unsigned certain; /* up to the time, the level or the bar that only a log would write */
    unsigned likely;  /* and the fields after that, which could also be the start of the message */
    bool is_entry;    /* a program's own logger wrote it, so the lines below may be its message too */
};

struct log_stamp log_stamp_of(struct text line);

/* Whether the line is an entry with a time of day or a level near its start. Quick enough for every line. */
static inline bool log_starts_entry(struct text line)
{
    enum { SHORTEST_ENTRY = 8, LATEST_COLON = 32 };
    if (line.length < SHORTEST_ENTRY || is_blank(line.start[0]))
        return false;
    const bool has_colon = text_find_byte(text_head(line, LATEST_COLON), ':') != TEXT_NOT_FOUND;
    return (has_colon || line.start[0] == '[') && log_stamp_of(line).is_entry;
}

#endif
