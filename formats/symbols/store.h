/* The store of binaries. It opens each file once, for all the profiles that are loaded with it, and keeps it
 * open for as long as one of them lasts. A profile asks it through core/model/module.h. A thread that uses
 * it, or one of its binaries, while another may, must lock it. The profile's questions do. */
#ifndef NCPROF_FORMATS_SYMBOLS_STORE_H
#define NCPROF_FORMATS_SYMBOLS_STORE_H

#include "core/base/error.h"
#include "core/model/builder.h"

struct binary_store;

/* Holds `store`, or a new one if that is NULL, until binary_store_release. */
struct binary_store *binary_store_hold(struct binary_store *store);
void binary_store_release(struct binary_store *store);

void binary_store_lock(struct binary_store *store);
void binary_store_unlock(struct binary_store *store);

/* As binary_open, but the binary stays the store's. A file that has changed is opened anew. */
struct binary *binary_store_open(struct binary_store *store, const char *path, struct error *error);

/* As binary_open_vdso. */
struct binary *binary_store_vdso(struct binary_store *store);

/* Lets the module answer from one of the store's binaries. */
void binary_store_attach(struct binary_store *store, struct binary *binary, struct module_spec *module);

#endif
