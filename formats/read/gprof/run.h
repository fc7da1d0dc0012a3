/* What a gprof report says of the run as a whole: the unit of its times, and their total. */
#ifndef NCPROF_FORMATS_READ_GPROF_RUN_H
#define NCPROF_FORMATS_READ_GPROF_RUN_H

#include "formats/read/gprof/rows.h"

/* A time and the percentage of the run that it is. */
struct share {
    double time, percent;
};

enum heading {
    HEADING_NONE,
    HEADING_FLAT,        /* above GNU's flat table */
    HEADING_GRANULARITY, /* above the call graph, and above BSD's flat table */
};

struct gprof_run {
    char unit[16];            /* gmon.out has room for no longer a one */
    int power;                /* of ten, from the tables' figures to the metric's */
    double period;            /* of a sample */
    double sample_percent;    /* one sample's share of the run */
    double announced, stated; /* the total in the latest heading, and in those of the tables read */
    double cumulative, flat_percent;
    bool flat_reaches_zero;
    bool follows_title; /* the last prose ended in a colon, or there was none */
    struct share largest_flat, largest_entry;
};

struct gprof_run gprof_run_new(void);

/* Whether only a gprof report has such a line. */
bool gprof_is_heading(struct text line);

/* Which heading a line that is no row is, in any language. */
enum heading gprof_run_heading(const struct gprof_run *run, struct text line);

/* Takes what it can from a line that is no row. */
void gprof_run_read_prose(struct gprof_run *run, struct text line);

/* Takes a flat row or an entry into account. */
void gprof_run_add_row(struct gprof_run *run, const struct gprof_row *row);

/* Whether a flat row is a percentage of another total than those before it are. */
bool gprof_run_contradicts(const struct gprof_run *run, const struct gprof_row *row);

/* What the last digit of a time in the tables is worth. */
double gprof_run_last_digit(const struct gprof_run *run);

/* Gives the metric its name, unit and total. */
void gprof_run_define_metric(const struct gprof_run *run, struct builder *builder, uint32_t metric);

/* The metric of a histogram whose samples are counted in `unit`. It points into `unit`. */
struct metric_spec gprof_metric(struct text unit);

#endif
