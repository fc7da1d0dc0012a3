/* Runs any action by name, with completion. */
#include "tui/actions/handlers.h"

#include "core/base/scan.h"
#include "formats/write/report.h"
#include "tui/panes/orders.h"

typedef ARRAY(const char *) name_list;

/* What a user of vim would type. */
static const struct {
    const char *name;
    enum action action;
} aliases[] = {
    {"noh", ACTION_CLEAR_MATCHES},
    {"nohl", ACTION_CLEAR_MATCHES},
    {"nohlsearch", ACTION_CLEAR_MATCHES},
    {"h", ACTION_HELP},
    {"qa", ACTION_QUIT},
    {"qall", ACTION_QUIT},
    {"u", ACTION_UNDO},
    {"$", ACTION_LAST},
    {"only", ACTION_ZOOM_PANE},
    {"close", ACTION_PANE_CLOSE},
};

static bool name_starts(enum action action, struct text start)
{
    return !action_is_for_prompt(action) && text_starts_with(text_of(action_table[action].name), start);
}

/* The action whose name starts so, and is the start of any other's that does. */
static enum action action_meant(struct text name)
{
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (text_is(name, aliases[i].name))
            return aliases[i].action;
    enum action shortest = ACTION_NONE;
    for (enum action action = ACTION_NONE + 1; action < ACTIONS; action++)
        if (name_starts(action, name) && (shortest == ACTION_NONE || strlen(action_table[action].name) <
                                                                         strlen(action_table[shortest].name)))
            shortest = action;
    for (enum action action = ACTION_NONE + 1; action < ACTIONS; action++)
        if (name_starts(action, name) && !name_starts(action, text_of(action_table[shortest].name)))
            return ACTION_NONE;
    return shortest;
}

static void list_commands(name_list *names)
{
    for (enum action action = ACTION_NONE + 1; action < ACTIONS; action++)
        if (!action_is_for_prompt(action))
            array_push(names, action_table[action].name);
}

static void list_orders(const struct table *table, name_list *names)
{
    const struct orders orders = orders_offered(table);
    for (int i = 0; i < orders.count; i++)
        array_push(names, table_sort_name(table, orders.by[i]));
}

/* Lists what the line's last part could become, and returns where that part starts. */
static size_t list_endings(struct browser *browser, struct text line, name_list *endings)
{
    struct text part = line, name;
    name_list all = {0};
    const struct profile *profile = browser->scene.view->profile;
    if (!scan_until(&part, " ", &name))
        list_commands(&all);
    else if (action_meant(name) == ACTION_SORT)
        list_orders(&browser_ready(browser, PANE_FLAT)->table, &all);
    else if (action_meant(name) == ACTION_GROUP_BY)
        for (enum field field = 0; field < FIELDS; field++)
            array_push(&all, field_word(field));
    else if (action_meant(name) == ACTION_REPORT)
        for (const struct report_kind *kind = report_kinds; kind->name; kind++)
            array_push(&all, kind->name);
    else if (action_meant(name) == ACTION_METRIC)
        for (uint32_t i = 0; i < profile->metrics.count; i++)
            array_push(&all, profile->metrics.items[i].name);
    for (uint32_t i = 0; i < all.count; i++)
        if (text_starts_with(text_of(all.items[i]), part))
            array_push(endings, all.items[i]);
    free(all.items);
    return line.length - part.length;
}

/* Each press gives the next of the endings. */
static bool complete(struct browser *browser, struct request request)
{
    struct prompt *prompt = &browser->prompt;
    if (request.action != ACTION_COMPLETE)
        return false;
    if (prompt->completions == 0)
        buffer_set(&prompt->stem, buffer_text(&prompt->editor.text));
    name_list endings = {0};
    const size_t start = list_endings(browser, buffer_text(&prompt->stem), &endings);
    if (endings.count) {
        struct buffer line = {0};
        buffer_add(&line, text_head(buffer_text(&prompt->stem), start));
        buffer_add_string(&line, endings.items[prompt->completions++ % endings.count]);
        prompt_set_text(browser, buffer_text(&line));
        buffer_free(&line);
    }
    free(endings.items);
    return true;
}

static void describe(struct browser *browser, struct buffer *to)
{
    const struct prompt *prompt = &browser->prompt;
    name_list endings = {0};
    struct text line = buffer_text(&prompt->editor.text);
    list_endings(browser, prompt->completions ? buffer_text(&prompt->stem) : line, &endings);
    const bool has_argument = text_holds(line, " ");
    const struct action_info *meant = &action_table[action_meant(scan_word(&line))];
    if (endings.count > 1 || (endings.count && has_argument))
        for (uint32_t i = 0; i < endings.count; i++)
            buffer_printf(to, "%s ", endings.items[i]);
    else if (*meant->name)
        buffer_printf(to, "%s%s%s: %s", meant->name, *meant->argument ? " " : "", meant->argument,
                      meant->help);
    free(endings.items);
}

void do_command(struct browser *browser, struct request request)
{
    static const struct question question = {NULL, ACTION_COMMAND, .act = complete, .describe = describe};
    if (!request.argument) {
        prompt_open(browser, &question, "");
        return;
    }
    struct text rest = text_of(request.argument), name = scan_word(&rest);
    uint64_t index;
    scan_suffix(&name, "!");
    const enum action action = action_meant(name);
    if (parse_integer(name, &index))
        browser_act(browser, (struct request){.action = ACTION_GO_TO, .argument = request.argument});
    else if (action == ACTION_NONE)
        browser_complain(browser, "there is no action '%.*s'", TEXT_ARGS(name));
    else if (rest.length && !*action_table[action].argument)
        browser_complain(browser, "%s takes no argument", action_table[action].name);
    else
        browser_act(browser, (struct request){.action = action, .argument = rest.length ? rest.start : NULL});
}
