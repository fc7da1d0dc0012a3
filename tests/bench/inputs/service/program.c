#include "tests/bench/inputs/service/program.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { FRAMEWORK_LAYERS = 7, APP_LAYERS = 34, MAX_SITES = 24 };

static const char *const nouns[] = {"Request",  "Buffer", "Index",  "Shard",  "Session", "Cache", "Token",
                                    "Stream",   "Query",  "Table",  "Lease",  "Route",   "Batch", "Codec",
                                    "Snapshot", "Pool",   "Header", "Cursor", "Plan",    "Span",  "Quota",
                                    "Block",    "Conn",   "Schema", "Row",    "Txn",     "Log"};
static const char *const verbs[] = {"get",   "put",   "parse",   "encode",   "decode", "flush",
                                    "merge", "scan",  "lookup",  "validate", "apply",  "resolve",
                                    "read",  "write", "acquire", "visit"};
static const char *const areas[] = {"rpc",    "storage", "auth",  "net",    "sql",   "billing",
                                    "search", "metrics", "raft",  "json",   "sched", "compress",
                                    "crypto", "config",  "queue", "runtime"};

void *allocate(int count, size_t size)
{
    void *memory = calloc((size_t)count + 1, size);
    if (!memory) {
        perror("make-input");
        exit(1);
    }
    return memory;
}

/* splitmix64 */
static double uniform(struct program *program)
{
    uint64_t z = program->random += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return (double)((z ^ z >> 31) >> 11) * 0x1p-53;
}

static int below(struct program *program, int limit)
{
    return (int)(uniform(program) * limit);
}

static bool chance(struct program *program, double probability)
{
    return uniform(program) < probability;
}

/* A rank below `limit`, whose probability falls as its power of -skew. The skew must not be 1. */
static int zipf(struct program *program, int limit, double skew)
{
    const int rank = (int)pow(1 + uniform(program) * (pow(limit + 1, 1 - skew) - 1), 1 / (1 - skew)) - 1;
    return rank < 0 ? 0 : rank < limit ? rank : limit - 1;
}

static int pick(struct program *program, int layer, double skew)
{
    const int start = program->layer_start[layer];
    return start + zipf(program, program->layer_start[layer + 1] - start, skew);
}

uint64_t site_address(int site)
{
    return TEXT_START + SITE_BYTES * (uint64_t)site + (uint64_t)site * 7 % 59;
}

/* The number in each name keeps it unique. */
static void name_function(struct program *program, int number)
{
    struct function *function = &program->functions[number];
    const char *area = areas[number / 61 % COUNT(areas)], *type = nouns[number / 7 % COUNT(nouns)];
    const char *verb = verbs[below(program, COUNT(verbs))];
    const char *object = nouns[below(program, COUNT(nouns))];
    const int style = below(program, 100);
    char *name = function->name;
    const size_t size = sizeof function->name;
    if (style < 25)
        snprintf(name, size, "%s.%s%s%d", area, verb, object, number);
    else if (style < 55)
        snprintf(name, size, "acme/%s.(*%s).%s%s%d", area, type, verb, object, number);
    else if (style < 80)
        snprintf(name, size, "example.com/acme/internal/%s.(*%s).%s%s%d", area, type, verb, object, number);
    else if (style < 96)
        snprintf(name, size, "acme::%s::%s::%s%s%d", area, type, verb, object, number);
    else
        snprintf(name, size,
                 "acme::%s::%sMap<std::basic_string<char, std::char_traits<char>, "
                 "std::allocator<char> >, std::unique_ptr<acme::%s> >::%s%d",
                 area, type, object, verb, number);
    snprintf(function->file, sizeof function->file, "/src/acme/%s/%s%d.%s", area, type, number / 7,
             style < 80 ? "go" : "cc");
}

/* The callee of a function's site, by the site's rank in heat. Calls lead to later layers, so the only
 * recursion is direct or between partners. */
static int choose_callee(struct program *program, int caller, int layer, int rank)
{
    if (rank == 1 && program->functions[caller].partner != NONE)
        return program->functions[caller].partner;
    if (layer == LAYERS - 1)
        return NONE;
    if (layer < FRAMEWORK_LAYERS) /* It only dispatches. */
        return pick(program, layer + 1, 0.3);
    if (rank == 1 && chance(program, 0.02))
        return caller;
    if (layer >= APP_LAYERS)
        return chance(program, 0.4) ? NONE : pick(program, layer + 1, 0.9);
    if (chance(program, rank ? 0.10 : 0.01))
        return NONE;
    if (chance(program, rank ? 0.12 : 0.01)) /* Into a shared library. */
        return pick(program, APP_LAYERS + below(program, 3), 1.2);
    return pick(program, layer + 1, 0.3);
}

static void add_sites(struct program *program, int number, int layer)
{
    struct function *function = &program->functions[number];
    if (layer >= FRAMEWORK_LAYERS && layer < APP_LAYERS && function->partner == NONE &&
        number + 1 < program->layer_start[layer + 1] && chance(program, 0.12)) {
        function[0].partner = number + 1;
        function[1].partner = number;
    }
    function->first_site = program->site_count;
    function->site_count = layer < FRAMEWORK_LAYERS ? 3 + layer : 1 + zipf(program, MAX_SITES, 1.3);
    if (function->partner != NONE && function->site_count < 3)
        function->site_count = 3;
    for (int rank = 0; rank < function->site_count; rank++) {
        const int callee = choose_callee(program, number, layer, rank);
        const int inlined = chance(program, 0.15) ? pick(program, LAYERS, 0.7) : NONE;
        program->sites[program->site_count++] = (struct site){number, inlined, callee};
    }
}

struct program program_build(long samples, uint64_t seed)
{
    struct program program = {.random = seed};
    const int width = 4 + (int)(0.8 * pow((double)samples, 0.55));
    for (int layer = 0; layer <= LAYERS; layer++) { /* One root fans out to the full width. */
        const int fan = layer < 12 && 1 << layer < width ? 1 << layer : width;
        program.function_count += layer == LAYERS ? 4 * width : fan;
        program.layer_start[layer + 1] = program.function_count;
    }
    program.functions = allocate(program.function_count, sizeof *program.functions);
    program.sites = allocate(program.function_count * MAX_SITES, sizeof *program.sites);
    for (int number = 0; number < program.function_count; number++) {
        name_function(&program, number);
        program.functions[number].partner = NONE;
    }
    for (int layer = 0; layer < LAYERS; layer++)
        for (int number = program.layer_start[layer]; number < program.layer_start[layer + 1]; number++)
            add_sites(&program, number, layer);
    return program;
}

void program_free(struct program *program)
{
    free(program->functions);
    free(program->sites);
}

/* Choices near the root are the most predictable, so stacks share long prefixes. */
void program_sample(struct program *program, struct sample *sample)
{
    sample->thread = zipf(program, THREADS, 0.8);
    sample->ticks = 1 + (unsigned)zipf(program, 50, 3.0);
    sample->depth = 0;
    for (int number = 0; number != NONE && sample->depth < MAX_DEPTH;) {
        const struct function *function = &program->functions[number];
        const int site =
            function->first_site + zipf(program, function->site_count, sample->depth < 14 ? 3.4 : 2.3);
        sample->sites[sample->depth++] = site;
        number = program->sites[site].callee;
    }
}
