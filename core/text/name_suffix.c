/* The endings by which compilers and linkers tell copies of one function apart. */
#include "core/base/alloc.h"
#include "core/base/scan.h"
#include "core/text/name_parts.h"

/* "@plt" or "@@GLIBC_2.14"; not Ruby's "-@", npm's "/@scope" or PHP's "class@anonymous->run". */
static void scan_symbol_version(struct text *name)
{
    const size_t at = text_find_byte(*name, '@');
    if (at == TEXT_NOT_FOUND || at == 0 || at + 1 == name->length || name->start[at - 1] == '/')
        return;
    for (size_t i = at; i < name->length; i++)
        if (strchr(")>]}", name->start[i]))
            return;
    name->length = at;
}

static bool is_suffix_byte(char byte)
{
    return is_small_letter(byte) || is_digit(byte) || byte == '.' || byte == '_' || byte == ' ';
}

/* " [clone .cold]" from GCC's demangler, " (.cold)" from LLVM's, and " [c function]" from rbspy. */
static bool scan_bracketed_suffix(struct text *name)
{
    if (!text_ends(*name, "]") && !text_ends(*name, ")"))
        return false;
    size_t inside = name->length - 1;
    while (inside > 0 && is_suffix_byte(name->start[inside - 1]))
        inside--;
    if (inside < strlen("f [") || name->start[inside - 2] != ' ')
        return false;
    const size_t at = inside - 1;
    const struct text ending = text_from(*name, at);
    if (!text_starts(ending, "[clone ") && !text_starts(ending, "(.") && !text_is(ending, "[c function]"))
        return false;
    name->length = at - 1;
    return true;
}

static bool scan_clone_number(struct text *name)
{
    size_t at = name->length;
    while (at > 0 && is_digit(name->start[at - 1]))
        at--;
    if (at == name->length || at == 0 || name->start[at - 1] != '.')
        return false;
    name->length = at - 1;
    return true;
}

static bool scan_any_suffix(struct text *name, const char *const *suffixes)
{
    for (; *suffixes; suffixes++)
        if (name->length > strlen(*suffixes) && scan_suffix(name, *suffixes))
            return true;
    return false;
}

static bool scan_dotted_suffix(struct text *name)
{
    static const char *const numbered[] = {".isra", ".constprop", ".part",        ".cold",    ".lto_priv",
                                           ".llvm", ".__uniq",    ".specialized", "._omp_fn", NULL};
    struct text stem = *name;
    if (scan_clone_number(&stem)) {
        if (!scan_any_suffix(&stem, numbered))
            return false;
        *name = stem;
        return true;
    }
    if (!scan_suffix(&stem, ".localalias") && !scan_suffix(&stem, ".abi0"))
        return false;
    if (stem.length > 0)
        *name = stem;
    return stem.length > 0;
}

static struct text without_clones(struct text name)
{
    while (scan_bracketed_suffix(&name) || scan_dotted_suffix(&name))
        continue;
    return name;
}

/* "cold" can be a function's own name, as in "com.acme.Cache.cold". "main.cold" could be either, and is far
 * more often seen running in Go than in C. */
static bool can_have_cold_part(struct text stem)
{
    return stem.length > 0 && text_find_byte(stem, '.') == TEXT_NOT_FOUND &&
           text_find_byte(stem, '/') == TEXT_NOT_FOUND && !text_is(stem, "main");
}

struct text name_without_suffix(struct text name)
{
    scan_symbol_version(&name);
    name = without_clones(name);
    struct text stem = name;
    if (!scan_suffix(&stem, ".cold"))
        return name;
    stem = without_clones(stem);
    return can_have_cold_part(stem) ? stem : name;
}
