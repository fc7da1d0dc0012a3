/* A function's instructions as rows, with the lines of source between them and its jumps as arrows, for the
 * assembly pane and the report. */
#ifndef NCPROF_FORMATS_WRITE_ASSEMBLY_H
#define NCPROF_FORMATS_WRITE_ASSEMBLY_H

#include "core/present/arrows.h"
#include "core/query/instructions.h"
#include "formats/write/listing.h"

enum assembly_row_kind {
    ROW_OF_INSTRUCTION,
    ROW_OF_SOURCE,
    ROW_OF_PIECE, /* says whose code follows */
    ROW_OF_GAP,   /* stands for instructions that are left out */
};

struct assembly_row {
    enum assembly_row_kind kind;
    uint32_t piece, instruction; /* the latter is the one that it shows or comes before */
    uint32_t target;             /* the row that it jumps to, or NO_ID */
    struct text text;            /* not yet escaped */
};

struct assembly {
    struct table table; /* an item is a number in `rows` */
    uint32_t function;
    enum syntax syntax;
    struct function_code code;
    ARRAY(struct assembly_row) rows;
    struct arrows arrows;
    uint32_t hottest_row;
    int address_digits;
    bool is_private; /* it holds source that others may not read */
    struct dictionary texts;
};

struct assembly *assembly_new(const struct listing_request *request, enum syntax syntax);
void assembly_free(struct assembly *assembly);

/* NULL unless the row is of one. */
const struct instruction_totals *assembly_instruction(const struct assembly *assembly, uint32_t row);

/* Adds the row's address, or as many blanks, and one more. */
void assembly_add_address(struct buffer *to, const struct assembly *assembly, uint32_t row);

/* Adds the titles and all the rows, as a report would have them. */
void assembly_write(struct buffer *to, const struct assembly *assembly);

/* Adds an instruction, with the name of what it calls in at most so many columns, or for SIZE_MAX the whole.
 */
void instruction_add_text(struct buffer *to, const struct view *view,
                          const struct instruction_totals *instruction, size_t name_columns);

#endif
