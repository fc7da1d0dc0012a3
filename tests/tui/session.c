#include "tests/tui/session.h"

struct session {
    struct keymap keymap;
    struct settings settings;
    const char *folders[2];
    struct browser *browser;
};

static void end_session(void *argument)
{
    struct session *session = argument;
    browser_free(session->browser);
    keymap_free(&session->keymap);
    free(session);
}

static struct browser *start_session(const struct profile *profile, const char *map, const char *folder)
{
    static const char *const none[] = {NULL};
    struct session *session = keep(alloc_zeroed(1, sizeof *session), end_session);
    keymap_init(&session->keymap, text_of(map));
    session->folders[0] = folder;
    session->settings = (struct settings){&session->keymap, {session->folders}, none};
    session->browser = browser_new(
        view_new(profile, profile->default_metric, NULL, 0, NULL, &(struct error){0}), &session->settings);
    layout_resize(session->browser, 80, 24);
    browser_update(session->browser);
    return session->browser;
}

struct browser *open_browser(const struct profile *profile, const char *map)
{
    return start_session(profile, map, NULL);
}

struct browser *open_browser_with_source(const struct profile *profile, const char *folder)
{
    return start_session(profile, "vi", folder);
}

const char *type_keys(struct browser *browser, const char *keys)
{
    for (; *keys; keys++)
        browser_press(browser, (unsigned char)*keys);
    browser_update(browser);
    return format_string("%s:%s", browser_pane(browser)->ops->name,
                         name_of(browser->scene.view, browser_function(browser)));
}

const char *message_after(struct browser *browser, const char *keys)
{
    type_keys(browser, keys);
    return buffer_string(&browser->message);
}

const char *pane_text(struct browser *browser)
{
    struct buffer text = {0};
    pane_write(browser_pane(browser), browser->scene.view, &text);
    return keep(text.bytes, free);
}
