/* The signals that ask ncprof to end. They only set a flag, so that it can tidy up first. */
#ifndef NCPROF_SIGNALS_H
#define NCPROF_SIGNALS_H

#include <stdbool.h>

/* Starts catching them, or goes back to dying of them at once. */
void signals_catch(bool catching);

bool signals_caught(void);

/* If one was caught, dies of it, so that the shell sees what happened. */
void signals_pass_on(void);

/* Forgets a C-c or C-\ that was meant for a child. */
void signals_forget_keyboard(void);

#endif
