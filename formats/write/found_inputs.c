#include "formats/write/found_inputs.h"

#include <glob.h>

#include "core/base/scan.h"
#include "core/model/frame_lines.h"
#include "formats/input/files.h"
#include "formats/input/source_file.h"
#include "formats/write/destination.h"

static bool is_symbol_list(const struct destination *destination)
{
    /* As perf's cache calls its copy of the kernel's. */
    bool is_list = text_is(text_base_name(buffer_text(&destination->path)), "kallsyms");
    glob_t maps = {0};
    if (glob("/tmp/perf-[0-9]*.map", GLOB_NOSORT, NULL, &maps) == 0)
        for (size_t i = 0; i < maps.gl_pathc && !is_list; i++)
            is_list = path_leads_to(maps.gl_pathv[i], &destination->status);
    globfree(&maps);
    return is_list;
}

/* Source that only debug information names can take seconds to list. That is not spent on the everyday case
 * of writing over the last report. */
static bool is_named_like_report(const struct destination *destination)
{
    static const char *const endings[] = {"txt", "log",   "out",  "json", "folded", "collapsed",
                                          "pb",  "pprof", "prof", "gz",   "flat",   "tree"};
    struct text name = text_base_name(buffer_text(&destination->path)), ending;
    if (destination->status.st_nlink > 1)
        return false;
    if (!scan_after_last(&name, ".", &ending))
        return true;
    return text_is_any(ending, endings, COUNT_OF(endings));
}

static void add_name(struct dictionary *names, const char *name)
{
    if (name && *name)
        dictionary_add(names, text_of(name));
}

static struct dictionary list_named_files(const struct profile *profile, bool reads_debug_information)
{
    struct dictionary names = {0};
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        add_name(&names, profile->functions.items[i].file);
        add_name(&names, profile->functions.items[i].module);
    }
    for (uint32_t i = 0; i < profile->lines.count; i++)
        add_name(&names, profile->lines.items[i].file);
    for (uint32_t i = 0; i < profile->frames.count; i++)
        add_name(&names, profile->frames.items[i].file);
    if (reads_debug_information) {
        struct frame_line *lines = lines_of_all_frames(profile, NULL);
        for (uint32_t i = 0; i < profile->frames.count; i++)
            add_name(&names, lines[i].file);
        free(lines);
    }
    return names;
}

static bool leads_to_file(void *status, const char *path)
{
    return path_leads_to(path, status);
}

static bool is_named_by(const struct profile *profile, const struct destination *destination,
                        const char *const *source_folders)
{
    struct dictionary names = list_named_files(profile, !is_named_like_report(destination));
    struct stat status = destination->status;
    bool is_named = false;
    for (uint32_t i = 0; i < names.entries.count && !is_named; i++)
        is_named =
            source_file_search(dictionary_key(&names, i).start, source_folders, leads_to_file, &status);
    dictionary_free(&names);
    return is_named;
}

/* What kind of input the file is, or NULL. */
static const char *kind_of_input(const struct destination *destination, const struct profile *profile,
                                 const char *const *source_folders)
{
    if (file_is_executable(buffer_string(&destination->path)))
        return "a program or its debug information";
    if (is_symbol_list(destination))
        return "a list of symbols";
    if (is_named_by(profile, destination, source_folders))
        return "a file that the profile names";
    return NULL;
}

bool found_inputs_check(const char *path, const struct profile *profile, const char *const *source_folders,
                        struct error *error)
{
    struct destination destination;
    const bool has_content = destination_find(&destination, path) && destination.kind == DESTINATION_FILE;
    const char *kind = has_content ? kind_of_input(&destination, profile, source_folders) : NULL;
    destination_free(&destination);
    if (kind)
        return error_set(error, "%s: it is an input (%s), and will not be replaced", path, kind);
    return true;
}
