/* Decides what a view has in it, and in what order. */
#include "match/views/shown.h"

bool ct_has_state(const Kind *mechanic) {
  for (uint32_t i = 0; i < mechanic->fields.count; i++) {
    const Field *field = mechanic->fields.items[i];
    if (!field->is_const && !field->is_fixed && field->kind->id != KIND_MECHANIC) {
      return true;
    }
  }
  return false;
}

/* Built-in mechanics that hold nothing of their own are the same on every copy, and are left to the description. */
bool ct_shows_mechanic(const Namer *namer, uint32_t mechanic) {
  Match *match = namer->match;
  bool is_attached = ct_record(match, mechanic)->number && !ct_is_lent(match, mechanic);
  return !ct_record(match, mechanic)->gone && (is_attached || ct_has_state(ct_kind_of(match, mechanic))) &&
         ct_sees_rule(match, namer->viewer, mechanic) && ct_may_show(namer, mechanic, NULL);
}

/* A suppressed mechanic keeps its figures, as it keeps its place in the view. */
static uint32_t find_seen_mechanic(const Namer *namer, uint32_t entity, const Kind *kind) {
  Match *match = namer->match;
  EACH_MECHANIC(mechanic, match, entity) {
    if (!ct_record(match, mechanic)->gone && ct_kind_is(ct_kind_of(match, mechanic), kind) &&
        ct_sees_rule(match, namer->viewer, mechanic) && ct_may_show(namer, mechanic, NULL)) {
      return mechanic;
    }
  }
  return 0;
}

/* Each entity, mechanic and field on the way to a figure must be one that the viewer sees. */
static FigureValue read_figure(const Namer *namer, uint32_t entity, const TextFigure *figure) {
  Match *match = namer->match;
  Word value = !figure->step_count ? figure->value : figure->starts_at_game ? match->pack->game : entity;
  for (uint32_t i = 0; i < figure->step_count; i++) {
    const Field *field = figure->steps[i].field;
    uint32_t record = (uint32_t)value;
    uint32_t bearer = record ? ct_record(match, record)->bearer : 0;
    if (!bearer || !ct_sees(match, namer->viewer, bearer) || !ct_may_show(namer, bearer, NULL) ||
        (field && !(ct_sees_detail(match, namer->viewer, bearer, field->sight) && ct_may_show(namer, record, field)))) {
      return (FigureValue){0};
    }
    value = field ? ct_read_shown(match, record, field) : find_seen_mechanic(namer, record, figure->steps[i].mechanic);
  }
  return (FigureValue){value, true};
}

void ct_read_figures(const Namer *namer, uint32_t entity, const Message *message, FigureValue *values) {
  for (uint32_t i = 0; i < message->figure_count; i++) {
    values[i] = read_figure(namer, entity, &message->figures[i]);
  }
}

/* Known cards come first, by their definitions. */
static Word rank_of_back(const Namer *namer, uint32_t entity) {
  const Kind *face = ct_known_face(namer->match, namer->viewer, entity);
  return face ? INT64_MIN + face->id : (Word)ct_back_of(namer->match, entity);
}

/* The order of someone else's hand would show which of two like cards had left it, so its backs are sorted. */
void ct_visit_zone(const Namer *namer, uint32_t zone, void (*visit)(void *user, uint32_t entity, bool is_seen),
                   void *user) {
  Match *match = namer->match;
  const ZoneDeclaration *declaration = ct_declaration_of(match, zone);
  Word backs = 0;
  if (declaration->uncounted && declaration->sight.audience == SEEN_BY_NOBODY && namer->viewer != CANTRIP_HOST) {
    return;
  }
  EACH_IN_ZONE(entity, match, zone) {
    if (ct_shows_face(namer, entity)) {
      visit(user, entity, true);
    } else if (ct_shows_backs(declaration) && !ct_is_hand(declaration)) {
      visit(user, entity, false);
    } else if (ct_shows_backs(declaration)) {
      match->run.steps_left = MAX_STEPS;
      backs = ct_primitive_list_push(match, ct_primitive_list_push(match, backs, entity, 0),
                                     rank_of_back(namer, entity), 0);
    }
  }
  backs = backs && match->run.status == CANTRIP_OK ? ct_primitive_list_sorted(match, backs, 0, 0) : 0;
  for (uint32_t i = 0; i < ct_list_count(backs); i++) {
    visit(user, (uint32_t)ct_items(match, backs)[i], false);
  }
}

Word ct_list_nowhere(Match *match) {
  match->run.steps_left = MAX_STEPS;
  Word all = ct_primitive_every(match, KIND_ENTITY, 0, 0);
  Word loose = 0;
  for (uint32_t i = 1 + match->core.players; i < ct_list_count(all); i++) {
    if (!ct_entity(match, ct_items(match, all)[i])->zone) {
      loose = ct_primitive_list_push(match, loose, ct_items(match, all)[i], 0);
    }
  }
  return loose;
}

Word ct_pick_limit(const Choice *choice, Word limit) {
  Word all = (Word)ct_list_count(choice->picks) + ct_list_count(choice->options);
  return limit < 0 ? 0 : limit < all ? limit : all;
}

const char *ct_phase_word(cantrip_phase phase) {
  static const char *const words[] = {"new", "playing", "asking", "over", "halted"};
  return words[phase];
}
