#include "keymaps/actions.h"

#include "core/base/alloc.h"

#define ACTION_ROW(id, name, argument, help) {name, argument, help},

const struct action_info action_table[ACTIONS] = {{"", "", ""}, FOR_EACH_ACTION(IGNORE_GROUP, ACTION_ROW)};

#define GROUP_TITLE(title) title,
#define NO_TITLE(id, name, argument, help) NULL,

const char *action_group(enum action action)
{
    static const char *const rows[] = {FOR_EACH_ACTION(GROUP_TITLE, NO_TITLE)};
    enum action next = ACTION_NONE + 1;
    for (size_t i = 0; i < COUNT_OF(rows) && next <= action; i++) {
        if (rows[i] && next == action)
            return rows[i];
        next += !rows[i];
    }
    return NULL;
}

enum action action_named(struct text name)
{
    for (enum action action = ACTION_NONE + 1; action < ACTIONS; action++)
        if (text_is(name, action_table[action].name))
            return action;
    return ACTION_NONE;
}

#define PROMPT_ROW(id, name, argument, help) [ACTION_##id] = true,

bool action_is_for_prompt(enum action action)
{
    static const bool is_for_prompt[ACTIONS] = {FOR_EACH_PROMPT_ACTION(IGNORE_GROUP, PROMPT_ROW)};
    return is_for_prompt[action];
}
