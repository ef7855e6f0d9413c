/* What a view has in it, and in what order, whether it is JSON or typed. All of this is for use within a reading. */
#ifndef CANTRIP_MATCH_VIEWS_SHOWN_H
#define CANTRIP_MATCH_VIEWS_SHOWN_H

#include "match/internal.h"

/* The latest `seen if` that has been tested for a record. The parts of an indexed field share one. */
typedef struct {
  const Routine *test;
  bool has_passed;
} SightMemo;

/* The kind is what the record is now. Text is left to the pack's description. */
static inline bool ct_shows_field(const Namer *namer, uint32_t record, const Kind *kind, const Field *field,
                                  SightMemo *memo) {
  Match *match = namer->match;
  if (field->type.base == TYPE_TEXT || (field->index == FIELD_OWNER && kind->sort == SORT_KIND)) {
    return false;
  }
  if (field->sight.audience == SEEN_BY_ALL) {
    return true;
  }
  if (!field->sight.test || field->sight.test != memo->test) {
    *memo = (SightMemo){field->sight.test,
                        ct_sees_detail(match, namer->viewer, ct_record(match, record)->bearer, field->sight)};
  }
  return memo->has_passed && !ct_is_set_by_engine(match->pack, field) && ct_may_show(namer, record, field);
}

/* Values are shown with their modifiers, and each has a budget of its own. */
static inline Word ct_read_shown(Match *match, uint32_t record, const Field *field) {
  if (!field->is_modified || !ct_may_concern(match, field->modified_topic, record)) {
    return ct_base_value(match, record, field);
  }
  match->run.steps_left = MAX_STEPS;
  return ct_read(match, record, field);
}

bool ct_shows_mechanic(const Namer *namer, uint32_t mechanic);
void ct_read_figures(const Namer *namer, uint32_t entity, const Message *message, FigureValue *values);

static inline bool ct_shows_face(const Namer *namer, uint32_t entity) {
  Match *match = namer->match;
  return (ct_plainly_sees(match, namer->viewer, ct_entity(match, entity)) || ct_sees(match, namer->viewer, entity)) &&
         ct_may_show(namer, entity, NULL);
}

static inline bool ct_shows_backs(const ZoneDeclaration *zone) {
  return !zone->uncounted;
}

/* Goes over the entities of a zone that the viewer sees, and those whose backs it does. */
void ct_visit_zone(const Namer *namer, uint32_t zone, void (*visit)(void *user, uint32_t entity, bool is_seen),
                   void *user);

/* The entities in no zone, which only the host sees. */
Word ct_list_nowhere(Match *match);

/* The fewest or the most picks of a choice, as far as its options allow. */
Word ct_pick_limit(const Choice *choice, Word limit);
const char *ct_phase_word(cantrip_phase phase);

#endif
