/* Turns the rows of a Firefox profile's table of frames into the builder's. Addresses that have no name go to
 * the symbolizer. */
#ifndef NCPROF_FORMATS_READ_FIREFOX_FRAMES_H
#define NCPROF_FORMATS_READ_FIREFOX_FRAMES_H

#include "formats/read/firefox/document.h"
#include "formats/symbols/symbolizer.h"

/* What one thread's numbers refer to: its own tables, or the shared ones. */
struct firefox_tables {
    const struct firefox_document *document;
    const column *of[TABLES];
    const id_list *strings;
    const library_list *libraries;
    struct builder *builder;
    struct symbolizer *symbolizer;
};

/* NO_ID for the root, which is no function. */
uint32_t firefox_frame(const struct firefox_tables *tables, uint32_t row, bool is_leaf);

#endif
