#include "core/present/captions.h"
#include "core/present/entry.h"
#include "core/present/tint.h"
#include "tests/support/views.h"

/* Those of all the functions but the first, as if in view together. */
static const char *captions_of(const char *stacks, size_t columns)
{
    const struct view *view = view_of(load_text(stacks), NULL);
    const uint32_t count = view->profile->functions.count - 1;
    struct caption *captions = keep(alloc_zeroed(count, sizeof *captions), free);
    struct buffer all = {0};
    for (uint32_t i = 0; i < count; i++)
        captions[i] = (struct caption){profile_find_index(view->profile, i + 2), columns};
    captions_make(captions, count, view, false, true);
    for (uint32_t i = 0; i < count; i++) {
        const size_t start = all.length;
        buffer_printf(&all, "%s%s%s%s", buffer_string(&captions[i].name), buffer_string(&captions[i].marks),
                      captions[i].origin.length ? "  " : "", buffer_string(&captions[i].origin));
        cr_expect_leq(all.length - start, columns);
        buffer_add_string(&all, "|");
        caption_free(&captions[i]);
    }
    return keep(all.bytes, free);
}

Test(captions, show_the_word_in_which_two_names_differ)
{
    cr_expect_str_eq(captions_of("main;void std::__introsort_loop<int*, long, Less>(int*, long) 3\n"
                                 "main;void std::__introsort_loop<double*, long, Less>(double*, long) 2\n",
                                 38),
                     "std::__introsort_loop<int*..> [2]|std::__introsort_loop<double*..> [3]|");
    cr_expect_str_eq(
        captions_of("main;acme::Table::rank(Row const&, int) 3\nmain;acme::Table::rank(Row const&, char) 2\n",
                    32),
        "acme::Table::rank(..int) [2]|acme::Table::rank(..char) [3]|");
    cr_expect_str_eq(
        captions_of(
            "main;com.acme.json.internal.io.Parser.parse 3\nmain;com.acme.yaml.internal.io.Parser.parse 2\n",
            26),
        "..Parser.parse (json) [2]|..Parser.parse (yaml) [3]|");
}

Test(captions, show_as_much_of_the_path_as_tells_namesakes_apart)
{
    cr_expect_str_eq(captions_of("run (/app/run.py:1);<module> (/app/db/__init__.py:1) 5\n"
                                 "run (/app/run.py:1);load (/app/db/util.py:1) 4\n"
                                 "run (/app/run.py:1);load (/app/ui/util.py:1) 3\n"
                                 "run (/app/run.py:1);save (/app/ui/util.py:1) 2\n",
                                 40),
                     "<module> [2]  db/__init__.py|load [3]  db/util.py|load [4]  ui/util.py|save [5]|");
}

Test(captions, keep_a_cycle_s_number)
{
    const struct profile *profile = load_example("calc.gprof.txt");
    struct buffer name = {0};
    add_function_name(&name, profile_function(profile, profile_find_index(profile, 3)),
                      (struct shortening){12});
    add_function_name(&name, profile_function(profile, profile_find_index(profile, 3)),
                      (struct shortening){5});
    cr_expect_str_eq(keep(name.bytes, free), "<cycle 1><1>");
}

Test(entry, has_self_children_and_calls_at_80_columns_with_counts_of_seven_digits)
{
    const struct view *view = view_of(
        load_text(
            "index % time    self  children    called     name\n"
            "                                                 <spontaneous>\n"
            "[1]    100.0    1.00    5.00                 a_function_with_quite_a_long_name_of_its_own [1]\n"
            "                2.00    3.00 7654321/7654321     work [2]\n"
            "-----------------------------------------------\n"
            "                2.00    3.00 7654321/7654321     a_function_with_quite_a_long_name_of_its_own "
            "[1]\n"
            "[2]     83.3    2.00    3.00 7654321         work [2]\n"
            "                3.00    0.00 9999999/9999999     leaf [3]\n"
            "-----------------------------------------------\n"
            "                3.00    0.00 9999999/9999999     work [2]\n"
            "[3]     50.0    3.00    0.00 9999999         leaf [3]\n"
            "-----------------------------------------------\n"),
        NULL);
    struct entry entry;
    struct buffer shown = {0};
    entry_init(&entry, view);
    entry_show(&entry, function_named(view->profile, "work"), NULL);
    table_fit(&entry.table, 79, (struct label_width){50, 50});
    for (uint32_t i = 0; i < entry.table.items.count; i++) {
        const struct row row = table_row(&entry.table, i);
        for (int column = 0; column < entry.table.column_count; column++) {
            if (!entry.table.is_dropped[column]) {
                cell_text(&shown, view, &row, &entry.table.columns[column], true);
                buffer_add_string(&shown, "|");
            }
        }
    }
    entry_free(&entry);
    cr_expect_str_eq(keep(shown.bytes, free), "2.00 s|3.00 s|7,654,321/7,654,321|2.00 s|3.00 s|7,654,321|"
                                              "3.00 s|0|9,999,999/9,999,999|");
}

Test(tint, of_a_library_s_helper_is_that_of_its_main_caller)
{
    const struct view *view = view_of(load_example("gc-bound.pb.gz"), NULL);
    cr_expect_eq(function_tint(view, function_named(view->profile, "runtime.spanClass.sizeclass")),
                 CATEGORY_COLLECTOR);
    cr_expect_eq(function_tint(view, function_named(view->profile, "main.decode")), CATEGORY_PROGRAM);
}
