/* The punctuation of functions' names: brackets, operators and what separates scopes. Profiles mix languages
 * and seldom say which, so there is one syntax for all. Every text given back lies inside the one passed in.
 * To learn what a name's pieces mean, use name_parts.h. */
#ifndef NCPROF_CORE_TEXT_NAME_SYNTAX_H
#define NCPROF_CORE_TEXT_NAME_SYNTAX_H

#include "core/base/scan.h"

/* A name is a series of segments: "geo::", "Vec<3>::" and "norm() const". Any piece may be empty. */
struct name_segment {
    struct text word;               /* may be in brackets itself: "(*T)", "<init>", "{lambda(int)#1}" */
    struct text template_arguments; /* with their brackets */
    struct text parameters;         /* with their brackets */
    struct text separator;          /* from the next segment; a space is one too */
};

/* Whether the byte can be in an identifier. */
static inline bool is_in_name_word(char byte)
{
    return is_letter(byte) || is_digit(byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

/* Whether it has no punctuation at all, as a name in C has none. */
bool name_is_one_word(struct text name);

/* Takes the first segment, which is at least one byte unless the text is empty. */
struct name_segment scan_segment(struct text *name);

/* The first list of arguments or parameters that opens with that bracket, however deep it lies, with its
 * brackets. It is empty if there is none, or if the name was cut off inside it. */
struct text name_find_list(struct text name, char bracket);

#endif
