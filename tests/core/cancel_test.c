/* Every long query, cancelled at each of its reports in turn, and run in one, two and five parts. */
#include "core/present/blame.h"
#include "core/present/search.h"
#include "core/present/tables.h"
#include "core/query/flame.h"
#include "core/query/labels.h"
#include "core/query/prepare.h"
#include "core/query/sharing.h"
#include "core/query/trail.h"
#include "formats/read/common/metrics.h"
#include "tests/support/views.h"

/* A view, with all that queries keep. */
struct session {
    struct view view;
    struct table table;
    struct search search;
    struct trail trail;
    struct tree *tree;
    flame boxes;
};

/* Adds its answer, and returns false if it gave nothing. */
typedef bool query(struct session *session, struct buffer *answer);

static void add_cost(struct buffer *to, uint32_t id, struct cost cost)
{
    buffer_printf(to, "%u=%a,%a ", (unsigned)id, cost.on[AFTER], cost.on[BEFORE]);
}

static bool add_id(struct buffer *to, uint32_t id)
{
    buffer_printf(to, "%u ", (unsigned)id);
    return id != NO_ID;
}

/* Opens the whole tree to do so. */
static void add_tree(struct buffer *to, struct tree *tree)
{
    uint32_t node = TREE_ROOT;
    do {
        add_cost(to, tree_node(tree, node)->function, tree_node(tree, node)->total);
        add_cost(to, tree_node(tree, node)->depth, tree_node(tree, node)->self);
        const struct range children = tree_children(tree, node);
        node = range_length(children) ? children.begin : tree_past(tree, node);
    } while (node != TREE_ROOT);
}

/* All but the tree, which may have grown. */
static void add_state(struct buffer *to, const struct session *session)
{
    buffer_printf(to, "by %d, %u match '%.*s', at %u, %u boxes: ", session->table.sorted_by,
                  (unsigned)session->search.count, TEXT_ARGS(buffer_text(&session->search.text)),
                  (unsigned)session->trail.at, (unsigned)session->boxes.count);
    for (uint32_t i = 0; i < session->table.items.count; i++)
        add_id(to, session->table.items.items[i]);
    for (uint32_t i = 0; i < session->trail.functions.count; i++)
        add_id(to, session->trail.functions.items[i]);
    for (uint32_t i = 0; i < session->boxes.count; i++)
        buffer_printf(to, "%a-%a ", session->boxes.items[i].left, session->boxes.items[i].right);
}

static void session_start(struct session *session, const struct view *view)
{
    *session = (struct session){*view};
    flat_table(&session->table, &session->view, NULL);
    search_set(&session->search, &session->view, text_of("a"), SEARCH_EITHER);
    session->tree = tree_new(&session->view, CALLEES, NO_ID);
    flame_lay_out(&session->boxes, session->tree, TREE_ROOT, 80, 1);
    trail_start(&session->trail, function_named(view->profile, "main"));
    trail_step(&session->trail, &session->view, CALLEES);
}

static void session_end(struct session *session)
{
    table_free(&session->table);
    search_free(&session->search);
    trail_free(&session->trail);
    tree_free(session->tree);
    free(session->boxes.items);
}

/* ---- The queries ---- */

static bool sort_by_name(struct session *session, struct buffer *answer)
{
    (void)answer;
    return table_sort(&session->table, SORTED_BY_NAME);
}

static bool sort_by_total(struct session *session, struct buffer *answer)
{
    (void)answer;
    return table_sort(&session->table, 2);
}

static bool search_anew(struct session *session, struct buffer *answer)
{
    (void)answer;
    return search_set(&session->search, &session->view, text_of("e"), SEARCH_EITHER);
}

static bool describe_search(struct session *session, struct buffer *answer)
{
    return search_describe(&session->search, &session->view, answer);
}

static bool invert_tree(struct session *session, struct buffer *answer)
{
    struct tree *tree = tree_new(&session->view, CALLERS, NO_ID);
    if (!tree)
        return false;
    for (uint32_t i = 0; i < tree->nodes.count; i++)
        add_cost(answer, tree_node(tree, i)->function, tree_node(tree, i)->total);
    tree_free(tree);
    return true;
}

static bool add_node(struct buffer *answer, const struct tree *tree, uint32_t node)
{
    if (node != NO_ID)
        add_cost(answer, tree_node(tree, node)->function, tree_node(tree, node)->total);
    return node != NO_ID;
}

static bool find_in_tree(struct session *session, struct buffer *answer)
{
    return add_node(answer, session->tree,
                    tree_find(session->tree, TREE_ROOT, session->search.functions, true));
}

static bool find_heaviest_leaf(struct session *session, struct buffer *answer)
{
    return add_node(answer, session->tree, tree_heaviest_leaf(session->tree, TREE_ROOT));
}

static bool follow_path(struct session *session, struct buffer *answer)
{
    return add_node(answer, session->tree, tree_follow(session->tree, &session->trail.functions));
}

static bool lay_out_flame(struct session *session, struct buffer *answer)
{
    (void)answer;
    return flame_lay_out(&session->boxes, session->tree, TREE_ROOT, 80, 3);
}

static bool look_along_trail(struct session *session, struct buffer *answer)
{
    return add_id(answer, trail_next(&session->trail, &session->view, CALLEES));
}

static bool walk_far(struct session *session, struct buffer *answer)
{
    return add_id(answer, trail_walk(&session->trail, &session->view, CALLEES, 99));
}

static bool list_labels(struct session *session, struct buffer *answer)
{
    struct dictionary pools = {0};
    const label_list labels = view_labels(&session->view, &pools);
    for (uint32_t i = 0; i < labels.count; i++) {
        buffer_printf(answer, "%s %s ", labels.items[i].label.key, labels.items[i].label.value);
        add_cost(answer, i, labels.items[i].total);
    }
    free(labels.items);
    dictionary_free(&pools);
    return labels.count > 0;
}

static bool find_blame(struct session *session, struct buffer *answer)
{
    struct blame blame;
    struct task task = view_task(&session->view, "blaming");
    struct owners *owners = owners_find(&session->view, &task);
    blame_find(&blame, &session->view, owners, &task);
    for (uint32_t i = 0; i < session->view.profile->functions.count; i++)
        add_cost(answer, i, owners->costs[i]);
    owners_free(owners);
    for (int category = 0; category < CATEGORY_COUNT; category++) {
        const struct category_blame *its = &blame.categories[category];
        for (int i = 0; i < MOST_BLAMED; i++) {
            add_cost(answer, its->entries[i].function, its->entries[i].cost);
            add_cost(answer, its->owners[i].function, its->owners[i].cost);
        }
    }
    return !task.is_cancelled;
}

static bool add_view(struct session *session, const struct filter *filters, uint32_t count,
                     struct buffer *answer)
{
    struct error error = {0};
    struct view *view = view_new(session->view.profile, session->view.profile->default_metric, filters, count,
                                 session->view.progress, &error);
    if (!view) {
        cr_assert_eq(error.kind, ERROR_CANCELLED);
        return false;
    }
    for (uint32_t i = 0; i < view->profile->functions.count; i++) {
        add_cost(answer, view->sharing ? view->sharing[i].total : 0, view->totals->functions[i].total);
        add_cost(answer, totals_arc_count(view->totals, i, CALLERS), view->totals->functions[i].self);
    }
    for (uint32_t i = 0; i < view->totals->arcs.count; i++)
        add_cost(answer, view->totals->arcs.items[i].callee, view->totals->arcs.items[i].total);
    view_free(view);
    return true;
}

static bool hide_and_group(struct session *session, struct buffer *answer)
{
    static const struct filter filters[] = {
        {FILTER_DISOWN, SUBJECT_PATTERN, .text = "^(a|evaluate|parse_atom)$"},
        {FILTER_HIDE, SUBJECT_LIBRARY},
        {FILTER_HIDE, SUBJECT_PATTERN, .text = "file:none"},
        {FILTER_GROUP, .id = FIELD_PACKAGE},
    };
    return add_view(session, filters, COUNT_OF(filters), answer);
}

static bool filter_anew(struct session *session, struct buffer *answer)
{
    static const struct filter filters[] = {
        {FILTER_HIDE, SUBJECT_LIBRARY},
        {FILTER_DROP, SUBJECT_LABEL, .text = "thread=t1"},
        {FILTER_DROP, SUBJECT_CATEGORY, CATEGORY_ALLOCATOR},
        {FILTER_FOCUS, SUBJECT_PATTERN, .text = "a|b"},
    };
    return add_view(session, filters, profile_has(session->view.profile, HAS_STACKS) ? COUNT_OF(filters) : 1,
                    answer);
}

static query *const queries[] = {
    sort_by_name,     sort_by_total, search_anew,        describe_search, invert_tree,
    find_in_tree,     filter_anew,   find_heaviest_leaf, follow_path,     lay_out_flame,
    look_along_trail, walk_far,      find_blame,         hide_and_group,
};

/* ---- Cancelling them ---- */

static bool report(void *countdown, const char *doing, double fraction)
{
    if (!doing)
        cr_assert_fail("a report does not say what is being done");
    return count_down(countdown, doing, fraction);
}

/* Asks, cancels at that report unless it is 0, and if that stopped the query asks again. Gives the answer
 * with all that is kept afterwards, and returns whether the query was stopped. */
static bool ask(const struct view *view, query *query, struct progress progress, uint32_t cancels_at,
                struct buffer *answer)
{
    struct session session;
    struct countdown countdown = {0, cancels_at};
    struct buffer before = {0}, after = {0};
    session_start(&session, view);
    add_state(&before, &session);
    progress.report = report;
    progress.context = &countdown;
    session.view.progress = &progress;
    buffer_cut(answer, 0);
    const bool is_stopped = !query(&session, answer);
    cr_assert_eq(is_stopped, cancels_at > 0 && countdown.reports >= cancels_at);
    if (is_stopped) {
        cr_assert_eq(countdown.reports, cancels_at, "it went on after being cancelled");
        add_state(&after, &session);
        cr_assert_str_eq(buffer_string(&after), buffer_string(&before));
        buffer_cut(answer, 0);
        cr_assert(query(&session, answer));
    }
    session.view.progress = NULL;
    add_state(answer, &session);
    add_tree(answer, session.tree);
    session_end(&session);
    buffer_free(&before);
    buffer_free(&after);
    return is_stopped;
}

static void cancel_at_every_report(const struct view *view, query *query, struct progress progress)
{
    struct buffer wanted = {0}, got = {0};
    ask(view, query, (struct progress){0}, 0, &wanted);
    uint32_t cancels_at = 0;
    for (bool is_stopped = true; is_stopped;) {
        is_stopped = ask(view, query, progress, ++cancels_at, &got);
        cr_assert_str_eq(buffer_string(&got), buffer_string(&wanted), "cancelled at %u",
                         (unsigned)cancels_at);
    }
    cr_expect_gt(cancels_at, 1, "it never reported");
    buffer_free(&wanted);
    buffer_free(&got);
}

/* Its values are quarters, whose sums are exact in any order. */
static const struct view *view_of_stacks(uint32_t samples)
{
    static const char *const names[] = {"main", "a", "b", "malloc", "a_long_name_1", "a_long_name_2", "e"};
    struct builder *builder = builder_new(NULL);
    builder_describe(builder, "stacks", "folded", "");
    const uint32_t metric = builder_metric(builder, metric_named(text_of("samples"), UNIT_PLAIN));
    uint64_t seed = 11;
    id_list frames = {0};
    for (uint32_t i = 0; i < samples; i++) {
        const struct label_spec label = {text_of("thread"), text_of(format_string("t%u", (unsigned)i % 3))};
        frames.count = 0;
        for (uint32_t depth = 0; depth < 1 + i % 7; depth++) {
            const char *name = names[depth ? random_below(&seed, COUNT_OF(names)) : 0];
            array_push(&frames, builder_frame(builder, (struct frame_spec){.function.name = text_of(name)}));
        }
        const uint32_t sample =
            builder_sample(builder, &frames, ROOT_FIRST, builder_labels(builder, &label, 1));
        builder_add_value(builder, sample, metric, (1 + random_below(&seed, 99)) / 4.0);
    }
    free(frames.items);
    return view_of(keep_profile(prepare_profile(builder, NULL, &(struct error){0})), NULL);
}

static void cancel_every_query(const struct view *view, struct progress progress)
{
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        cancel_at_every_report(view, queries[i], progress);
    if (profile_has(view->profile, HAS_STACKS))
        cancel_at_every_report(view, list_labels, progress);
}

Test(cancel, a_query_of_stacks_leaves_no_trace)
{
    cancel_every_query(view_of_stacks(40), (struct progress){.parts = 1, .steps_per_report = 1});
}

Test(cancel, a_query_of_arcs_leaves_no_trace)
{
    cancel_every_query(view_of(load_example("calc.gprof.txt"), NULL),
                       (struct progress){.parts = 1, .steps_per_report = 1});
}

Test(cancel, two_or_five_parts_give_the_answers_of_one)
{
    const struct view *view = view_of_stacks(150);
    cancel_every_query(view, (struct progress){.parts = 2, .steps_per_report = 100});
    cancel_every_query(view, (struct progress){.parts = 5, .steps_per_report = 100});
}
