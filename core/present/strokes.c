#include "core/present/strokes.h"

#include "core/model/measures.h"
#include "core/runtimes/clues.h"
#include "core/text/number.h"

enum { EIGHTHS = 8 };

static double layer_of(const struct plot *plot, const struct chart_cell *cell, int part, int category)
{
    const bool is_left_out = (part == OTHER_PART && plot->shows_only_selected) ||
                             (category == CATEGORY_WAITING && plot->waiting_is_flat);
    return is_left_out ? 0 : cell->of[part][category];
}

static double height_of(const struct plot *plot, const struct chart_cell *cell)
{
    double height = 0;
    for (int part = 0; part < CHART_PARTS; part++)
        for (int category = 0; category < CATEGORY_COUNT; category++)
            height += layer_of(plot, cell, part, category);
    return height;
}

struct plot plot_of(const struct profile *profile, uint32_t metric, const struct chart *chart, uint32_t lane,
                    bool ascii)
{
    struct plot plot = {chart_row(chart, lane),
                        effective_kind(profile, metric) == METRIC_WALL && profile->times.base == BY_CLOCK,
                        .rows = 1, .ascii = ascii};
    for (uint32_t i = 0; i < chart->axis.count; i++)
        plot.scale = fmax(plot.scale, height_of(&plot, &plot.cells[i]));
    return plot;
}

static const char *glyph_of(int eighths, bool ascii)
{
    static const char *const blocks[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const letters[] = {" ", "_", ".", ".", ":", ":", "|", "#", "#"};
    return (ascii ? letters : blocks)[MAX_OF(MIN_OF(eighths, EIGHTHS), 0)];
}

/* Of the layers that lie between those two heights. */
static void find_colour(struct stroke *stroke, const struct plot *plot, const struct chart_cell *cell,
                        struct span heights)
{
    double bottom = 0, of_parts[CHART_PARTS] = {0}, of_categories[CATEGORY_COUNT] = {0};
    for (int part = 0; part < CHART_PARTS; part++) {
        for (int category = CATEGORY_COUNT - 1; category >= 0; category--) {
            const double top = bottom + layer_of(plot, cell, part, category);
            const double inside = fmax(fmin(top, heights.end) - fmax(bottom, heights.begin), 0);
            of_parts[part] += inside;
            of_categories[category] += inside;
            if (of_categories[category] > of_categories[stroke->category])
                stroke->category = (enum category)category;
            bottom = top;
        }
    }
    stroke->is_selected = of_parts[SELECTED_PART] >= of_parts[OTHER_PART];
}

struct stroke plot_stroke(const struct plot *plot, uint32_t column, int row)
{
    const struct chart_cell *cell = &plot->cells[column];
    const double height = height_of(plot, cell), per_row = fmax(plot->scale, height) / plot->rows;
    struct stroke stroke = {" ", CATEGORY_WAITING};
    if (height > 0) {
        /* Whatever ran can be seen, and a gap at the top parts one chart from the next. */
        const double eighths = round(height / (per_row * plot->rows) * (plot->rows * EIGHTHS - 1));
        stroke.glyph = glyph_of((int)fmax(eighths, 1) - row * EIGHTHS, plot->ascii);
        find_colour(&stroke, plot, cell, (struct span){row * per_row, (row + 1) * per_row});
    } else if (row == 0 && !plot->shows_only_selected && chart_cell_total(cell) > 0) {
        stroke.glyph = glyph_of(1, plot->ascii);
        stroke.is_selected = chart_part_total(cell, SELECTED_PART) >= chart_part_total(cell, OTHER_PART);
    }
    return stroke;
}

void add_activity(struct buffer *to, const struct profile *profile, uint32_t id, double weight, double step)
{
    const struct metric *metric = &profile->metrics.items[id];
    const bool is_time = metric->unit == UNIT_NANOSECONDS && metric->kind != METRIC_OTHER;
    /* A sample at the edge of a column may stand for time in the next. */
    const bool is_estimate =
        metric->is_estimate || (is_time && times_are_sampled(&profile->times, &metric->tracks));
    buffer_add_string(to, is_estimate ? "~" : "");
    if (is_time) {
        number_rate(to, weight / step);
        buffer_add_string(to, metric->kind == METRIC_CPU ? " cores" : " threads");
        return;
    }
    number_in_unit(to, measure_is_census(metric) ? weight / step : weight, metric->unit);
    if (metric->unit != UNIT_NANOSECONDS && metric->unit != UNIT_BYTES)
        buffer_printf(to, " %s", metric->name);
}
