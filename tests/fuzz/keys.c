/* Any bytes as keys, clicks, pastes, resizes, editions and cancellings, with the screen drawn as they go. The
 * first chooses the map and the profile. */
#include <curses.h>
#include <locale.h>

#include "core/merge/combine.h"
#include "formats/load/load.h"
#include "tests/fuzz/fuzz.h"
#include "tui/browser/layout.h"
#include "tui/screen/screen.h"

enum {
    RESIZE = 0xff,
    LATE_TAIL = 0xfe,
    PASTE = 0xfd,
    CLICK = 0xfc,
    CANCEL = 0xfb,
    TYPE_AHEAD = 0xfa,
    DRAG = 0xf9,
    EDITION = 0xf8,
    FIRST_SPECIAL = 0x80
};

enum { WIDEST = 256, HIGHEST = 64 };

struct countdown {
    unsigned left; /* reports until the one that cancels; 0 for never */
    bool is_drawing;
};

static bool count_down(void *context, const char *doing, double fraction)
{
    (void)doing;
    (void)fraction;
    struct countdown *countdown = context;
    if (countdown->is_drawing)
        abort();
    if (countdown->left == 0)
        return true;
    countdown->left--;
    return countdown->left > 0;
}

static void start_curses(void)
{
    if (stdscr)
        return;
    setlocale(LC_CTYPE, "C.UTF-8");
    FILE *nowhere = fopen("/dev/null", "r+");
    if (!nowhere || !newterm("xterm", nowhere, nowhere))
        abort();
    resizeterm(HIGHEST, WIDEST);
}

static void draw(struct browser *browser, struct countdown *countdown)
{
    browser_update(browser);
    countdown->is_drawing = true;
    screen_draw(browser);
    countdown->is_drawing = false;
}

static struct profile *load(const char *name)
{
    struct buffer path = {0};
    struct error error = {0};
    buffer_printf(&path, "%s/docs/examples/%s", SOURCE_DIR, name);
    struct profile *profile = load_profile(buffer_string(&path), &(struct load_options){0}, &error);
    buffer_free(&path);
    if (!profile)
        abort();
    return profile;
}

static const struct profile *profile_for(uint8_t choice)
{
    static struct profile *profiles[4];
    if (!profiles[0]) {
        struct error error = {0};
        profiles[0] = load("cpu.pb.gz");
        profiles[1] = load("calc.gprof.txt");
        profiles[2] = profile_compare(load("cpu.pb.gz"), load("cpu-after.pb.gz"), NULL, NULL, &error);
        profiles[3] = load("lock.perf.txt.gz");
    }
    return profiles[choice % COUNT_OF(profiles)];
}

static void press(struct browser *browser, uint8_t byte)
{
    browser_press(browser,
                  byte < FIRST_SPECIAL ? byte : PRESS_UP + (uint32_t)byte % (PRESS_F1 + 1 - PRESS_UP));
    /* No file is to be written. */
    const struct text line = buffer_text(&browser->prompt.editor.text);
    if (prompt_is_open(&browser->prompt) && (browser->prompt.question->action == ACTION_WRITE ||
                                             browser->prompt.question->action == ACTION_REPORT ||
                                             (browser->prompt.question->action == ACTION_COMMAND &&
                                              (text_holds(line, "w") || text_holds(line, "rep")))))
        prompt_close(browser, false);
}

static void move_on(struct browser *browser, bool is_in_series)
{
    if (!browser_wants_edition(browser) || !view_has_times(browser->scene.view))
        return;
    struct profile *edition = load("lock.perf.txt.gz");
    edition->is_in_series = is_in_series;
    if (!browser_take_edition(browser, edition))
        profile_free(edition);
    browser->live.is_frozen = false;
}

/* Returns how many of the bytes it took. */
static size_t act(struct browser *browser, struct countdown *countdown, const uint8_t *data, size_t size)
{
    if (data[0] == RESIZE && size > 2) {
        layout_resize(browser, 1 + data[1], 1 + data[2] % HIGHEST);
        return 3;
    }
    if (data[0] == CLICK && size > 2) {
        browser_point(browser, data[1], data[2] % HIGHEST, true, (struct request){ACTION_NONE});
        return 3;
    }
    if (data[0] == DRAG && size > 1) {
        browser_drag(browser, data[1]);
        return 2;
    }
    if (data[0] == CANCEL && size > 1) {
        countdown->left = 1 + data[1] % 32;
        return 2;
    }
    if (data[0] == EDITION && size > 1) {
        move_on(browser, data[1] > 0);
        return 2;
    }
    if (data[0] == LATE_TAIL) {
        trial_start(browser);
        draw(browser, countdown);
        trial_take_back(browser);
    } else if (data[0] == PASTE) {
        browser_paste(browser, text_of("parse"));
    } else {
        press(browser, data[0]);
    }
    return 1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    const char *const none[] = {NULL};
    const struct profile *profile = profile_for(data[0] / 2);
    struct error error = {0};
    struct keymap keymap;
    keymap_init(&keymap, text_of(data[0] % 2 ? "emacs" : "vi"));
    const struct settings settings = {&keymap, {none}, none, false};
    struct browser *browser =
        browser_new(view_new(profile, profile->default_metric, NULL, 0, NULL, &error), &settings);
    struct countdown countdown = {0};
    const struct progress progress = {count_down, &countdown};
    browser->progress = &progress;
    browser->ascii = data[0] >= FIRST_SPECIAL;
    start_curses();
    layout_resize(browser, 80, 24);
    draw(browser, &countdown);
    bool is_typing_ahead = false;
    for (size_t i = 1; i < size;) {
        if (data[i] == TYPE_AHEAD) {
            is_typing_ahead = !is_typing_ahead;
            i++;
        } else {
            i += act(browser, &countdown, data + i, size - i);
        }
        if (!is_typing_ahead)
            draw(browser, &countdown);
    }
    browser_free(browser);
    keymap_free(&keymap);
    return 0;
}
