#include "formats/read/perf/event_name.h"

#include "core/base/scan.h"

static bool is_modifiers(struct text text)
{
    for (size_t i = 0; i < text.length; i++)
        if (!text.start[i] || !strchr("ukhpPGHSDIWebRX", text.start[i]))
            return false;
    return true;
}

static struct text take_modifiers(struct text *name)
{
    struct text rest = *name, modifiers;
    if (!scan_after_last(&rest, ":", &modifiers) || !is_modifiers(modifiers))
        return (struct text){0};
    *name = rest;
    return modifiers;
}

/* As the kernel names them: cpu_core, cpu_atom, armv8_cortex_a53, armv8_pmuv3_1, apple_firestorm_pmu. */
static bool is_core_pmu(struct text pmu)
{
    static const char *const prefixes[] = {"cpu_", "armv", "apple_"};
    return text_starts_with_any(pmu, prefixes, COUNT_OF(prefixes));
}

/* Slashes hold either an event's terms, or the event itself after the name of its PMU. */
struct event_name event_name_parse(struct text name)
{
    struct event_name parsed = {.modifiers = {take_modifiers(&name)}};
    parsed.plain = name;
    struct text rest = name, before;
    if (!scan_until(&rest, "/", &before) || !scan_until(&rest, "/", &parsed.terms))
        return parsed;
    if (rest.length)
        parsed.modifiers[0] = rest;
    parsed.modifiers[1] = take_modifiers(&parsed.terms);
    struct text terms = parsed.terms;
    const struct text first = scan_item(&terms, ',');
    if (text_starts(first, "event=") || text_starts(first, "config=")) {
        parsed.plain = text_head(name, name.length - rest.length);
    } else if (first.length == 0 || text_holds(first, "=") || text_starts(first, "no-")) {
        parsed.plain = before;
        return parsed;
    } else {
        parsed.plain = first;
    }
    if (is_core_pmu(before))
        parsed.core = before;
    return parsed;
}

static bool is_about_sampling(struct text term)
{
    static const char *const terms[] = {"period=", "freq=", "call-graph=", "stack-size=", "max-stack="};
    return text_starts_with_any(term, terms, COUNT_OF(terms));
}

void event_name_on_any_core(const struct event_name *name, struct buffer *common)
{
    struct text terms = name->terms;
    buffer_add(common, scan_item(&terms, ','));
    while (terms.length) {
        const struct text term = scan_item(&terms, ',');
        if (!is_about_sampling(term))
            buffer_printf(common, ",%.*s", TEXT_ARGS(term));
    }
    const char *separator = ":";
    /* These say which code counts. The others, such as precision, can differ with the kind of core. */
    for (const char *letter = "ukhGHI"; *letter; letter++) {
        if (text_find_byte(name->modifiers[0], *letter) != TEXT_NOT_FOUND ||
            text_find_byte(name->modifiers[1], *letter) != TEXT_NOT_FOUND) {
            buffer_printf(common, "%s%c", separator, *letter);
            separator = "";
        }
    }
}
