/* Assembly, lines and inlining, from the command line and in the browser. The figures of kiln are those of
 * perf annotate and callgrind_annotate. */
#include "core/present/arrows.h"
#include "formats/symbols/disassembler.h"
#include "tests/support/raw.h"
#include "tests/tui/session.h"

#define KILN "--exe=\"$DATA/programs/kiln\" --source-path=\"$DATA/programs\" "
#define KILN_RUN KILN "\"$DATA/perf-data/kiln.perf.data\" "

/* With each run of blanks as one. */
static const char *squeezed(const char *arguments)
{
    return run_shell("ncprof %s | tr -s ' '", arguments).out;
}

Test(code, assembly_has_costs_source_loops_and_names)
{
    need_capstone();
    const char *report = squeezed(KILN_RUN "--report=assembly");
    expect_holds(report, "\nfire [2]\n");
    expect_holds(
        report, " :| kiln.c:20 x ^= x >> 29;\n 1257 :| movq %rdi, %rdx\n 25.5% 69.0 ms 69.0 ms 125a :| shrq");
    expect_holds(report, " 1250 :+> imulq");
    expect_holds(report, " 1263 :+= jne 0x1250\n");
    expect_holds(report, " 26.4% 71.5 ms 0 12b2 callq glaze\n");
    expect_holds(squeezed(KILN_RUN "--report=assembly --syntax=intel --function=^fire"), "shr rdx, 0x1d");
    run_shell("mkdir -p \"$XDG_CONFIG_HOME/ncprof\"; echo syntax intel >\"$XDG_CONFIG_HOME/ncprof/config\"");
    expect_holds(squeezed(KILN_RUN "--report=assembly"), "shr rdx, 0x1d");
}

Test(code, assembly_follows_filters_and_merges)
{
    need_capstone();
    expect_holds(squeezed(KILN_RUN "--report=assembly --hide=glaze"), " 71.5 ms 71.5 ms 12b2 callq");
    expect_holds(squeezed(KILN_RUN "--report=assembly --focus=glaze --function=fire"), "\n 125a :| shrq");
    expect_holds(squeezed(KILN_RUN "--report=assembly \"$DATA/perf-data/kiln.perf.data\""), " 138 ms 125a");
}

Test(code, callgrind_gmon_pprof_and_stripped_code_have_assembly)
{
    need_capstone();
    expect_holds(squeezed(KILN "--report=json --function=^fire$ \"$DATA/callgrind/kiln.callgrind.out\""),
                 "\"0x12b2\", \"text\": \"callq glaze\", \"self\": 200, \"total\": 1262400}");
    expect_holds(squeezed("--report=assembly \"$DATA/programs/calc\" \"$DATA/programs/calc.gmon.out\""),
                 " - - 200 ms 11fb | movq");
    run_shell("ncprof " KILN_RUN "--report=pprof --output=kiln.pb.gz");
    expect_holds(squeezed(KILN "--report=assembly kiln.pb.gz"), " 69.0 ms 125a");
    expect_holds(squeezed("--exe=\"$DATA/programs/vault\" --report=assembly --function=0x401220 "
                          "\"$DATA/perf-data/vault-dwarf.perf.data\""),
                 " 70.0 ms 0 401251 callq 0x4011b0\n");
}

Test(code, another_build_shows_no_code)
{
    need_capstone();
    scratch_program("mesh", "kiln");
    const char *const profiles[] = {"perf-data/kiln.perf.data", "callgrind/kiln.callgrind.out"};
    for (size_t i = 0; i < COUNT_OF(profiles); i++) {
        prepare_environment();
        const struct outcome outcome =
            run_shell("cp \"$DATA/%s\" p; ncprof --exe=kiln --report=assembly p", profiles[i]);
        cr_expect_eq(outcome.status, 1);
        cr_expect_str_empty(outcome.out);
        expect_holds(outcome.err, "build that was profiled");
    }
    expect_holds(run_shell("echo 'a;b 1' | ncprof --report=assembly").err, "b: The profile has no addresses");
}

Test(code, the_source_report_is_the_function_s_lines)
{
    need_elfutils();
    const char *report = squeezed(KILN_RUN "--report=source");
    expect_holds(report, " 35.1% 95.0 ms 95.0 ms 20 x ^= x >> 29;\n");
    expect_lacks(report, "#include");
    expect_holds(run_shell("ncprof " KILN_RUN "--report=source --function=zzz").err,
                 "no function that is listed");
    cr_expect_eq(run_shell("ncprof " KILN_RUN "--function=fire").status, 2);
}

Test(code, names_and_source_stay_text)
{
    run_shell("printf 'a\\033[2J\\n' >x.py; printf 'f\\007 (x.py:1) 5\\n' >p");
    const char *report = squeezed("--source-path=. --report=source p");
    expect_holds(report, "\nf\\x07 [1]\n");
    expect_lacks(report, "\x1b");
    expect_holds(run_shell("ncprof --report=assembly p").err, "f\\x07: The profile has no addresses");
}

Test(code, the_base_s_costs_lie_only_on_lines_that_mean_the_same)
{
    need_elfutils();
    expect_holds(
        squeezed(KILN_RUN "--base=\"$DATA/perf-data/kiln.perf.data\" --report=source --function=fire"),
        "\n95.0 ms 95.0 ms 0 0 20 ");
    const char *compare = "--base=old --source-path=. --report=source --function=f new";
    run_shell("printf 'a\\nb\\nc\\n' >x.py; echo 'f (x.py:1) 5' >old; echo 'f (x.py:2) 7' >new; touch -d "
              "2001-01-01 x.py");
    expect_holds(squeezed(compare), "\n 5 0 -5");
    run_shell("touch -d 2000-01-01 old");
    expect_holds(squeezed(compare), "newer than the base");
    expect_holds(squeezed(compare), "\n 1 a\n - 7 - - 2 b\n");
}

Test(code, the_base_s_costs_stay_off_another_build)
{
    need_capstone();
    /* The same code under another build id. */
    run_shell("ncprof " KILN_RUN "--report=pprof | gzip -d | sed \"s/$(readelf -n \"$DATA/programs/kiln\" | "
              "awk '/Build ID/ { print $3 }')/%040d/\" >old",
              1);
    expect_holds(squeezed(KILN_RUN "--base=old --report=source --function=fire"), "another build");
    expect_holds(squeezed(KILN_RUN "--base=old --report=source --function=fire"), "\n - 95.0 ms - - 20 ");
    expect_holds(squeezed(KILN_RUN "--base=old --report=assembly --function=fire"), "\n - 69.0 ms - - 125a ");
}

static const char *cursor_text(struct browser *browser, const char *keys)
{
    type_keys(browser, keys);
    const struct pane *pane = browser_pane(browser);
    return format_string("%.*s", TEXT_ARGS(pane->ops->text_at(pane, pane->list.cursor)));
}

Test(code, keys_step_follow_and_come_back)
{
    need_capstone();
    const struct load_options options = {.executable = data_path("programs/kiln")};
    struct browser *browser = open_browser(load_path(data_path("perf-data/kiln.perf.data"), &options), "vi");
    expect_holds(cursor_text(browser, "a"), "callq   glaze");
    expect_holds(cursor_text(browser, "."), "shrq    $0x1d, %rdx");
    expect_holds(cursor_text(browser, "A"), "shr     rdx, 0x1d");
    expect_holds(cursor_text(browser, "/jne\r\r"), "imul");
    expect_holds(cursor_text(browser, "("), "jne");
    expect_at(browser, ".\r", "assembly:glaze");
    expect_at(browser, "(", "assembly:fire");
    expect_holds(message_after(browser, "j\r"), "no call or jump");
}

Test(code, inlined_frames_fold_into_their_holder)
{
    const struct profile *profile =
        load_text("main;hold;small_[i] 3\nmain;small 2\nmain;hold;tiny_[i];leaf 4\nmain;hold;tiny_[i] 9\n");
    const struct filter fold = {FILTER_HIDE, SUBJECT_INLINED};
    const struct view *view = view_filtered(profile, &fold, 1);
    expect_figure(self_of(view, "hold"), 12);
    expect_figure(total_of(view, "small"), 2);
    expect_figure(arc_total(view, "hold", "leaf"), 4);
    const struct filter then_focus[] = {fold,
                                        {FILTER_FOCUS, SUBJECT_FUNCTION, function_named(profile, "small")}};
    expect_figure(total_of(view_filtered(profile, then_focus, 2), "main"), 2);
    struct browser *browser = open_browser(profile, "vi");
    expect_at(browser, "", "flat:tiny");
    expect_at(browser, "I", "flat:hold");
    expect_at(browser, "/small\r", "flat:small");
    type_keys(browser, "I");
    expect_holds(pane_text(browser), "tiny");
    expect_holds(message_after(open_browser(load_text("a;b 1\n"), "vi"), "I"), "no function as inlined");
}

Test(code, an_unknown_vector_instruction_keeps_its_length)
{
    need_capstone();
    struct dictionary texts = {0};
    struct disassembler *disassembler =
        disassembler_new(PROCESSOR_X86_64, SYNTAX_ATT, &texts, &(struct error){0});
    uint64_t slot;
    /* vpcmpneqb (%rdi), %ymm18, %k1 {%k2}; kmovd %k1, %eax; vpternlogd $0xde, 0x20(%rdi,%rdx), %ymm1, %ymm2
     */
    const char *const codes[] = {"\x62\xf3\x6d\x22\x3e\x0f\x04", "\xc5\xfb\x93\xc1",
                                 "\x62\xf3\x75\x28\x25\x54\x17\x01\xde"};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        cr_expect_eq(
            disassembler_next(disassembler, text_of(format_string("%s\x90\x90", codes[i])), 0, &slot).size,
            strlen(codes[i]));
    disassembler_free(disassembler);
    dictionary_free(&texts);
}

Test(code, a_jump_back_from_unlikely_code_is_no_loop)
{
    const struct instruction instructions[] = {{0, .target = 4, .flow = FLOW_BRANCH},
                                               {1},
                                               {2, .target = 1, .flow = FLOW_BRANCH},
                                               {3, .flow = FLOW_RETURN},
                                               {4, .target = 1, .flow = FLOW_JUMP}};
    struct function_code code = {0};
    for (size_t i = 0; i < COUNT_OF(instructions); i++)
        array_push(&code.instructions, (struct instruction_totals){instructions[i]});
    array_push(&code.pieces, (struct piece){.instructions = {0, COUNT_OF(instructions)}});
    jump_list jumps = code_jumps(&code, &(struct task){0});
    cr_assert_eq(jumps.count, 3);
    cr_expect(!jumps.items[0].is_loop && jumps.items[1].is_loop && !jumps.items[2].is_loop);
    free(jumps.items);
    function_code_free(&code);
}
