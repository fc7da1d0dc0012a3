/* Time cut into columns of equal length, whose edges are round figures. */
#ifndef NCPROF_CORE_QUERY_AXIS_H
#define NCPROF_CORE_QUERY_AXIS_H

#include "core/model/profile.h"

struct axis {
    double step;
    double first; /* the number of the first column, counted from the start of the run */
    uint32_t count;
};

/* The shortest step that the metric's samples can fill. */
double axis_least_step(const struct profile *profile, uint32_t id);

/* The next figure with two significant digits, or for dumps the next whole one. */
double axis_round_step(double step, enum timebase base);

/* The next figure that is 1, 2 or 5 times a power of ten, and so is easy to read and to type. */
double axis_plain_step(double least);

/* How many columns of that step hold the whole run. */
double axis_columns_in_run(const struct times *times, double step);

/* The whole run in at most so many columns. */
struct axis axis_of_run(const struct profile *profile, uint32_t metric, uint32_t most);

static inline struct span axis_span(struct axis axis, struct range columns)
{
    return (struct span){(axis.first + columns.begin) * axis.step, (axis.first + columns.end) * axis.step};
}

static inline struct span axis_column(struct axis axis, uint32_t column)
{
    return axis_span(axis, (struct range){column, column + 1});
}

static inline struct span axis_whole(struct axis axis)
{
    return axis_span(axis, (struct range){0, axis.count});
}

/* The nearest, for a time outside it. */
static inline uint32_t axis_column_at(struct axis axis, double time)
{
    const double column = time / axis.step - axis.first;
    return column < 0 ? 0 : (uint32_t)MIN_OF(column, axis.count - 1);
}

/* The part of a piece's weight that lies in a column, from that of its beginning to that of its end. */
static inline double axis_part(struct axis axis, struct timed_piece piece, uint32_t column)
{
    if (piece.span.end == piece.span.begin)
        return piece.weight;
    const struct span edges = axis_column(axis, column);
    const double inside = MIN_OF(piece.span.end, edges.end) - MAX_OF(piece.span.begin, edges.begin);
    return piece.weight * inside / (piece.span.end - piece.span.begin);
}

#endif
