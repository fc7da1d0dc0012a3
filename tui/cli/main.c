#include <getopt.h>

#include "formats/load.h"
#include "formats/reports/report.h"

_Noreturn void alloc_failed(void)
{
    fputs("ncprof: out of memory\n", stderr);
    _Exit(1);
}

static bool report(const char *path, const struct load_options *options, const char *metric_name,
                   struct error *error)
{
    struct profile *profile = load_profile(path, options, error);
    if (!profile)
        return false;
    const uint32_t metric =
        metric_name ? profile_find_metric(profile, text_of(metric_name)) : profile->default_metric;
    struct view *view = metric != NO_ID ? view_new(profile, metric, NULL, 0, NULL, error) : NULL;
    const bool ok = view ? report_write(report_kind_named("json"), view, stdout, error)
                         : error_set(error, "no such metric");
    view_free(view);
    profile_free(profile);
    return ok;
}

int main(int argc, char **argv)
{
    static const struct option known[] = {{"report", 1, NULL, 'r'},   {"metric", 1, NULL, 'm'},
                                          {"format", 1, NULL, 'f'},   {"exe", 1, NULL, 'e'},
                                          {"perf-map", 1, NULL, 'p'}, {0}};
    struct load_options options = {0};
    const char *metric = NULL;
    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        if (option == '?')
            return 2;
        metric = option == 'm' ? optarg : metric;
        options.format = option == 'f' ? format_named(optarg) : options.format;
        options.executable = option == 'e' ? optarg : options.executable;
        options.perf_map = option == 'p' ? optarg : options.perf_map;
    }
    if (optind < argc && load_is_executable(argv[optind]))
        options.executable = argv[optind++];
    struct error error = {0};
    if (argc - optind != 1)
        return 2;
    if (report(argv[optind], &options, metric, &error))
        return 0;
    fprintf(stderr, "ncprof: %s\n", error.message);
    return 1;
}
