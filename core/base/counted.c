#include "core/base/counted.h"

#include <assert.h>

#include "core/base/alloc.h"

struct counted {
    unsigned holders;
    void *thing;
    void (*release)(void *thing);
};

struct counted *counted_new(void *thing, void (*release)(void *thing))
{
    struct counted *counted = alloc(1, sizeof *counted);
    *counted = (struct counted){1, thing, release};
    return counted;
}

struct counted *counted_hold(struct counted *counted)
{
    if (counted)
        counted->holders++;
    return counted;
}

void counted_drop(struct counted *counted)
{
    if (!counted)
        return;
    assert(counted->holders > 0);
    counted->holders--;
    if (counted->holders == 0) {
        counted->release(counted->thing);
        free(counted);
    }
}

const void *counted_thing(const struct counted *counted)
{
    return counted ? counted->thing : NULL;
}

void *counted_changeable(struct counted *counted)
{
    return counted ? counted->thing : NULL;
}

void counted_replace(struct counted **held, struct counted *fresh)
{
    counted_drop(*held);
    *held = fresh;
}
