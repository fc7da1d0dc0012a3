/* What a file of the Firefox Profiler holds. The processed layout has tables of columns, and Gecko's has
 * rows, which are turned into the same. Keys come in any order, so nothing is looked up until all has been
 * read. */
#ifndef NCPROF_FORMATS_READ_FIREFOX_DOCUMENT_H
#define NCPROF_FORMATS_READ_FIREFOX_DOCUMENT_H

#include "formats/read/common/reader.h"

enum table_id { SAMPLES, STACKS, FRAMES, FUNCTIONS, RESOURCES, SOURCES, TABLES };

enum column_id {
    COLUMN_STACK,
    COLUMN_TIME,
    COLUMN_TIME_DELTAS,
    COLUMN_WEIGHT,
    COLUMN_CPU,
    COLUMN_FRAME,
    COLUMN_PREFIX,
    COLUMN_PREFIX_OFFSET,
    COLUMN_FUNCTION,
    COLUMN_LOCATION,
    COLUMN_ADDRESS,
    COLUMN_LINE,
    COLUMN_INLINE_DEPTH,
    COLUMN_FLAGS,
    COLUMN_NAME,
    COLUMN_RESOURCE,
    COLUMN_FILE,
    COLUMN_SOURCE,
    COLUMN_SOURCE_FILE,
    COLUMN_FIRST_LINE,
    COLUMN_FIRST_COLUMN,
    COLUMN_LIBRARY,
    COLUMNS
};

/* What is no number is UNKNOWN. */
typedef ARRAY(double) column;

/* All texts here are numbers among the document's strings, of which 0 is the empty one. */
struct firefox_library {
    uint32_t path, name, code_id;
    double start, end, offset; /* only in Gecko's layout */
};

typedef ARRAY(struct firefox_library) library_list;

/* A thread, or what the threads share. */
struct firefox_thread {
    column tables[TABLES][COLUMNS];
    id_list strings;
    library_list libraries; /* only in old files */
    uint32_t process;
    uint32_t name, process_name, pid, tid, weight_type;
};

struct firefox_process {
    library_list libraries;
    double start; /* in milliseconds, which its times count from */
    uint32_t cpu_unit;
    uint32_t parent;
};

struct firefox_document {
    ARRAY(struct firefox_thread) threads; /* the first is what the others share */
    ARRAY(struct firefox_process) processes;
    struct dictionary strings;
};

/* Returns false on error. The caller frees the document either way. */
bool firefox_document_read(struct firefox_document *document, struct reader *reader);
void firefox_document_free(struct firefox_document *document);

static inline double cell(const column *of, uint32_t row)
{
    return row < of->count ? of->items[row] : UNKNOWN;
}

/* As the number of a row or a string, or NO_ID. */
static inline uint32_t cell_index(const column *of, uint32_t row)
{
    const double value = cell(of, row);
    return value >= 0 && value < NO_ID ? (uint32_t)value : NO_ID;
}

#endif
