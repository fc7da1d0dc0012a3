/* Does gprof's sums, and prints its report. Partners that called each other form a cycle. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/inputs/service/writers.h"

static const char RULE[] = "-----------------------------------------------";

struct node {
    int number, index; /* The index is 0 for a function that never ran. */
    int callers;       /* The first site in a list through next_caller, or NONE. */
    double ticks, calls, inner_calls, child_seconds;
};

struct arc {
    double calls;
    int next_caller;
};

/* A node for each of the program's functions, and an arc for each of its sites. */
struct graph {
    const struct function *functions;
    const struct site *sites;
    struct node *nodes;
    struct arc *arcs;
    int node_count, last_index;
    double seconds;
};

struct inheritance {
    double self, children, all_calls;
};

static double own_seconds(const struct node *node)
{
    return node->ticks * TICK_NS / 1e9;
}

static bool calls_partner(const struct graph *graph, int number)
{
    return graph->arcs[graph->functions[number].first_site + 1].calls > 0;
}

static bool in_cycle(const struct graph *graph, int number)
{
    const int partner = graph->functions[number].partner;
    return partner != NONE && calls_partner(graph, number) && calls_partner(graph, partner);
}

static bool is_inner(const struct graph *graph, int site)
{
    const int caller = graph->sites[site].function, callee = graph->sites[site].callee;
    return callee == caller || (in_cycle(graph, caller) && callee == graph->functions[caller].partner);
}

/* An arc's share of the time of its callee, or of its callee's cycle, going by the number of calls. */
static struct inheritance inherit(const struct graph *graph, int site)
{
    static const struct node nobody;
    const int callee = graph->sites[site].callee;
    const struct node *one = &graph->nodes[callee];
    const struct node *other =
        in_cycle(graph, callee) ? &graph->nodes[graph->functions[callee].partner] : &nobody;
    const double calls = one->calls + other->calls, share = graph->arcs[site].calls / calls;
    return (struct inheritance){share * (own_seconds(one) + own_seconds(other)),
                                share * (one->child_seconds + other->child_seconds), calls};
}

/* There is one arc to each callee, so a call is counted on the first site that leads there. */
static void count_call(struct graph *graph, const struct site *call)
{
    int site = graph->functions[call->function].first_site;
    while (graph->sites[site].callee != call->callee)
        site++;
    if (graph->arcs[site].calls++ == 0) {
        graph->arcs[site].next_caller = graph->nodes[call->callee].callers;
        graph->nodes[call->callee].callers = site;
    }
}

static void count_samples(struct graph *graph, struct program *program, long samples)
{
    for (int number = 0; number < graph->node_count; number++)
        graph->nodes[number] = (struct node){.number = number, .callers = NONE};
    for (struct sample sample; samples--;) {
        program_sample(program, &sample);
        graph->nodes[graph->sites[sample.sites[sample.depth - 1]].function].ticks += sample.ticks;
        for (int i = 0; i < sample.depth - 1; i++)
            count_call(graph, &graph->sites[sample.sites[i]]);
    }
    for (int number = 0; number < graph->node_count; number++) {
        struct node *node = &graph->nodes[number];
        for (int site = node->callers; site != NONE; site = graph->arcs[site].next_caller)
            *(is_inner(graph, site) ? &node->inner_calls : &node->calls) += graph->arcs[site].calls;
        if (number == 0 || node->callers != NONE)
            node->index = ++graph->last_index;
        graph->seconds += own_seconds(node);
    }
}

static void sum_children(struct graph *graph, int number)
{
    const struct function *function = &graph->functions[number];
    for (int site = function->first_site; site < function->first_site + function->site_count; site++) {
        if (graph->arcs[site].calls > 0 && !is_inner(graph, site)) {
            const struct inheritance time = inherit(graph, site);
            graph->nodes[number].child_seconds += time.self + time.children;
        }
    }
}

/* Callees come first, and a partner that is called one way only is a callee. */
static void propagate(struct graph *graph)
{
    for (int number = graph->node_count; number--;) {
        const int partner = graph->functions[number].partner;
        if (!graph->nodes[number].index)
            continue;
        if (partner == NONE || !graph->nodes[partner].index) {
            sum_children(graph, number);
        } else if (partner > number) {
            const bool is_caller = calls_partner(graph, number);
            sum_children(graph, is_caller ? partner : number);
            sum_children(graph, is_caller ? number : partner);
        }
    }
}

static int by_self(const void *left, const void *right)
{
    const struct node *a = left, *b = right;
    return a->ticks == b->ticks ? a->number - b->number : a->ticks < b->ticks ? 1 : -1;
}

static void print_flat_profile(const struct graph *graph)
{
    struct node *rows = allocate(graph->node_count, sizeof *rows);
    size_t count = 0;
    for (int number = 0; number < graph->node_count; number++)
        if (graph->nodes[number].index)
            rows[count++] = graph->nodes[number];
    qsort(rows, count, sizeof *rows, by_self);
    puts("Flat profile:\n\nEach sample counts as 0.01 seconds.\n"
         "  %   cumulative   self              self     total\n"
         " time   seconds   seconds    calls   s/call   s/call  name");
    double sum = 0;
    for (const struct node *row = rows; row < rows + count; row++) {
        const double self = own_seconds(row);
        sum += self;
        printf("%6.2f %9.2f %8.2f ", 100 * self / graph->seconds, sum, self);
        if (row->calls > 0)
            printf("%8.0f %8.2f %8.2f  ", row->calls, self / row->calls,
                   (self + row->child_seconds) / row->calls);
        else
            printf("%28s", "");
        puts(graph->functions[row->number].name);
    }
    free(rows);
}

static void print_name(const struct graph *graph, int number)
{
    const struct function *function = &graph->functions[number];
    fputs(function->name, stdout);
    if (in_cycle(graph, number))
        printf(" <cycle %d>", 1 + (number < function->partner ? number : function->partner));
    printf(" [%d]\n", graph->nodes[number].index);
}

static void print_arc(const struct graph *graph, int site, int neighbour)
{
    const struct inheritance time = inherit(graph, site);
    const double calls = graph->arcs[site].calls;
    if (is_inner(graph, site))
        printf("%28s %7.0f%13s", "", calls, "");
    else
        printf("%12s %7.2f %7.2f %7.0f/%-7.0f     ", "", time.self, time.children, calls, time.all_calls);
    print_name(graph, neighbour);
}

static void print_times(const struct graph *graph, int index, double self, double children)
{
    printf("[%d] %7.1f %7.2f %7.2f ", index, 100 * (self + children) / graph->seconds, self, children);
}

static void print_cycle(const struct graph *graph, int first, int index)
{
    const struct node *a = &graph->nodes[first], *b = a + 1;
    print_times(graph, index, own_seconds(a) + own_seconds(b), a->child_seconds + b->child_seconds);
    printf("%7.0f+%-7.0f <cycle %d as a whole> [%d]\n", a->calls + b->calls, a->inner_calls + b->inner_calls,
           first + 1, index);
    for (const struct node *member = a; member <= b; member++) {
        printf("%12s %7.2f %7.2f %7.0f%13s", "", own_seconds(member), member->child_seconds,
               member->calls + member->inner_calls, "");
        print_name(graph, member->number);
    }
    puts(RULE);
}

static void print_entry(const struct graph *graph, int number)
{
    const struct node *node = &graph->nodes[number];
    const struct function *function = &graph->functions[number];
    if (number == 0)
        printf("%49s<spontaneous>\n", "");
    for (int site = node->callers; site != NONE; site = graph->arcs[site].next_caller)
        print_arc(graph, site, graph->sites[site].function);
    print_times(graph, node->index, own_seconds(node), node->child_seconds);
    if (number == 0)
        printf("%16s", "");
    else if (node->inner_calls > 0 && !in_cycle(graph, number))
        printf("%7.0f+%-7.0f ", node->calls, node->inner_calls);
    else
        printf("%7.0f%9s", node->calls, "");
    print_name(graph, number);
    for (int site = function->first_site; site < function->first_site + function->site_count; site++)
        if (graph->arcs[site].calls > 0)
            print_arc(graph, site, graph->sites[site].callee);
    puts(RULE);
}

static void print_call_graph(struct graph *graph)
{
    printf("\f\n\t\t\tCall graph\n\n\n"
           "granularity: each sample hit covers 2 byte(s) for %.2f%% of %.2f seconds\n\n"
           "index %% time    self  children    called     name\n",
           1 / graph->seconds, graph->seconds);
    for (int number = 0; number < graph->node_count; number++) {
        if (in_cycle(graph, number) && graph->functions[number].partner > number)
            print_cycle(graph, number, ++graph->last_index);
        if (graph->nodes[number].index)
            print_entry(graph, number);
    }
    puts("\f");
}

void write_gprof(struct program *program, long samples)
{
    struct graph graph = {program->functions, program->sites,
                          allocate(program->function_count, sizeof(struct node)),
                          allocate(program->site_count, sizeof(struct arc)), program->function_count};
    count_samples(&graph, program, samples);
    propagate(&graph);
    print_flat_profile(&graph);
    print_call_graph(&graph);
    free(graph.nodes);
    free(graph.arcs);
}
