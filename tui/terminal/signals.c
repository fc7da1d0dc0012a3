#include "tui/terminal/signals.h"

#include <signal.h>

#include "core/base/alloc.h"

static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU};

static volatile sig_atomic_t caught, wants_stop, ignores_keyboard, diverts_interrupt, was_interrupted;
static void (*volatile rescue_at_end)(void);

static void die_of(int number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    /* The first process of a container is not killed by a signal that it does not catch. */
    _Exit(128 + number);
}

static void note_ending(int number, siginfo_t *origin, void *context)
{
    (void)context;
    if (ignores_keyboard && (number == SIGINT || number == SIGQUIT) && origin->si_code != SI_USER)
        return;
    if (number == SIGINT && diverts_interrupt && !was_interrupted) {
        was_interrupted = true;
        return;
    }
    if (caught) {
        rescue_at_end();
        die_of(number);
    }
    caught = number;
}

static void note_stop(int number)
{
    wants_stop |= number == SIGTSTP;
}

/* Under nohup, or a shell without job control, an ignored signal stays so. */
static void set_action(int number, struct sigaction action)
{
    struct sigaction old;
    sigfillset(&action.sa_mask);
    if (sigaction(number, NULL, &old) == 0 && old.sa_handler != SIG_IGN)
        sigaction(number, &action, NULL);
}

void signals_catch(void (*rescue)(void))
{
    rescue_at_end = rescue;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        set_action(endings[i], (struct sigaction){.sa_sigaction = note_ending, .sa_flags = SA_SIGINFO});
}

bool signals_caught(void)
{
    return caught != 0;
}

void signals_pass_on(void)
{
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        set_action(endings[i], (struct sigaction){.sa_handler = SIG_DFL});
    if (caught)
        die_of(caught);
}

void signals_serve_browser(bool is_browsing)
{
    static const int numbers[] = {SIGTSTP, SIGWINCH, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        set_action(numbers[i], (struct sigaction){.sa_handler = is_browsing ? note_stop : SIG_DFL,
                                                  .sa_flags = SA_RESTART});
}

bool signals_take_stop(void)
{
    const bool is_wanted = wants_stop;
    if (is_wanted)
        wants_stop = false;
    return is_wanted;
}

bool signals_are_waiting(void)
{
    return caught || wants_stop;
}

void signals_ignore_keyboard(bool is_ignored)
{
    ignores_keyboard = is_ignored;
}

void signals_divert_interrupt(bool is_diverted)
{
    diverts_interrupt = is_diverted;
}

bool signals_were_interrupted(void)
{
    return was_interrupted;
}
