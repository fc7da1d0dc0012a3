#include "core/present/cells.h"

#include <inttypes.h>

#include "core/query/owners.h"
#include "core/text/escape.h"
#include "core/text/number.h"

enum { BAR_COLUMNS = 8 };

static struct cost ratio(struct cost a, struct cost b)
{
    for (int side = 0; side < SIDES; side++)
        a.on[side] = b.on[side] != 0 ? a.on[side] / b.on[side] : UNKNOWN;
    return a;
}

static bool is_of_self(enum quantity quantity)
{
    return quantity == QUANTITY_SELF || quantity == QUANTITY_SELF_PER_CALL;
}

/* As opposed to a count of calls, or a cost for each. */
static bool is_whole_cost(enum quantity quantity)
{
    return quantity == QUANTITY_SELF || quantity == QUANTITY_TOTAL || quantity == QUANTITY_CHILDREN ||
           quantity == QUANTITY_OWN;
}

static struct cost children_of(const struct row *row)
{
    struct cost children = row->total;
    for (int side = 0; side < SIDES; side++)
        children.on[side] =
            children.on[side] < row->self.on[side] ? 0 : children.on[side] - row->self.on[side];
    return children;
}

static struct cost raw_cost(const struct view *view, const struct row *row, enum quantity quantity)
{
    if (quantity == QUANTITY_CHILDREN)
        return children_of(row);
    if (quantity == QUANTITY_OWN && row->function != NO_ID)
        return view->owners->costs[row->function];
    return is_of_self(quantity) ? row->self : row->total;
}

/* The quantity on each side, through the scaling. */
static struct cost quantity_of(const struct view *view, const struct row *row, enum quantity quantity)
{
    switch (quantity) {
    case QUANTITY_CALLS:
        return ratio(row->calls, view->scaling.divisor);
    case QUANTITY_SELF_PER_CALL:
    case QUANTITY_TOTAL_PER_CALL:
        return ratio(raw_cost(view, row, quantity), row->calls);
    case QUANTITY_CALLS_PER_CALL:
        return ratio(row->calls, row->caller_calls);
    default:
        return view_scaled(view, raw_cost(view, row, quantity));
    }
}

static bool is_change(const struct view *view, const struct column *column)
{
    return profile_has(view->profile, HAS_TWO_SIDES) && column->form == FORM_FIGURE;
}

static enum side side_shown(const struct column *column)
{
    return column->form == FORM_BEFORE ? BEFORE : AFTER;
}

static double signed_value(const struct view *view, const struct row *row, const struct column *column)
{
    if (row->blank & QUANTITY_BIT(column->quantity))
        return UNKNOWN;
    if (column->form == FORM_SHARE || column->form == FORM_BAR)
        return ratio(raw_cost(view, row, column->quantity), row->whole).on[AFTER];
    const struct cost cost = quantity_of(view, row, column->quantity);
    if (is_change(view, column))
        return cost.on[AFTER] - cost.on[BEFORE];
    return cost.on[side_shown(column)];
}

static bool shows_estimate(const struct view *view, const struct row *row, const struct column *column)
{
    if (column->quantity == QUANTITY_CALLS || column->quantity == QUANTITY_CALLS_PER_CALL)
        return false;
    if (view->metric->is_estimate)
        return true;
    if (view->metric->lacks_callers && row->function != NO_ID && !is_of_self(column->quantity))
        return true;
    if (column->quantity == QUANTITY_TOTAL && column->form == FORM_SHARE)
        return row->share_is_estimate;
    if (column->quantity == QUANTITY_CHILDREN)
        return row->children_are_estimate;
    if (column->quantity == QUANTITY_OWN)
        return row->function != NO_ID && view->owners->guessed && view->owners->guessed[row->function];
    const unsigned sides = is_of_self(column->quantity) ? row->estimated.self : row->estimated.total;
    if (is_change(view, column))
        return sides != 0;
    return sides & SIDE_BIT(side_shown(column));
}

double cell_value(const struct view *view, const struct row *row, const struct column *column)
{
    const double value = signed_value(view, row, column);
    if (!is_change(view, column) || !is_known(value))
        return value;
    if (!is_whole_cost(column->quantity))
        return fabs(value);
    const double order = view_order(view, raw_cost(view, row, column->quantity));
    /* Noise in the user's code should not come before a real change in a library. */
    return column->quantity == QUANTITY_OWN && order < 0 ? UNKNOWN : order;
}

int cell_trend(const struct view *view, const struct row *row, const struct column *column)
{
    const double value = signed_value(view, row, column);
    if (!is_change(view, column) || !is_whole_cost(column->quantity) ||
        view_change_is_noise(view, raw_cost(view, row, column->quantity)))
        return 0;
    return (value > 0) - (value < 0);
}

static int bar_length(struct cost cost, struct cost whole, int steps)
{
    const double share = known_or(ratio(cost, whole).on[AFTER], 0);
    return (int)lround(fmin(fmax(share, 0), 1) * BAR_COLUMNS * steps);
}

static void add_bar(struct buffer *to, const struct row *row, struct cost cost, bool ascii)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    const int self = ascii ? 8 * bar_length(cost, row->whole, 1) : bar_length(cost, row->whole, 8);
    const int total = bar_length(row->total, row->whole, 1);
    for (int i = 0; i < BAR_COLUMNS; i++) {
        const int filled = MIN_OF(self - 8 * i, 8);
        /* A part of a block would leave a gap before the light ones. */
        const char *solid = i + 1 < total ? eighths[8] : eighths[MAX_OF(filled, 0)];
        if (filled >= 4 || (filled > 0 && i + 1 >= total))
            buffer_add_string(to, ascii ? "#" : solid);
        else if (i < total)
            buffer_add_string(to, ascii ? "." : "░");
        else
            buffer_add_string(to, " ");
    }
}

void add_amount(struct buffer *to, const struct view *view, double amount)
{
    if (view->scaling.by_share && is_known(amount))
        number_percent(to, amount);
    else
        number_in_unit(to, amount, view->metric->unit);
}

static void add_value(struct buffer *to, const struct view *view, const struct column *column, double value)
{
    if (column->quantity == QUANTITY_CALLS || column->quantity == QUANTITY_CALLS_PER_CALL)
        number_count(to, value);
    else if (column->form == FORM_SHARE)
        number_percent(to, value);
    else if (is_whole_cost(column->quantity))
        add_amount(to, view, value);
    else
        number_in_unit(to, value, view->metric->unit);
}

void cell_text(struct buffer *to, const struct view *view, const struct row *row, const struct column *column,
               bool ascii)
{
    const double value = signed_value(view, row, column);
    if (column->form == FORM_BAR) {
        add_bar(to, row, raw_cost(view, row, column->quantity), ascii);
        return;
    }
    if (!is_known(value)) {
        buffer_add_string(to, row->blank & QUANTITY_BIT(column->quantity) ? "" : "-");
        return;
    }
    if (shows_estimate(view, row, column))
        buffer_add_string(to, "~");
    if (is_change(view, column) && value > 0)
        buffer_add_string(to, "+");
    add_value(to, view, column, value);
    if (is_change(view, column) && is_whole_cost(column->quantity) &&
        view_change_is_noise(view, raw_cost(view, row, column->quantity)))
        buffer_add_string(to, "?");
    if (column->quantity == QUANTITY_CALLS && !profile_has(view->profile, HAS_TWO_SIDES) &&
        is_known(row->all_calls.on[AFTER])) {
        buffer_add_string(to, "/");
        number_count(to, ratio(row->all_calls, view->scaling.divisor).on[AFTER]);
    }
}

void add_share(struct buffer *to, const struct view *view, struct cost cost, bool is_estimate)
{
    const bool compares = profile_has(view->profile, HAS_TWO_SIDES);
    const double whole = view_scaled(view, view->metric->total).on[compares ? BEFORE : AFTER];
    const double share = whole != 0 ? view_figure(view, cost) / whole : UNKNOWN;
    if (!is_known(share)) {
        buffer_add_string(to, "-");
        return;
    }
    buffer_add_string(to, is_estimate || view->metric->is_estimate ? "~" : "");
    buffer_add_string(to, compares && share > 0 ? "+" : "");
    number_percent(to, share);
}

void add_index(struct buffer *to, const struct function *function)
{
    buffer_add_string(to, " [");
    number_exact(to, function->index);
    buffer_add_string(to, "]");
}

void add_function_name(struct buffer *to, const struct function *function, struct shortening how)
{
    struct buffer cycle = {0};
    if (function->flags & FUNCTION_CYCLE && strlen(function->name) > how.columns) {
        buffer_printf(&cycle, "<cycle %" PRIu32 ">", function->cycle_number);
        if (cycle.length > how.columns)
            buffer_splice(&cycle, 1, strlen("cycle "), text_of(""));
        shorten_end(to, buffer_text(&cycle), how.columns, how.ascii);
    } else {
        shorten(to, function->name, how);
    }
    buffer_free(&cycle);
}

static void add_standing(struct buffer *to, const struct function *function)
{
    if (function->flags & (FUNCTION_NEW | FUNCTION_GONE))
        buffer_add_string(to, function->flags & FUNCTION_NEW ? " new" : " gone");
}

static void add_cycle(struct buffer *to, const struct profile *profile, const struct function *function)
{
    if (function->cycle != NO_ID)
        buffer_printf(to, " <cycle %" PRIu32 ">", profile_function(profile, function->cycle)->cycle_number);
}

static void add_lasting_marks(struct buffer *to, const struct profile *profile,
                              const struct function *function, size_t columns)
{
    const size_t start = to->length;
    add_cycle(to, profile, function);
    const size_t cycle_length = to->length - start;
    add_index(to, function);
    add_standing(to, function);
    if (cycle_length > 0 && columns != SIZE_MAX &&
        plain_name_columns(function->name) + (to->length - start) > columns)
        buffer_splice(to, start, cycle_length, text_of(""));
}

void add_function_marks(struct buffer *to, const struct profile *profile, const struct function *function,
                        size_t columns)
{
    add_lasting_marks(to, profile, function, columns);
    buffer_add_string(to, is_only_inlined(function) ? INLINED_MARK : "");
}

/* An address says little without its module. */
static void add_module_of_address(struct buffer *marks, const struct function *function, size_t columns)
{
    struct buffer module = {0};
    if (!(function->flags & FUNCTION_UNNAMED) || !*function->module)
        return;
    buffer_add_string(&module, " in ");
    escape_text(&module, text_base_name(text_of(function->module)), true);
    if (strlen(function->name) + marks->length + module.length <= columns)
        buffer_splice(marks, text_find_byte(buffer_text(marks), ']') + 1, 0, buffer_text(&module));
    buffer_free(&module);
}

void add_row_label(struct buffer *to, const struct view *view, const struct row *row, size_t columns,
                   bool ascii)
{
    struct buffer part = {0};
    if (row->function == NO_ID) {
        escape_text(&part, row->text, ascii);
        shorten_end(to, buffer_text(&part), columns, ascii);
    } else {
        const struct function *function = profile_function(view->profile, row->function);
        add_lasting_marks(&part, view->profile, function, columns);
        add_module_of_address(&part, function, columns);
        add_function_name(to, function, (struct shortening){columns - MIN_OF(part.length, columns), ascii});
        buffer_add(to, buffer_text(&part));
    }
    buffer_free(&part);
}
