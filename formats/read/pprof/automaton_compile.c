/* Turns RE2's syntax into steps. Only whether a name matches is asked, so every group is a plain one, and a
 * lazy repeat is the same as a greedy one. */
#include "formats/read/pprof/automaton.h"

#include "core/base/scan.h"

enum {
    LONGEST_PATTERN = 256 * 1024,
    MOST_STEPS = 1 << 20,
    MOST_REPEATS = 1000, /* as in RE2 */
};

struct open_group {
    uint32_t start;
    uint32_t branch; /* the step that starts the branch being read; it becomes a fork if another follows */
    uint32_t first_exit; /* in `exits` */
    bool ignores_case;
};

struct compiler {
    struct automaton *automaton;
    struct text rest;
    ARRAY(struct open_group) groups; /* that are open; the first is the whole pattern */
    id_list exits;                   /* jumps to the ends of open groups */
    uint32_t atom;                   /* where the steps start that a repeat would apply to, or NO_ID */
    int64_t room;                    /* how many more steps may be written */
};

struct repeat {
    uint64_t least, most;
    bool is_endless;
};

static uint32_t next_step(const struct compiler *compiler)
{
    return compiler->automaton->steps.count;
}

static void add_step(struct compiler *compiler, struct step step)
{
    array_push(&compiler->automaton->steps, step);
    compiler->room--;
}

static void add_atom(struct compiler *compiler, struct step step)
{
    compiler->atom = next_step(compiler);
    step.class.ignores_case = array_last(&compiler->groups).ignores_case;
    add_step(compiler, step);
}

static void point_here(struct compiler *compiler, uint32_t from, enum step_kind kind)
{
    compiler->automaton->steps.items[from] = (struct step){kind, (int32_t)(next_step(compiler) - from)};
}

static void start_branch(struct compiler *compiler)
{
    array_last(&compiler->groups).branch = next_step(compiler);
    add_step(compiler, (struct step){STEP_JUMP, 1});
    compiler->atom = NO_ID;
}

static void add_alternative(struct compiler *compiler)
{
    array_push(&compiler->exits, next_step(compiler));
    add_step(compiler, (struct step){STEP_JUMP});
    point_here(compiler, array_last(&compiler->groups).branch, STEP_FORK);
    start_branch(compiler);
}

static void open_group(struct compiler *compiler, bool ignores_case)
{
    array_push(&compiler->groups, (struct open_group){.start = next_step(compiler),
                                                      .first_exit = compiler->exits.count,
                                                      .ignores_case = ignores_case});
    start_branch(compiler);
}

static void close_group(struct compiler *compiler)
{
    const struct open_group group = compiler->groups.items[--compiler->groups.count];
    while (compiler->exits.count > group.first_exit)
        point_here(compiler, compiler->exits.items[--compiler->exits.count], STEP_JUMP);
    compiler->atom = group.start;
}

static bool scan_case_flag(struct text *rest, bool ignores_case)
{
    for (bool turns_on = true; rest->length && strchr("imsU-", rest->start[0]); *rest = text_from(*rest, 1)) {
        if (rest->start[0] == '-')
            turns_on = false;
        else if (rest->start[0] == 'i')
            ignores_case = turns_on;
    }
    return ignores_case;
}

/* What follows "(" may be "?P<name>", "?flags:", or "?flags)" for the rest of the group around it. */
static bool read_opening(struct compiler *compiler)
{
    struct text *rest = &compiler->rest, name;
    bool ignores_case = array_last(&compiler->groups).ignores_case;
    if (text_starts(*rest, "?<=") || text_starts(*rest, "?<!"))
        return false;
    if (scan_literal(rest, "?P<") || scan_literal(rest, "?<")) {
        if (!scan_until(rest, ">", &name))
            return false;
    } else if (scan_literal(rest, "?")) {
        ignores_case = scan_case_flag(rest, ignores_case);
        if (scan_literal(rest, ")")) {
            array_last(&compiler->groups).ignores_case = ignores_case;
            return true;
        }
        if (!scan_literal(rest, ":"))
            return false;
    }
    open_group(compiler, ignores_case);
    return true;
}

/* A brace that starts no "{N}", "{N,}" or "{N,M}" is an ordinary character. */
static bool scan_counts(struct text *pattern, struct repeat *repeat)
{
    struct text rest = *pattern;
    if (!scan_literal(&rest, "{") || !scan_integer(&rest, &repeat->least))
        return false;
    repeat->most = repeat->least;
    repeat->is_endless = scan_literal(&rest, ",") && !scan_integer(&rest, &repeat->most);
    if (!scan_literal(&rest, "}"))
        return false;
    *pattern = rest;
    return true;
}

static bool scan_repeat(struct text *pattern, struct repeat *repeat)
{
    if (scan_literal(pattern, "*"))
        *repeat = (struct repeat){0, 0, true};
    else if (scan_literal(pattern, "+"))
        *repeat = (struct repeat){1, 1, true};
    else if (scan_literal(pattern, "?"))
        *repeat = (struct repeat){0, 1, false};
    else if (!scan_counts(pattern, repeat))
        return false;
    scan_literal(pattern, "?");
    return true;
}

/* Writes the atom out: x{2,3} is xxx?, x{2,} is xx+, and x* is (x+)?. */
static bool repeat_atom(struct compiler *compiler, struct repeat repeat)
{
    if (compiler->atom == NO_ID || repeat.least > repeat.most || repeat.most > MOST_REPEATS)
        return false;
    step_list *steps = &compiler->automaton->steps;
    const uint32_t length = steps->count - compiler->atom;
    struct step *atom = alloc(length, sizeof *atom);
    memcpy(atom, steps->items + compiler->atom, length * sizeof *atom);
    steps->count = compiler->atom;
    const uint64_t copies = MAX_OF(repeat.most, (uint64_t)repeat.is_endless);
    for (uint64_t copy = 0; copy < copies && compiler->room >= 0; copy++) {
        if (copy >= repeat.least)
            add_step(compiler, (struct step){STEP_FORK, (int32_t)length + 1});
        for (uint32_t i = 0; i < length; i++)
            add_step(compiler, atom[i]);
    }
    if (repeat.is_endless)
        add_step(compiler, (struct step){STEP_FORK, -(int32_t)length});
    free(atom);
    compiler->atom = NO_ID;
    return true;
}

static bool read_assertion(struct compiler *compiler)
{
    static const struct {
        const char *text;
        enum step_kind kind;
    } assertions[] = {
        {"^", STEP_AT_START}, {"\\A", STEP_AT_START},     {"$", STEP_AT_END},
        {"\\z", STEP_AT_END}, {"\\b", STEP_AT_WORD_EDGE}, {"\\B", STEP_NOT_AT_WORD_EDGE},
    };
    for (size_t i = 0; i < COUNT_OF(assertions); i++) {
        if (scan_literal(&compiler->rest, assertions[i].text)) {
            add_atom(compiler, (struct step){assertions[i].kind});
            return true;
        }
    }
    return false;
}

static bool read_part(struct compiler *compiler)
{
    struct text *rest = &compiler->rest;
    character_spans *spans = &compiler->automaton->spans;
    struct repeat repeat;
    struct step step = {STEP_CLASS};
    if (scan_repeat(rest, &repeat))
        return repeat_atom(compiler, repeat);
    if (scan_literal(rest, "("))
        return read_opening(compiler);
    if (scan_literal(rest, ")")) {
        close_group(compiler);
        return compiler->groups.count > 0;
    }
    if (scan_literal(rest, "|")) {
        add_alternative(compiler);
    } else if (scan_literal(rest, "\\Q")) {
        while (rest->length && !scan_literal(rest, "\\E"))
            add_atom(compiler, (struct step){STEP_CLASS, .class = scan_quoted_character(rest, spans)});
    } else if (!read_assertion(compiler)) {
        if (!scan_class(rest, spans, &step.class))
            return false;
        add_atom(compiler, step);
    }
    return true;
}

bool automaton_compile(struct automaton *automaton, struct text pattern, int64_t *budget, struct error *error)
{
    if (pattern.length > LONGEST_PATTERN)
        return error_set(error, "its pattern is too large");
    const int64_t room = MIN_OF(*budget, MOST_STEPS);
    struct compiler compiler = {automaton, pattern, .room = room};
    open_group(&compiler, false);
    bool ok = true;
    while (ok && compiler.rest.length && compiler.room >= 0)
        ok = read_part(&compiler);
    if (compiler.room < 0)
        ok = error_set(error, "its pattern is too large");
    else if (!ok || compiler.groups.count != 1)
        ok = error_set(error, "its pattern is not understood at byte %zu",
                       pattern.length - compiler.rest.length);
    else
        close_group(&compiler);
    *budget -= room - compiler.room;
    free(compiler.groups.items);
    free(compiler.exits.items);
    return ok;
}
