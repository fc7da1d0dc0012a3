#include "formats/read/pprof/drop_frames.h"

#include "core/base/scan.h"
#include "core/text/name_parts.h"
#include "core/text/name_syntax.h"
#include "formats/read/pprof/automaton.h"

#define ANONYMOUS "(anonymous namespace)"

/* The budget, in steps of the automaton. It grows with the profile, since a file can hold any number of small
 * ones. What the bytes allow takes under half a second, and a name allows a few times what pprof's own
 * longest pattern needs. */
enum { STEPS_PER_BYTE = 200, FEWEST_BYTES = 256, MOST_BYTES = 256 * 1024, STEPS_PER_NAME = 1000 };

/* pprof matches a name without its parameters. Whether it has taken off the template arguments and the return
 * type too depends on who demangled the name, so both spellings are tried. */
struct spellings {
    struct text full;
    struct buffer bare;
};

/* The patterns are written for pprof, so this is its rule and not name_parse's: it cuts at the first bracket,
 * even that of a Go receiver or one inside template arguments. */
static struct text without_parameters(struct text name)
{
    /* PowerPC's first ABI puts a dot before each function. */
    scan_literal(&name, ".");
    struct text rest = name;
    while (rest.length) {
        if (scan_literal(&rest, "operator()") || scan_literal(&rest, ANONYMOUS))
            continue;
        if (rest.start[0] == '(')
            break;
        rest = text_from(rest, 1);
    }
    return text_head(name, name.length - rest.length);
}

static void spell_bare(struct buffer *bare, struct text name)
{
    struct text rest = name_without_return_type(name);
    buffer_cut(bare, 0);
    for (struct text list = name_find_list(rest, '<'); list.length; list = name_find_list(rest, '<')) {
        const size_t before = (size_t)(list.start - rest.start);
        buffer_add(bare, trim_end(text_head(rest, before)));
        rest = text_from(rest, before + list.length);
    }
    buffer_add(bare, rest);
}

static bool matches(struct automaton *automaton, const struct spellings *name, int64_t *budget)
{
    const struct text bare = buffer_text(&name->bare);
    if (automaton_matches(automaton, name->full, budget))
        return true;
    return bare.length && bare.length < name->full.length && automaton_matches(automaton, bare, budget);
}

static bool prune_matches(struct builder *builder, struct automaton *drop, struct automaton *keep,
                          int64_t budget, struct error *error)
{
    const struct profile *profile = builder_profile(builder);
    struct spellings name = {0};
    id_list dropped = {0};
    for (uint32_t i = 0; i < profile->functions.count && budget >= 0; i++) {
        const struct function *function = profile_function(profile, i);
        if (function->flags & FUNCTION_UNNAMED)
            continue;
        name.full = without_parameters(text_of(function->name));
        spell_bare(&name.bare, name.full);
        if (matches(drop, &name, &budget) && !matches(keep, &name, &budget))
            array_push(&dropped, i);
    }
    for (uint32_t i = 0; i < dropped.count && budget >= 0; i++)
        builder_prune_function(builder, dropped.items[i]);
    free(dropped.items);
    buffer_free(&name.bare);
    if (budget < 0)
        return error_set(error, "its pattern would take too long");
    return true;
}

void drop_frames(struct builder *builder, struct text drop, struct text keep, uint64_t size)
{
    if (drop.length == 0)
        return;
    const uint64_t bytes = MIN_OF(size + FEWEST_BYTES, MOST_BYTES),
                   names = builder_profile(builder)->functions.count;
    int64_t budget = (int64_t)(STEPS_PER_BYTE * bytes + STEPS_PER_NAME * names);
    struct error error = {0};
    struct automaton dropping = {0}, keeping = {0};
    if (!automaton_compile(&dropping, drop, &budget, &error) ||
        !automaton_compile(&keeping, keep, &budget, &error) ||
        !prune_matches(builder, &dropping, &keeping, budget, &error))
        builder_note_as(builder, NOTE_ASIDE,
                        "The file asks for some frames to be dropped, but they are shown: %s.",
                        error.message);
    automaton_free(&dropping);
    automaton_free(&keeping);
}
