/* A function's source file with the cost of each line, for the source pane, the editor and the reports. Its
 * rows are the file's lines, and then any costs that have no line there. */
#ifndef NCPROF_FORMATS_WRITE_LISTING_H
#define NCPROF_FORMATS_WRITE_LISTING_H

#include <time.h>

#include "core/base/counted.h"
#include "core/present/table.h"
#include "core/query/lines.h"
#include "formats/input/source_file.h"

/* What the user has said about showing code. */
struct code_settings {
    const char *const *source_folders; /* ends in NULL */
    time_t base_written;               /* when the base of a comparison was, or 0 if that is unknown */
    enum syntax syntax;
};

struct listing_request {
    const struct view *view;
    uint32_t function; /* may be NO_ID */
    const struct code_settings *settings;
    const struct dictionary *agreed; /* the private files that may be read */
};

struct source_listing {
    struct table table; /* an item is a number in `costs`, or NO_ID for a line that cost nothing */
    uint32_t function;
    line_list costs;
    const char *without_base; /* why the base's costs are left off, or NULL */
    uint32_t hottest_row;
    const char *name; /* of the file, as the profile has it */
    const struct source_file *file;
    struct counted *held_file;
};

/* As view_lines, but without the base's costs in a file that may have changed since. `reason`, which may be
 * NULL, then gets a sentence. */
line_list listing_costs(const struct listing_request *request, const char **reason);

/* If `earlier` is not NULL and has the same file, that is not read again. */
struct source_listing *listing_new(const struct listing_request *request,
                                   const struct source_listing *earlier);
void listing_free(struct source_listing *listing);

struct text listing_text(const struct source_listing *listing, uint32_t row);

/* Adds the row's line number and a gap, which take as many columns on every row. */
void listing_add_number(struct buffer *to, const struct source_listing *listing, uint32_t row);

/* Adds a line of source, escaped, with blanks for its tabs. */
void listing_add_line(struct buffer *to, struct text line, bool ascii);

/* Adds what the user has to be told first, if anything. `consent` says how to open a private file. */
void listing_add_trouble(struct buffer *to, const struct source_listing *listing, const char *consent);

/* Adds the titles and the rows, as a report would have them. Rows that are further than `context` from any
 * with a cost are left out, unless that is UINT32_MAX. */
void listing_write(struct buffer *to, const struct source_listing *listing, uint32_t context);

#endif
