/* Any bytes as keys, pastes and resizes. The first chooses the map and the profile. */
#include "core/merge/combine.h"
#include "formats/load/load.h"
#include "tests/fuzz/fuzz.h"
#include "tui/browser/layout.h"

enum { RESIZE = 0xff, LATE_TAIL = 0xfe, PASTE = 0xfd, FIRST_SPECIAL = 0x80 };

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
    static struct profile *profiles[3];
    if (!profiles[0]) {
        struct error error = {0};
        profiles[0] = load("cpu.pb.gz");
        profiles[1] = load("calc.gprof.txt");
        profiles[2] = profile_compare(load("cpu.pb.gz"), load("cpu-after.pb.gz"), NULL, NULL, &error);
    }
    return profiles[choice % COUNT_OF(profiles)];
}

static void press(struct browser *browser, uint8_t byte)
{
    browser_press(browser,
                  byte < FIRST_SPECIAL ? byte : PRESS_UP + (uint32_t)byte % (PRESS_F1 + 1 - PRESS_UP));
    /* No file is to be written. */
    if (prompt_is_open(&browser->prompt) && (browser->prompt.question->action == ACTION_WRITE ||
                                             (browser->prompt.question->action == ACTION_COMMAND &&
                                              text_holds(buffer_text(&browser->prompt.editor.text), "w"))))
        prompt_close(browser, false);
    for (int i = 0; i < PANES; i++)
        if (browser->panes[i]->rect.height)
            pane_ready(browser->panes[i]);
    if (prompt_is_open(&browser->prompt))
        prompt_remark(browser);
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
    const struct settings settings = {&keymap, none, none, false};
    struct browser *browser =
        browser_new(view_new(profile, profile->default_metric, NULL, 0, NULL, &error), &settings);
    layout_resize(browser, 80, 24);
    for (size_t i = 1; i < size; i++) {
        if (data[i] == RESIZE && i + 2 < size) {
            layout_resize(browser, 1 + data[i + 1], 1 + data[i + 2] % 64);
            i += 2;
        } else if (data[i] == LATE_TAIL) {
            trial_start(browser);
            trial_take_back(browser);
        } else if (data[i] == PASTE) {
            browser_paste(browser, text_of("parse"));
        } else {
            press(browser, data[i]);
        }
    }
    browser_free(browser);
    keymap_free(&keymap);
    return 0;
}
