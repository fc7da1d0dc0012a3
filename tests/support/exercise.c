#include "tests/support/exercise.h"

#include "core/merge/combine.h"
#include "core/model/invariants.h"
#include "formats/write/report.h"
#include "tui/browser/layout.h"

/* Between them these use every pane, query and filter, and none writes a file. */
static const char tour[] =
    "j\r<<>>>/a\rn&e\r\x1bsR=cj\r(TlE/i\r?m\rNCiErivjjl\rj-EiLjSjjjjj\rSdtj\ruumfjxjdMU%:hide a|e\r2\r"
    "UojoMBjx<Sj\rPf\r\x0fuBTv&file:a\rMB\rB/package:a\rUSa.A.\r}\r>IaTjIUW.%jl+v3ldW$fBWjf";

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void require_unbroken(const char *invariant)
{
    if (invariant)
        fprintf(stderr, "it does not hold that %s\n", invariant);
    require(!invariant);
}

/* Not every profile can take every filter. */
static void check_filtered(const struct profile *profile, struct filter filter)
{
    struct error error = {0};
    struct view *view = view_new(profile, profile->metrics.count - 1, &filter, 1, NULL, &error);
    require(view || error_is_set(&error));
    if (view)
        require_unbroken(totals_broken_invariant(view->totals, view->profile, &view->selection));
    if (view && view->ungrouped)
        require_unbroken(profile_broken_invariant(view->profile));
    view_free(view);
}

void exercise_report(const struct report_kind *kind, const struct view *view)
{
    char *text = NULL;
    size_t length = 0;
    struct error error = {0};
    FILE *file = open_memstream(&text, &length);
    static const char *const none[] = {NULL};
    require(report_write(kind, view, &(struct report_options){.code = {none}}, file, NULL, &error) ||
            error_is_set(&error));
    fclose(file);
    for (size_t i = 0; i < length && !kind->is_binary; i++)
        require(text[i] == '\n' || ((unsigned char)text[i] >= ' ' && text[i] != 0x7f));
    free(text);
}

static void browse_tour(struct view *view)
{
    const char *const none[] = {NULL};
    struct keymap keymap;
    keymap_init(&keymap, text_of("vi"));
    const struct settings settings = {&keymap, {none}, none, false};
    struct browser *browser = browser_new(view, &settings);
    layout_resize(browser, 80, 24);
    for (const char *key = tour; *key; key++)
        browser_press(browser, (unsigned char)*key);
    browser_free(browser);
    keymap_free(&keymap);
}

static void exercise(struct profile *profile, bool browses, const struct error *cause)
{
    require(profile || error_is_set(cause));
    if (!profile)
        return;
    require_unbroken(profile_broken_invariant(profile));
    check_filtered(profile, (struct filter){FILTER_HIDE, SUBJECT_LIBRARY});
    check_filtered(profile, (struct filter){FILTER_HIDE, SUBJECT_INLINED});
    check_filtered(profile, (struct filter){FILTER_FOCUS, SUBJECT_CATEGORY, CATEGORY_PROGRAM});
    check_filtered(profile, (struct filter){FILTER_DROP, SUBJECT_TIME, .text = "0.01-1"});
    check_filtered(profile,
                   (struct filter){FILTER_GROUP, .id = FIELD_PACKAGE + profile->functions.count % 3});
    struct error error = {0};
    struct view *view = view_new(profile, profile->default_metric, NULL, 0, NULL, &error);
    for (const struct report_kind *kind = report_kinds; kind->name; kind++)
        exercise_report(kind, view);
    if (browses)
        browse_tour(view);
    else
        view_free(view);
    profile_free(profile);
}

bool exercise_file(const char *path, const struct load_options *options)
{
    struct error error = {0};
    struct profile *pair[] = {load_profile(path, options, &error), NULL};
    if (!pair[0]) {
        require(error_is_set(&error));
        return false;
    }
    /* Each file gets only some of the slow parts, so that the fuzzer spends its time on new files. */
    const uint32_t choice = pair[0]->strings.entries.count % 8;
    const bool browses = pair[0]->functions.count % 5 == 2;
    pair[1] = choice < 2 ? load_profile(path, options, &error) : NULL;
    if (!pair[1])
        exercise(pair[0], browses, &error);
    else if (choice == 0)
        exercise(profile_merge(pair, 2, NULL, NULL, &error), browses, &error);
    else
        exercise(profile_compare(pair[0], pair[1], NULL, NULL, &error), browses, &error);
    return true;
}
