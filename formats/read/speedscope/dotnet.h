/* .NET's TraceEvent, which writes dotnet-trace's and PerfView's files, puts more than functions on a stack:
 *
 *     Process64 app (12) Args:  >  (Non-Activities)  >  Threads  >  Thread (13)  >  App!Main()  >  CPU_TIME
 */
#ifndef NCPROF_FORMATS_READ_SPEEDSCOPE_DOTNET_H
#define NCPROF_FORMATS_READ_SPEEDSCOPE_DOTNET_H

#include "core/base/text.h"

enum pseudo_frame {
    PSEUDO_NONE, /* a function */
    PSEUDO_PROCESS,
    PSEUDO_THREAD,
    PSEUDO_STATE, /* what the thread was doing */
    PSEUDO_GROUP, /* a heading between the process and its threads; anywhere else it is a function */
    PSEUDO_JOINT, /* where the stack that started a task meets the task's own */
};

enum pseudo_frame dotnet_pseudo_frame(struct text name);

/* What a label should say of such a frame. */
struct text dotnet_label(struct text name, enum pseudo_frame kind);

#endif
