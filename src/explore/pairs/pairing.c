/* Brings two cards together in a start. A card goes only to a zone in which play has used it, and in place of another.
 * If the match has it already, the two change places. So no zone changes its size, and no card gains a copy. */
#include "explore/referee.h"

enum { SUBJECTS_TRIED = 8, PAIRS_TRIED = 16, ODDS_OF_ANY_PAIR = 3, ODDS_OF_RIVALS = 5 };

/* ---- Picking the cards ---- */

static const Kind *card_of_rule(const Coverage *coverage, uint32_t rule) {
  const Kind *kind = coverage->rules.items[rule]->rule->kind;
  return kind->sort == SORT_DEFINITION && coverage->homes[kind->id].count ? kind : NULL;
}

/* Two rules that have met may have done so in only one order, or for different seats, so they are the second choice. */
static bool pick_from_subject(const Coverage *coverage, const Subject *subject, uint64_t *random, const Kind **cards) {
  bool is_picked = false;
  for (int i = 0; i < PAIRS_TRIED; i++) {
    uint32_t first = subject->rules[ct_random_below(random, subject->general)];
    uint32_t second = subject->rules[ct_random_below(random, subject->count)];
    const Kind *pair[] = {card_of_rule(coverage, first), card_of_rule(coverage, second)};
    if (pair[0] && pair[1] && pair[0] != pair[1]) {
      cards[0] = pair[0];
      cards[1] = pair[1];
      is_picked = true;
      if (!ct_have_met(&coverage->meetings, first, second)) {
        break;
      }
    }
  }
  return is_picked;
}

/* Each subject is as likely as another, since the fewer cards share one, the more they have to do with each other. */
static bool pick_related(const Coverage *coverage, uint64_t *random, const Kind **cards) {
  const Meetings *meetings = &coverage->meetings;
  for (int i = 0; i < SUBJECTS_TRIED && meetings->subjects.count; i++) {
    const Subject *subject = &meetings->subjects.items[ct_random_below(random, meetings->subjects.count)];
    if (pick_from_subject(coverage, subject, random, cards)) {
      return true;
    }
  }
  return false;
}

/* Cards can also affect each other by what they read, so some pairs are drawn from all, rare and common alike. */
static void pick_cards(const Coverage *coverage, uint64_t *random, const Kind **cards) {
  if (ct_one_in(random, ODDS_OF_ANY_PAIR) || !pick_related(coverage, random, cards)) {
    uint64_t first = ct_random_below(random, coverage->cards.count);
    uint64_t second = (first + 1 + ct_random_below(random, coverage->cards.count - 1)) % coverage->cards.count;
    cards[0] = coverage->pack->kinds.items[coverage->cards.items[first]];
    cards[1] = coverage->pack->kinds.items[coverage->cards.items[second]];
  }
}

/* ---- Finding them places ---- */

typedef struct {
  Match *match;
  const Kind *const *cards;
  uint64_t *random;
  Buffer *names;  /* Pairs of entities that are to change places, each terminated. */
  uint32_t taken; /* The entity whose place the first card has. */
} Placing;

/* Its fields would stay with its place, so they must be as it started. */
static bool is_untouched(const Match *match, uint32_t entity) {
  const Kind *kind = ct_kind_at(match, entity);
  for (uint32_t i = 0; i < kind->fields.count; i++) {
    const Field *field = kind->fields.items[i];
    if (!field->is_const && !field->is_stamp && field->id != FIELD_OWNER &&
        ct_word_at(match, entity + field->offset) != kind->image[field->offset]) {
      return false;
    }
  }
  return !kind->zones.count && !ct_record_at(match, entity)->chain;
}

/* One in the zone if there is one, or else one of the zone's holder, or else any; or 0. */
static uint32_t find_nearest_copy(const Match *match, const Kind *card, uint32_t zone) {
  uint32_t best = 0;
  int best_nearness = 0;
  for (uint32_t record = ct_next_record(match, 0); record; record = ct_next_record(match, record)) {
    if (ct_record_at(match, record)->kind != card->id || !ct_exists(match, record)) {
      continue;
    }
    uint32_t own = ct_entity_at(match, record)->zone;
    int nearness = own == zone ? 3 : own && ct_zone_at(match, own)->holder == ct_zone_at(match, zone)->holder ? 2 : 1;
    best = nearness > best_nearness ? record : best;
    best_nearness = nearness > best_nearness ? nearness : best_nearness;
  }
  return best;
}

/* An entity that goes to the copy's place must be of the same kind. */
static uint32_t draw_displaced(const Placing *placing, uint32_t zone, uint32_t copy) {
  const Match *match = placing->match;
  uint32_t drawn = 0;
  uint64_t candidates = 0;
  for (uint32_t entity = ct_zone_at(match, zone)->first; entity; entity = ct_entity_at(match, entity)->next) {
    const Kind *kind = ct_kind_at(match, entity);
    if (entity != placing->taken && kind != placing->cards[0] && kind != placing->cards[1] &&
        (!copy || kind->parent == ct_kind_at(match, copy)->parent) && is_untouched(match, entity) &&
        ct_one_in(placing->random, ++candidates)) {
      drawn = entity;
    }
  }
  return drawn;
}

static void add_name(Buffer *names, const Kind *kind, uint32_t number) {
  ct_write_format(names, "%s#%u", kind->name, (unsigned)number);
  ct_write_char(names, '\0');
}

static bool place_in(Placing *placing, const Kind *card, uint32_t zone) {
  const Match *match = placing->match;
  uint32_t copy = ct_zone_at(match, zone)->count ? find_nearest_copy(match, card, zone) : 0;
  if (copy && ct_entity_at(match, copy)->zone == zone) {
    return true;
  }
  uint32_t displaced = !copy || is_untouched(match, copy) ? draw_displaced(placing, zone, copy) : 0;
  if (displaced) {
    add_name(placing->names, ct_kind_at(match, displaced), ct_record_at(match, displaced)->number);
    add_name(placing->names, card, copy ? ct_record_at(match, copy)->number : ct_number_made(match, card->id) + 1);
    placing->taken = displaced;
  }
  return displaced != 0;
}

static bool place_card(Placing *placing, const Homes *homes, const Kind *card, uint32_t seat) {
  const Pack *pack = ct_pack_of(placing->match);
  uint64_t first = ct_random_below(placing->random, homes->count);
  for (uint32_t i = 0; i < homes->count; i++) {
    const ZoneDeclaration *home = pack->zones.items[homes->zones[(first + i) % homes->count]];
    if (place_in(placing, card, (home->is_games ? pack->game : ct_player_at(placing->match, seat)) + home->offset)) {
      return true;
    }
  }
  return false;
}

cantrip_status ct_pair_cards(Referee *referee, uint64_t *random, const Kind **cards) {
  const Coverage *coverage = &referee->explorer->coverage;
  Match *match = referee->copy;
  Buffer names = {.allocator = referee->allocator};
  Placing placing = {match, cards, random, &names, 0};
  uint32_t players = (uint32_t)cantrip_match_players(match);
  uint32_t seat =
      ct_active_seat(match) ? (uint32_t)ct_active_seat(match) : 1 + (uint32_t)ct_random_below(random, players);
  const char *position = NULL;
  pick_cards(coverage, random, cards);
  bool is_placed = place_card(&placing, &coverage->homes[cards[0]->id], cards[0], seat) &&
                   place_card(&placing, &coverage->homes[cards[1]->id], cards[1],
                              ct_one_in(random, ODDS_OF_RIVALS) ? seat % players + 1 : seat);
  cantrip_status status = is_placed ? ct_brief_position(match, &position) : CANTRIP_INVALID;
  ct_buffer_cut(&referee->text, 0);
  if (status == CANTRIP_OK && !names.failed) {
    ct_write_exchanged(&referee->text, position, &names);
  }
  status = names.failed || referee->text.failed ? CANTRIP_NO_MEMORY : status;
  ct_buffer_free(&names);
  return status == CANTRIP_OK || status == CANTRIP_NO_MEMORY ? status : CANTRIP_INVALID;
}
