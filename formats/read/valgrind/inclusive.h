/* Totals from a callgrind file's costs. A function's total is its self plus its calls of others, but in
 * a cycle that counts the same work at every turn. There the record of its outermost calls gives the
 * exact total, if Valgrind kept one. Otherwise the sum is held to what the whole cycle costs. */
#ifndef NCPROF_FORMATS_READ_VALGRIND_INCLUSIVE_H
#define NCPROF_FORMATS_READ_VALGRIND_INCLUSIVE_H

#include "formats/read/valgrind/graph.h"

/* Sets the selves and totals of functions and arcs in every metric, after graph_add_arcs. */
void inclusive_add_figures(struct callgrind_graph *graph);

#endif
