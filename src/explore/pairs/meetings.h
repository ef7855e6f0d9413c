/* Which of a pack's rules touch the same field or event, and which pairs of those have met in play.
 *
 * A large pack has hundreds of millions of such pairs. So only the rules of each subject are listed, and only the pairs
 * that have met are kept. Rules go by their numbers in the coverage. */
#ifndef CANTRIP_EXPLORE_PAIRS_MEETINGS_H
#define CANTRIP_EXPLORE_PAIRS_MEETINGS_H

#include "match/inspect.h"

enum { MEETING_PASSAGES = 4, MAX_COMPANY = 64, MEETINGS_REMEMBERED = 512 };

/* A field or an event. Its rules that hear it only about their own entity come last, and make no pairs among
 * themselves. */
typedef struct {
  const Field *field; /* One of these two is NULL. */
  const EventType *event;
  const uint32_t *rules;
  uint32_t count;
  uint32_t general; /* How many come before those. */
} Subject;

/* A bit for each of a rule's subjects, by its number modulo 64. */
typedef struct {
  uint64_t any;
  uint64_t general;
} SubjectBits;

typedef struct {
  VECTOR(Subject) subjects;
  SubjectBits *bits; /* For each rule. */
  uint64_t *met;     /* A hash table of pairs, where 0 is empty. It is not in the arena. */
  uint32_t met_count;
  uint32_t met_capacity;
} Meetings;

typedef VECTOR(uint64_t) RulePairs;

/* The rules that have fired lately in one game, and the pairs that it is the first to bring together. */
typedef struct {
  uint32_t rules[MAX_COMPANY];
  uint32_t count;
  uint64_t *fired_in;                       /* For each rule, the last passage in which it fired. */
  uint64_t window;                          /* For how many passages it then stays. */
  uint64_t remembered[MEETINGS_REMEMBERED]; /* Some of the pairs that have been looked up. */
  RulePairs pairs;
} Company;

/* Takes the number of each hook's rule. Returns false when out of memory, like the next two. */
bool ct_find_subjects(Meetings *meetings, const Pack *pack, const uint32_t *rule_of_hook, Arena *arena);
bool ct_add_meetings(Meetings *meetings, const RulePairs *pairs, const Allocator *allocator);

/* Takes a rule that has fired, and had not for longer than the window. */
bool ct_join_company(Company *company, const Meetings *meetings, uint32_t rule, uint64_t passage,
                     const Allocator *allocator);
bool ct_have_met(const Meetings *meetings, uint32_t a, uint32_t b);

/* A rule of a subject has never met those from the first to the last. All three are places in the subject's list. */
typedef struct {
  uint32_t rule;
  uint32_t first;
  uint32_t last;
} MissedRun;

/* Lists what one subject after another has missed, in time that goes by the rules and the pairs that have met. */
typedef struct {
  Allocator allocator;
  Pair *met; /* Each pair both ways round, sorted. */
  size_t met_count;
  uint32_t *places; /* For each rule, its place in the subject plus 1, or 0. */
  VECTOR(Pair) partners;
  VECTOR(MissedRun) runs;
  uint64_t total; /* The subject's pairs, and those of them that are in the runs. */
  uint64_t missed;
  bool failed;
} MissedPairs;

/* Running out of memory sets `failed`, and leaves the runs empty. */
void ct_begin_missed_pairs(MissedPairs *list, const Meetings *meetings, uint32_t rules, const Allocator *allocator);
void ct_list_missed_pairs(MissedPairs *list, const Subject *subject);
void ct_free_missed_pairs(MissedPairs *list);

void ct_write_subject(Buffer *out, const Subject *subject);

#endif
