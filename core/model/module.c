#include "core/model/module.h"

#include <assert.h>

void code_store_hold(struct code_store *store)
{
    if (store)
        store->holders++;
}

void code_store_release(struct code_store *store)
{
    if (!store)
        return;
    assert(store->holders > 0);
    if (--store->holders == 0)
        store->destroy(store);
}
