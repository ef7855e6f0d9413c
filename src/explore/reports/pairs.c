/* Writes which pairs of rules have never met: a few for a person to read, or all of them as JSON. */
#include "explore/explorer.h"

enum { SUBJECTS_SHOWN = 5, SUBJECT_COLUMN = 28 };

/* A subject with a pair that has not met, though each of the two has fired. */
typedef struct {
  const Subject *subject;
  uint64_t total;
  uint64_t missed;
  const char *names[2];
} PairGap;

/* A rule that never fired is listed already, and one of the set-up's cannot meet most others. */
static bool makes_good_example(const Coverage *coverage, uint32_t rule) {
  const EventType *event = coverage->rules.items[rule]->rule->event;
  return coverage->games[ct_rule_feature(coverage, rule)] > 0 &&
         !(event && (event->id == EVENT_SETUP || event->id == EVENT_PREPARE));
}

/* It looks at only the ends of each run, to take no longer than listing them did. */
static bool find_example(const Coverage *coverage, const MissedPairs *list, PairGap *gap) {
  const uint32_t *rules = gap->subject->rules;
  for (uint32_t i = 0; i < list->runs.count; i++) {
    MissedRun run = list->runs.items[i];
    uint32_t other = rules[makes_good_example(coverage, rules[run.first]) ? run.first : run.last];
    if (makes_good_example(coverage, rules[run.rule]) && makes_good_example(coverage, other)) {
      gap->names[0] = coverage->rules.items[rules[run.rule]]->name;
      gap->names[1] = coverage->rules.items[other]->name;
      return true;
    }
  }
  return false;
}

/* The subjects that the fewest rules share come first, since those rules have the most to do with each other. */
static void rank_gap(PairGap *gaps, PairGap gap) {
  for (int i = 0; i < SUBJECTS_SHOWN && gap.subject; i++) {
    if (!gaps[i].subject || gap.total < gaps[i].total) {
      SWAP(PairGap, gaps[i], gap);
    }
  }
}

static void write_gap(Buffer *out, const PairGap *gap) {
  ct_write(out, "  ");
  uint32_t start = out->count;
  ct_write_subject(out, gap->subject);
  int width = (int)(out->count - start);
  ct_write_format(out, "%*s %llu of %llu, such as %s and %s\n", width < SUBJECT_COLUMN ? SUBJECT_COLUMN - width : 0, "",
                  (unsigned long long)gap->missed, (unsigned long long)gap->total, gap->names[0], gap->names[1]);
}

void ct_write_pairs(Buffer *out, const Coverage *coverage) {
  const Meetings *meetings = &coverage->meetings;
  PairGap gaps[SUBJECTS_SHOWN] = {0};
  uint64_t total = 0;
  uint64_t missed = 0;
  uint32_t unshown = 0;
  MissedPairs list;
  ct_begin_missed_pairs(&list, meetings, coverage->rules.count, &out->allocator);
  for (uint32_t i = 0; i < meetings->subjects.count; i++) {
    ct_list_missed_pairs(&list, &meetings->subjects.items[i]);
    PairGap gap = {.subject = &meetings->subjects.items[i], .total = list.total, .missed = list.missed};
    total += list.total;
    missed += list.missed;
    unshown += list.missed > 0;
    if (find_example(coverage, &list, &gap)) {
      rank_gap(gaps, gap);
    }
  }
  if (total) {
    ct_write_format(out, "Pairs of rules on one field or event: %llu of %llu met%s\n",
                    (unsigned long long)(total - missed), (unsigned long long)total,
                    gaps[0].subject ? ". These never did:" : "");
  }
  for (int i = 0; i < SUBJECTS_SHOWN && gaps[i].subject; i++, unshown--) {
    write_gap(out, &gaps[i]);
  }
  if (gaps[0].subject && unshown) {
    ct_write_format(out, "  and pairs on %u more field%s or event%s, which the report in JSON lists\n",
                    (unsigned)unshown, ct_plural(unshown), ct_plural(unshown));
  }
  out->failed |= list.failed;
  ct_free_missed_pairs(&list);
}

static void write_subject_json(Buffer *out, const Coverage *coverage, const Subject *subject, const MissedPairs *list) {
  ct_json_open(out, NULL, '{');
  ct_json_key(out, subject->field ? "field" : "event");
  uint32_t start = out->count;
  ct_write_subject(out, subject);
  ct_json_quote_from(out, start);
  ct_json_integer(out, "total", (int64_t)list->total);
  ct_json_integer(out, "met", (int64_t)(list->total - list->missed));
  ct_json_open(out, "rules", '[');
  for (uint32_t i = 0; i < subject->count; i++) {
    ct_json_text(out, NULL, coverage->rules.items[subject->rules[i]]->name);
  }
  ct_write_char(out, ']');
  ct_json_open(out, "missed", '[');
  for (uint32_t i = 0; i < list->runs.count; i++) {
    ct_json_open(out, NULL, '[');
    ct_json_integer(out, NULL, list->runs.items[i].rule);
    ct_json_integer(out, NULL, list->runs.items[i].first);
    ct_json_integer(out, NULL, list->runs.items[i].last);
    ct_write_char(out, ']');
  }
  ct_write(out, "]}");
}

void ct_write_pairs_json(Buffer *out, const Coverage *coverage) {
  const Meetings *meetings = &coverage->meetings;
  MissedPairs list;
  ct_begin_missed_pairs(&list, meetings, coverage->rules.count, &out->allocator);
  ct_json_open(out, "pairs", '[');
  for (uint32_t i = 0; i < meetings->subjects.count; i++) {
    ct_list_missed_pairs(&list, &meetings->subjects.items[i]);
    write_subject_json(out, coverage, &meetings->subjects.items[i], &list);
  }
  ct_write_char(out, ']');
  out->failed |= list.failed;
  ct_free_missed_pairs(&list);
}
