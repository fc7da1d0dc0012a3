#include "tests/support/support.h"

Test(folded, adds_up_stacks)
{
    const struct view *view =
        view_of(load_text("main;load;read block 2 6\nmain;load 1\nmain;draw 3\nmain;load 1\n"), NULL);
    expect_figure(run_total(view), 11);
    expect_figure(self_of(view, "read block 2"), 6);
    expect_figure(self_of(view, "load"), 2);
    expect_figure(total_of(view, "load"), 8);
    expect_figure(arc_total(view, "main", "draw"), 3);
    expect_figure(calls_of(view, "main"), UNKNOWN);
}

Test(folded, counts_recursion_once)
{
    const struct view *view = view_of(load_text("a;b;a;b;a 5\na;a;a 2\n"), NULL);
    expect_figure(total_of(view, "a"), 7);
    expect_figure(arc_total(view, "a", "b"), 5);
    expect_figure(arc_total(view, "a", "a"), 2);
}

Test(folded, keeps_fractions_and_empty_stacks)
{
    const struct view *view = view_of(load_text("# rate 100\na;b 0.25\n 2\na;b 1.5\n"), NULL);
    expect_figure(run_total(view), 3.75);
    expect_figure(total_of(view, "a"), 1.75);
}

Test(folded, reads_annotations_positions_and_labels)
{
    const struct profile *profile =
        load_text("process 7:\"a; b\";thread (8): io;f (x.py:3);f (x.py:9);write_[k] 4\n"
                  "JS:*fib /a b/c.js:1:13_[j];JS:~fib /a b/c.js:1:13_[j] 1\n");
    const struct view *view = view_of(profile, NULL);
    cr_expect_eq(profile->functions.count, 3);
    expect_figure(total_of(view, "f"), 4);
    expect_figure(total_of(view, "fib"), 1);
    cr_expect(named(profile, "write")->flags & FUNCTION_KERNEL);
    cr_expect(has_label(profile, "thread", "(8): io"));
    cr_expect(has_label(profile, "process", "7:\"a; b\""));
}

Test(folded, prose_that_ends_in_a_number_is_no_stack)
{
    const struct profile *profile = load_text(
        "It is slow; this is from run 3\nReport 2024\n\nidle 1\nmain;work 6\nmain 2\nSample count: 9\n");
    expect_figure(run_total(view_of(profile, NULL)), 9);
    cr_expect(has_note(profile, "3 lines were left out, the first at line 1"));
}

Test(folded, bad_weights_are_noted_and_not_counted)
{
    const char *text = "a;b 1\na;b -4\na;b nan\na;b 1e999\na;b 99999999999999999999999\na;c";
    const struct load_options options = {.format = format_named("folded")};
    const struct profile *profile = load_path(scratch_file("input", text_of(text)), &options);
    expect_figure(run_total(view_of(profile, NULL)), 1);
    cr_expect(has_note(profile, "4 lines were left out, the first at line 2"));
    cr_expect(has_note(profile, "middle of a record, at line 6"));
}

Test(folded, reads_heaptrack_s_source_files)
{
    const struct profile *profile =
        load_text("main (main.c);_ZN3app4loadEv (load.cpp);_ZNSt5mutex4lockEv (mutex);draw (inlined); 6\n");
    cr_expect_str_eq(named(profile, "app::load()")->file, "load.cpp");
    cr_expect(has_function(profile, "main") && has_function(profile, "std::mutex::lock()"));
    cr_expect(has_function(profile, "draw (inlined)"));
    cr_expect_eq(
        load_text("app::run (main.rs);init (a.c); 1\napp::run (macros.rs);init (b.c); 1\n")->functions.count,
        3);
}

Test(folded, reads_python_s_own_sampler)
{
    const struct view *view = view_of(load_data("folded/py315.collapsed"), NULL);
    expect_figure(self_of(view, "main"), 108);
    expect_figure(total_of(view, "JSONEncoder.iterencode"), 7);
    cr_expect_str_eq(named(view->profile, "hot")->file, "t.py");
    cr_expect(has_label(view->profile, "thread", "22053"));
}

Test(folded, two_weights_are_before_and_after)
{
    const struct view *view =
        view_of(load_text("main;load;parse 9 7\nmain;draw;blit 4 11\nmain;draw 0 2\nmain 1 0\n 2 3\n"), NULL);
    const struct cost draw = view->totals->functions[function_named(view->profile, "draw")].total;
    expect_figure(draw.on[BEFORE], 4);
    expect_figure(draw.on[AFTER], 13);
    expect_figure(view->metric->total.on[BEFORE], 16);
    expect_figure(view->metric->total.on[AFTER], 23);
    cr_expect_eq(view->profile->notes.count, 0);
    cr_expect(has_note(load_text("main;load 9 7\n"), "read as before and after"));
    const struct profile *cut = load_text("main;draw;blit 4 11\nmain;draw 1 2\nmain;load 9");
    cr_expect(profile_has(cut, HAS_TWO_SIDES) && has_note(cut, "middle of a record"));
}

Test(folded, names_that_end_in_a_number_are_not_weights)
{
    const char *const texts[] = {
        "main;worker 1 10\nmain;worker 2 20\n",
        "main;worker 1 10\nmain;idle 20\n",
        "main;worker 1 10\nmain;idle 20",
        "main;worker 1 10\nmain 20\n",
        "main;worker 1 10\nmain;worker 1;job 7 20\n",
        "main;worker 1; 10\nmain;job 7; 20\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const struct view *view = view_of(load_text(texts[i]), NULL);
        cr_expect(!profile_has(view->profile, HAS_TWO_SIDES), "%s", texts[i]);
        expect_figure(self_of(view, "worker 1"), 10);
        expect_figure(run_total(view), 30);
    }
}

Test(folded, tables_and_logs_are_not_stacks)
{
    const char *const texts[] = {
        "    PID TTY          TIME CMD\n    812 pts/0    00:00:00 sh -c make;sleep 10\n",
        "root 812 0.0 0.1 ? S 10:02 0:00 sh -c make;sleep 10\n",
        "COMMAND PID\nbash 812\nvim 940\n",
        "bash              812\nvim               940\n",
        "4\t2023\n8\t2024\n",
        "1.5G\tSeason 1\n2.0G\tSeason 2\n",
        "10 20\n30 40\n",
        "nr_free_pages 81234\nnr_bounce 0\nnr_mlock 12\n",
        "name;city;street\nAda;London;Baker Street 221\nAlan;Leeds;Park Row 4\n",
        "2024-01-05;12,50;invoice 17\n2024-01-06;8,20;invoice 18\n",
        "ada,london,room 12\nalan,leeds,room 4\n",
        "\"ada\";\"london\";room 12\n",
        "Jan 05 10:02:11 web app[7]: GET /a;jsessionid=9f 200\n",
        "user=ada;role=admin status 200\n",
        "for(i=0;i<n;i++) total += 1\n",
        "Hi,\nit is slow.\nI ran it twice.\nIt hung in\nmake;install 2\nand went on.\nAny idea?\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct error error = {0};
        struct profile *profile =
            load_profile(scratch_file("text", text_of(texts[i])), &(struct load_options){0}, &error);
        cr_expect_null(profile, "%s", texts[i]);
        profile_free(profile);
    }
}

Test(folded, a_log_s_line_among_stacks_is_left_out)
{
    const struct profile *profile = load_text("a;b 1\n2024-01-05 10:02:11 GET /a;id=9 200\na;c 2\n");
    expect_figure(run_total(view_of(profile, NULL)), 3);
}

Test(folded, rbspy_s_frames_have_files_and_lines)
{
    const struct view *view = view_of(load_text("run - /srv/a.rb:3;(unknown) [c function] - (unknown) 2\n"
                                                "run - /srv/a.rb:4 1\nthis - that 4\n"),
                                      NULL);
    expect_figure(total_of(view, "run"), 3);
    expect_figure(self_of(view, "(unknown) [c function]"), 2);
    expect_figure(self_of(view, "this - that"), 4);
}
