/* Back and forward through the places that the user has jumped from. */
#ifndef NCPROF_TUI_BROWSER_HISTORY_H
#define NCPROF_TUI_BROWSER_HISTORY_H

#include "tui/panes/pane.h"

typedef ARRAY(struct place) place_list;

struct history {
    place_list behind, ahead;
};

/* Call before a jump. */
void history_remember(struct browser *browser);

/* Takes over a place saved earlier. */
void history_add(struct browser *browser, struct place place);

/* Returns false if there is nowhere to go. */
bool history_travel(struct browser *browser, bool backward);

/* Goes to the place's pane, selection and row. */
void history_visit(struct browser *browser, const struct place *place);

void history_free(struct history *history);

#endif
