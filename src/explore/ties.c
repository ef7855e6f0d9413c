/* Finds two rules of equal priority whose order changes the result, by playing a passage with them the other way round.
 */
#include "explore/referee.h"

enum { MAX_TIES = 32, TIES_TRIED = 2 };

typedef struct {
  Referee *referee;
  const Pair *tie; /* The rules to exchange, or NULL while they are being collected. */
  bool is_control; /* The first rule only comes up to the second, past those between. */
  const EventType *event;
} Reordering;

static uint32_t hook_of(const Pair *listener) {
  return (uint32_t)((uint64_t)listener->value >> 32);
}

static uint64_t detail_of(Pair tie) {
  return (uint64_t)(tie.key < tie.value ? tie.key << 32 | tie.value : tie.value << 32 | tie.key);
}

static bool is_wanted(const Referee *referee, Pair tie) {
  uint64_t key = ct_verdict_key(ct_properties[PROPERTY_TIE].name, detail_of(tie));
  for (uint32_t i = 0; i < referee->pairs.count; i++) {
    if (referee->pairs.items[i].key == tie.key && referee->pairs.items[i].value == tie.value) {
      return false;
    }
  }
  const Hook *const *rules = referee->tracks.coverage->rules.items;
  bool is_players_order = rules[tie.key]->rule->ordering || rules[tie.value]->rule->ordering;
  return tie.key != tie.value && !is_players_order && referee->pairs.count < MAX_TIES &&
         (referee->focus ? key == referee->focus->key : !ct_find_known(referee, key));
}

/* Two rules are tied if only age or the order of declaration parts them, and no rule that fired lies between. */
static void reorder(void *user, Match *match, const EventType *type, Pair *listeners, uint32_t count) {
  Reordering *reordering = user;
  Referee *referee = reordering->referee;
  const Tracks *tracks = &referee->tracks;
  for (uint32_t i = 0, fired = 0; i < count; i++) {
    Stage stage = ct_pack_of(match)->hooks.items[hook_of(&listeners[i])]->stage;
    while (fired < i || (fired < count && !ct_has_just_fired(tracks, hook_of(&listeners[fired])))) {
      fired++;
    }
    /* A rule that did not fire can be tied only with the next that did. */
    bool has_fired = false;
    for (uint32_t j = fired > i ? fired : i + 1; !ct_is_modifier(stage) && stage != STAGE_VETO && j < count &&
                                                 !has_fired && listeners[i].key >> 32 == listeners[j].key >> 32;
         j++) {
      Pair tie = {tracks->coverage->rule_of_hook[hook_of(&listeners[i])],
                  tracks->coverage->rule_of_hook[hook_of(&listeners[j])]};
      has_fired = ct_has_just_fired(tracks, hook_of(&listeners[j]));
      if (reordering->tie && reordering->tie->key == tie.key && reordering->tie->value == tie.value) {
        Pair earlier = listeners[i];
        j -= reordering->is_control;
        memmove(listeners + i, listeners + i + 1, (j - i) * sizeof *listeners);
        listeners[j] = earlier;
        reordering->event = type;
        return;
      }
      if (!reordering->tie && is_wanted(referee, tie)) {
        referee->pairs.items[referee->pairs.count++] = tie;
      }
    }
  }
}

/* Mixes in who is asked what, since an answer to another question would make a difference of its own. */
static bool hash_questions(void *user, Match *match) {
  uint64_t *hash = user;
  for (uint32_t i = 0; ct_choice_at(match, i); i++) {
    const Choice *choice = ct_choice_at(match, i);
    *hash = ct_hash_next(ct_hash_next(*hash, choice->seat),
                         choice->prompt ? (uint64_t)ct_items_of(match, choice->prompt)[0] : 0);
  }
  return true;
}

/* Leaves the result in the referee's copy. */
static cantrip_status play(Reordering *reordering, uint64_t *questions) {
  const Passage *passage = &reordering->referee->passage;
  Match *copy = reordering->referee->copy;
  cantrip_status status = ct_copy_state(copy, passage->start) ? CANTRIP_OK : CANTRIP_NO_MEMORY;
  Tap tap = {.order = reorder, .user = reordering};
  ct_add_tap(copy, &tap);
  status = status ? status : ct_play_commands(copy, &passage->commands, hash_questions, questions);
  ct_remove_tap(copy, &tap);
  return status;
}

/* Gives CANTRIP_FAILED if the result differs, and CANTRIP_END if the two cannot be compared. */
static cantrip_status compare(Reordering *reordering, uint64_t questions, Buffer *out) {
  Referee *referee = reordering->referee;
  uint64_t asked = 0;
  cantrip_status status = play(reordering, &asked);
  if (status != CANTRIP_OK || asked != questions || !reordering->event) {
    return status == CANTRIP_NO_MEMORY ? status : CANTRIP_END;
  }
  ct_buffer_cut(out, 0);
  return ct_results_differ(referee->passage.start, referee->match, referee->copy, out) ? CANTRIP_FAILED : CANTRIP_OK;
}

/* The control shows that it is not the rules between the two that make the difference. */
static cantrip_status try_tie(Referee *referee, Pair tie, uint64_t questions) {
  const Hook *const *rules = referee->tracks.coverage->rules.items;
  Reordering reordering = {.referee = referee, .tie = &tie};
  Reordering control = {.referee = referee, .tie = &tie, .is_control = true};
  cantrip_status status = compare(&reordering, questions, &referee->text);
  if (status != CANTRIP_FAILED) {
    return status == CANTRIP_END ? CANTRIP_OK : status;
  }
  status = compare(&control, questions, &referee->verdict.message);
  if (status != CANTRIP_OK || referee->text.failed) {
    return status == CANTRIP_NO_MEMORY || referee->text.failed ? CANTRIP_NO_MEMORY : CANTRIP_OK;
  }
  ct_write_format(ct_open_verdict(referee, PROPERTY_TIE, NULL, detail_of(tie)),
                  "%s runs before %s on %s, though neither has priority\n  %s", rules[tie.key]->name,
                  rules[tie.value]->name, reordering.event->name, referee->text.items);
  return ct_pass_verdict(referee);
}

/* Rules that draw random numbers would differ by their draws alone, so such a passage says nothing. */
cantrip_status ct_check_ties(Referee *referee) {
  uint64_t questions = 0;
  referee->pairs.count = 0;
  if (ct_generator_of(referee->match) != ct_generator_of(referee->passage.start)) {
    return CANTRIP_OK;
  }
  if (!RESERVE(&referee->allocator, referee->pairs, MAX_TIES) ||
      play(&(Reordering){.referee = referee}, &questions) == CANTRIP_NO_MEMORY) {
    return CANTRIP_NO_MEMORY;
  }
  uint32_t count = referee->pairs.count;
  uint32_t first = count ? (uint32_t)ct_random_below(&referee->random, count) : 0;
  cantrip_status status = CANTRIP_OK;
  for (uint32_t i = 0; i < count && i < TIES_TRIED && status == CANTRIP_OK; i++) {
    status = try_tie(referee, referee->pairs.items[(first + i) % count], questions);
  }
  return status;
}
