/* Tests that a seat cannot tell which of two twins a player has played, when it sees or knows one of them. */
#include "scenario/scenario.h"

static const Type ENTITY = {TYPE_ENTITY, false, KIND_ENTITY};

/* What the seat has received of one command, in each world. */
typedef struct {
  const char *courses[2];
  const char *events[2];
  const char *views[2]; /* Or their steps, if nothing else differs. */
} Receipt;

/* Gives the first command's for which the worlds differ, or else the last's. */
static Receipt find_difference(const Secrecy *secrecy) {
  const char *next[] = {secrecy->real.text.items, secrecy->twin.text.items};
  const char *end = next[0] + secrecy->real.text.count;
  Receipt receipt = {0};
  do {
    for (int side = 0; side < 2; side++) {
      receipt.courses[side] = next[side];
      receipt.events[side] = ct_next_text(receipt.courses[side]);
      receipt.views[side] = ct_next_text(receipt.events[side]);
      next[side] = ct_next_text(ct_next_text(receipt.views[side]));
    }
    bool is_in_steps = ct_same(receipt.events[0], receipt.events[1]) && ct_same(receipt.views[0], receipt.views[1]);
    for (int side = 0; is_in_steps && side < 2; side++) {
      receipt.views[side] = ct_next_text(receipt.views[side]);
    }
  } while (next[0] < end && ct_same(receipt.courses[0], receipt.courses[1]) &&
           ct_same(receipt.events[0], receipt.events[1]) && ct_same(receipt.views[0], receipt.views[1]));
  return receipt;
}

/* Where the events part, back to the start of that line or word. */
static size_t start_of_difference(const Receipt *receipt, const char *separators) {
  size_t at = ct_common_length(receipt->events[0], receipt->events[1]);
  while (at > 0 && !strchr(separators, receipt->events[0][at - 1])) {
    at--;
  }
  return at;
}

static cantrip_status report(Secrecy *secrecy, const Receipt *receipt) {
  Buffer *out = &secrecy->problem;
  const char *first = secrecy->names.items;
  ct_write_format(out, "p%d can tell whether %s or its twin %s was played\n  ", secrecy->seat, first,
                  ct_next_text(first));
  secrecy->is_in_view = ct_same(receipt->events[0], receipt->events[1]);
  secrecy->channel = ct_hash_text("twins", strlen("twins")) + secrecy->is_in_view;
  if (secrecy->is_in_view) {
    ct_write_view_difference(out, receipt->views[0], receipt->views[1], "swapped:  ");
  } else {
    ct_write(out, "it hears an event that differs");
    ct_write_event_line(out, "as it is: ", receipt->events[0] + start_of_difference(receipt, "\n"));
    ct_write_event_line(out, "swapped:  ", receipt->events[1] + start_of_difference(receipt, "\n"));
  }
  return out->failed ? CANTRIP_NO_MEMORY : CANTRIP_FAILED;
}

bool ct_are_twins(const Match *match, uint32_t a, uint32_t b) {
  return a && b && a != b && ct_kind_at(match, a) == ct_kind_at(match, b) && ct_entity_at(match, a)->zone &&
         ct_entity_at(match, a)->zone == ct_entity_at(match, b)->zone;
}

/* The entity that a word of a command names in the passage's start, or 0. */
static uint32_t entity_named(Secrecy *secrecy, const Passage *passage, Span word) {
  Word entity = 0;
  if (memchr(word.start, '#', word.length) &&
      !ct_read_value(passage->start, word, ENTITY, &entity, &secrecy->problem)) {
    ct_buffer_cut(&secrecy->problem, 0);
    return 0;
  }
  return (uint32_t)entity;
}

static bool names_either(Secrecy *secrecy, const Passage *passage, uint32_t a, uint32_t b) {
  EACH_TEXT(command, &passage->commands) {
    Span rest = ct_span(command);
    for (Span word = ct_next_word(&rest); word.length; word = ct_next_word(&rest)) {
      uint32_t entity = entity_named(secrecy, passage, word);
      if (entity == a || entity == b) {
        return true;
      }
    }
  }
  return false;
}

cantrip_status ct_test_twins(Secrecy *secrecy, const Passage *passage, int seat, uint32_t a, uint32_t b) {
  if (!names_either(secrecy, passage, a, b)) {
    ct_write_format(&secrecy->problem, "p%d may see one of these twins, and the last command names neither", seat);
    return CANTRIP_INVALID;
  }
  cantrip_status status = ct_secrecy_play_twins(secrecy, passage, seat, a, b);
  if (status != CANTRIP_OK) {
    return status;
  }
  Receipt receipt = find_difference(secrecy);
  bool is_same = ct_same(receipt.events[0], receipt.events[1]) && ct_same(receipt.views[0], receipt.views[1]);
  return is_same ? CANTRIP_OK : report(secrecy, &receipt);
}

/* ---- The search for a leak ---- */

/* It runs rules, like the next two. */
static bool is_recognised(Match *match, int seat, uint32_t entity) {
  return ct_remembers(match, seat, entity) || ct_sees(match, seat, entity);
}

/* A twin that the seat recognises if it does not the entity, and the other way round; or 0. */
static uint32_t find_unlike_twin(Match *match, int seat, uint32_t entity) {
  Bookmark bookmark;
  uint32_t zone = entity ? ct_entity_at(match, entity)->zone : 0;
  uint32_t twin = zone ? ct_zone_at(match, zone)->first : 0;
  ct_begin_reading(match, &bookmark);
  bool is_known = zone && is_recognised(match, seat, entity);
  while (twin && !(ct_are_twins(match, entity, twin) && is_recognised(match, seat, twin) != is_known)) {
    twin = ct_entity_at(match, twin)->next;
  }
  ct_end_reading(match, &bookmark);
  return twin;
}

static uint32_t count_recognised(Match *match, int seat, uint32_t zone, const Kind *kind) {
  Bookmark bookmark;
  uint32_t count = 0;
  ct_begin_reading(match, &bookmark);
  for (uint32_t entity = ct_zone_at(match, zone)->first; entity; entity = ct_entity_at(match, entity)->next) {
    count += ct_kind_at(match, entity) == kind && is_recognised(match, seat, entity);
  }
  ct_end_reading(match, &bookmark);
  return count;
}

static bool is_name_of(const char *word, const Kind *kind) {
  return *word == '?' || ct_span_is((Span){word, strcspn(word, "@ \n")}, kind->name);
}

/* A card that lies face up is told from one that lies face down by its place, unless they are in a hand. Elsewhere it
 * is a leak only if the pack has hidden the difference in the view, and an event gives it away. */
static cantrip_status judge(Secrecy *secrecy, uint32_t played) {
  const Match *start = secrecy->passage->start;
  const Kind *kind = ct_kind_at(start, played);
  uint32_t zone = ct_entity_at(start, played)->zone;
  const ZoneDeclaration *declaration = ct_pack_of(start)->zones.items[ct_zone_at(start, zone)->declaration];
  bool is_hand = ct_is_hand(declaration) || ct_has_hint(&declaration->hints, "hand");
  Receipt receipt = find_difference(secrecy);
  size_t word = start_of_difference(&receipt, "\n=");
  bool leaks = false;
  if (ct_entity_at(secrecy->real.match, played)->zone == zone) {
    return CANTRIP_OK;
  }
  if (ct_same(receipt.events[0], receipt.events[1])) {
    leaks = is_hand && !ct_same(receipt.views[0], receipt.views[1]) &&
            count_recognised(secrecy->real.match, secrecy->seat, zone, kind) !=
                count_recognised(secrecy->twin.match, secrecy->seat, zone, kind);
  } else {
    leaks = is_name_of(receipt.events[0] + word, kind) && is_name_of(receipt.events[1] + word, kind) &&
            (is_hand || ct_same(receipt.views[0], receipt.views[1]));
  }
  return leaks ? report(secrecy, &receipt) : CANTRIP_OK;
}

cantrip_status ct_find_twin_leak(Secrecy *secrecy, const Passage *passage, int seat) {
  const Pack *pack = ct_pack_of(passage->start);
  if (!passage->has_start || !(pack->remembers || pack->has_zone_seen_if)) {
    return CANTRIP_OK;
  }
  EACH_TEXT(command, &passage->commands) {
    Span rest = ct_span(command);
    uint64_t actor = 0;
    bool is_own = ct_parse_seat(ct_next_word(&rest), &actor) && actor == (uint64_t)seat;
    for (Span word = ct_next_word(&rest); word.length && !is_own; word = ct_next_word(&rest)) {
      uint32_t played = entity_named(secrecy, passage, word);
      uint32_t twin = find_unlike_twin(passage->start, seat, played);
      cantrip_status status = twin ? ct_secrecy_play_twins(secrecy, passage, seat, played, twin) : CANTRIP_OK;
      status = twin && status == CANTRIP_OK ? judge(secrecy, played) : status;
      if (status != CANTRIP_OK) {
        return status;
      }
    }
  }
  return CANTRIP_OK;
}
