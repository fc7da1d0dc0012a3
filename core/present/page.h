/* The summary as it is written: what its sections go by, and the means to add lines. */
#ifndef NCPROF_CORE_PRESENT_PAGE_H
#define NCPROF_CORE_PRESENT_PAGE_H

#include "core/present/blame.h"
#include "core/present/summary.h"
#include "core/present/verdict.h"
#include "core/query/route.h"

struct page {
    const struct view *view;
    const struct owners *owners;
    struct blame blame;
    struct verdict verdict;
    struct task task;

    summary lines;
    size_t columns;
    bool ascii;
    uint32_t category, evidence; /* for the lines being added */
    uint32_t routed;             /* the function whose path was last given */
};

/* The buffer that each returns holds until the next line is added. What goes into it must be escaped. */
struct buffer *page_line(struct page *page, bool is_heading);

/* Starts a section about that category and function, either of which may be NO_ID. */
struct buffer *page_heading(struct page *page, uint32_t category, uint32_t evidence);

/* Starts a line with the culprit's share in a column of its own. */
struct buffer *page_share_line(struct page *page, struct culprit culprit);

/* Adds the function's name and index to the last line, which then leads to it, and keeps `spare` columns
 * free. */
void page_name_function(struct page *page, uint32_t function, size_t spare);

/* Adds a line for each culprit of at least that size, under a title, which may be NULL. */
void page_culprits(struct page *page, const char *title, const struct culprit *culprits, int count,
                   double least);

/* Each escapes the text, and wraps it. A lead is a section by itself, in bold, and a remark goes under the
 * name on the line before. */
void page_paragraph(struct page *page, const char *format, ...) PRINTF_LIKE(2, 3);
void page_lead(struct page *page, uint32_t category, uint32_t evidence, struct text text);
void page_remark(struct page *page, struct text text);

/* Phrases for a sentence. */
void phrase_function(struct buffer *to, const struct page *page, uint32_t id);
void phrase_route(struct buffer *to, const struct page *page, const struct route *route);

/* Adds "the CPU time" or the like, and returns whether that is plural. */
bool phrase_whole(struct buffer *to, const struct view *view);

/* Whether so little ran that it matters more than what did. */
bool idleness_comes_first(const struct page *page);

/* The sections. */
void add_stretch(struct page *page);
void add_idleness(struct page *page);
void add_answer(struct page *page);
void add_changes(struct page *page);
void add_census(struct page *page);
void add_own_functions(struct page *page);
void add_categories(struct page *page);
void add_homes(struct page *page);
void add_legend(struct page *page);

#endif
