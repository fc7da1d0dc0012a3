/* The processors whose stacks ncprof can unwind, and whose code it can show. */
#ifndef NCPROF_FORMATS_SYMBOLS_PROCESSOR_H
#define NCPROF_FORMATS_SYMBOLS_PROCESSOR_H

enum processor { PROCESSOR_OTHER, PROCESSOR_X86_64, PROCESSOR_I386, PROCESSOR_ARM64, PROCESSOR_COUNT };

#endif
