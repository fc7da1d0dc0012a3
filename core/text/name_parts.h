/* The one place that says which part of a function's name is which, for C, C++, Objective-C, Rust, Go, Java,
 * Python, PHP and Ruby. It takes time in proportion to the name, whatever its bytes, and allocates nothing.
 *
 *     int   geo::shapes :: Vec<3> :: scale <float> (float) const  [clone .cold]
 *     |     |              |         |     |       |              |
 *     |     package        class     own   |       parameters     suffix
 *     return type                          template arguments
 *
 * A name does not always show whether a scope is a class or a namespace. It is taken for a class if it has
 * template arguments or capitals, or if only a class could have that member. */
#ifndef NCPROF_CORE_TEXT_NAME_PARTS_H
#define NCPROF_CORE_TEXT_NAME_PARTS_H

#include "core/base/text.h"

/* The parts point into the name, in this order, and do not overlap. One that is missing is empty, and still
 * has its place. What lies between them belongs to none: "::", "const", the trait of "<T as Trait>::f". */
struct name_parts {
    struct text preface; /* "block in", "non-virtual thunk to" */
    struct text return_type;
    struct text package;    /* or namespace, or the folder of a name that is only a position in a file */
    struct text class_name; /* with its own template arguments: "vector<int>", "(*Client)" */
    /* Empty only if the name is. A closure's starts with the function that holds it: "serve.func1". */
    struct text own;
    struct text template_arguments, parameters; /* with their brackets */
    struct text suffix;                         /* which copy it is: ".isra.0", " [clone .cold]", "@plt" */

    /* No further part, but the end of `own`: "func1" for that closure, and all of it for a plain function. */
    struct text innermost;
};

/* What is in no known form is all `own`. */
struct name_parts name_parse(struct text name);

/* The name from its package on, if it has a return type; otherwise all of it. */
struct text name_without_return_type(struct text name);

/* The name up to its suffix. This is much quicker than parsing it. */
struct text name_without_suffix(struct text name);

#endif
