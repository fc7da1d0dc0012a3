#include "core/model/totals.h"

void totals_free(struct totals *totals)
{
    if (!totals)
        return;
    for (int way = 0; way < DIRECTIONS; way++) {
        free(totals->grouped[way]);
        free(totals->group_starts[way]);
    }
    free(totals->functions);
    free(totals->guesses);
    free(totals->arcs.items);
    free(totals);
}
