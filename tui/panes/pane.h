/* A pane is a small table of operations over rows that it makes from the browser's view. It keeps only its
 * scrolling and folds, and can be thrown away and built again at any time. */
#ifndef NCPROF_TUI_PANES_PANE_H
#define NCPROF_TUI_PANES_PANE_H

#include "core/present/search.h"
#include "core/present/table.h"
#include "tui/widgets/list.h"
#include "tui/widgets/pen.h"

struct browser;

/* Tab goes through those before the summary. From the summary on, a pane takes the whole screen. */
enum pane_id {
    PANE_FLAT,
    PANE_CALLS,
    PANE_STACKS,
    PANE_FLAME,
    PANE_SOURCE,
    PANE_SUMMARY,
    PANE_LABELS,
    PANE_HELP,
    PANES
};

/* Where a cursor was, in terms that outlast sorting and filtering. */
struct place {
    enum pane_id pane;
    uint32_t selected;
    uint32_t function;  /* under the cursor */
    uint32_t row;       /* where rows have no better name */
    uint32_t offset;    /* of the cursor from the top */
    enum direction way; /* calls: the side that the cursor is on; trees: the way that they grow */
    uint32_t start;     /* trees: the function at the top */
    id_list path;       /* trees: down to the cursor */
    uint32_t zoom;      /* the depth that the flame graph is zoomed to */
};

struct pane {
    const struct pane_ops *ops;
    struct browser *browser;
    struct rect rect; /* with its title; empty while it is out of view */
    struct list list;
    struct table *table; /* if its rows are a table's */
    struct search narrowing;
    bool is_built;
    bool has_place; /* to go back to when it is next built */
    struct place place;
};

/* Only `name`, `size`, `build`, `release` and `draw_row` or `draw` are needed. */
struct pane_ops {
    const char *name;
    size_t size; /* of the pane's own struct, which starts with a struct pane */
    enum context context;
    enum action hints[4]; /* beside those of every pane */
    bool can_narrow;

    void (*build)(struct pane *pane);
    void (*release)(struct pane *pane);
    void (*follow_selection)(
        struct pane *pane); /* called before each use; must be quick if nothing changed */

    /* Rows above the list, below the title. */
    int (*header_rows)(const struct pane *pane);
    void (*draw_header)(struct pane *pane, struct rect rect);
    void (*draw_row)(struct pane *pane, struct pen *pen, uint32_t row, unsigned style);
    void (*draw)(struct pane *pane, struct rect rect);
    void (*describe)(const struct pane *pane, struct buffer *to); /* for its title */

    /* A row's function, or NO_ID. By default the table's. */
    uint32_t (*function_at)(const struct pane *pane, uint32_t row);
    /* A row's text, in a pane that is searched by text and not by function. */
    struct text (*text_at)(const struct pane *pane, uint32_t row);
    /* What a filter key applies to, if that is not the function. Returns false if it is. */
    bool (*subject)(const struct pane *pane, struct filter *filter);

    bool (*act)(struct pane *pane, struct request request); /* returns whether it took the request */
    void (*moved)(struct pane *pane);                       /* after the user moved the cursor */
    void (*click)(struct pane *pane, int column);           /* after a click moved it to a row */
    bool (*find)(struct pane *pane, bool backward, bool may_stay);
    void (*end_search)(struct pane *pane, bool undo);
    void (*save)(const struct pane *pane, struct place *place);
    void (*restore)(struct pane *pane, const struct place *place);
    void (*write)(struct pane *pane, struct buffer *to);
};

extern const struct pane_ops flat_pane, calls_pane, stacks_pane, flame_pane, source_pane, summary_pane,
    labels_pane, help_pane;

struct pane *pane_new(const struct pane_ops *ops, struct browser *browser);
void pane_free(struct pane *pane);

/* Builds the pane if need be, and brings it up to date. Returns it. */
struct pane *pane_ready(struct pane *pane);

/* Throws away the rows, and remembers the cursor's place for when they are built again. */
void pane_invalidate(struct pane *pane);

/* Lists only the rows that match the text, or all if it is empty. */
void pane_narrow(struct pane *pane, struct text text);

/* The part of its rectangle that the list has. */
struct rect pane_list_rect(const struct pane *pane);

uint32_t pane_function(const struct pane *pane);
bool pane_act(struct pane *pane, struct request request);
void pane_moved(struct pane *pane);

/* Moves to the next row that the browser's search matches. */
bool pane_find(struct pane *pane, bool backward, bool may_stay);

/* The caller frees the place. */
struct place pane_save(const struct pane *pane);
void pane_restore(struct pane *pane, const struct place *place);
void place_free(struct place *place);

/* Adds all its rows as text. */
void pane_write(struct pane *pane, struct buffer *to);

/* The first row of that function in the range, or NO_ID. */
uint32_t pane_row_of(const struct pane *pane, uint32_t function, struct range rows);

#endif
