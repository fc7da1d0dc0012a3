#include "core/query/instructions.h"

#include <inttypes.h>

#include "core/base/scan.h"
#include "core/query/lines.h"
#include "core/query/places.h"
#include "core/text/name_parts.h"

/* Where the profile saw the function: a frame, or in a body of arcs a line. */
struct sighting {
    uint64_t offset;
    uint32_t module; /* the first that has its binary, since one build can lie at several paths */
    uint32_t item;
    uint32_t instruction; /* that holds the offset; NO_ID until it is decoded */
};

struct decoding {
    const struct view *view;
    uint32_t function;
    enum syntax syntax;
    struct task task;
    ARRAY(struct sighting) sightings;
    struct function_code result;
};

PRINTF_LIKE(2, 3) static void explain(struct decoding *decoding, const char *format, ...)
{
    if (decoding->result.trouble.length)
        return;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&decoding->result.trouble, format, arguments);
    va_end(arguments);
}

/* NO_MODULE if that build is not at hand. */
static uint32_t module_with_binary(const struct profile *profile, uint32_t id)
{
    for (uint32_t i = NO_MODULE + 1; i < profile->modules.count; i++)
        if (profile->modules.items[i].binary &&
            modules_are_one_build(&profile->modules.items[i], &profile->modules.items[id]))
            return i;
    return NO_MODULE;
}

static void add_sighting(struct decoding *decoding, uint32_t *found, uint32_t module, uint64_t offset,
                         uint32_t item)
{
    const struct profile *profile = decoding->view->profile;
    const struct module *recorded = &profile->modules.items[module];
    if (module == NO_MODULE || recorded->side == ONLY_BEFORE)
        return;
    if (found[module] == NO_ID)
        found[module] = module_with_binary(profile, module);
    if (found[module] != NO_MODULE)
        array_push(&decoding->sightings, (struct sighting){offset, found[module], item, NO_ID});
    else
        explain(decoding, "%s",
                *recorded->trouble ? recorded->trouble : "The binary is not at hand. Give it with --exe.");
}

static int by_place(const void *left, const void *right)
{
    const struct sighting *a = left, *b = right;
    if (a->module != b->module)
        return ORDER_OF(a->module, b->module);
    return a->offset != b->offset ? ORDER_OF(a->offset, b->offset) : ORDER_OF(a->item, b->item);
}

static void list_sightings(struct decoding *decoding)
{
    const struct profile *profile = decoding->view->profile;
    uint32_t *found = alloc_ids(profile->modules.count);
    const bool has_stacks = profile_has(profile, HAS_STACKS);
    for (uint32_t i = 0; has_stacks && i < profile->frames.count; i++)
        if (decoding->view->frame_functions[i] == decoding->function)
            add_sighting(decoding, found, profile->frames.items[i].module, profile->frames.items[i].offset,
                         i);
    for (uint32_t i = 0; i < profile->lines.count; i++)
        if (profile->lines.items[i].function == decoding->function)
            add_sighting(decoding, found, profile->lines.items[i].module, profile->lines.items[i].offset, i);
    free(found);
    sort_items(decoding->sightings.items, decoding->sightings.count, sizeof(struct sighting), by_place);
}

static void explain_no_addresses(struct decoding *decoding)
{
    const struct function *function = profile_function(decoding->view->profile, decoding->function);
    if (function->flags & FUNCTION_GONE)
        explain(decoding, "Only the base has this function. Open the base by itself to see its code.");
    else if (function->flags & FUNCTION_KERNEL)
        explain(decoding, "This is the kernel's code. With perf.data, give its vmlinux with --exe.");
    else if (strcmp(function->module, "[jit]") == 0)
        explain(decoding, "This code was compiled as the program ran, and is in no file.");
    else
        explain(decoding,
                "The profile has no addresses in a file for this function. perf.data, pprof, gperftools, "
                "gmon.out and callgrind --dump-instr=yes have them.");
}

static bool is_inlined(const struct decoding *decoding, const struct sighting *sighting)
{
    const struct profile *profile = decoding->view->profile;
    return profile_has(profile, HAS_STACKS) && profile->frames.items[sighting->item].flags & FRAME_INLINED;
}

/* How many bytes the profiler counted together, or 0 if it gave just some byte of an instruction. */
static uint32_t width_of(const struct decoding *decoding, const struct sighting *sighting)
{
    const struct profile *profile = decoding->view->profile;
    return profile_has(profile, HAS_STACKS) ? 0 : profile->lines.items[sighting->item].width;
}

static bool bears_name(const struct decoding *decoding, const struct code *code)
{
    const struct function *function = profile_function(decoding->view->profile, decoding->function);
    const struct name_parts parts = name_parse(text_of(function->name));
    char *own = text_copy(parts.innermost);
    const bool bears = !*code->name || function->flags & FUNCTION_UNNAMED || strstr(code->name, own);
    free(own);
    return bears;
}

/* Gives each of the sightings its instruction. Returns false if they show that this is other code than ran,
 * which without a build id is all that can. */
static bool place_sightings(struct decoding *decoding, const struct code *code, struct range sightings,
                            struct piece *piece)
{
    const struct instruction *instructions = code->instructions.items;
    bool is_exact = false;
    for (uint32_t i = sightings.begin, at = 0; i < sightings.end; i++) {
        struct sighting *sighting = &decoding->sightings.items[i];
        while (at + 1 < code->instructions.count && instructions[at + 1].offset <= sighting->offset)
            at++;
        is_exact = width_of(decoding, sighting) == 1;
        if (is_exact && instructions[at].offset != sighting->offset)
            return false;
        sighting->instruction = piece->instructions.begin + at;
        piece->is_own |= !is_inlined(decoding, sighting);
    }
    const bool is_vouched = *decoding->view->profile->modules.items[piece->module].build_id;
    return is_vouched || is_exact || !piece->is_own || bears_name(decoding, code);
}

/* Decodes the code around a sighting, and returns the first one that lies beyond it. */
static uint32_t add_piece(struct decoding *decoding, uint32_t first)
{
    struct function_code *result = &decoding->result;
    const struct sighting *sightings = decoding->sightings.items;
    const struct module *module = &decoding->view->profile->modules.items[sightings[first].module];
    const struct code_request request = {sightings[first].offset, decoding->syntax, &result->texts};
    struct code code = {0};
    struct error error = {0};
    if (!module->store->read_code(module, &request, &code, &decoding->task, &error)) {
        explain(decoding, "%s", error.message);
        return first + 1;
    }
    uint32_t end = first + 1;
    while (end < decoding->sightings.count && sightings[end].module == sightings[first].module &&
           sightings[end].offset - code.offset < code.size)
        end++;
    const uint32_t start = result->instructions.count;
    struct piece piece = {code.name, sightings[first].module,
                          .instructions = {start, start + code.instructions.count}};
    if (place_sightings(decoding, &code, (struct range){first, end}, &piece)) {
        array_push(&result->pieces, piece);
        for (uint32_t i = 0; i < code.instructions.count; i++)
            array_push(&result->instructions,
                       (struct instruction_totals){code.instructions.items[i], COST_UNKNOWN, COST_UNKNOWN,
                                                   .callee = NO_ID});
    } else {
        explain(decoding,
                "%s is not the build that was profiled: the addresses do not fit its code. Give that build "
                "with --exe.",
                module->path);
        for (uint32_t i = first; i < end; i++)
            decoding->sightings.items[i].instruction = NO_ID;
    }
    free(code.instructions.items);
    return end;
}

static void add_up_stacks(struct decoding *decoding)
{
    struct function_code *result = &decoding->result;
    const id_list frames = {alloc_ids(decoding->sightings.count), decoding->sightings.count};
    uint32_t *instructions = alloc_ids(frames.count);
    for (uint32_t i = 0; i < frames.count; i++) {
        frames.items[i] = decoding->sightings.items[i].item;
        instructions[i] = decoding->sightings.items[i].instruction;
    }
    struct place_sum *sums = places_add_up(&(struct places){
        decoding->view, &frames, instructions, result->instructions.count, .is_machine_code = true});
    for (uint32_t i = 0; sums && i < result->instructions.count; i++) {
        struct instruction_totals *instruction = &result->instructions.items[i];
        instruction->self = sums[i].self;
        instruction->total = sums[i].total;
        instruction->callee = sums[i].callee;
        instruction->has_more_callees = sums[i].has_more_callees;
    }
    if (!sums)
        task_cancel(&decoding->task);
    free(sums);
    free(instructions);
    free(frames.items);
}

/* The instructions that start in the bytes of a sighting, or else the one that holds them. */
static struct range instructions_within(const struct decoding *decoding, const struct sighting *sighting)
{
    const struct function_code *result = &decoding->result;
    const struct instruction_totals *all = result->instructions.items;
    const uint32_t first =
        sighting->instruction + (all[sighting->instruction].code.offset < sighting->offset);
    struct range within = {first, first};
    while (within.end < result->instructions.count &&
           all[within.end].code.offset - sighting->offset < width_of(decoding, sighting))
        within.end++;
    return range_length(within) ? within : (struct range){sighting->instruction, sighting->instruction + 1};
}

static struct cost part_of(struct cost cost, uint32_t parts)
{
    for (int side = 0; side < SIDES; side++)
        cost.on[side] /= parts;
    return cost;
}

static void add_up_arcs(struct decoding *decoding)
{
    const cost_column *columns = decoding->view->metric->columns;
    for (uint32_t i = 0; i < decoding->sightings.count; i++) {
        const struct sighting *sighting = &decoding->sightings.items[i];
        const struct range within =
            sighting->instruction != NO_ID ? instructions_within(decoding, sighting) : (struct range){0};
        for (uint32_t at = within.begin; at < within.end; at++) {
            struct instruction_totals *instruction = &decoding->result.instructions.items[at];
            cost_add_known(&instruction->self,
                           part_of(column_get(&columns[LINE_SELF], sighting->item), range_length(within)));
            cost_add_known(&instruction->total,
                           part_of(column_get(&columns[LINE_TOTAL], sighting->item), range_length(within)));
            instruction->is_estimate |= range_length(within) > 1;
        }
    }
}

/* Debug information is slow to search, so all the pieces of a module, which come together, are asked about at
 * once. Returns the first piece of the next. */
static uint32_t find_lines(struct decoding *decoding, uint32_t first)
{
    const struct piece *pieces = decoding->result.pieces.items;
    const struct module *module = &decoding->view->profile->modules.items[pieces[first].module];
    uint32_t end = first + 1;
    while (end < decoding->result.pieces.count && pieces[end].module == pieces[first].module)
        end++;
    struct instruction_totals *instructions =
        decoding->result.instructions.items + pieces[first].instructions.begin;
    const uint32_t count = pieces[end - 1].instructions.end - pieces[first].instructions.begin;
    uint64_t *offsets = alloc(count, sizeof *offsets);
    struct frame_line *lines = alloc_zeroed(count, sizeof *lines);
    for (uint32_t i = 0; i < count; i++)
        offsets[i] = instructions[i].code.offset;
    if (!module->store->find_lines(module, offsets, count, lines, decoding->task.progress))
        task_cancel(&decoding->task);
    for (uint32_t i = 0; i < count; i++)
        instructions[i].line = lines[i];
    free(lines);
    free(offsets);
    return end;
}

/* Nothing of the base lies on the code if it ran another build, or has no addresses. That is no zero. */
static void settle_base(struct decoding *decoding)
{
    const struct function_code *result = &decoding->result;
    bool lacks_base = decoding->view->totals->functions[decoding->function].total.on[BEFORE] > 0;
    for (uint32_t i = 0; i < result->instructions.count; i++)
        lacks_base &= !(result->instructions.items[i].total.on[BEFORE] > 0 ||
                        result->instructions.items[i].self.on[BEFORE] > 0);
    if (!lacks_base)
        return;
    for (uint32_t i = 0; i < result->instructions.count; i++)
        result->instructions.items[i].self.on[BEFORE] = result->instructions.items[i].total.on[BEFORE] =
            UNKNOWN;
    explain(decoding, "The base is not known to have run this build, so its costs are left off.");
}

static void add_up(struct decoding *decoding)
{
    if (profile_has(decoding->view->profile, HAS_STACKS))
        add_up_stacks(decoding);
    else
        add_up_arcs(decoding);
    settle_base(decoding);
}

static void finish_piece(struct decoding *decoding, struct piece *piece)
{
    for (uint32_t i = piece->instructions.begin; i < piece->instructions.end; i++) {
        struct instruction_totals *instruction = &decoding->result.instructions.items[i];
        instruction->has_cost = cost_weight(instruction->self) + cost_weight(instruction->total) > 0;
        piece->heat += place_heat(decoding->view, instruction->self, instruction->total);
    }
}

static int by_heat(const void *left, const void *right)
{
    const struct piece *a = left, *b = right;
    return a->heat != b->heat ? ORDER_OF(b->heat, a->heat)
                              : ORDER_OF(a->instructions.begin, b->instructions.begin);
}

struct function_code view_instructions(const struct view *view, uint32_t function, enum syntax syntax)
{
    struct decoding decoding = {view, function, syntax, view_task(view, "decoding instructions")};
    struct function_code *result = &decoding.result;
    list_sightings(&decoding);
    if (decoding.sightings.count == 0)
        explain_no_addresses(&decoding);
    for (uint32_t at = 0; at < decoding.sightings.count && task_goes_on(&decoding.task, 1);)
        at = add_piece(&decoding, at);
    if (result->pieces.count && !decoding.task.is_cancelled)
        add_up(&decoding);
    for (uint32_t at = 0; at < result->pieces.count && !decoding.task.is_cancelled;)
        at = find_lines(&decoding, at);
    for (uint32_t i = 0; i < result->pieces.count; i++)
        finish_piece(&decoding, &result->pieces.items[i]);
    sort_items(result->pieces.items, result->pieces.count, sizeof(struct piece), by_heat);
    free(decoding.sightings.items);
    if (decoding.task.is_cancelled)
        function_code_free(result);
    return *result;
}

void function_code_free(struct function_code *code)
{
    free(code->pieces.items);
    free(code->instructions.items);
    buffer_free(&code->trouble);
    dictionary_free(&code->texts);
    *code = (struct function_code){0};
}

/* Among namesakes, one of the same binary is meant, unless the call goes through a stub. */
static uint32_t function_named(const struct view *view, struct text name, const char *module)
{
    uint32_t found = NO_ID;
    for (uint32_t i = 0; i < view->profile->functions.count; i++) {
        const struct function *function = profile_function(view->profile, i);
        if (view_lists(view, i) && text_is(name, function->name) &&
            (found == NO_ID || function->module == module))
            found = i;
    }
    return found;
}

uint32_t instruction_callee(const struct view *view, const struct piece *piece,
                            const struct instruction_totals *instruction)
{
    const char *module = view->profile->modules.items[piece->module].path;
    struct buffer address = {0};
    buffer_printf(&address, "0x%" PRIx64, instruction->code.target);
    struct text name =
        *instruction->code.target_name ? text_of(instruction->code.target_name) : buffer_text(&address);
    const bool is_stub = scan_suffix(&name, "@plt");
    /* What was seen may be where the target went on to, by a jump. */
    uint32_t callee = function_named(view, name, is_stub ? NULL : module);
    const bool has_namesake = callee != NO_ID && instruction->callee != NO_ID &&
                              text_is(name, profile_function(view->profile, instruction->callee)->name);
    if (callee == NO_ID || has_namesake)
        callee = instruction->callee;
    buffer_free(&address);
    return callee;
}
