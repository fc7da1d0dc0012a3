#include "core/text/number.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>

static const double LARGEST_WHOLE = 1e19;

/* printf would do, but it is most of the time that a long report takes. */
static void add_fixed(struct buffer *to, double value, int decimals, bool grouped)
{
    static const double scales[] = {1, 10, 100, 1000, 10000};
    assert(decimals >= 0 && (size_t)decimals < COUNT_OF(scales));
    const double scaled = round(fabs(value) * scales[decimals]);
    if (scaled >= LARGEST_WHOLE) {
        buffer_printf(to, "%.4g", value);
        return;
    }
    char text[40], *at = text + sizeof text;
    uint64_t digits = (uint64_t)scaled;
    for (int power = -decimals; digits || power <= 0; power++, digits /= 10) {
        if (power == 0 && decimals)
            *--at = '.';
        if (power > 0 && power % 3 == 0 && grouped)
            *--at = ',';
        *--at = (char)('0' + digits % 10);
    }
    if (value < 0 && scaled > 0)
        *--at = '-';
    buffer_add(to, (struct text){at, (size_t)(text + sizeof text - at)});
}

void number_exact(struct buffer *to, double value)
{
    if (value == round(value) && fabs(value) < LARGEST_WHOLE) {
        add_fixed(to, value, 0, false);
        return;
    }
    char text[32];
    for (int digits = 15; digits <= 17; digits++)
        if (snprintf(text, sizeof text, "%.*g", digits, value) > 0 && strtod(text, NULL) == value)
            break;
    buffer_add_string(to, text);
}

/* Enough to show two digits. */
static int decimals_for_count(double size)
{
    if (size >= 1)
        return 1;
    if (size >= 0.1)
        return 2;
    return size >= 0.01 ? 3 : 4;
}

void number_count(struct buffer *to, double value)
{
    const double size = fabs(value);
    if (value == round(value) || size >= 100)
        add_fixed(to, value, 0, true);
    else if (size < 0.001)
        buffer_printf(to, "%.1e", value);
    else
        add_fixed(to, value, decimals_for_count(size), true);
}

/* Three digits, and in the largest unit one more, since seconds are what people compare closely. */
static int decimals_for(double size, bool is_largest_unit)
{
    const double digits_from = is_largest_unit ? 10 : 1;
    if (size >= 99.95 * digits_from)
        return 0;
    return size >= 9.995 * digits_from ? 1 : 2;
}

static void add_scaled(struct buffer *to, double value, double step, const char *const *names, size_t count)
{
    size_t power = 0;
    for (; power + 1 < count && fabs(value) >= 999.5; power++)
        value /= step;
    const double size = fabs(value);
    if (power == 0)
        number_count(to, value);
    else
        add_fixed(to, value, decimals_for(size, power + 1 == count), true);
    buffer_add_string(to, names[power]);
}

void number_in_unit(struct buffer *to, double value, enum unit unit)
{
    static const char *const times[] = {" ns", " us", " ms", " s"};
    static const char *const sizes[] = {" B", " KiB", " MiB", " GiB", " TiB"};
    static const char *const millions[] = {"", " k", " M", " G", " T", " P", " E"};
    if (isnan(value))
        buffer_add_string(to, "-");
    else if (value == 0)
        buffer_add_string(to, "0");
    else if (unit == UNIT_NANOSECONDS)
        add_scaled(to, value, 1000, times, COUNT_OF(times));
    else if (unit == UNIT_BYTES)
        add_scaled(to, value, 1024, sizes, COUNT_OF(sizes));
    else if (unit == UNIT_PERCENT)
        number_percent(to, value / 100);
    else if (fabs(value) >= 1e9)
        add_scaled(to, value, 1000, millions, COUNT_OF(millions));
    else
        number_count(to, value);
}

void number_rate(struct buffer *to, double value)
{
    enum { MOST_DECIMALS = 9 };
    const int decimals = value > 0 && value < 0.095 ? (int)fmin(-floor(log10(value)), MOST_DECIMALS) : 1;
    buffer_printf(to, "%.*f", decimals, value);
}

void number_percent(struct buffer *to, double share)
{
    add_fixed(to, 100 * share, fabs(share) < 10 ? 1 : 0, true);
    buffer_add_string(to, "%");
}
