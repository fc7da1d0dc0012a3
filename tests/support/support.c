#include "tests/support/support.h"

#include <ftw.h>
#include <stdio.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#include "core/model/invariants.h"

struct kept {
    void *thing;
    void (*release)(void *);
};

static ARRAY(struct kept) kept;

_Noreturn void alloc_failed(void)
{
    abort();
}

static void release_all(void)
{
    while (kept.count--)
        kept.items[kept.count].release(kept.items[kept.count].thing);
    free(kept.items);
}

void *keep(void *thing, void (*release)(void *))
{
    if (!kept.items)
        atexit(release_all);
    array_push(&kept, (struct kept){thing, release});
    return thing;
}

const char *format_string(const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    return text.bytes ? keep(text.bytes, free) : "";
}

const char *data_path(const char *name)
{
    return format_string("%s/tests/data/%s", SOURCE_DIR, name);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void remove_folder(void *path)
{
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    static char folder[32];
    if (!*folder) {
        snprintf(folder, sizeof folder, "/tmp/ncprof-test-XXXXXX");
        cr_assert_not_null(mkdtemp(folder));
        keep(folder, remove_folder);
    }
    return format_string("%s/%s", folder, name);
}

const char *scratch_file(const char *name, struct text contents)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    cr_assert_not_null(file);
    fwrite(contents.length ? contents.start : "", 1, contents.length, file);
    cr_assert_eq(fclose(file), 0);
    return path;
}

struct text file_contents(const char *path)
{
    FILE *file = fopen(path, "rb");
    cr_assert_not_null(file, "cannot open %s", path);
    struct buffer contents = {0};
    char block[4096];
    for (size_t length; (length = fread(block, 1, sizeof block, file)) > 0;)
        buffer_add(&contents, (struct text){block, length});
    fclose(file);
    keep(contents.bytes, free);
    return buffer_text(&contents);
}

struct text joined(struct text first, struct text second)
{
    struct buffer both = {0};
    buffer_add(&both, first);
    buffer_add(&both, second);
    keep(both.bytes, free);
    return buffer_text(&both);
}

struct text repeated(const char *piece, size_t count, const char *end)
{
    struct buffer text = {0};
    while (count--)
        buffer_add_string(&text, piece);
    buffer_add_string(&text, end);
    keep(text.bytes, free);
    return buffer_text(&text);
}

struct text packed_by_gzip(struct text text)
{
    gzFile file = gzopen(scratch_path("by-gzip"), "wb1");
    gzwrite(file, text.start, (unsigned)text.length);
    gzclose(file);
    return file_contents(scratch_path("by-gzip"));
}

struct text packed_by_zstd(struct text text)
{
    const size_t room = ZSTD_compressBound(text.length);
    char *packed = keep(alloc(room, 1), free);
    return (struct text){packed, ZSTD_compress(packed, room, text.start, text.length, 1)};
}

static void release_profile(void *profile)
{
    profile_free(profile);
}

static void assert_unbroken(const char *invariant)
{
    cr_assert_null(invariant, "it does not hold that %s", invariant);
}

const struct profile *keep_profile(struct profile *profile)
{
    if (profile)
        assert_unbroken(profile_broken_invariant(profile));
    return keep(profile, release_profile);
}

const struct profile *load_path(const char *path, const struct load_options *options)
{
    struct error error = {0};
    struct profile *profile = load_profile(path, options ? options : &(struct load_options){0}, &error);
    cr_assert_not_null(profile, "%s", error.message);
    return keep_profile(profile);
}

const struct profile *load_data(const char *name)
{
    return load_path(data_path(name), NULL);
}

const struct profile *load_bytes(struct text bytes)
{
    return load_path(scratch_file("input", bytes), NULL);
}

const struct profile *load_text(const char *text)
{
    return load_bytes(text_of(text));
}

const char *load_error(struct text contents, const struct load_options *options)
{
    struct error error = {0};
    struct profile *profile =
        load_profile(scratch_file("input", contents), options ? options : &(struct load_options){0}, &error);
    cr_assert_null(profile, "it loaded");
    return format_string("%s", error.message);
}

static void release_view(void *view)
{
    view_free(view);
}

static const struct view *make_view(const struct profile *profile, uint32_t metric,
                                    const struct filter *filters, uint32_t count)
{
    struct error error = {0};
    cr_assert_neq(metric, NO_ID, "no such metric");
    struct view *view = view_new(profile, metric, filters, count, NULL, &error);
    cr_assert_not_null(view, "%s", error.message);
    assert_unbroken(profile_broken_invariant(profile));
    if (view && view->own_totals)
        assert_unbroken(totals_broken_invariant(view->totals, view->profile, &view->selection));
    return keep(view, release_view);
}

const struct view *view_of(const struct profile *profile, const char *metric)
{
    return make_view(
        profile, metric ? profile_find_metric(profile, text_of(metric)) : profile->default_metric, NULL, 0);
}

const struct view *view_filtered(const struct profile *profile, const struct filter *filters, uint32_t count)
{
    return make_view(profile, profile->default_metric, filters, count);
}

static uint32_t find_function(const struct profile *profile, const char *name)
{
    for (uint32_t i = 0; i < profile->functions.count; i++)
        if (strcmp(profile_function(profile, i)->name, name) == 0)
            return i;
    return NO_ID;
}

double total_labelled(const struct profile *profile, const char *label)
{
    const struct filter filter = {.verb = FILTER_FOCUS, .subject = SUBJECT_LABEL, .text = label};
    return view_filtered(profile, &filter, 1)->totals->selected.on[AFTER];
}

uint32_t function_named(const struct profile *profile, const char *name)
{
    cr_assert(has_function(profile, name), "no function is named %s", name);
    return find_function(profile, name);
}

const struct function *named(const struct profile *profile, const char *name)
{
    return profile_function(profile, function_named(profile, name));
}

bool has_function(const struct profile *profile, const char *name)
{
    return find_function(profile, name) != NO_ID;
}

bool has_note(const struct profile *profile, const char *words)
{
    for (uint32_t i = 0; i < profile->notes.count; i++)
        if (strstr(profile->notes.items[i].text, words))
            return true;
    return false;
}

bool has_label(const struct profile *profile, const char *key, const char *value)
{
    for (uint32_t i = 0; i < profile->labels.count; i++)
        if (strcmp(profile->labels.items[i].key, key) == 0 &&
            strcmp(profile->labels.items[i].value, value) == 0)
            return true;
    return false;
}

double run_total(const struct view *view)
{
    return view->metric->total.on[AFTER];
}

double self_of(const struct view *view, const char *name)
{
    return view->totals->functions[function_named(view->profile, name)].self.on[AFTER];
}

double total_of(const struct view *view, const char *name)
{
    return view->totals->functions[function_named(view->profile, name)].total.on[AFTER];
}

double calls_of(const struct view *view, const char *name)
{
    return view_calls(view, function_named(view->profile, name)).on[AFTER];
}

const struct arc_totals *find_arc(const struct view *view, const char *caller, const char *callee)
{
    for (uint32_t i = 0; i < view->totals->arcs.count; i++) {
        const struct arc_totals *arc = &view->totals->arcs.items[i];
        if (strcmp(profile_function(view->profile, arc->caller)->name, caller) == 0 &&
            strcmp(profile_function(view->profile, arc->callee)->name, callee) == 0)
            return arc;
    }
    return NULL;
}

static struct arc_totals need_arc(const struct view *view, const char *caller, const char *callee)
{
    const struct arc_totals *arc = find_arc(view, caller, callee);
    cr_assert_not_null(arc, "no arc from %s to %s", caller, callee);
    return arc ? *arc : (struct arc_totals){0};
}

double arc_total(const struct view *view, const char *caller, const char *callee)
{
    return need_arc(view, caller, callee).total.on[AFTER];
}

double arc_calls(const struct view *view, const char *caller, const char *callee)
{
    return need_arc(view, caller, callee).calls.on[AFTER];
}

bool count_down(void *context, const char *doing, double fraction)
{
    struct countdown *countdown = context;
    (void)doing;
    if (fraction < 0 || fraction > 1)
        cr_assert_fail("progress is reported as %g", fraction);
    return ++countdown->reports != countdown->cancels_at;
}

uint32_t random_below(uint64_t *seed, uint32_t limit)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((*seed >> 33) % limit);
}

void check_figure(double got, double wanted, double tolerance, const char *what, int line)
{
    const bool right = is_known(wanted) ? fabs(got - wanted) <= tolerance : !is_known(got);
    cr_expect(right, "line %d: %s is %.17g, not %.17g", line, what, got, wanted);
}

void check_holds(const char *text, const char *part, bool wanted, int line)
{
    cr_expect((strstr(text, part) != NULL) == wanted, "line %d: '%s' is %s:\n%s", line, part,
              wanted ? "missing from" : "in", text);
}
