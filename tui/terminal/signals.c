#include "tui/terminal/signals.h"

#include <signal.h>

#include "core/util/alloc.h"

static volatile sig_atomic_t caught;

static void note_signal(int number)
{
    caught = number;
}

void signals_catch(bool catching)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction action;
        /* Under nohup, an ignored signal stays so. */
        if (sigaction(endings[i], NULL, &action) != 0 || action.sa_handler == SIG_IGN)
            continue;
        action = (struct sigaction){.sa_handler = catching ? note_signal : SIG_DFL};
        sigaction(endings[i], &action, NULL);
    }
}

bool signals_caught(void)
{
    return caught != 0;
}

void signals_pass_on(void)
{
    signals_catch(false);
    if (caught)
        raise(caught);
}

void signals_forget_keyboard(void)
{
    if (caught == SIGINT || caught == SIGQUIT)
        caught = 0;
}
