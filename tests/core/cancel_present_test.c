/* Tables, the summary and reports, cancelled at each report of progress in turn. */
#include "core/present/entry.h"
#include "core/present/summary.h"
#include "core/present/tables.h"
#include "formats/write/report.h"
#include "tests/support/views.h"

/* Gives how much it made, which must be nothing if it was cancelled. */
typedef size_t presenter(const struct view *view, const char *subject);

static void cancel_at_every_report(const struct view *view, presenter *present, const char *subject)
{
    const size_t whole = present(view, subject);
    cr_assert_gt(whole, 0);
    struct countdown countdown = {0};
    const struct progress progress = {count_down, &countdown, .parts = 1, .steps_per_report = 1};
    struct view watched = *view;
    watched.progress = &progress;
    size_t made = 0;
    while (made == 0) {
        countdown = (struct countdown){0, countdown.cancels_at + 1};
        made = present(&watched, subject);
        cr_assert_eq(made, countdown.reports < countdown.cancels_at ? whole : 0);
        cr_assert_leq(countdown.reports, countdown.cancels_at, "it went on after being cancelled");
    }
    cr_expect_gt(countdown.cancels_at, 1, "it never reported");
}

static size_t count_flat_rows(const struct view *view, const char *subject)
{
    (void)subject;
    struct table table;
    const bool is_made = flat_table(&table, view, NULL);
    const size_t count = table.items.count;
    cr_assert_eq(is_made, count > 0);
    table_free(&table);
    return count;
}

static size_t count_entry_rows(const struct view *view, const char *function)
{
    struct entry entry;
    entry_init(&entry, view);
    const bool is_made = entry_show(&entry, function_named(view->profile, function), NULL);
    const size_t count = entry.table.items.count;
    cr_assert_eq(is_made, count > 0);
    entry_free(&entry);
    return count;
}

static size_t count_summary_lines(const struct view *view, const char *subject)
{
    (void)subject;
    summary lines = summary_new(view, 80, true);
    const size_t count = lines.count;
    summary_free(&lines);
    return count;
}

static size_t count_report_bytes(const struct view *view, const char *kind)
{
    char *bytes = NULL;
    size_t length = 0;
    FILE *file = open_memstream(&bytes, &length);
    struct error error = {0};
    static const char *const none[] = {NULL};
    const bool is_written = report_write(report_kind_named(text_of(kind)), view,
                                         &(struct report_options){.code = {none}}, file, NULL, &error);
    fclose(file);
    free(bytes);
    cr_assert(is_written ? length > 0 : error.kind == ERROR_CANCELLED);
    return length;
}

static const struct view *view_with_collector(void)
{
    return view_of(load_text("main;a;runtime.GC 5\nmain;b;a 3\nmain;a;c 2\nmain;b 1\n"), NULL);
}

Test(cancel, a_table_is_left_without_rows)
{
    const struct view *arcs = view_of(load_example("calc.gprof.txt"), NULL);
    cancel_at_every_report(arcs, count_flat_rows, NULL);
    cancel_at_every_report(arcs, count_entry_rows, "<cycle 1 as a whole>");
    cancel_at_every_report(view_with_collector(), count_entry_rows, "a");
}

Test(cancel, a_summary_is_left_without_lines)
{
    cancel_at_every_report(view_with_collector(), count_summary_lines, NULL);
}

Test(cancel, a_report_fails_with_its_query)
{
    static const char *const kinds[] = {"flat", "graph", "tree", "summary", "folded"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        cancel_at_every_report(view_with_collector(), count_report_bytes, kinds[i]);
}
