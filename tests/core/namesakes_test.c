/* Which functions of several profiles are taken to be the same. */
#include "core/merge/combine.h"
#include "core/query/prepare.h"
#include "tests/support/views.h"

struct function_row {
    const char *file;
    double cost;
    uint32_t line; /* its tag too */
    const char *module, *name;
};

static struct text text_or(const char *string, const char *otherwise)
{
    return text_of(string ? string : otherwise);
}

/* Each row, up to one that costs nothing, is a stack of one function. It is called `load` unless it says. */
static struct profile *profile_of(const struct function_row *rows)
{
    struct builder *builder = builder_new(NULL);
    const uint32_t metric = builder_metric(builder, (struct metric_spec){text_of("samples"), UNIT_PLAIN});
    for (const struct function_row *row = rows; row->cost; row++) {
        const struct function_spec function = {text_or(row->name, "load"), text_or(row->module, ""),
                                               text_or(row->file, ""), row->line, row->line};
        uint32_t frame = builder_frame(builder, (struct frame_spec){function, .line = row->line});
        const uint32_t sample = builder_sample(builder, &(id_list){&frame, 1, 1}, ROOT_FIRST, NO_LABELS);
        builder_add_value(builder, sample, metric, row->cost);
    }
    builder_describe(builder, "rows", "folded", "");
    struct profile *profile = prepare_profile(builder, NULL, &(struct error){0});
    cr_assert_not_null(profile);
    return profile;
}

#define ROWS(...) profile_of((const struct function_row[]){__VA_ARGS__, {0}})
#define MERGED(...) merged((struct profile *[]){__VA_ARGS__, NULL})

static const struct profile *merged(struct profile *const *profiles)
{
    uint32_t count = 0;
    while (profiles[count])
        count++;
    struct profile *profile = profile_merge(profiles, count, NULL, NULL, &(struct error){0});
    cr_assert_not_null(profile);
    return keep_profile(profile);
}

static const struct profile *compared(struct profile *before, struct profile *after)
{
    struct profile *profile = profile_compare(before, after, NULL, NULL, &(struct error){0});
    cr_assert_not_null(profile);
    return keep_profile(profile);
}

/* The costs of the functions called `load`, in the order of their indexes: "9 1", or "9>9 1>0". */
static const char *costs(const struct profile *profile)
{
    const char *text = "";
    for (uint32_t index = 1; index <= profile->functions.count; index++) {
        const uint32_t function = profile_find_index(profile, index);
        const struct cost self = profile->totals->functions[function].self;
        if (strcmp(profile_function(profile, function)->name, "load") != 0)
            continue;
        if (profile_has(profile, HAS_TWO_SIDES))
            text = format_string("%s %g>%g", text, self.on[BEFORE], self.on[AFTER]);
        else
            text = format_string("%s %g", text, self.on[AFTER]);
    }
    return text + 1;
}

static void check_costs(const struct profile *profile, const char *wanted, int line)
{
    const char *found = costs(profile);
    cr_expect_str_eq(found, wanted, "line %d: '%s', not '%s'", line, found, wanted);
}

#define expect_costs(profile, wanted) check_costs(profile, wanted, __LINE__)

Test(namesakes, pair_by_the_longest_common_end)
{
    const char *first = "main (app.py:1);load (/rel1/db/__init__.py:5) 900\n"
                        "main (app.py:1);load (/rel1/ui/__init__.py:5) 100\n";
    const char *second = "main (app.py:1);load (/rel2/ui/__init__.py:5) 100\n"
                         "main (app.py:1);load (/rel2/db/__init__.py:5) 900\n";
    expect_costs(compare_texts(first, second, &(struct error){0}), "900>900 100>100");
    expect_costs(merge_texts(first, second, &(struct error){0}), "1800 200");
    expect_costs(
        MERGED(ROWS({"/old/db/u.py", 1}, {"/old/u.py", 20}), ROWS({"/new/u.py", 40}, {"/new/db/u.py", 2})),
        "60 3");
    expect_costs(
        MERGED(ROWS({"C:\\old\\db\\u.py", 1}, {"C:\\old\\ui\\u.py", 20}), ROWS({"/new/ui/u.py", 40})),
        "60 1");
}

Test(namesakes, stay_apart_when_each_file_holds_only_one)
{
    const struct function_row entry = {"/app/main.py", 1, .name = "main"},
                              moved = {"/new/main.py", 1, .name = "main"};
    const struct function_row beside = {"/app/src/main.py", 1, .name = "main"};
    expect_costs(MERGED(ROWS({"db/__init__.py", 9}), ROWS({"ui/__init__.py", 1})), "9 1");
    expect_costs(compared(ROWS({"/a/db/__init__.py", 9}), ROWS({"/b/ui/__init__.py", 1})), "0>1 9>0");
    expect_costs(MERGED(ROWS(entry, {"/app/db/u.py", 9}), ROWS(moved, {"/new/ui/u.py", 1})), "9 1");
    expect_costs(MERGED(ROWS(beside, {"/app/v1/u.py", 9}), ROWS(beside, {"/app/v2/u.py", 1})), "9 1");
    expect_costs(MERGED(ROWS(entry, {"/app/a/api/u.py", 9}), ROWS(entry, {"/app/b/api/u.py", 1})), "9 1");
    expect_costs(MERGED(ROWS({"/a/u.py", 9}), ROWS({"/a/u.py", 5, .name = "save"}, {"/b/u.py", 1})), "9 1");
}

Test(namesakes, follow_a_program_or_a_dependency_that_has_moved)
{
    const struct function_row entry = {"/app/main.py", 1, .name = "main"},
                              go = {"sync/mutex.go", 1, .name = "sync.Lock"};
    expect_costs(MERGED(ROWS({"/home/ann/work/app.py", 9}), ROWS({"/srv/app.py", 1})), "10");
    expect_costs(
        MERGED(ROWS(entry, {"/app/env/python3.11/os.py", 9}), ROWS({"/usr/lib/python3.12/os.py", 1})), "10");
    expect_costs(
        MERGED(ROWS(entry, {"/app/env/site-packages/y/x.py", 9}), ROWS({"/lib/dist-packages/y/x.py", 1})),
        "10");
    const struct function_row trimmed = {"example.com/shop/cart.go", 9, .name = "main.add"};
    const struct function_row whole = {"/home/ann/shop/cart.go", 1, .name = "main.add"};
    cr_expect_eq(MERGED(ROWS(go, {"os/file.go", 1}, trimmed), ROWS(whole))->functions.count, 3);
}

Test(namesakes, a_third_file_tells_two_apart_in_any_order)
{
    const struct function_row db = {"/a/db/u.py", 100}, ui = {"/b/ui/u.py", 10};
    const struct function_row both[] = {{"/c/db/u.py", 200}, {"/c/ui/u.py", 20}, {0}};
    expect_costs(MERGED(ROWS(db), ROWS(ui), profile_of(both)), "300 30");
    expect_costs(MERGED(profile_of(both), ROWS(ui), ROWS(db)), "300 30");
}

Test(namesakes, what_is_unstated_pairs_only_where_there_is_no_choice)
{
    const struct function_row entry = {"/app/main.c", 1, .name = "main"};
    expect_costs(MERGED(ROWS(entry, {"/app/db/u.c", 9}), ROWS({"u.c", 1})), "10");
    expect_costs(MERGED(ROWS({"/db/u.c", 9, .module = "/app"}), ROWS({"", 1})), "10");
    expect_costs(MERGED(ROWS({"/db/u.c", 9}, {"/ui/u.c", 5}), ROWS({"u.c", 1})), "9 5 1");
    expect_costs(MERGED(ROWS({"", 9, .module = "/a"}), ROWS({"", 1}), ROWS({"", 5, .module = "/b"})),
                 "9 5 1");
}

Test(namesakes, lines_tell_apart_in_a_merge_and_keep_their_order_in_a_comparison)
{
    expect_costs(MERGED(ROWS({"u.py", 9, 10}), ROWS({"u.py", 1, 20})), "9 1");
    expect_costs(MERGED(ROWS({"/a/u.py", 9, 10}, {"/a/u.py", 1, 20}), ROWS({"/b/u.py", 1, 20})), "9 2");
    expect_costs(compared(ROWS({"u.py", 9, 10}, {"u.py", 1, 20}), ROWS({"u.py", 1, 23}, {"u.py", 9, 13})),
                 "9>9 1>1");
    expect_costs(compared(ROWS({"u.py", 9, 10}, {"u.py", 5, 20}), ROWS({"u.py", 5, 20}, {"u.py", 1, 30})),
                 "5>5 0>1 9>0");
    expect_costs(compared(ROWS({"u.py", 9, 10}, {"u.py", 5, 20}), ROWS({"u.py", 1, 15})), "0>1 9>0 5>0");
}

Test(namesakes, modules_pair_as_files_do)
{
    expect_costs(
        compared(ROWS({"", 9, .module = "/old/db/plugin.so"}, {"", 1, .module = "/old/ui/plugin.so"}),
                 ROWS({"", 1, .module = "/new/ui/plugin.so"}, {"", 9, .module = "/new/db/plugin.so"})),
        "9>9 1>1");
    const struct function_row a = {"", 1, .module = "/a.so", .name = "f"},
                              b = {"", 1, .module = "/b.so", .name = "g"};
    expect_costs(compared(ROWS(a, b, {"", 9, .module = "/a.so"}), ROWS(a, b, {"", 1, .module = "/b.so"})),
                 "0>1 9>0");
}

Test(namesakes, an_address_means_nothing_in_another_module)
{
    const struct function_row old = {"", 1, .module = "/x/a", .name = "0x10"};
    cr_expect_eq(compared(ROWS(old), ROWS({"", 1, .module = "/y/a", .name = "0x10"}))->functions.count, 1);
    cr_expect_eq(compared(ROWS(old), ROWS({"", 1, .module = "/x/b", .name = "0x10"}))->functions.count, 2);
}

/* Two static functions, which gprof numbers in the order of their costs. */
static struct profile *listing_of(const char *first_caller, double first, const char *second_caller,
                                  double second)
{
    struct builder *builder = builder_new(NULL);
    const uint32_t metric = builder_metric(builder, (struct metric_spec){text_of("samples"), UNIT_PLAIN});
    builder_use_arcs(builder);
    for (uint32_t tag = 0; tag < 2; tag++) {
        const uint32_t callee =
            builder_function(builder, (struct function_spec){text_of("load"), .tag = tag});
        const uint32_t caller =
            builder_function(builder, (struct function_spec){text_of(tag ? second_caller : first_caller)});
        builder_arc(builder, caller, callee);
        *builder_figure(builder, FUNCTION_SELF, callee, metric) = tag ? second : first;
    }
    builder_describe(builder, "listing", "gprof", "");
    return prepare_profile(builder, NULL, &(struct error){0});
}

Test(namesakes, static_functions_of_a_listing_are_known_by_their_callers)
{
    expect_costs(compared(listing_of("db", 9, "ui", 8), listing_of("ui", 8, "db", 1)), "8>8 9>1");
}

enum { MOST_ROWS = 24, SEEDS = 300 };

struct run {
    struct function_row rows[MOST_ROWS + 1];
    uint32_t count;
};

#define PICK(seed, choices) (choices)[random_below(seed, COUNT_OF(choices))]

/* The same seed gives the same functions and costs under any root. */
static struct run random_run(uint64_t seed, const char *root)
{
    static const char *const folders[] = {"", "db/", "ui/", "db/sql/", "ui/sql/", "api/v2/"};
    static const char *const files[] = {"util.py", "main.py", "db/__init__.py", "ui/__init__.py"};
    static const char *const names[] = {"load", "<module>"};
    static const char *const modules[] = {"app", "db/plugin.so", "ui/plugin.so"};
    struct run run = {.count = 1 + random_below(&seed, MOST_ROWS)};
    const bool has_modules = random_below(&seed, 2);
    for (struct function_row *row = run.rows; row < run.rows + run.count; row++) {
        const char *folder = PICK(&seed, folders);
        row->file = format_string("%s%s%s", root, folder, PICK(&seed, files));
        row->cost = 1 + random_below(&seed, 1000);
        row->line = 10 * random_below(&seed, 3);
        row->module = has_modules ? format_string("%s%s", root, PICK(&seed, modules)) : "";
        row->name = PICK(&seed, names);
    }
    return run;
}

static void shuffle(uint64_t *seed, struct run *run)
{
    for (uint32_t i = run->count; i > 1; i--) {
        const uint32_t other = random_below(seed, i);
        const struct function_row row = run->rows[other];
        run->rows[other] = run->rows[i - 1];
        run->rows[i - 1] = row;
    }
}

static const char *const roots[] = {"/srv/rel1/",           "/srv/rel2/", "/home/ann/work/",
                                    "/home/ann/work/copy/", "/",          ""};

Test(namesakes, a_copy_in_another_folder_shows_no_change)
{
    for (uint64_t number = 1; number <= SEEDS; number++) {
        uint64_t seed = number;
        const struct run before = random_run(number, PICK(&seed, roots));
        struct run after = random_run(number, PICK(&seed, roots));
        shuffle(&seed, &after);
        const struct profile *profile = compared(profile_of(before.rows), profile_of(after.rows));
        for (uint32_t i = 0; i < profile->functions.count; i++) {
            const struct cost self = profile->totals->functions[i].self;
            cr_assert_eq(self.on[BEFORE], self.on[AFTER], "seed %d, %s", (int)number,
                         profile_function(profile, i)->file);
        }
    }
}

static const char *listed(const struct profile *profile)
{
    struct buffer text = {0};
    for (uint32_t index = 1; index <= profile->functions.count; index++) {
        const uint32_t id = profile_find_index(profile, index);
        const struct function *function = profile_function(profile, id);
        buffer_printf(&text, "%s %s %s:%d %g\n", function->name, function->module, function->file,
                      (int)function->line, profile->totals->functions[id].self.on[AFTER]);
    }
    return keep(text.bytes, free);
}

Test(namesakes, the_order_of_files_and_functions_does_not_matter)
{
    for (uint64_t number = 1; number <= SEEDS; number++) {
        uint64_t seed = number;
        struct profile *given[4 + 1] = {0}, *reordered[4 + 1] = {0};
        const uint32_t count = 2 + random_below(&seed, 3), turn = random_below(&seed, count);
        for (uint32_t i = 0; i < count; i++) {
            struct run run = random_run(4 * number + i, PICK(&seed, roots));
            given[i] = profile_of(run.rows);
            shuffle(&seed, &run);
            reordered[(turn + count - i) % count] = profile_of(run.rows);
        }
        const char *first = listed(merged(given)), *second = listed(merged(reordered));
        cr_assert_str_eq(first, second, "seed %d", (int)number);
    }
}

Test(namesakes, thousands_of_one_name_are_each_paired)
{
    enum { COUNT = 20000 };
    struct function_row *before = keep(alloc_zeroed(COUNT + 1, sizeof *before), free);
    struct function_row *after = keep(alloc_zeroed(COUNT + 1, sizeof *after), free);
    for (int i = 0; i < COUNT; i++) {
        before[i] = (struct function_row){format_string("/old/p%d/__init__.py", i), i + 1};
        after[COUNT - 1 - i] = (struct function_row){format_string("/new/p%d/__init__.py", i), i + 1};
    }
    const struct profile *profile = compared(profile_of(before), profile_of(after));
    cr_assert_eq(profile->functions.count, COUNT);
    cr_expect_eq(profile->frames.count, COUNT, "their lines are paired too");
    for (uint32_t i = 0; i < COUNT; i++)
        cr_assert_eq(profile->totals->functions[i].self.on[BEFORE],
                     profile->totals->functions[i].self.on[AFTER]);
}
