/* Stands in for the recorder on other systems. As none ever starts, none is ever asked anything. */
#include "formats/record/recorder.h"

struct recorder *recorder_start(const struct recorder_options *options, struct error *error)
{
    (void)options;
    error_set(error,
              "ncprof records only on Linux. On macOS, run: sample PID -file out.txt && ncprof out.txt");
    return NULL;
}

int recorder_descriptor(const struct recorder *recorder)
{
    (void)recorder;
    abort();
}

const char *recorder_title(const struct recorder *recorder)
{
    (void)recorder;
    abort();
}

const char *recorder_shortfall(const struct recorder *recorder)
{
    (void)recorder;
    abort();
}

void recorder_stop(struct recorder *recorder)
{
    (void)recorder;
    abort();
}

bool recorder_end(struct recorder *recorder, struct error *error)
{
    (void)recorder;
    (void)error;
    abort();
}
