/* The part of the builder that takes modules. */
#include "core/model/builder_parts.h"

#include <assert.h>

struct module_lookup {
    const struct profile *profile;
    struct module module;
};

/* Only a build id shows that a binary which one recording found is also that of another, which found none. */
static bool is_module(const void *key, uint32_t id)
{
    const struct module_lookup *lookup = key;
    const struct module *a = &lookup->module, *b = &lookup->profile->modules.items[id];
    if (a->path != b->path || a->build_id != b->build_id)
        return false;
    if (a->binary == b->binary)
        return true;
    return *a->build_id && (!a->binary || !b->binary);
}

uint32_t builder_module(struct builder *builder, struct module_spec spec)
{
    assert(!spec.store == !spec.binary);
    struct profile *profile = builder->profile;
    struct module module = {builder_string(builder, spec.path), builder_string(builder, spec.build_id),
                            spec.mapping, spec.store, spec.binary};
    const uintptr_t key[] = {(uintptr_t)module.path, (uintptr_t)module.build_id};
    const uint32_t hash = hash_bytes(key, sizeof key);
    uint32_t id =
        hash_index_find(&builder->modules, hash, is_module, &(struct module_lookup){profile, module});
    if (id == NO_ID) {
        id = profile->modules.count;
        array_push(&profile->modules, (struct module){module.path, module.build_id, module.mapping});
        hash_index_add(&builder->modules, hash, id);
    }
    struct module *known = &profile->modules.items[id];
    if (!known->trouble || !*known->trouble)
        known->trouble = builder_string(builder, spec.trouble);
    if (module.store && !known->store) {
        known->store = module.store;
        known->binary = module.binary;
        code_store_hold(known->store);
    }
    return id;
}
