/* What a pstats file holds: one marshalled dictionary, in which the two counts swap places for a caller.
 *     (file, line, name): (outermost calls, all calls, self seconds, total seconds, callers)
 *     callers = {(file, line, name): (all calls, outermost calls, self seconds, total seconds)}
 * A caller may have a lone count instead. Python's sampling profiler gives the same shape another meaning,
 * and says so only in the last key, so the whole file is read before any of it is used. */
#ifndef NCPROF_FORMATS_READ_PYTHON_STATS_H
#define NCPROF_FORMATS_READ_PYTHON_STATS_H

#include "formats/read/python/marshal.h"

struct stats_key {
    uint32_t file, name; /* in the marshal's strings */
    uint32_t line;
};

/* Times are in nanoseconds. What is not given, or cannot be real, is UNKNOWN. */
struct stats_figures {
    double counts[2], self, total;
};

struct stats_entry {
    uint32_t key;
    struct stats_figures figures;
};

struct stats_arc {
    uint32_t caller, callee; /* keys */
    struct stats_figures figures;
};

/* All but the marshal's reader start zeroed. */
struct stats {
    struct marshal marshal;
    ARRAY(struct stats_key) keys; /* a key can be here more than once */
    ARRAY(struct stats_entry) entries;
    ARRAY(struct stats_arc) arcs;
    bool says_sampled;
};

bool stats_start(struct text head);

/* Consumes the dictionary and nothing after it. Call stats_free whether it fails or not. */
bool stats_read(struct stats *stats);
void stats_free(struct stats *stats);

/* The key's name and file. They point into `stats`. */
struct function_spec stats_function(const struct stats *stats, uint32_t key);

/* What cProfile measures, whether it writes a file or prints a table. */
struct metric_spec cprofile_metric(void);

/* Several keys can be one function, so their figures are added. */
static inline void add_known(double *figure, double amount)
{
    if (is_known(amount))
        add_figure(figure, amount);
}

#endif
