/* The first signal that asks ncprof to end only sets a flag, so that it can tidy up in the usual way. A
 * second ends it on the spot, whatever it is doing. */
#ifndef NCPROF_TUI_TERMINAL_SIGNALS_H
#define NCPROF_TUI_TERMINAL_SIGNALS_H

#include <stdbool.h>

/* Starts catching them. After a second, `rescue` is called in the handler, and then the program dies. */
void signals_catch(void (*rescue)(void));

bool signals_caught(void);

/* Goes back to dying of them at once. If one was caught, dies of it, so that the shell sees what happened. */
void signals_pass_on(void);

/* While the browser has the terminal, a request to stop must wait until the terminal is given back, a change
 * of size must wake it, and a closed pipe is only a failed write. */
void signals_serve_browser(bool is_browsing);

/* Whether a request to stop has come since the last call. */
bool signals_take_stop(void);

/* Whether the program is to end or to stop. */
bool signals_are_waiting(void);

/* While a child has the terminal, C-c and C-\ are meant for it. */
void signals_ignore_keyboard(bool is_ignored);

/* During a recording the first C-c asks only to stop that, and does not count as caught. */
void signals_divert_interrupt(bool is_diverted);
bool signals_were_interrupted(void);

#endif
