/* Choices that a paused rule waits on. Each is answered one pick at a time. */
#include "runtime/machine.h"

/* The options are the choice's own copy. The pick goes to their front, which is where the earlier picks end. */
static void pick(Match *match, Choice *choice, Word option) {
  uint32_t start = ct_list_start(choice->options);
  uint32_t count = ct_list_count(choice->options);
  uint32_t picked = ct_list_count(choice->picks);
  Word *options = match->areas[AREA_LISTS].items + start;
  uint32_t at = 0;
  while (at + 1 < count && options[at] != option) {
    at++;
  }
  ct_spend(match, count);
  memmove(options + 1, options, at * sizeof *options);
  options[0] = option;
  choice->picks = !picked || ct_list_start(choice->picks) + picked == start
                      ? ct_list(start - picked, picked + 1)
                      : ct_primitive_list_push(match, choice->picks, option, 0);
  choice->options = ct_list(start + 1, count - 1);
}

/* Nobody is asked a question that has only one answer. */
static void skip_the_obvious(Match *match, Choice *choice) {
  match->core.forced &= ~(1U << choice->seat);
  if (ct_list_count(choice->options) == 1 && !ct_may_stop(choice) && ct_list_count(choice->picks) < choice->most) {
    pick(match, choice, ct_items(match, choice->options)[0]);
    match->core.forced |= 1U << choice->seat;
  }
  choice->is_open = choice->options && ct_list_count(choice->picks) < choice->most;
}

void ct_ask(Match *match, const Word *arguments, int flags) {
  if (!ct_require(match, arguments[0], "the player to ask") ||
      !ct_reserve_area(match, AREA_CHOICES, WORDS_OF(Choice))) {
    return;
  }
  Choice *choice = ct_choice(match, ct_choice_count(match));
  match->areas[AREA_CHOICES].count += WORDS_OF(Choice);
  *choice = (Choice){.prompt = arguments[1],
                     .options = ct_primitive_list_distinct(match, arguments[2], 0, 0),
                     .least = arguments[3],
                     .most = arguments[4],
                     .type = arguments[5],
                     .seat = ct_seat(match, arguments[0]),
                     .is_open = true,
                     .reveals = flags & ASK_REVEALS};
  if (choice->reveals && FACT(match, remembers) && ct_option_type(choice).base == TYPE_ENTITY) {
    ct_learn_from_choice(match, choice);
  }
  if (!(flags & ASK_ALWAYS) || choice->most < 1) {
    skip_the_obvious(match, choice);
  }
}

Choice *ct_open_choice(const Match *match, uint32_t seat) {
  for (uint32_t i = 0; i < ct_choice_count(match); i++) {
    Choice *choice = ct_choice(match, i);
    if (choice->is_open && (!seat || choice->seat == seat)) {
      return choice;
    }
  }
  return NULL;
}

bool ct_is_waiting(const Match *match) {
  return ct_open_choice(match, 0) != NULL;
}

Word ct_collect_picks(Match *match) {
  Word picks = 0;
  for (uint32_t i = 0; i < ct_choice_count(match); i++) {
    picks = ct_primitive_list_join(match, picks, ct_choice(match, i)->picks, 0);
  }
  match->areas[AREA_CHOICES].count = 0;
  return picks;
}

void ct_answer(Match *match, const Move *move) {
  Choice *choice = ct_open_choice(match, move->seat);
  if (move->kind == MOVE_DONE) {
    choice->is_open = false;
    match->core.forced &= ~(1U << choice->seat);
  } else {
    pick(match, choice, move->arguments[0]);
    skip_the_obvious(match, choice);
  }
}
