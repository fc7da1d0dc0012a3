/* Stacks that are not simply a call chain: copies of the stack, branch records, and chains that are deferred
 * or broken. */
#include "formats/symbols/unwind/unwind.h"
#include "tests/support/process.h"
#include "tests/support/recording.h"
#include "tests/support/views.h"

static const struct profile *load_with(const char *recording, const char *program)
{
    need_elfutils();
    const struct load_options options = {.executable = data_path(format_string("programs/%s", program))};
    return load_path(data_path(format_string("perf-data/%s", recording)), &options);
}

static const char *stacks_of(const struct profile *profile)
{
    return report_of(view_of(profile, "samples"), "folded");
}

Test(unwind, follows_expressions_signals_and_frame_pointers)
{
    const struct profile *profile = load_with("detour-8192.perf.data", "detour");
    expect_holds(stacks_of(profile), "\n_start;run;realigned;keep;spin 6\n");
    expect_holds(stacks_of(profile), "\n_start;run;bare;spin 7\n");
    expect_holds(stacks_of(profile), "\n_start;run;interrupted;signal_return;on_signal;spin 7\n");
    cr_expect_eq(profile->notes.count, 0);
}

Test(unwind, a_stack_that_outruns_its_copy_ends_at_a_real_frame)
{
    const struct profile *profile = load_with("detour-512.perf.data", "detour");
    expect_holds(stacks_of(profile), "\ninterrupted;signal_return;on_signal;spin 7\n");
    cr_expect(has_note(profile, "35.0% of the stacks are deeper than the 512 bytes"));
    cr_expect(has_note(profile, "--call-graph dwarf,2048"));
}

Test(unwind, invents_no_caller_without_the_binary)
{
    const struct profile *profile = load_data("perf-data/detour-8192.perf.data");
    cr_expect_eq(profile->totals->arcs.count, 0);
    cr_expect(has_note(profile, "100.0% of the stacks end in code whose unwind tables are not at hand"));
}

Test(unwind, arm64_with_signed_return_addresses)
{
    const struct view *view = view_of(load_with("arm64-dwarf.perf.data.gz", "sampler"), "samples");
    expect_figure(total_of(view, "main"), 300);
    expect_figure(arc_total(view, "main", "outer"), 264);
    expect_figure(arc_total(view, "sized", "spin"), 103);
    expect_figure(arc_total(view, "spin", "signal_return"), 58);
    expect_figure(arc_total(view, "on_trap", "spin"), 25);
}

Test(unwind, the_link_register_gives_a_leaf_its_caller)
{
    const struct view *view = view_of(load_with("arm64-fp.perf.data.gz", "sampler"), "samples");
    expect_figure(arc_total(view, "sized", "spin"), 53);
    expect_figure(arc_total(view, "on_trap", "spin"), 18);
    cr_expect(!find_arc(view, "outer", "spin") && !find_arc(view, "sized", "sized"));
}

Test(unwind, nameless_code_is_one_function_for_each_entry)
{
    const struct view *view = view_of(load_with("vault-dwarf.perf.data", "vault"), NULL);
    expect_figure(self_of(view, "0x401220"), 24500000);
    expect_figure(arc_total(view, "0x401220", "0x4011b0"), 70000000);
    expect_figure(self_of(view, "vault_digest"), 112000000);
}

Test(unwind, a_pipe_and_a_compressed_file_give_the_same_and_start_nothing)
{
    need_elfutils();
    const char *run = "--exe=\"$DATA/programs/detour\" --report=folded";
    prepare_environment();
    scratch_file("p", file_contents(data_path("perf-data/detour-8192.perf.data")));
    const char *wanted = run_shell("ncprof %s p", run).out;
    expect_holds(wanted, "run;bare;spin");
    cr_expect_str_eq(run_shell("cat p | ncprof %s", run).out, wanted);
    cr_expect_str_eq(run_shell("ncprof %s <p", run).out, wanted);
    cr_expect_str_eq(run_shell("gzip <p >p.gz; n=$(command -v ncprof); PATH= $n %s p.gz", run).out, wanted);
    expect_holds(run_shell("cat p p >pp; ncprof %s --metric=samples pp", run).out, "run;bare;spin 14");
    expect_holds(run_shell("cat p | TMPDIR=/nonexistent ncprof").err, "temporary copy in /nonexistent");
}

/* ---- Made-up recordings ---- */

enum { ATTRIBUTE_BYTES = 96, DEFERS_CHAINS = 38, X86_STACK_AND_PC = 3 << 7, ABI_64 = 2 };

struct event {
    uint32_t type;
    uint64_t config, fields, flags, branches, registers;
};

static void start_with(struct event event, const char *machine)
{
    start_file(false);
    struct packer *body = body_of(NUMBERS(event.type, ATTRIBUTE_BYTES), 4);
    pack_list(body,
              NUMBERS(event.config, 1, event.fields, 0, 1 << 18 | event.flags, 0, 0, 0, event.branches,
                      event.registers, 0, FIRST_ID),
              8);
    add_record(RECORD_ATTRIBUTE, 0, body);
    body = body_of(NUMBERS(FEATURE_MACHINE), 8);
    pack(body, strlen(machine) / 8 * 8 + 8, 4);
    pack_name(body, machine);
    add_record(RECORD_FEATURE, 0, body);
}

static void add_copied_stack(uint64_t pc, const uint64_t *stack, size_t count)
{
    struct packer *body = sample_head(FIRST_ID, 7, pc, 1);
    pack_list(body, NUMBERS(0, ABI_64, 0x7000, pc, count * 8), 8);
    pack_list(body, stack, count, 8);
    pack(body, count * 8, 8);
    add_record(RECORD_SAMPLE, MODE_USER, body);
}

static const struct event copying = {.fields = USUAL_FIELDS | SAMPLE_REGS_USER | SAMPLE_STACK_USER,
                                     .registers = X86_STACK_AND_PC};

Test(unwind, another_processor_gets_the_pipe_to_use)
{
    start_with(copying, "ppc64le");
    add_copied_stack(IN_OUTER, NUMBERS(0));
    expect_holds(load_error(buffer_text(&recorded->bytes), NULL),
                 "cannot unwind. Where it was made, run: perf script");
}

static void add_mapping_of_inode(uint64_t inode)
{
    struct packer *body = body_of(NUMBERS(7, 7), 4);
    pack_list(body, NUMBERS(NESTED_START, 0x1000, 0, 0, inode, 0, 0), 8);
    pack_name(body, data_path("programs/nested"));
    add_record(RECORD_MMAP2, MODE_USER, body);
}

Test(unwind, callers_found_by_the_tables_of_another_build_are_dropped)
{
    need_elfutils();
    start_with(copying, "x86_64");
    add_mapping_of_inode(1);
    add_copied_stack(IN_OUTER, NUMBERS(AFTER_CALL_OF_OUTER));
    expect_figure(arc_total(loaded(NULL), "_start", "outer"), 1);
    add_mapping_of_inode(2);
    add_copied_stack(IN_OUTER, NUMBERS(AFTER_CALL_OF_OUTER));
    cr_expect_eq(loaded(NULL)->totals->arcs.count, 0);
}

Test(unwind, reads_branch_records_as_a_stack)
{
    enum { CALL_STACK = 1 << 11, HAS_INDEX = 1 << 17 };
    start_with(
        (struct event){.fields = USUAL_FIELDS | SAMPLE_BRANCH_STACK, .branches = CALL_STACK | HAS_INDEX},
        "x86_64");
    add_nested(7);
    struct packer *body = sample_head(FIRST_ID, 7, 0x66, 3);
    pack_list(body, NUMBERS(5, KERNEL, 0x66, USER, IN_INNER, 0x999, 1, 0, END_OF_OUTER, IN_OUTER, 0), 8);
    add_record(RECORD_SAMPLE, MODE_KERNEL, body);
    expect_holds(report_of(loaded(NULL), "folded"), "\n_start;outer;middle;inner;0x66_[k] 3\n");
    cr_expect(!is_noted("branch records are not shown"));
}

static void add_deferred_chain(uint32_t tid, uint64_t cookie)
{
    struct packer *body = body_of(NUMBERS(cookie, 2, IN_OUTER, AFTER_CALL_OF_OUTER), 8);
    pack_list(body, NUMBERS(7, tid), 4);
    pack_list(body, NUMBERS(record_time++, FIRST_ID), 8);
    pack_list(recorded, NUMBERS(RECORD_DEFERRED_CHAIN, (8 + body->bytes.length) << 16), 4);
    buffer_add(&recorded->bytes, buffer_text(&body->bytes));
}

Test(unwind, joins_deferred_chains_by_thread_and_cookie)
{
    const uint64_t deferred = (uint64_t)-640;
    start_with((struct event){.fields = USUAL_FIELDS, .flags = UINT64_C(1) << DEFERS_CHAINS}, "x86_64");
    add_nested(7);
    add_sample(7, 1, NUMBERS(KERNEL, 0x11, deferred, 40));
    add_sample(7, 2, NUMBERS(KERNEL, 0x22, deferred, 41));
    add_sample(7, 4, NUMBERS(KERNEL, 0x22, deferred, 41));
    add_deferred_chain(8, 41);
    add_deferred_chain(7, 41);
    add_sample(7, 8, NUMBERS(KERNEL, 0x33, deferred, 42));
    const char *stacks = report_of(loaded(NULL), "folded");
    expect_holds(stacks, "\n_start;outer;0x22_[k] 6\n");
    expect_holds(stacks, "\n0x11_[k]; 1\n");
    expect_holds(stacks, "\n0x33_[k]; 8\n");
    cr_expect(is_noted("50.0% of the stacks could not be followed"));
}

Test(unwind, reads_the_waits_that_perf_s_bpf_program_writes)
{
    start_with((struct event){1, 10, (USUAL_FIELDS & ~(uint64_t)SAMPLE_CALLCHAIN) | SAMPLE_RAW}, "x86_64");
    struct packer *body = body_of(NUMBERS(2, FIRST_ID), 8);
    pack_name(body, "offcpu-time");
    add_record(RECORD_EVENT_UPDATE, 0, body);
    add_nested(7);
    body = sample_head(FIRST_ID, 99, 0x66, 1);
    pack_list(body, NUMBERS(7 * 8 + 4, 7, 7), 4);
    pack_list(body, NUMBERS(5000, 3, USER, IN_OUTER, AFTER_CALL_OF_OUTER, 0), 8);
    pack(body, 0, 4);
    add_record(RECORD_SAMPLE, MODE_KERNEL, body);
    expect_holds(report_of(loaded("offcpu-time"), "folded"), "\n_start;outer 5000\n");
}

Test(unwind, garbage_in_a_chain_is_one_root)
{
    start_recording();
    add_nested(7);
    add_sample(7, 1, NUMBERS(USER, IN_OUTER, 0x1234, AFTER_CALL_OF_OUTER));
    add_sample(7, 2, NUMBERS(USER, IN_OUTER, 0x5678));
    const struct view *view = loaded(NULL);
    cr_expect_eq(view->profile->functions.count, 2);
    expect_figure(arc_total(view, BROKEN_STACK, "outer"), 3);
    cr_expect(!view_is_mine(view, function_named(view->profile, BROKEN_STACK)));
    cr_expect(is_noted("100.0% of the stacks lead through code without frame pointers"));
}

/* ---- Rules ---- */

enum { RBP = 6, RSP = 7 };

/* On a stack of the words 1 to 4, at 0x7000. */
static enum unwind_result unwind_by(struct thread_state *state, const struct rule_step *steps, size_t count)
{
    struct rule_book book = {0};
    for (size_t i = 0; i < count; i++)
        array_push(&book.draft, steps[i]);
    const uint32_t rule = rule_finish(&book, false);
    *state = (struct thread_state){PROCESSOR_X86_64,
                                   .stack = buffer_text(&body_of(NUMBERS(1, 2, 3, 4), 8)->bytes), 0x7000};
    registers_set(&state->registers, RSP, 0x7000);
    registers_set(&state->registers, RBP, 77);
    const enum unwind_result result = unwind_frame(state, book.rules.items[rule]);
    rule_book_free(&book);
    return result;
}

#define STEPS(...) \
    (const struct rule_step[]){__VA_ARGS__}, COUNT_OF(((const struct rule_step[]){__VA_ARGS__}))

Test(unwind, rules_are_worked_out_with_care)
{
    start_file(false);
    struct thread_state state;
    const struct rule_step define = {STEP_DEFINE_FRAME}, slot = {STEP_REGISTER, REGISTER_FRAME, -UINT64_C(8)},
                           back = {STEP_RESTORE, REGISTER_PC};
    cr_expect_eq(unwind_by(&state, STEPS({STEP_REGISTER, RSP, 8}, define,
                                         {STEP_REGISTER, REGISTER_FRAME, -UINT64_C(16)}, {STEP_RESTORE, RBP},
                                         slot, back)),
                 UNWOUND);
    cr_expect_eq(state.registers.values[RBP], 77, "an epilogue has popped it");
    cr_expect_eq(unwind_by(&state, STEPS({STEP_CONSTANT, 0, 3}, {STEP_REGISTER, RSP}, {STEP_SINK, 0, 1},
                                         {STEP_PICK}, {STEP_SHIFT_LEFT}, {STEP_ADD}, define, slot, back)),
                 UNWOUND);
    cr_expect_eq(state.registers.values[REGISTER_PC], 3);
    cr_expect_eq(unwind_by(&state, STEPS({STEP_REGISTER, RSP, 40}, define, slot, back)), UNWIND_OUTRUN);
    cr_expect_eq(unwind_by(&state, STEPS({STEP_REGISTER, 3, 8}, define, slot, back)), UNWIND_LOST);
    cr_expect_eq(unwind_by(&state, STEPS({STEP_JUMP})), UNWIND_LOST);
}
