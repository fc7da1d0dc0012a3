#include "formats/detect/log_cuts.h"

#include <assert.h>

#include "core/base/dictionary.h"
#include "core/base/memo.h"
#include "core/base/scan.h"

enum { EARLIER_LINES = 3, ENOUGH_VOTES = 50, ENOUGH_MISSES = 4 };

static void add_cut(struct cuts *cuts, unsigned words, struct text line, struct text earlier)
{
    const unsigned all = cuts->words.count;
    cuts->words.count = words;
    if (earlier.length)
        log_prefix_take(&cuts->words, &earlier);
    cuts->items[cuts->count++] = (struct cut){words, log_prefix_rest(&cuts->words, line), earlier};
    cuts->words.count = all;
}

void cuts_list(struct cuts *cuts, struct text line, const struct text *earlier, unsigned earlier_count)
{
    cuts->count = 0;
    cuts->stamp = log_stamp_of(line);
    log_prefix_of(&cuts->words, line);

    /* For each number of words, the nearest line that starts with the same. */
    struct text alike[MOST_PREFIX_WORDS + 1] = {0};
    unsigned shared = 0;
    for (unsigned i = 0; i < earlier_count; i++)
        for (const unsigned words = log_prefix_shared(&cuts->words, earlier[i]); shared < words;)
            alike[++shared] = earlier[i];

    const unsigned likely = MIN_OF(cuts->stamp.likely, cuts->words.count);
    for (unsigned words = likely; words > 0 && words >= cuts->stamp.certain; words--)
        add_cut(cuts, words, line, alike[words]);
    for (unsigned words = likely + 1; words <= (earlier ? shared : cuts->words.count); words++)
        add_cut(cuts, words, line, alike[words]);
}

const struct cut *cuts_best(const struct cuts *cuts, const struct format *format, enum claim *claim)
{
    assert(cuts->count > 0);
    const struct cut *best = cuts->items;
    *claim = CLAIM_NONE;
    for (const struct cut *cut = cuts->items; cut < cuts->items + cuts->count; cut++) {
        const enum claim here = format_claims_line(format, cut->message, cut->previous);
        if (here > *claim) {
            *claim = here;
            best = cut;
        }
    }
    return best;
}

struct election {
    const struct format *const *candidates;
    struct dictionary votes; /* by format and process */
    struct buffer key;
    struct memo misses; /* how often a line with other digits gave no vote */
    uint64_t cast;
    uint32_t most_votes;
    struct log_prefix *leader;
};

static void vote(struct election *election, const struct format *format, const struct cuts *cuts)
{
    /* Any words could be the start of a plain record. */
    if (format->is_plain && !cuts->stamp.likely)
        return;
    enum claim claim;
    const struct cut *cut = cuts_best(cuts, format, &claim);
    if (claim < CLAIM_LIKELY)
        return;
    struct log_prefix prefix = cuts->words;
    prefix.count = cut->words;
    prefix.is_tag = !cuts->stamp.certain && cut->words == cuts->stamp.likely;
    buffer_set(&election->key, text_of(format->name));
    buffer_add_string(&election->key, " ");
    log_prefix_name(&prefix, &election->key);
    uint32_t *votes = dictionary_value(&election->votes, buffer_text(&election->key));
    *votes = *votes == NO_ID ? 1 : *votes + 1;
    election->cast++;
    if (*votes > election->most_votes) {
        election->most_votes = *votes;
        *election->leader = prefix;
    }
}

static bool is_record(const struct format *const *candidates, const struct preview *preview)
{
    for (; *candidates; candidates++)
        if (format_claims_line(*candidates, preview->line, preview->previous) >= CLAIM_LIKELY)
            return true;
    return false;
}

static bool hold_vote(struct election *election, const struct preview *preview, const struct text *earlier)
{
    const uint64_t before = election->cast;
    struct cuts cuts;
    cuts_list(&cuts, preview->line, earlier, EARLIER_LINES);
    if (cuts.count && (cuts.stamp.likely || !is_record(election->candidates, preview)))
        for (const struct format *const *format = election->candidates; *format; format++)
            vote(election, *format, &cuts);
    return election->cast > before;
}

/* A log says the same few things over and over with other numbers, and asking about each would be slow. */
static uint32_t *misses_of(struct election *election, struct text line)
{
    char shape[LONGEST_PREFIX];
    size_t length = 0;
    for (size_t i = 0; i < line.length && length < sizeof shape; i++) {
        shape[length] = line.start[i];
        length += !is_digit(line.start[i]);
    }
    uint32_t *misses = memo_id(&election->misses, (struct text){shape, length});
    if (*misses == NO_ID)
        *misses = 0;
    return misses;
}

bool cuts_find_prefix(struct text text, const struct format *const *candidates, struct log_prefix *prefix)
{
    struct election election = {.candidates = candidates, .leader = prefix};
    struct text earlier[EARLIER_LINES] = {0};
    struct preview preview = {.rest = text};
    while (election.most_votes < ENOUGH_VOTES && preview_next(&preview)) {
        uint32_t *misses = misses_of(&election, preview.line);
        if (*misses < ENOUGH_MISSES && !hold_vote(&election, &preview, earlier))
            ++*misses;
        memmove(earlier + 1, earlier, sizeof earlier - sizeof *earlier);
        earlier[0] = preview.line;
    }
    dictionary_free(&election.votes);
    memo_free(&election.misses);
    buffer_free(&election.key);
    return election.most_votes > 0;
}
