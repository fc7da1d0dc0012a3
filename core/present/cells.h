/* A row of figures, and the columns that can be made of it. Every figure that a pane or a text report
 * shows is worked out and written here. */
#ifndef NCPROF_CORE_PRESENT_CELLS_H
#define NCPROF_CORE_PRESENT_CELLS_H

#include "core/query/estimates.h"
#include "core/text/shorten.h"

enum quantity {
    QUANTITY_SELF,
    QUANTITY_TOTAL,
    QUANTITY_CHILDREN, /* total less self */
    QUANTITY_CALLS,
    QUANTITY_SELF_PER_CALL,
    QUANTITY_TOTAL_PER_CALL,
    QUANTITY_CALLS_PER_CALL, /* of the caller */
    QUANTITY_OWN,            /* in a comparison, of a function of the user's: see core/query/owners.h */
    QUANTITY_COUNT
};

#define QUANTITY_BIT(quantity) (1U << (quantity))

struct row {
    struct text text;
    uint32_t function; /* or NO_ID, and then `text` names the row */
    uint32_t indent;   /* in columns */
    struct cost self, total, calls;
    struct cost whole;        /* what its shares are of */
    struct cost all_calls;    /* what `calls` is a part of, if it is an arc */
    struct cost caller_calls; /* for QUANTITY_CALLS_PER_CALL */
    unsigned blank;           /* bits of the quantities that do not apply */
    struct estimates estimated;
    bool share_is_estimate;     /* of its total in `whole`, which can be exact when neither of those is */
    bool children_are_estimate; /* in an entry */
};

enum form {
    FORM_FIGURE, /* in a comparison, the change */
    FORM_SHARE,
    FORM_BEFORE,
    FORM_AFTER,
    FORM_BAR, /* the quantity as a share and, lighter, the rest of the total */
};

struct column {
    const char *title;
    enum quantity quantity;
    enum form form;
    int priority; /* the highest is the last to go when room is short */
};

/* A column of less than the first priority gives way to the names, and of less than the second to their
 * origins too. */
enum { ESSENTIAL = 7, USEFUL = 4 };

/* A row about that function, or NO_ID, with every figure unknown and shares of the whole run. */
static inline struct row row_new(const struct view *view, uint32_t function)
{
    return (struct row){
        .function = function,
        .self = COST_UNKNOWN,
        .total = COST_UNKNOWN,
        .calls = COST_UNKNOWN,
        .whole = view->metric->total,
        .all_calls = COST_UNKNOWN,
        .caller_calls = COST_UNKNOWN,
    };
}

/* For a line or an instruction that cost nothing. */
static inline struct row blank_row(const struct view *view)
{
    struct row row = row_new(view, NO_ID);
    row.blank = QUANTITY_BIT(QUANTITY_SELF) | QUANTITY_BIT(QUANTITY_TOTAL);
    return row;
}

/* Says which figures of a row are estimates, where its shares are of the whole run. */
static inline void row_mark(struct row *row, struct estimates estimated)
{
    row->estimated = estimated;
    row->share_is_estimate = estimated.total & SIDE_BIT(AFTER);
}

/* What the column sorts by; UNKNOWN if the cell is unknown or blank. */
double cell_value(const struct view *view, const struct row *row, const struct column *column);

/* "-" if unknown, "~" before an estimate, "?" after a change that is within the noise. */
void cell_text(struct buffer *to, const struct view *view, const struct row *row, const struct column *column,
               bool ascii);

/* 1 or -1 for a change that is not within the noise, and otherwise 0. */
int cell_trend(const struct view *view, const struct row *row, const struct column *column);

/* A figure that has been through the view's scaling, in its unit. */
void add_amount(struct buffer *to, const struct view *view, double amount);

/* The cost's share of the run; in a comparison, its change as a share of the base. */
void add_share(struct buffer *to, const struct view *view, struct cost cost, bool is_estimate);

/* " [33]". */
void add_index(struct buffer *to, const struct function *function);

void add_function_name(struct buffer *to, const struct function *function, struct shortening how);

#define INLINED_MARK " inl"

/* What follows a name on the screen: its index, whether it is new, gone or only inlined, and its cycle if the
 * columns have room for all. */
void add_function_marks(struct buffer *to, const struct profile *profile, const struct function *function,
                        size_t columns);

/* The row's name with its cycle, its index and whether it is new or gone, in at most `columns`. */
void add_row_label(struct buffer *to, const struct view *view, const struct row *row, size_t columns,
                   bool ascii);

#endif
