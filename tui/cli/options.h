/* The command line. Its strings stay those of argv. */
#ifndef NCPROF_TUI_CLI_OPTIONS_H
#define NCPROF_TUI_CLI_OPTIONS_H

#include "formats/load/load.h"
#include "formats/record/recorder.h"
#include "formats/write/report.h"

struct option_info {
    const char *name;
    const char *value; /* what it takes, or NULL */
    const char *help;
};

/* Ends in a row without a name. */
extern const struct option_info option_table[];

/* Each list of paths ends in a NULL that it does not count. */
typedef ARRAY(const char *) path_list;

struct options {
    path_list profiles, bases, source_folders;
    ARRAY(struct filter) filters;
    ARRAY(const char *) mine; /* patterns */
    struct load_options load;
    struct recorder_options record;   /* its pid is 0 without --pid */
    char **command;                   /* of --run, or NULL; ends in NULL */
    const char *recording_option;     /* the name of one that needs either, if any was given */
    const struct report_kind *report; /* NULL to browse */
    const char *output, *metric, *keymap, *function;
    enum syntax syntax;
    bool has_syntax, has_range, is_against_rest;
    bool wants_help, wants_version;
    bool has_said_usage; /* in the error, which then has several lines, and none of a stranger's text */
};

/* Returns false on wrong usage. Free the options either way. */
bool options_parse(struct options *options, int count, char **arguments, struct error *error);
void options_free(struct options *options);
void options_print_help(FILE *file);

static inline bool options_ask_to_record(const struct options *options)
{
    return options->record.pid || options->command;
}

static inline bool options_print_to_stdout(const struct options *options)
{
    return !options->output || strcmp(options->output, "-") == 0;
}

void path_list_add(path_list *paths, const char *path);

#endif
