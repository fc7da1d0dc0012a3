#include "core/query/estimates.h"
#include "core/query/matching.h"
#include "tests/support/views.h"

static const struct filter my_code = {FILTER_HIDE, SUBJECT_LIBRARY};

/* The names of the user's functions, in the order in which the text first has them. */
static void expect_mine(const char *text, const char *wanted)
{
    const struct view *view = view_of(load_text(text), NULL);
    struct buffer names = {0};
    for (uint32_t i = 0; i < view->profile->functions.count; i++)
        if (view_is_mine(view, i))
            buffer_printf(&names, "%s%s", names.length ? " " : "", name_of(view, i));
    cr_expect_str_eq(buffer_string(&names), wanted);
    buffer_free(&names);
}

Test(mine, in_c_it_is_all_but_the_known_libraries)
{
    expect_mine(
        "main;geo::area;void std::sort<int*>(int*, int*);money::less;nlohmann::json::parse;strlen 1\n",
        "main geo::area money::less");
    expect_mine("main;load;entry_SYSCALL_64;vfs_read;ext4_read 1\nmain;malloc;arena_get2 1\n", "main load");
    expect_mine("x 1 1.0: 1 cpu-clock:\n\t 1 inflate (/usr/lib/libz.so.1)\n\t 2 tile (/home/a/libtile.so)\n"
                "\t 3 main (/usr/bin/atlas)\n\n",
                "main tile");
}

Test(mine, in_rust_it_is_the_crate_of_main_and_its_kin)
{
    expect_mine("main;std::rt::lang_start;scan::main;scan_core::parse;rare::Lexer::next 1\n"
                "main;std::rt::lang_start;scan::main;<T as core::clone::Clone>::clone;<scan::Event as "
                "core::clone::Clone>::clone 1\n",
                "scan::main scan_core::parse <scan::Event as core::clone::Clone>::clone");
}

Test(mine, in_go_a_private_package_shows_the_module)
{
    expect_mine("runtime.main;main.main;example.com/shop/internal/db.Get;example.com/shop/"
                "price.Of;github.com/rare/yaml.Load;"
                "net/http.Get 1\n",
                "main.main example.com/shop/internal/db.Get example.com/shop/price.Of");
}

Test(mine, in_java_it_is_what_threads_come_to_first)
{
    expect_mine("java/lang/Thread.run;org/eclipse/jetty/Server.handle;io/acme/Cart.add;io/acme/db/Db.get;org/"
                "rare/Pool.get 5\n"
                "java/lang/Thread.run;net/other/Job.run 1\n",
                "io/acme/Cart.add io/acme/db/Db.get net/other/Job.run");
    expect_mine("com.acme.App.main;org.rare.Server.start "
                "1\njava.lang.Thread.run;org.rare.Server.loop;com.acme.Page.get 9\n",
                "com.acme.App.main com.acme.Page.get");
}

Test(mine, in_dotnet_it_goes_by_assembly)
{
    expect_mine("Shop!Shop.App.Main();Shop.Data!Shop.Db.Get();Rare.Json!Rare.Reader.Next();System.Private."
                "CoreLib!System.String.Concat() 1\n",
                "Shop!Shop.App.Main() Shop.Data!Shop.Db.Get()");
}

Test(mine, in_scripts_it_goes_by_path)
{
    expect_mine("run (app.py:1);get (flask/app.py:2);view (shop/views.py:3);deepcopy (copy.py:4);made "
                "(<string>:1) 1\n",
                "run view");
    expect_mine("run (/srv/json/a.py:1);dumps (/usr/lib/python3.11/json/a.py:2);load "
                "(/v/site-packages/rare/b.py:3) 1\n",
                "run");
    expect_mine("run (C:\\app\\a.py:1);load (C:\\Python311\\Lib\\site-packages\\rare\\b.py:3) 1\n", "run");
    expect_mine("JS:~serve /srv/app.js:1:1;JS:~next /srv/node_modules/express/a.js:2:1;JS:~read "
                "node:fs:4:2;readFileUtf8 1\n",
                "serve");
    expect_mine(
        "serve - /srv/app.rb:3;(unknown) [c function] - (unknown);load - /usr/lib/ruby/3.1.0/psych.rb:9 1\n",
        "serve");
}

Test(mine, in_ruby_without_files_it_goes_by_constant)
{
    expect_mine(
        "<main>;Integer#times;Menu#prices;Psych.safe_load;Object#helper;ActiveSupport::JSON.encode 1\n",
        "<main> Menu#prices Object#helper");
}

Test(mine, in_haskell_it_goes_by_module)
{
    expect_mine("MAIN.MAIN;Main.main;Queue.drain.go;Data.Map.insert 1\n", "Main.main Queue.drain.go");
    expect_mine("stg_ap_p_fast;Main_fib_info;containerszm0zi6zi5_DataziMap_insert_info;allocate 1\n",
                "Main_fib_info");
}

Test(mine, the_user_s_patterns_replace_the_guess)
{
    struct profile *profile = load_profile(scratch_file("a", text_of("main;geo::area;std::sort 3\n")),
                                           &(struct load_options){0}, &(struct error){0});
    const char *const patterns[] = {"package:^std$", "nothing"};
    cr_assert(matching_make_mine(profile, patterns + 1, 1, false, &(struct task){0}, &(struct error){0}));
    cr_expect(!profile->mine_is_given && profile->notes.count == 0);
    cr_assert(matching_make_mine(profile, patterns, 2, true, &(struct task){0}, &(struct error){0}));
    const struct view *view = view_filtered(keep_profile(profile), &my_code, 1);
    expect_figure(total_of(view, "std::sort"), 3);
    cr_expect(!view_lists(view, function_named(profile, "main")));
    cr_expect(has_note(profile, "No function matches 'nothing'"));
}

/* The example in core/query/bridge.h, and a call that leads nowhere. */
static const char callbacks[] = "events: Ir\nfn=php::strlen\n1 4\nfn=compare\n1 60\n"
                                "fn=php::usort\n1 20\ncfn=compare\ncalls=2 1\n1 60\n"
                                "fn=report\n1 1\ncfn=php::usort\ncalls=1 1\n1 60\n"
                                "fn=index\n1 2\ncfn=php::usort\ncalls=1 1\n1 20\n"
                                "fn=main\n1 3\ncfn=report\ncalls=1 1\n1 61\ncfn=index\ncalls=1 1\n1 "
                                "22\ncfn=php::strlen\ncalls=1 1\n1 4\n";

Test(mine, a_library_that_calls_back_is_shared_out_and_marked)
{
    const struct profile *profile = load_text(callbacks);
    const struct view *view =
        view_filtered(profile, &(struct filter){FILTER_HIDE, SUBJECT_PATTERN, .text = "^php::"}, 1);
    expect_figure(self_of(view, "report"), 16);
    expect_figure(self_of(view, "index"), 7);
    expect_figure(self_of(view, "main"), 7);
    expect_figure(self_of(view, "compare"), 60);
    expect_figure(arc_total(view, "report", "compare"), 45);
    expect_figure(arc_total(view, "index", "compare"), 15);
    expect_figure(arc_calls(view, "index", "compare"), UNKNOWN);
    cr_expect(function_estimates(view, function_named(profile, "report")).self);
    cr_expect(!function_estimates(view, function_named(profile, "main")).self);
    cr_expect(arc_estimates(view, find_arc(view, "report", "compare")).total);
    cr_expect(!arc_estimates(view, find_arc(view, "main", "report")).total);
    expect_lacks(report_of(view, "tree"), "php::u");
}

/* Arcs that are made from stacks without recursion, so that the truth is known. */
Test(mine, hiding_arcs_loses_no_cost_and_invents_none)
{
    uint64_t seed = 5;
    for (int round = 0; round < 30; round++) {
        struct buffer stacks = {0};
        for (int line = 0; line < 12; line++) {
            buffer_add_string(&stacks, "main");
            for (unsigned level = 0; level < 6; level++)
                if (random_below(&seed, 3))
                    buffer_printf(&stacks, ";%s%u_%u", level % 3 == 2 ? "mine" : "lib", level,
                                  (unsigned)random_below(&seed, 2));
            buffer_printf(&stacks, " %u\n", (unsigned)(1 + random_below(&seed, 50)));
        }
        const char *empty = "events: samples\nfn=main\n1 0\n";
        const struct profile *profile = compare_texts(empty, buffer_string(&stacks), &(struct error){0});
        cr_assert(profile && !profile_has(profile, HAS_STACKS));
        const struct view *view =
            view_filtered(profile, &(struct filter){FILTER_HIDE, SUBJECT_PATTERN, .text = "^lib"}, 1);
        double selves = 0;
        for (uint32_t i = 0; i < profile->functions.count; i++)
            selves += view_lists(view, i) ? view->totals->functions[i].self.on[AFTER] : 0;
        expect_near(selves, run_total(view), 1e-6);
        buffer_free(&stacks);
    }
}
