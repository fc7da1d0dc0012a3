#include "tui/panes/finding.h"

/* Shortening a name takes far longer than searching it, so past this many the name's own grade is trusted. */
enum { MOST_SHORTENED = 500 };

struct finding {
    const struct pane *pane;
    const struct view *view;
    const struct search *search;
    unsigned shortened;
};

bool find_in_text(const struct search *search, struct text text, struct text *found)
{
    if (search->mode == SEARCH_PATTERN || (!search->finder.pattern && !search->is_by_field))
        return finder_find(&search->finder, text, found);
    struct finder literal = finder_of_literal(buffer_text(&search->text));
    const bool is_found = finder_find(&literal, text, found);
    finder_free(&literal);
    return is_found;
}

static bool shows_match(const struct finding *finding, uint32_t row)
{
    const struct pane *pane = finding->pane;
    const struct row shown = row_new(finding->view, pane_function_at(pane, row));
    struct buffer label = {0};
    add_row_label(&label, finding->view, &shown,
                  pane->label_columns - MIN_OF(pane_lead(pane, row), pane->label_columns), false);
    const bool is_shown = finder_find(&finding->search->finder, buffer_text(&label), NULL);
    buffer_free(&label);
    return is_shown;
}

static enum match_grade grade_of(struct finding *finding, uint32_t row)
{
    if (!pane_lists_functions(finding->pane) || finding->search->is_by_field)
        return finding->search->best;
    const enum match_grade grade =
        search_grade(finding->search, finding->view, pane_function_at(finding->pane, row));
    if (grade > MATCH_PART || finding->shortened++ >= MOST_SHORTENED)
        return grade;
    return shows_match(finding, row) ? MATCH_PART : MATCH_HIDDEN;
}

static bool row_matches(const struct pane *pane, const struct search *search, uint32_t row)
{
    if (pane->ops->text_at)
        return find_in_text(search, pane->ops->text_at(pane, row), NULL);
    return search_matches(search, pane_function_at(pane, row));
}

/* Whether the row is worth a closer look, when one that is as good as a part has been found. */
static bool may_beat_part(const struct finding *finding, uint32_t row)
{
    return finding->search->grades &&
           finding->search->grades[pane_function_at(finding->pane, row)] > MATCH_PART;
}

bool pane_find(struct pane *pane, const struct view *view, const struct search *search,
               struct seeking seeking)
{
    const uint64_t count = pane->list.count;
    struct finding finding = {pane, view, search};
    struct task task = view_task(view, "searching");
    uint32_t best = NO_ID;
    enum match_grade best_grade = MATCH_HIDDEN;
    for (uint64_t i = 0;
         i < count && (best == NO_ID || best_grade < search->best) && task_goes_on(&task, ROW_STEPS); i++) {
        const uint64_t step = seeking.is_first ? i : i + 1;
        const uint32_t row =
            (uint32_t)((pane->list.cursor + (seeking.is_backward ? count - step : step)) % count);
        if (!row_matches(pane, search, row) || (best_grade >= MATCH_PART && !may_beat_part(&finding, row)))
            continue;
        const enum match_grade grade = seeking.is_first ? grade_of(&finding, row) : search->best;
        if (best == NO_ID || grade > best_grade) {
            best = row;
            best_grade = grade;
        }
    }
    if (best == NO_ID || task.is_cancelled)
        return false;
    list_jump(&pane->list, best);
    pane_moved(pane, NO_COLUMN);
    return true;
}
