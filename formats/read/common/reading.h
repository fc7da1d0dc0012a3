/* Takes a reader through its input: one report, or several of one format, and whatever lies around them. */
#ifndef NCPROF_FORMATS_READ_COMMON_READING_H
#define NCPROF_FORMATS_READ_COMMON_READING_H

#include "formats/read/common/reader.h"

/* Finds which of the formats it is, unless there is only one or the options name it. The list ends in NULL.
 * Close the reader whether or not this succeeds; until then it
 * must not move. */
bool reading_open(struct reader *reader, int descriptor, const char *path,
                  const struct format *const *formats, const struct load_options *options,
                  struct error *error);
void reading_close(struct reader *reader);

/* Reads the report that comes next. */
bool reading_report(struct reader *reader, struct builder *builder);

/* The same, into a profile of its own, which the caller frees. Returns NULL on error. */
struct profile *reading_profile(struct reader *reader, const char *title);

/* Whether another report of the same format comes next. */
bool reading_has_report(struct reader *reader);

/* Passes over the rest of the input with no note, since the caller has made one. */
void reading_skip_rest(struct reader *reader);

/* Passes over the rest of the input, and completes the notes in `left_out`. Returns false on error. */
bool reading_finish(struct reader *reader);

/* Adds to the notes in `left_out`. */
void reading_note(struct reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
