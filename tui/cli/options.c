#include "tui/cli/options.h"

#include <errno.h>
#include <getopt.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/scan.h"
#include "core/query/matching.h"
#include "core/query/ranges.h"
#include "formats/input/files.h"
#include "formats/load/load.h"
#include "keymaps/keymap.h"

enum option_id {
    OPTION_PID,
    OPTION_RUN,
    OPTION_DURATION,
    OPTION_FREQUENCY,
    OPTION_WAITS,
    OPTION_SAVE,
    OPTION_REPORT,
    OPTION_OUTPUT,
    OPTION_FUNCTION,
    OPTION_METRIC,
    OPTION_FOCUS,
    OPTION_IGNORE,
    OPTION_HIDE,
    OPTION_LABEL,
    OPTION_TIME,
    OPTION_AGAINST_REST,
    OPTION_MY_CODE,
    OPTION_MINE,
    OPTION_NO_INLINE,
    OPTION_BY,
    OPTION_BASE,
    OPTION_FORMAT,
    OPTION_EXE,
    OPTION_PERF_MAP,
    OPTION_SOURCE_PATH,
    OPTION_SYNTAX,
    OPTION_KEYMAP,
    OPTION_HELP,
    OPTION_VERSION,
    OPTIONS
};

/* Keeps getopt's values for the options apart from its '?' and ':'. */
enum { FIRST_VALUE = 256 };

const struct option_info option_table[OPTIONS + 1] = {
    [OPTION_PID] = {"pid", "PID", "record this running process, and watch it; also -p"},
    [OPTION_RUN] = {"run", NULL, "run the rest of the line as a command, and record it"},
    [OPTION_DURATION] = {"duration", "SECONDS", "stop recording after this long"},
    [OPTION_FREQUENCY] = {"frequency", "RATE", "take so many samples a second; 499 by default"},
    [OPTION_WAITS] = {"waits", NULL, "record the waits even where that slows the process"},
    [OPTION_SAVE] = {"save", "FILE", "keep the recording in FILE, as perf.data"},
    [OPTION_REPORT] = {"report", "KIND", "print a report instead of browsing"},
    [OPTION_OUTPUT] = {"output", "FILE", "write the report to FILE; - is standard output"},
    [OPTION_FUNCTION] = {"function", "PATTERN", "report the source or assembly of these functions"},
    [OPTION_METRIC] = {"metric", "NAME", "start with this metric"},
    [OPTION_FOCUS] = {"focus", "PATTERN", "keep only samples with a matching function"},
    [OPTION_IGNORE] = {"ignore", "PATTERN", "drop samples with a matching function"},
    [OPTION_HIDE] = {"hide", "PATTERN", "hide matching functions; their callers get the cost"},
    [OPTION_LABEL] = {"label", "KEY=VALUE", "keep only samples with this label"},
    [OPTION_TIME] = {"time", "FROM-TO", "keep only this range, in seconds from the start"},
    [OPTION_AGAINST_REST] = {"against-rest", NULL, "compare that range with the rest of the run"},
    [OPTION_MY_CODE] = {"my-code", NULL, "hide runtimes and libraries"},
    [OPTION_MINE] = {"mine", "PATTERN", "say which code is yours, and hide the rest"},
    [OPTION_NO_INLINE] = {"no-inline", NULL, "fold inlined functions into those that hold them"},
    [OPTION_BY] = {"by", "FIELD", "group by package, file or module"},
    [OPTION_BASE] = {"base", "FILE", "compare with this earlier profile"},
    [OPTION_FORMAT] = {"format", "NAME", "read as this format, whatever the content suggests"},
    [OPTION_EXE] = {"exe", "FILE", "take symbols from this executable"},
    [OPTION_PERF_MAP] = {"perf-map", "FILE", "take names of JIT code from this map"},
    [OPTION_SOURCE_PATH] = {"source-path", "DIR", "look for source files under DIR, private ones too"},
    [OPTION_SYNTAX] = {"syntax", "att|intel", "write x86 assembly in this syntax"},
    [OPTION_KEYMAP] = {"keymap", "vi|emacs", "use these keys"},
    [OPTION_HELP] = {"help", NULL, "show this help"},
    [OPTION_VERSION] = {"version", NULL, "show the version"},
};

void path_list_add(path_list *paths, const char *path)
{
    if (path)
        array_push(paths, path);
    array_reserve(paths, paths->count + 1);
    paths->items[paths->count] = NULL;
}

static bool add_filter(struct options *options, enum filter_verb verb, const char *expression,
                       struct error *error)
{
    array_push(&options->filters, (struct filter){verb, SUBJECT_PATTERN, .text = expression});
    return matching_is_valid(expression, error);
}

static void hide_once(struct options *options, enum filter_subject subject)
{
    for (uint32_t i = 0; i < options->filters.count; i++)
        if (options->filters.items[i].subject == subject)
            return;
    array_push(&options->filters, (struct filter){FILTER_HIDE, subject});
}

static bool group_by(struct options *options, const char *word, struct error *error)
{
    const enum field field = field_named(text_of(word));
    if (field == FIELDS)
        return error_set(error, "--by takes package, file, module or function, not '%.100s'", word);
    array_push(&options->filters, (struct filter){FILTER_GROUP, .id = field});
    return true;
}

static bool fail_choice(struct error *error, enum option_id option, const char *value)
{
    struct buffer names = {0};
    if (option == OPTION_FORMAT)
        format_list_names(formats, &names);
    if (option == OPTION_REPORT)
        report_list_kinds(&names, ", ");
    error_set(error, "there is no %s '%.100s'; there are %s", option_table[option].name, value,
              option == OPTION_KEYMAP ? "vi, emacs" : buffer_string(&names));
    buffer_free(&names);
    return false;
}

static bool is_keymap(const char *name)
{
    struct keymap keymap;
    const bool exists = keymap_init(&keymap, text_of(name));
    keymap_free(&keymap);
    return exists;
}

static bool parse_count(const char *value, uint32_t *count)
{
    uint64_t number;
    const bool is_count = parse_integer(text_of(value), &number) && number > 0 && number <= INT32_MAX;
    *count = is_count ? (uint32_t)number : 0;
    return is_count;
}

static bool take_recording_option(struct options *options, enum option_id option, const char *value,
                                  struct error *error)
{
    struct recorder_options *record = &options->record;
    if (option == OPTION_PID && record->pid)
        return error_set(error, "--pid takes one process; its threads and children come with it");
    if (option == OPTION_PID)
        return parse_count(value, &record->pid) ||
               error_set(error, "--pid takes the id of one process, not '%.100s'", value);
    options->recording_option = option_table[option].name;
    if (option == OPTION_DURATION)
        return (parse_decimal(text_of(value), 0, &record->seconds) && record->seconds > 0) ||
               error_set(error, "--duration takes a number of seconds, not '%.100s'", value);
    if (option == OPTION_FREQUENCY)
        return parse_count(value, &record->frequency) ||
               error_set(error, "--frequency takes a whole number, not '%.100s'", value);
    if (option == OPTION_SAVE)
        record->save_path = value;
    record->insists_on_waits |= option == OPTION_WAITS;
    return option != OPTION_SAVE || strcmp(value, "-") != 0 ||
           error_set(error, "--save takes the name of a file");
}

static bool take_option(struct options *options, enum option_id option, const char *value,
                        struct error *error)
{
    const char **const plain[OPTIONS] = {
        [OPTION_OUTPUT] = &options->output,       [OPTION_METRIC] = &options->metric,
        [OPTION_EXE] = &options->load.executable, [OPTION_PERF_MAP] = &options->load.perf_map,
        [OPTION_KEYMAP] = &options->keymap,       [OPTION_FUNCTION] = &options->function,
    };
    if (plain[option])
        *plain[option] = value;
    options->wants_help |= option == OPTION_HELP;
    options->wants_version |= option == OPTION_VERSION;
    switch (option) {
    case OPTION_PID:
    case OPTION_DURATION:
    case OPTION_FREQUENCY:
    case OPTION_WAITS:
    case OPTION_SAVE:
        return take_recording_option(options, option, value, error);
    case OPTION_REPORT:
        options->report = report_kind_named(text_of(value));
        return options->report || fail_choice(error, option, value);
    case OPTION_FORMAT:
        options->load.format = format_named(value);
        return options->load.format || fail_choice(error, option, value);
    case OPTION_KEYMAP:
        return is_keymap(value) || fail_choice(error, option, value);
    case OPTION_FUNCTION:
        return matching_is_valid(value, error);
    case OPTION_SYNTAX:
        options->has_syntax = true;
        return syntax_named(text_of(value), &options->syntax) ||
               error_set(error, "--syntax takes att or intel, not '%.100s'", value);
    case OPTION_NO_INLINE:
        hide_once(options, SUBJECT_INLINED);
        return true;
    case OPTION_FOCUS:
        return add_filter(options, FILTER_FOCUS, value, error);
    case OPTION_IGNORE:
        return add_filter(options, FILTER_DROP, value, error);
    case OPTION_HIDE:
        return add_filter(options, FILTER_HIDE, value, error);
    case OPTION_LABEL:
        array_push(&options->filters, (struct filter){FILTER_FOCUS, SUBJECT_LABEL, .text = value});
        return strchr(value, '=') || error_set(error, "--label takes KEY=VALUE");
    case OPTION_TIME:
        array_push(&options->filters, (struct filter){FILTER_FOCUS, SUBJECT_TIME, .text = value});
        options->has_range = true;
        return range_is_valid(value, error);
    case OPTION_AGAINST_REST:
        options->is_against_rest = true;
        return true;
    case OPTION_MY_CODE:
        hide_once(options, SUBJECT_LIBRARY);
        return true;
    case OPTION_MINE:
        hide_once(options, SUBJECT_LIBRARY);
        array_push(&options->mine, value);
        return matching_is_valid(value, error);
    case OPTION_BY:
        return group_by(options, value, error);
    case OPTION_BASE:
    case OPTION_SOURCE_PATH:
        path_list_add(option == OPTION_BASE ? &options->bases : &options->source_folders, value);
        return true;
    default:
        return true;
    }
}

/* Standard input if something is piped in, or else the newest file here that a profiler has left. */
static const char *default_profile(void)
{
    struct stat status;
    if (fstat(STDIN_FILENO, &status) == 0 && !S_ISCHR(status.st_mode))
        return "-";
    const char *newest = NULL;
    time_t newest_time = 0;
    for (const struct format *const *format = formats; *format; format++) {
        if ((*format)->usual_file && stat((*format)->usual_file, &status) == 0 &&
            (!newest || status.st_mtime >= newest_time)) {
            newest = (*format)->usual_file;
            newest_time = status.st_mtime;
        }
    }
    return newest;
}

static bool fail_with_ways_to_start(struct options *options, const char *number, struct error *error)
{
    options->has_said_usage = true;
    if (number)
        return error_set(error,
                         "%s is a process, and no file.\n"
                         "To watch it live:       ncprof --pid=%s\n"
                         "To print a report:      ncprof --pid=%s --duration=10 --report=summary",
                         number, number, number);
    return error_set(error, "no profile was named, and none is in this folder. Open one with: ncprof FILE\n"
                            "To watch a running process:  ncprof --pid=PID\n"
                            "To profile a command:        ncprof --run COMMAND [ARGUMENT]...");
}

static bool is_only_a_process(const char *word)
{
    uint32_t pid;
    return parse_count(word, &pid) && lstat(word, &(struct stat){0}) != 0 &&
           (getpgid((pid_t)pid) >= 0 || errno == EPERM);
}

static bool take_paths(struct options *options, const path_list *paths, struct error *error)
{
    for (uint32_t i = 0; i < paths->count; i++) {
        if (!options->load.executable && file_is_executable(paths->items[i]))
            options->load.executable = paths->items[i];
        else
            path_list_add(&options->profiles, paths->items[i]);
    }
    if (options_ask_to_record(options))
        return options->profiles.count == 0 ||
               error_set(error, "a recording takes no profile, but '%.100s' was named",
                         options->profiles.items[0]);
    if (options->profiles.count == 1 && is_only_a_process(options->profiles.items[0]))
        return fail_with_ways_to_start(options, options->profiles.items[0], error);
    if (options->profiles.count == 0) {
        path_list_add(&options->profiles, default_profile());
        options->load.may_seek_executable = true;
    }
    return options->profiles.count > 0 || fail_with_ways_to_start(options, NULL, error);
}

/* People write -- before a command out of habit. */
static bool take_command(struct options *options, char **words, struct error *error)
{
    options->command = words + (*words && strcmp(*words, "--") == 0);
    return *options->command || error_set(error, "--run takes a command");
}

static enum option_id option_found(int found)
{
    if (found == 'h' || found == 'p')
        return found == 'h' ? OPTION_HELP : OPTION_PID;
    return (enum option_id)(found - FIRST_VALUE);
}

/* getopt is told to keep the words in their order, since all that follow --run are the command's. */
static bool take_words(struct options *options, int count, char **words, path_list *paths,
                       struct error *error)
{
    enum { NO_OPTION = 1 };
    struct option known[OPTIONS + 1] = {0};
    for (int i = 0; i < OPTIONS; i++)
        known[i] =
            (struct option){option_table[i].name, option_table[i].value ? required_argument : no_argument,
                            NULL, FIRST_VALUE + i};
    for (int found; (found = getopt_long(count, words, "-:hp:", known, NULL)) != -1;) {
        const char *word = words[optind - 1];
        if (found == ':')
            return error_set(error, "%.100s needs a value", word);
        if (found == '?' && optopt > 0 && optopt < FIRST_VALUE)
            return error_set(error, "there is no option -%c", optopt);
        if (found == '?' && text_starts(text_of(word), "--run="))
            return error_set(error, "write --run and then the command, with no = and no quotes");
        if (found == '?')
            return error_set(error, "there is no option %.100s", word);
        if (found == NO_OPTION)
            path_list_add(paths, optarg);
        else if (option_found(found) == OPTION_RUN)
            return strcmp(word, "--run") == 0 ? take_command(options, words + optind, error)
                                              : error_set(error, "--run must be written in full");
        else if (!take_option(options, option_found(found), optarg, error))
            return false;
    }
    for (int i = optind; i < count; i++)
        path_list_add(paths, words[i]);
    return true;
}

static bool check_together(const struct options *options, struct error *error)
{
    if (options->function && !(options->report && options->report->shows_code))
        return error_set(error, "--function goes with --report=source, assembly or json");
    if (options->is_against_rest && !options->has_range)
        return error_set(error, "--against-rest goes with --time");
    if (options->record.pid && options->command)
        return error_set(error, "--pid and --run do not go together");
    if (options->recording_option && !options_ask_to_record(options))
        return error_set(error, "--%s goes with --pid or --run", options->recording_option);
    if (options->load.format && options_ask_to_record(options))
        return error_set(error, "--format goes with a file; --report says what to write");
    return true;
}

bool options_parse(struct options *options, int count, char **arguments, struct error *error)
{
    *options = (struct options){.record.frequency = USUAL_FREQUENCY};
    path_list_add(&options->source_folders, NULL);
    path_list paths = {0};
    const bool is_parsed = take_words(options, count, arguments, &paths, error) &&
                           (options->wants_help || options->wants_version ||
                            (check_together(options, error) && take_paths(options, &paths, error)));
    free(paths.items);
    if (options->is_against_rest)
        array_push(&options->filters, (struct filter){FILTER_COMPARE, SUBJECT_TIME});
    return is_parsed;
}

void options_free(struct options *options)
{
    free(options->profiles.items);
    free(options->bases.items);
    free(options->source_folders.items);
    free(options->filters.items);
    free((void *)options->mine.items);
}

void options_print_help(FILE *file)
{
    enum { NAME_WIDTH = 20 };
    fputs("Usage: ncprof [OPTION]... [EXECUTABLE] [PROFILE]...\n"
          "       ncprof [OPTION]... --pid=PID\n"
          "       ncprof [OPTION]... --run COMMAND [ARGUMENT]...\n"
          "Browse a profile in the terminal. Several are merged, as are several reports in\n"
          "one stream, and - is standard input.\n\n",
          file);
    for (const struct option_info *option = option_table; option->name; option++)
        fprintf(file, "  --%s%s%-*s %s\n", option->name, option->value ? "=" : " ",
                NAME_WIDTH - (int)strlen(option->name), option->value ? option->value : "", option->help);
    fputs("\nReports:\n", file);
    for (const struct report_kind *kind = report_kinds; kind->name; kind++)
        fprintf(file, "  %-16s %s\n", kind->name, kind->summary);
    fputs("\nFormats, told from the content, plain or compressed with gzip or zstd:\n", file);
    for (const struct format *const *format = formats; *format; format++)
        fprintf(file, "  %-16s %s\n", (*format)->name, (*format)->summary);
    fputs("\nA PATTERN is a POSIX extended regular expression for a function's name. It may\n"
          "start with module:, file: or package:. In the browser, H lists the keys.\n",
          file);
}
