/* A pane is a cursor in some rows, and a small table of operations. It knows nothing of the browser: it is
 * given a context to read, and answers a request with a wish.
 *
 * The browser copies panes, so that it can go back to them. So a pane's own struct holds only plain values,
 * and all that it allocates goes in its rows, which copies share and which are replaced, never changed.
 * Its rows may be thrown away at any time, and the next update makes them again. */
#ifndef NCPROF_TUI_PANES_PANE_H
#define NCPROF_TUI_PANES_PANE_H

#include "core/present/needs.h"
#include "core/present/overview.h"
#include "core/present/summary.h"
#include "core/present/table.h"
#include "core/query/trail.h"
#include "core/query/tree.h"
#include "tui/common/matches.h"
#include "tui/common/settings.h"
#include "tui/widgets/list.h"
#include "tui/widgets/pen.h"

struct pane_context {
    const struct view *view;
    uint32_t selected;
    const struct trail *trail;
    const struct search *highlighted; /* NULL unless a search's matches are shown */
    const struct needs *needs;
    const struct overview *overview; /* NULL unless the view has times */
    const struct settings *settings;
    const struct dictionary *agreed; /* the private files that may be read */
    enum colours colours;
    bool has_focus, ascii;
};

/* What a pane wants of the browser after a request. */
struct wish {
    enum {
        WISH_PASS, /* it has no use for the request */
        WISH_NOTHING,
        WISH_FOLLOW_CURSOR, /* which it has moved */
        WISH_REMEMBER,      /* where it was, in the history */
        WISH_SELECT,        /* `function`, as a jump that stays in the pane */
        WISH_FILTER,        /* by `filter`, with the request's verb */
        WISH_SHIFT,         /* to `shift`, and select `function` unless that is NO_ID */
        WISH_CONSENT,       /* to read the file `text` */
        WISH_TELL,          /* the user `text`, and follow the cursor */
        WISH_COMPLAIN,      /* that there is no such `text` as the request's argument */
    } kind;
    struct filter filter;
    const char *text;
    uint32_t function;
    struct shift shift;
};

/* Where a cursor was, in terms that outlast sorting and filtering. */
struct cursor_mark {
    uint32_t function;   /* under the cursor */
    uint32_t row;        /* where rows have no better name */
    uint32_t offset;     /* of the cursor from the top */
    uint32_t subject;    /* calls: whose they were */
    enum direction side; /* calls: the one that the cursor was on */
    uint32_t zoom;       /* the depth that the flame graph was zoomed to */
};

/* What a pane keeps from one edition of a profile to the next, beside its mark. */
struct carried {
    uint32_t top;
    struct buffer row_name; /* at the cursor, if it `names_rows` */
    id_list outline;        /* from its `carry` */
    enum direction way;     /* of its tree, */
    uint32_t start;         /* and where that started */
};

struct pane {
    const struct pane_ops *ops;
    struct rect rect; /* with its title; empty while it is out of view */
    int header_rows;  /* between the title and the list */
    struct list list;
    struct counted *rows;      /* NULL until it is updated */
    struct table table;        /* if it has a `make_row`; the rows own its items, and the pane its widths */
    size_t label_columns;      /* what the figures leave */
    size_t sideways;           /* how far the labels have scrolled: see tui/panes/sideways.h */
    struct counted *narrowing; /* matches */
    bool is_private;           /* its rows hold text that others may not read */
    bool has_mark;             /* to go back to when it next has rows */
    struct cursor_mark mark;
    struct counted *carried; /* until it next has rows */

    /* If it `shows_tree`. */
    struct counted *tree;
    uint32_t node;    /* under the cursor */
    bool tree_is_new; /* since the last update, so the nodes that it knew mean nothing */
};

enum pane_role {
    ROLE_TAB,     /* shares the screen */
    ROLE_PAGE,    /* takes the whole screen */
    ROLE_PASSING, /* likewise, but is left by the key that quits, and has no place in the history */
};

enum { NO_COLUMN = -1 };

/* What it costs a task to make one row's figures or text. */
enum { ROW_STEPS = 32 };

struct pane_ops {
    const char *name;
    size_t size; /* of the pane's own struct, which starts with a struct pane */
    enum pane_role role;
    enum action shown_by;
    enum context context;
    enum action hints[4]; /* beside those of every pane */
    int header_rows;      /* unless its update says otherwise */
    size_t text_columns;  /* that it wants beside its figures, if it shows text and not functions */
    bool can_narrow;
    bool selects;     /* its cursor is the selection */
    bool shows_tree;  /* its cursor is that of the browser's shared tree */
    bool marks_trail; /* it shows where the trail would lead */
    bool shows_code;  /* of the selection, so a walk can stay in it */
    bool names_rows;  /* its rows change their order, and are known by their text */
    bool is_picture;  /* its rows are not worth counting */

    /* Makes rows if there are none, and follows the context. It is called before each use, so it must be
     * quick if nothing has changed. */
    void (*update)(struct pane *pane, const struct pane_context *context);
    /* Draws all below the title. */
    void (*draw)(const struct pane *pane, const struct pane_context *context);

    /* The rest may be NULL. None is called on a pane without rows. */
    void (*describe)(const struct pane *pane, const struct pane_context *context, struct buffer *title);
    /* A row's function, or NO_ID. By default the table's. */
    uint32_t (*function_at)(const struct pane *pane, uint32_t row);
    /* A row's text, in a pane that is searched by text and not by function. */
    struct text (*text_at)(const struct pane *pane, uint32_t row);
    /* The columns that come before a row's name or text, after its figures. By default the row's indent. */
    size_t (*lead_at)(const struct pane *pane, uint32_t row);
    /* Whether a section starts there. */
    bool (*is_landmark)(const struct pane *pane, uint32_t row);
    struct wish (*act)(struct pane *pane, const struct pane_context *context, struct request request);
    /* After the user has put the cursor on a row, by a click on that column or with NO_COLUMN. */
    void (*moved)(struct pane *pane, int column);
    /* After the mouse has been dragged to that column. A pane that has this takes the mouse in its header
     * too. */
    void (*dragged)(struct pane *pane, int column);
    void (*save)(const struct pane *pane, struct cursor_mark *mark);
    void (*restore)(struct pane *pane, const struct cursor_mark *mark);
    /* Describes what the user has opened in its tree, by functions, for the update in the next edition. */
    void (*carry)(const struct pane *pane, id_list *outline);
    void (*write)(const struct pane *pane, struct buffer *to);
};

extern const struct pane_ops flat_pane, calls_pane, stacks_pane, flame_pane, source_pane, assembly_pane,
    timeline_pane, summary_pane, labels_pane, about_pane, help_pane;

/* For the browser. */

/* With NO_ID, it is about the selection. */
void about_pane_choose(struct pane *pane, uint32_t function);

struct pane *pane_new(const struct pane_ops *ops);
struct pane *pane_copy(const struct pane *pane);
void pane_free(struct pane *pane);

/* Gives a pane that `shows_tree` the tree and its cursor, before an update. */
void pane_set_tree(struct pane *pane, struct counted *tree, uint32_t node);
void pane_update(struct pane *pane, const struct pane_context *context);

/* Sizes the table's columns for the rows in view. */
void pane_fit(struct pane *pane, const struct pane_context *context);

/* Each throws away the rows. The first marks the cursor's place for when they are made again. */
void pane_invalidate(struct pane *pane);
void pane_clear(struct pane *pane);

/* The same for a new edition, in which as little as can be is to move. */
void pane_carry_over(struct pane *pane);

/* Lists only the rows that match the text, or all if it is empty. */
void pane_narrow(struct pane *pane, struct text text);

struct wish pane_act(struct pane *pane, const struct pane_context *context, struct request request);
void pane_moved(struct pane *pane, int column);

struct cursor_mark pane_save(const struct pane *pane);
void pane_restore(struct pane *pane, const struct cursor_mark *mark);

/* Puts the cursor where it is in new rows. */
void pane_go_home(struct pane *pane);

/* Adds all its rows as text. */
void pane_write(const struct pane *pane, const struct view *view, struct buffer *to);

/* For panes too. */

/* Takes over new rows. If they have a table, they are its items; if not, the caller sets the list's count. */
void pane_set_rows(struct pane *pane, void *rows, void (*release)(void *rows), const struct table *table);
void pane_set_header(struct pane *pane, int rows);

/* In the update that gives it a new tree: its outline, or NULL unless only the edition has changed. */
const id_list *pane_carried_outline(const struct pane *pane);

/* The parts of its rectangle. */
struct rect pane_header_rect(const struct pane *pane);
struct rect pane_list_rect(const struct pane *pane);

/* Under the cursor, or on that row. */
uint32_t pane_function(const struct pane *pane);
uint32_t pane_function_at(const struct pane *pane, uint32_t row);

size_t pane_lead(const struct pane *pane, uint32_t row);

/* The first row of that function in the range, or NO_ID. */
uint32_t pane_row_of(const struct pane *pane, uint32_t function, struct range rows);

static inline const void *pane_rows(const struct pane *pane)
{
    return counted_thing(pane->rows);
}

static inline bool pane_has_table(const struct pane *pane)
{
    return pane->table.make_row != NULL;
}

static inline bool pane_lists_functions(const struct pane *pane)
{
    return pane_has_table(pane) && !pane->ops->text_at;
}

static inline const struct search *pane_narrowing(const struct pane *pane)
{
    return matches_search(pane->narrowing);
}

static inline const struct tree *pane_tree(const struct pane *pane)
{
    return counted_thing(pane->tree);
}

/* Not for drawing, which has a const pane. */
static inline struct tree *pane_growing_tree(struct pane *pane)
{
    return counted_changeable(pane->tree);
}

static inline bool pane_covers_screen(const struct pane *pane)
{
    return pane->ops->role == ROLE_PAGE || pane->ops->role == ROLE_PASSING;
}

/* Whether the request is to filter by whatever the cursor is on. */
static inline bool request_filters_by_row(struct request request)
{
    const enum action action = request.action;
    return !request.argument && (action == ACTION_FOCUS || action == ACTION_DROP || action == ACTION_HIDE);
}

#endif
