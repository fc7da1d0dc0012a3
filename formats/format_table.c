/* Every format. Where two are equally sure of a file, the earlier one gets it. */
#include "formats/format.h"

extern const struct format pprof_format;
extern const struct format folded_format;

/* clang-format off */
const struct format *const formats[] = {
    &pprof_format,
    &folded_format,
    NULL,
};
/* clang-format on */
