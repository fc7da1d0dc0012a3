/* What gprof cannot see, whether its report is read or its gmon.out. */
#ifndef NCPROF_FORMATS_READ_GPROF_CAVEAT_H
#define NCPROF_FORMATS_READ_GPROF_CAVEAT_H

#define GPROF_CAVEAT                                                                                 \
    "gprof sees neither waiting nor time in shared libraries and the kernel. It has no stacks: its " \
    "totals take every call of a function to cost the same."

#endif
