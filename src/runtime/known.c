/* What viewers remember of the hidden entities in `remembered` zones.
 *
 * An entity there has a bit for each viewer who knows its face, whether or not that viewer sees it now. In a pile the
 * bit belongs to that very entity. In a hand only the number of bits among twins means anything, and that number must
 * never depend on which twin was shown, or which left. */
#include "runtime/machine.h"

static bool is_remembered(const Match *match, uint32_t zone) {
  return zone && ct_declaration_of(match, zone)->is_remembered;
}

static bool are_twins(const Match *match, uint32_t a, uint32_t b) {
  return ct_record(match, a)->kind == ct_record(match, b)->kind;
}

static void set_bits(Match *match, uint32_t *bits, uint32_t value) {
  if (*bits != value) {
    ct_put(match, bits, value);
  }
}

/* A viewer to whom the entity seems to be something else does not learn what it is. */
static void set_known(Match *match, uint32_t entity, uint32_t viewers) {
  uint32_t learners = FACT(match, lends) ? viewers & ~ct_memory(match, entity)->known : 0;
  for (; learners; learners &= learners - 1) {
    int index = ct_lowest_bit(learners);
    bool is_misled = ct_kind_seen(match, index ? index : CANTRIP_SPECTATOR, entity) != ct_kind_of(match, entity);
    viewers &= ~((uint32_t)is_misled << index);
  }
  set_bits(match, &ct_memory(match, entity)->known, viewers);
}

static uint32_t known_to(const Match *match, uint32_t entity) {
  return ct_memory(match, entity)->known;
}

static uint32_t seeing_among(Match *match, uint32_t entity, uint32_t viewers) {
  uint32_t seeing = 0;
  for (viewers &= ct_entity(match, entity)->seen; viewers; viewers &= viewers - 1) {
    int index = ct_lowest_bit(viewers);
    seeing |= (uint32_t)ct_sees(match, index ? index : CANTRIP_SPECTATOR, entity) << index;
  }
  return seeing;
}

uint32_t ct_viewers_seeing(Match *match, uint32_t entity) {
  return ct_entity(match, entity)->zone ? seeing_among(match, entity, ct_all_viewers(match)) : 0;
}

/* Has those of the viewers who know the entity, and do not see it, forget it. Returns the others. */
static uint32_t take_from(Match *match, uint32_t entity, uint32_t viewers) {
  uint32_t taken = viewers & known_to(match, entity);
  taken &= ~seeing_among(match, entity, taken);
  set_known(match, entity, known_to(match, entity) & ~taken);
  return viewers & ~taken;
}

/* ---- Learning ---- */

/* In a hand, it may be a card that the viewer knew already, unless that one is being shown too. */
static void learn(Match *match, uint32_t entity, uint32_t viewers) {
  uint32_t zone = ct_entity(match, entity)->zone;
  uint32_t unsure = ct_is_hand(ct_declaration_of(match, zone)) ? viewers & ~known_to(match, entity) : 0;
  if (unsure && ct_spend(match, ct_cost_to_scan(ct_zone(match, zone)->count))) {
    EACH_IN_ZONE(other, match, zone) {
      uint32_t shown = ct_memory(match, other)->shown;
      if (are_twins(match, other, entity)) {
        unsure = (unsure & shown) | take_from(match, other, unsure & ~shown);
      }
    }
  }
  set_known(match, entity, known_to(match, entity) | viewers);
}

static void show(Match *match, uint32_t entity, uint32_t viewers) {
  if (entity && is_remembered(match, ct_entity(match, entity)->zone)) {
    learn(match, entity, viewers);
    set_bits(match, &ct_memory(match, entity)->shown, ct_memory(match, entity)->shown | viewers);
    if (match->core.togethers) {
      ct_note_change(match, entity, ct_entity(match, entity)->place);
    }
  }
}

static void stop_showing(Match *match, uint32_t entity) {
  if (entity && !match->core.togethers) {
    set_bits(match, &ct_memory(match, entity)->shown, 0);
  }
}

void ct_stop_showing_batch(Match *match) {
  for (uint32_t i = 0; i < match->areas[AREA_BATCH].count; i++) {
    stop_showing(match, ct_record(match, match->areas[AREA_BATCH].items[i] >> 32)->bearer);
  }
}

static uint32_t entity_in_field(const EventType *type, const Word *fields, uint32_t index) {
  return ct_type_is(type->fields.items[index].type, TYPE_ENTITY) ? (uint32_t)fields[index] : 0;
}

/* An action's outcome shows nothing more, since its body may have put the card in a secret place. */
void ct_learn_from_event(Match *match, const EventType *type, const Word *fields) {
  if (!type->reveals || (type->action && type != type->action->attempt)) {
    return;
  }
  uint32_t seat = type->sight.audience == SEEN_BY_FIELD ? ct_seat(match, fields[type->sight.slot]) : 0;
  uint32_t viewers = type->sight.audience == SEEN_BY_ALL ? ct_all_viewers(match) : 1U << seat & ~1U;
  for (uint32_t i = 0; i < type->fields.count; i++) {
    show(match, entity_in_field(type, fields, i), viewers);
  }
  for (uint32_t i = 0; i < type->fields.count; i++) {
    stop_showing(match, entity_in_field(type, fields, i));
  }
}

/* The player picks up the options that lie in a pile. Others who could still follow those would learn the answer. */
void ct_learn_from_choice(Match *match, const Choice *choice) {
  uint32_t asked = 0;
  for (uint32_t i = 0; i < ct_choice_count(match); i++) {
    asked |= 1U << ct_choice(match, i)->seat;
  }
  for (uint32_t i = 0; i < ct_list_count(choice->options); i++) {
    uint32_t entity = (uint32_t)ct_items(match, choice->options)[i];
    uint32_t zone = entity ? ct_entity(match, entity)->zone : 0;
    if (is_remembered(match, zone) && !ct_is_hand(ct_declaration_of(match, zone))) {
      set_known(match, entity, known_to(match, entity) & asked);
    }
    show(match, entity, 1U << choice->seat);
  }
  for (uint32_t i = 0; i < ct_list_count(choice->options); i++) {
    stop_showing(match, (uint32_t)ct_items(match, choice->options)[i]);
  }
}

/* A position lists each known card apart from those in sight. */
static void learn_from_zone(Match *match, uint32_t zone) {
  EACH_IN_ZONE(entity, match, zone) {
    uint32_t viewers = seeing_among(match, entity, ct_all_viewers(match) & ~known_to(match, entity));
    stop_showing(match, entity);
    if (match->run.is_loading) {
      set_known(match, entity, known_to(match, entity) | viewers);
    } else {
      learn(match, entity, viewers);
    }
  }
}

void ct_learn_from_sight(Match *match) {
  for (uint32_t seat = 0; seat <= match->core.players; seat++) {
    uint32_t holder = seat ? ct_player(match, seat) : FACT(match, game);
    const Kind *kind = ct_kind_of(match, holder);
    for (uint32_t i = 0; i < kind->zones.count; i++) {
      if (kind->zones.items[i]->is_remembered && kind->zones.items[i]->sight.audience != SEEN_BY_NOBODY) {
        learn_from_zone(match, holder + kind->zones.items[i]->offset);
      }
    }
  }
}

/* ---- Following and forgetting ---- */

/* Those of the viewers who know what has left the hand, because all that it could have been were known twins. */
static uint32_t sure_of(Match *match, uint32_t entity, uint32_t hand, uint32_t viewers) {
  uint64_t back = ct_back_of(match, entity);
  viewers &= known_to(match, entity);
  EACH_IN_ZONE(other, match, hand) {
    if (viewers && ct_back_of(match, other) == back) {
      viewers &= known_to(match, other);
      viewers = are_twins(match, other, entity) ? viewers : seeing_among(match, other, viewers);
    }
  }
  return viewers;
}

/* Each viewer knows one fewer of the entity's definition. Those who are blind to what left know one fewer of every
 * definition that has its back. */
static void lose_one(Match *match, uint32_t entity, uint32_t hand, uint32_t blind) {
  Words *lists = &match->areas[AREA_LISTS];
  uint32_t start = lists->count;
  uint32_t unaware = ct_all_viewers(match) & ~known_to(match, entity);
  uint64_t back = ct_back_of(match, entity);
  EACH_IN_ZONE(other, match, hand) {
    set_bits(match, &ct_memory(match, other)->shown, 0);
    if (known_to(match, other) & (blind | unaware) && ct_back_of(match, other) == back) {
      ct_push(match, AREA_LISTS, ct_record(match, other)->kind);
      ct_push(match, AREA_LISTS, other);
    }
  }
  uint32_t count = (lists->count - start) / WORDS_OF(Pair);
  if (count) {
    ct_sort_pairs((Pair *)(lists->items + start), count);
  }
  for (uint32_t i = 0, losers = 0, previous = 0; i < count; i++) {
    uint32_t other = (uint32_t)((const Pair *)(lists->items + start))[i].value;
    if (!previous || !are_twins(match, other, previous)) {
      losers = are_twins(match, other, entity) ? unaware : blind;
    }
    losers = take_from(match, other, losers);
    previous = other;
  }
  lists->count = start;
}

void ct_follow_move(Match *match, uint32_t entity, uint32_t from, uint32_t saw) {
  uint32_t to = ct_entity(match, entity)->zone;
  bool leaves_hand = is_remembered(match, from) && ct_is_hand(ct_declaration_of(match, from));
  if (match->run.is_loading || (leaves_hand && from == to) ||
      !(is_remembered(match, from) || is_remembered(match, to))) {
    return;
  }
  uint32_t followers = saw | ct_viewers_seeing(match, entity);
  if (!leaves_hand) {
    followers |= known_to(match, entity);
  } else if (ct_spend(match, ct_cost_to_scan(ct_zone(match, from)->count))) {
    followers |= sure_of(match, entity, from, ~followers);
    lose_one(match, entity, from, ct_all_viewers(match) & ~followers);
  }
  set_known(match, entity, is_remembered(match, to) ? followers : 0);
  set_bits(match, &ct_memory(match, entity)->shown, 0);
}

PRIMITIVE(forget, zone, unused_b, unused_c) {
  if (ct_require(match, zone, "the zone to forget") && is_remembered(match, (uint32_t)zone) &&
      ct_spend(match, ct_cost_to_scan(ct_zone(match, zone)->count))) {
    EACH_IN_ZONE(entity, match, zone) {
      take_from(match, entity, ct_all_viewers(match));
    }
  }
  return 0;
}

/* ---- Reading ---- */

PRIMITIVE(known, zone, player, unused_c) {
  int viewer = player ? (int)ct_seat(match, player) : CANTRIP_SPECTATOR;
  Word faces = 0;
  if (!ct_require(match, zone, "the zone of 'known'") || !ct_spend(match, ct_zone(match, zone)->count)) {
    return 0;
  }
  bool is_hand = ct_is_hand(ct_declaration_of(match, zone));
  EACH_IN_ZONE(entity, match, zone) {
    const Kind *face = ct_known_face(match, viewer, entity);
    if (face && !ct_sees(match, viewer, entity)) {
      faces =
          ct_primitive_list_push(match, ct_primitive_list_push(match, faces, face->id, 0), is_hand ? face->id : 0, 0);
    }
  }
  return match->run.status == CANTRIP_OK ? ct_primitive_list_sorted(match, faces, 0, 0) : 0;
}
