/* Tells the user how much of the profile has no names, module by module, and what would cure it. */
#include "formats/symbols/symbolizer_parts.h"

#include "core/base/sort.h"

enum { MOST_MODULE_NOTES = 5 };

/* With less than this in a module, the missing names hide little. */
static const double LARGE_SHARE = 0.05;

/* Most recordings have a sample or two from before the program began. */
static const double STRAY_SHARE = 0.001;

struct unnamed {
    double self, total; /* of the samples with such a frame as their leaf, and anywhere */
    uint32_t last_sample;
    bool exists;
};

static uint32_t *modules_of_frames(const struct symbolizer *symbolizer, const struct profile *profile,
                                   struct unnamed *unnamed)
{
    uint32_t *modules = alloc_ids(profile->frames.count);
    for (uint32_t i = 0; i < symbolizer->modules.count; i++) {
        const lookup_list *lookups = &symbolizer->modules.items[i].unnamed;
        unnamed[i] = (struct unnamed){.last_sample = NO_ID, .exists = lookups->count > 0};
        for (uint32_t j = 0; j < lookups->count; j++)
            modules[lookups->items[j].frame] = i;
    }
    return modules;
}

/* Returns the whole of the metric. */
static double measure(const struct symbolizer *symbolizer, const struct profile *profile,
                      struct unnamed *unnamed)
{
    const struct metric *metric = &profile->metrics.items[profile->default_metric];
    uint32_t *modules = modules_of_frames(symbolizer, profile, unnamed);
    double whole = 0;
    for (uint32_t sample = 0; sample < metric->values.count; sample++) {
        const struct stack stack = profile_stack(profile, sample);
        const double value = fabs(metric->values.items[sample]);
        whole += value;
        for (uint32_t i = 0; i < stack.depth; i++) {
            if (modules[stack.frames[i]] == NO_ID)
                continue;
            struct unnamed *in = &unnamed[modules[stack.frames[i]]];
            in->self += i + 1 == stack.depth ? value : 0;
            in->total += in->last_sample != sample ? value : 0;
            in->last_sample = sample;
        }
    }
    free(modules);
    return whole;
}

static void add_share(struct buffer *note, double part, double whole)
{
    const double percent = whole > 0 ? 100 * part / whole : 0;
    if (percent > 0 && percent < 0.1)
        buffer_add_string(note, "under 0.1%");
    else
        buffer_printf(note, "%.1f%%", percent);
}

static void add_cause(struct buffer *note, const struct recorded_module *module)
{
    if (module->problem.length)
        buffer_add(note, buffer_text(&module->problem));
    else if (module->kind == MODULE_UNMAPPED)
        buffer_add_string(note, "The profile does not say what was there. If they are callers, the stack was "
                                "probably misread: build with -fno-omit-frame-pointer.");
    else
        buffer_add_string(note, "The profile does not say what was there. To see the kernel's addresses, "
                                "record as root.");
}

static void note_module(struct builder *builder, const struct recorded_module *module,
                        const struct unnamed *unnamed, const struct metric *metric, double whole)
{
    const char *nowhere = module->kind == MODULE_UNMAPPED ? "no known file" : "the program";
    struct buffer note = {0};
    buffer_printf(&note, "Addresses in %s have no names: ", module->path[0] ? module->path : nowhere);
    add_share(&note, unnamed->self, whole);
    buffer_printf(&note, " of %s by self, ", metric->name);
    add_share(&note, unnamed->total, whole);
    buffer_add_string(&note, " by total. ");
    add_cause(&note, module);
    builder_note_as(builder, unnamed->self >= LARGE_SHARE * whole ? NOTE_CAUTION : NOTE_ASIDE, "%s",
                    buffer_string(&note));
    buffer_free(&note);
}

static bool has_unnamed(const struct symbolizer *symbolizer)
{
    for (uint32_t i = 0; i < symbolizer->modules.count; i++)
        if (symbolizer->modules.items[i].unnamed.count)
            return true;
    return false;
}

void note_unnamed(const struct symbolizer *symbolizer, struct builder *builder)
{
    const struct profile *profile = builder_profile(builder);
    if (profile->metrics.count == 0 || !has_unnamed(symbolizer))
        return;
    const struct metric *metric = &profile->metrics.items[profile->default_metric];
    struct unnamed *unnamed = alloc(symbolizer->modules.count, sizeof *unnamed);
    const double whole = measure(symbolizer, profile, unnamed);
    keyed_list order = {0};
    for (uint32_t i = 0; i < symbolizer->modules.count; i++) {
        const bool is_stray =
            symbolizer->modules.items[i].kind == MODULE_UNMAPPED && unnamed[i].total < STRAY_SHARE * whole;
        if (unnamed[i].exists && !is_stray)
            array_push(&order, (struct keyed){key_descending(unnamed[i].self + unnamed[i].total / 100), i});
    }
    sort_keyed(order.items, order.count);
    uint32_t others = 0;
    double others_self = 0;
    for (uint32_t i = 0; i < order.count; i++) {
        const uint32_t id = order.items[i].id;
        const struct recorded_module *module = &symbolizer->modules.items[id];
        if (i < MOST_MODULE_NOTES || module->is_refused) {
            note_module(builder, module, &unnamed[id], metric, whole);
        } else {
            others++;
            others_self += unnamed[id].self;
        }
    }
    struct buffer share = {0};
    add_share(&share, others_self, whole);
    if (others)
        builder_note_as(builder, NOTE_ASIDE, "Addresses in %u more module%s have no names: %s of %s by self.",
                        others, others == 1 ? "" : "s", buffer_string(&share), metric->name);
    buffer_free(&share);
    free(order.items);
    free(unnamed);
}
