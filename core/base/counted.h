/* Something that several hold at once, such as the copies of the browser's state. The last to drop it
 * releases it. */
#ifndef NCPROF_CORE_BASE_COUNTED_H
#define NCPROF_CORE_BASE_COUNTED_H

struct counted;

/* Takes over the thing. The caller is its first holder. */
struct counted *counted_new(void *thing, void (*release)(void *thing));

/* Each of these may be given NULL, which holds nothing. */
struct counted *counted_hold(struct counted *counted);
void counted_drop(struct counted *counted);
const void *counted_thing(const struct counted *counted);

/* For a change that no other holder can notice, such as the growth of a tree. */
void *counted_changeable(struct counted *counted);

/* Drops what is held, and takes over `fresh` in its place. */
void counted_replace(struct counted **held, struct counted *fresh);

#endif
