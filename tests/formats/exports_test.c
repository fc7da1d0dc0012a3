/* An export reads back as the profile that it was made from. */
#include <glob.h>

#include "core/merge/combine.h"
#include "core/query/lines.h"
#include "formats/detect/format.h"
#include "formats/write/positions.h"
#include "tests/support/views.h"

/* Named figures. Two views are the same if their ledgers are. */
struct ledger {
    struct dictionary names;
    cost_column figures;
    struct buffer name; /* of the next entry */
};

static void enter(struct ledger *ledger, struct cost figure)
{
    const uint32_t entry = dictionary_add(&ledger->names, buffer_text(&ledger->name));
    if (entry == ledger->figures.count)
        array_push(&ledger->figures, (struct cost){0});
    for (int side = 0; side < SIDES; side++)
        ledger->figures.items[entry].on[side] += known_or(figure.on[side], 0);
    buffer_cut(&ledger->name, 0);
}

static void enter_metric(struct ledger *ledger, const struct view *view)
{
    const struct metric *metric = view->metric;
    buffer_printf(&ledger->name, "%s in %s of %s, kind %d, estimate %d, comparison %d", metric->name,
                  metric->unit_word, metric->measures, metric->kind, metric->total_is_estimate,
                  profile_has(view->profile, HAS_TWO_SIDES));
    enter(ledger, metric->total);
    for (int category = 0; category < CATEGORY_COUNT; category++) {
        buffer_add_string(&ledger->name, category_name(category));
        enter(ledger, view_category(view, category));
    }
}

static void enter_function(struct ledger *ledger, const struct view *view, uint32_t id)
{
    const struct function *function = profile_function(view->profile, id);
    const line_list lines = view_lines(view, id);
    /* The count shows namesakes that were joined. A file that is not stated is guessed anew. */
    buffer_printf(&ledger->name, "count of %s in %s, %s:%u, kernel %d", function->name, function->module,
                  lines.count && !*stated_file(function) ? "" : function->file, function->line,
                  function->flags & FUNCTION_KERNEL);
    enter(ledger, (struct cost){{1}});
    buffer_printf(&ledger->name, "total of %s", function->name);
    enter(ledger, view->totals->functions[id].total);
    for (uint32_t i = 0; i < lines.count; i++) {
        buffer_printf(&ledger->name, "%s at %s:%u", function->name, lines.items[i].file, lines.items[i].line);
        enter(ledger, lines.items[i].total);
    }
    free(lines.items);
}

static void enter_sample(struct ledger *ledger, const struct view *view, uint32_t sample, bool is_pprof)
{
    const struct profile *profile = view->profile;
    const struct range labels = profile->label_sets.items[profile->sample_labels.items[sample]];
    const struct stack stack = profile_stack(profile, sample);
    for (uint32_t i = labels.begin; i < labels.end && is_pprof; i++)
        buffer_printf(&ledger->name, "%s=%s ", profile->labels.items[i].key, profile->labels.items[i].value);
    for (uint32_t i = 0; i < stack.depth; i++) {
        const struct frame *frame = &profile->frames.items[stack.frames[i]];
        buffer_printf(&ledger->name, "%s%s;", name_of(view, frame->function),
                      is_pprof && frame->flags & FRAME_INLINED ? " inlined" : "");
    }
    struct cost figure = {0};
    view_add_sample(view, sample, &figure);
    enter(ledger, figure);
}

static struct ledger ledger_of(const struct view *view, bool is_pprof)
{
    struct ledger ledger = {0};
    enter_metric(&ledger, view);
    for (uint32_t i = 0; i < view->profile->functions.count; i++)
        if (cost_weight(view->totals->functions[i].total) > 0)
            enter_function(&ledger, view, i);
    for (uint32_t i = 0; i < profile_sample_count(view->profile); i++)
        enter_sample(&ledger, view, i, is_pprof);
    return ledger;
}

static void expect_within(const struct ledger *part, const struct ledger *whole, const char *what)
{
    for (uint32_t i = 0; i < part->figures.count; i++) {
        const struct text name = dictionary_key(&part->names, i);
        const uint32_t other = dictionary_find(&whole->names, name);
        const struct cost a = part->figures.items[i],
                          b = other == NO_ID ? (struct cost){0} : whole->figures.items[other];
        if (fabs(a.on[AFTER] - b.on[AFTER]) + fabs(a.on[BEFORE] - b.on[BEFORE]) > cost_weight(a) * 1e-9) {
            cr_expect_fail("%s: %.300s: %g and %g, against %g and %g", what, name.start, a.on[BEFORE],
                           a.on[AFTER], b.on[BEFORE], b.on[AFTER]);
            return;
        }
    }
}

static void expect_same(const struct view *view, const struct view *back, bool is_pprof, const char *what)
{
    struct ledger ledgers[] = {ledger_of(view, is_pprof), ledger_of(back, is_pprof)};
    expect_within(&ledgers[0], &ledgers[1], format_string("%s, lost", what));
    expect_within(&ledgers[1], &ledgers[0], format_string("%s, gained", what));
    for (size_t i = 0; i < COUNT_OF(ledgers); i++) {
        dictionary_free(&ledgers[i].names);
        free(ledgers[i].figures.items);
        buffer_free(&ledgers[i].name);
    }
}

static const struct profile *read_back(const struct view *view, const char *kind)
{
    struct error error = {0};
    const struct text bytes = report_bytes(view, kind, &error);
    cr_assert(!error_is_set(&error), "%s: %s", view->profile->title, error.message);
    const struct profile *back = load_bytes(bytes);
    cr_expect(!has_note(back, "left out"), "%s as %s", view->profile->title, kind);
    return back;
}

static void expect_round_trips(const struct profile *profile)
{
    const struct profile *pprof = read_back(view_of(profile, NULL), "pprof");
    cr_expect_eq(pprof->default_metric, profile->default_metric, "%s", profile->title);
    for (uint32_t i = 0; i < profile->metrics.count; i++) {
        const char *metric = profile->metrics.items[i].name;
        const struct view *view = view_of(profile, metric);
        expect_same(view, view_of(pprof, metric), true, format_string("%s as pprof", profile->title));
        expect_same(view, view_of(read_back(view, "folded"), NULL), false,
                    format_string("%s as folded", profile->title));
    }
}

Test(exports, every_profile_of_stacks_reads_back_the_same)
{
    for (const struct format *const *format = formats; *format; format++) {
        glob_t found = {0};
        glob(data_path(format_string("%s/*", (*format)->name)), 0, NULL, &found);
        for (size_t i = 0; i < found.gl_pathc; i++) {
            const struct profile *profile = load_path(found.gl_pathv[i], NULL);
            if (profile->body == BODY_STACKS)
                expect_round_trips(profile);
        }
        globfree(&found);
    }
}

Test(exports, lines_from_the_executable_read_back)
{
    const struct load_options options = {.executable = data_path("programs/shop")};
    expect_round_trips(load_path(data_path("perf-data/plain.perf.data"), &options));
}

static const char namesakes[] = "main (a.py:1);load (db/x.py:2);read_[k] 5\n"
                                "main (a.py:1);load (db/x.py:3);read_[k] 2\n"
                                "main (a.py:4);load (ui/x.py:2) 1\n";

Test(exports, namesakes_and_the_kernel_stay_apart)
{
    const struct view *view = view_of(load_text(namesakes), NULL);
    expect_round_trips(view->profile);
    expect_holds(report_of(view, "folded"), "\nmain;load;read_[k] 7\n");
    expect_holds(report_of(view, "folded"), "\nmain;load #2 1\n");
    const struct view *back = view_of(read_back(view, "pprof"), NULL);
    cr_expect_eq(back->profile->functions.count, 4);
    expect_figure(view_category(back, CATEGORY_KERNEL).on[AFTER], 7);
}

Test(exports, equal_samples_of_merged_files_are_written_once)
{
    const struct load_options options = {0};
    const char *path = scratch_file("part", text_of("main;a 3\nmain;b 1\n"));
    struct profile *parts[3];
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        parts[i] = load_profile(path, &options, &(struct error){0});
    const struct profile *merged = keep_profile(profile_merge(parts, 3, NULL, NULL, &(struct error){0}));
    const struct profile *back = read_back(view_of(merged, NULL), "pprof");
    cr_expect_eq(profile_sample_count(back), 2);
    expect_figure(self_of(view_of(back, NULL), "a"), 9);
}

Test(exports, a_comparison_reads_back_as_one)
{
    const char *const pairs[][2] = {
        {"m;up 5\nm;gone 2\n 1\nm 3\n", "m;up 8\nm;new 1\n 4\n"},
        {"alone 5\n", "alone 6\n"},
        {"m;worker 1 5\nm 1\n", "m;worker 1 7\nm 2\n"},
        {namesakes, "main (a.py:1);load (db/x.py:3);read_[k] 9.5\n"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        expect_round_trips(compare_texts(pairs[i][0], pairs[i][1], &(struct error){0}));
    const struct view *view = view_of(compare_texts(pairs[0][0], pairs[0][1], &(struct error){0}), NULL);
    const char *const kinds[] = {"folded", "pprof"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const struct profile *back = read_back(view, kinds[i]);
        cr_expect(named(back, "new")->flags & FUNCTION_NEW);
        cr_expect(named(back, "gone")->flags & FUNCTION_GONE);
    }
}

Test(exports, names_that_look_like_syntax_read_back)
{
    const char *const names[] = {
        "a;b",  "#a",    "> a",           "```",        " a",      "a ",    "a 2",   "a -2",
        "7",    "a_[k]", "a_[i]",         "f (x.py:3)", "tid:7",   "a #2",  "a",     "a\\\\x3bb",
        "\\\"", "a\\nb", "thread (1): x", "a\\u00a0b",  "\\u202e", "größe", "JS:*f", "at 12:00:00 x"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        expect_round_trips(load_text(format_string(
            "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\",\"shared\":{\"frames\":["
            "{\"name\":\"%s\"},{\"name\":\"a\",\"file\":\"x\"},{\"name\":\"a\",\"file\":\"y\"}]},"
            "\"profiles\":[{"
            "\"type\":\"sampled\",\"unit\":\"none\",\"samples\":[[0],[0,1],[2,0]],\"weights\":[2,3,4]}]}",
            names[i])));
}

Test(exports, plain_stacks_get_no_comments_and_no_exponents)
{
    cr_expect_str_eq(report_of(view_of(load_text("a;b_[k] 3\na 1\n"), NULL), "folded"), "a 1\na;b_[k] 3\n");
    expect_holds(report_of(view_of(load_text("a;b 2.5e-7\n"), NULL), "folded"), "a;b 0.00000025");
}

/* flamegraph.pl and speedscope take any line that ends in a number for a stack. */
Test(exports, no_comment_ends_in_a_number)
{
    struct text rest = text_of(report_of(view_of(load_example("cpu.pb.gz"), NULL), "folded")), line;
    int comments = 0;
    for (; rest.length; rest = text_from(rest, line.length + 1)) {
        line = text_head(rest, text_find_byte(rest, '\n'));
        comments += text_starts(line, "# ");
        cr_expect_eq(text_starts(line, "# "), text_ends(line, "\"") || text_ends(line, "."));
    }
    cr_expect_gt(comments, 2);
}

Test(exports, an_edited_stack_keeps_its_weight_and_loses_its_lines)
{
    const char *export = report_of(view_of(load_text(namesakes), NULL), "folded");
    const char *stack = strstr(export, "\nmain;load;read_[k] 7\n");
    const char *const edits[] = {"\nmain;load;read_[k] 70\n", "\nmain;load;write_[k] 7\n"};
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        const struct view *back =
            view_of(load_text(format_string("%.*s%s", (int)(stack - export), export, edits[i])), NULL);
        expect_figure(total_of(back, "load"), i ? 7 : 70);
        const line_list lines = view_lines(back, function_named(back->profile, "load"));
        cr_expect_eq(lines.count, 0);
        free(lines.items);
    }
}

/* These were written by ncprof 0.1.0. */
Test(exports, those_of_the_first_release_open_whole)
{
    const struct view *heap = view_of(load_data("pprof/export-0.1.0-heap.pb.gz"), "alloc_space");
    expect_figure(run_total(heap), 185275817);
    const struct view *fractions = view_of(load_data("pprof/export-0.1.0-fractions.pb.gz"), NULL);
    cr_expect_str_eq(fractions->metric->unit_word, "count");
    expect_near(run_total(fractions), 3.75, 1e-12);
    const char *const comparisons[] = {"pprof/export-0.1.0-comparison.pb.gz",
                                       "folded/export-0.1.0-comparison.folded"};
    for (size_t i = 0; i < COUNT_OF(comparisons); i++) {
        const struct view *view = view_of(load_data(comparisons[i]), NULL);
        const struct cost fib = view->totals->functions[function_named(view->profile, "main.fib")].total;
        expect_figure(view->metric->total.on[BEFORE], 340000000);
        expect_figure(fib.on[BEFORE], 340000000);
        expect_figure(fib.on[AFTER], 80000000);
    }
    const struct view *flat =
        view_of(load_text("memmove 9\n0x401136 4\nf(int, char); 3\n\\x23a\\x3bb 2\n 1\n"), NULL);
    expect_figure(run_total(flat), 19);
    expect_figure(run_total(view_of(load_text("memmove 9\n0x401136 4\n[unknown] 1\n"), NULL)), 14);
}

Test(exports, two_folded_in_one_stream_keep_their_own_functions)
{
    const char *first = report_of(view_of(load_text("load (db/x.py:2) 5\n"), NULL), "folded");
    const char *second = report_of(view_of(load_text("load (ui/y.py:2) 1\n"), NULL), "folded");
    const struct view *view = view_of(load_text(format_string("%s%s", first, second)), NULL);
    cr_expect_eq(view->profile->functions.count, 2);
    expect_figure(run_total(view), 6);
}

Test(exports, a_comparison_of_excerpts_keeps_each_whole_run)
{
    const struct text excerpt = file_contents(data_path("go-text/goroutine.txt"));
    const char *text = format_string("goroutine profile: total 900%s", strchr(excerpt.start, '\n'));
    const struct profile *profile = compare_texts(text, text, &(struct error){0});
    expect_figure(view_of(profile, NULL)->metric->total.on[BEFORE], 900);
    expect_round_trips(profile);
}
