/* Keeps a copy of the state before each of a match's latest commands, and goes back to one. */
#include "match/history/history.h"

/* The copies take at most 256 MiB. A replay gets twice that, since its tables of sets need not be the same size. */
enum { MAX_HISTORY_WORDS = 1 << 25 };

static size_t words_in(const Match *state) {
  size_t words = (size_t)state->sets.entries.count + state->sets.index.count;
  words += state->trail.moves.count ? state->run.undo.count : 0;
  for (Area area = 0; area < AREA_COUNT; area++) {
    words += state->areas[area].count;
  }
  return words;
}

static void forget_oldest(History *history) {
  history->words -= history->commands.items[0].words;
  cantrip_match_free(history->spare);
  history->spare = history->commands.items[0].before;
  history->commands.items++;
  history->commands.count--;
  history->commands.capacity--;
  history->forgotten++;
}

static void close_front_gap(History *history) {
  if (history->forgotten) {
    history->commands.items = memmove(history->commands.items - history->forgotten, history->commands.items,
                                      history->commands.count * sizeof(PastCommand));
    history->commands.capacity += history->forgotten;
    history->forgotten = 0;
  }
}

/* It leaves room for as many again, so the commands are seldom moved. */
static bool make_room_for_command(History *history, const Allocator *allocator) {
  if (history->commands.count < history->commands.capacity) {
    return true;
  }
  close_front_gap(history);
  return RESERVE(allocator, history->commands, history->commands.count + 1);
}

static void trim(History *history) {
  uint32_t most = history->wanted > history->needed ? history->wanted : history->needed;
  size_t most_words = (size_t)MAX_HISTORY_WORDS << (history->needed > 0);
  while (history->commands.count > most || (history->commands.count > 1 && history->words > most_words)) {
    forget_oldest(history);
  }
}

static CommandSort sort_of(const Match *before, const Move *move) {
  if (move->kind != MOVE_ANSWER && move->kind != MOVE_DONE) {
    return COMMAND_RUNS_RULES;
  }
  /* A last option that has to be picked is picked without asking. */
  const Choice *choice = ct_open_choice(before, move->seat);
  Word picks = (Word)ct_list_count(choice->picks) + 1;
  Word left = (Word)ct_list_count(choice->options) - 1;
  if (move->kind == MOVE_ANSWER && picks < choice->most && left > (picks < choice->least)) {
    return COMMAND_PICK;
  }
  for (uint32_t i = 0; i < ct_choice_count(before); i++) {
    if (ct_choice(before, i)->is_open && ct_choice(before, i) != choice) {
      return COMMAND_LAST_PICK;
    }
  }
  return COMMAND_RUNS_RULES;
}

static void add_command(History *history, Match *before, const Move *move, CommandSort sort) {
  history->words += words_in(before);
  history->commands.items[history->commands.count++] =
      (PastCommand){.before = before, .move = *move, .words = words_in(before), .sort = sort};
}

static bool copy_before_command(void *user, Match *match, const Move *move) {
  History *history = user;
  history->spare = history->spare ? history->spare : cantrip_match_new(match->pack);
  return history->spare && make_room_for_command(history, &match->allocator) && ct_copy_state(history->spare, match) &&
         (match->core.phase != CANTRIP_ASKING || ct_copy_trail(history->spare, match));
}

/* Once a seat has asked about undo, each command that it gives is tried at once, so that to offer or make an undo takes
 * no time. Any other, such as a bot's, is tried only if its seat asks, and so is this one if memory is short. */
void ct_extend_history(Match *match, const Move *move, cantrip_status outcome) {
  History *history = match->history;
  bool is_idle_fault = outcome == CANTRIP_FAULT && match->core.phase != CANTRIP_HALTED;
  CommandSort sort = is_idle_fault ? COMMAND_IDLE_FAULT : sort_of(history->spare, move);
  add_command(history, history->spare, move, sort);
  history->spare = NULL;
  trim(history);
  if (match->run.caller > 0 && history->askers >> match->run.caller & 1 && ct_is_listable(move) &&
      sort == COMMAND_RUNS_RULES && !ct_is_at_end(match)) {
    ct_try_fairness(history, history->commands.count - 1);
  }
}

void ct_clear_history(Match *match) {
  History *history = match->history;
  for (uint32_t i = 0; history && i < history->commands.count; i++) {
    cantrip_match_free(history->commands.items[i].before);
  }
  if (history) {
    history->commands.count = 0;
    history->words = 0;
  }
}

void ct_free_history(Match *match) {
  ct_clear_history(match);
  close_front_gap(match->history);
  cantrip_match_free(match->history->spare);
  ct_release(&match->allocator, match->history->commands.items);
  ct_release(&match->allocator, match->history);
  match->history = NULL;
}

static bool set_lengths(Match *match, uint32_t wanted, uint32_t needed) {
  if (!match->history && (wanted || needed)) {
    match->history = ct_allocate(&match->allocator, sizeof(History));
    if (!match->history) {
      return false;
    }
    match->history->tap = (Tap){.before = copy_before_command, .user = match->history};
    ct_add_tap(match, &match->history->tap);
  }
  if (wanted || needed) {
    match->history->wanted = wanted;
    match->history->needed = needed;
    trim(match->history);
  } else if (match->history) {
    ct_remove_tap(match, &match->history->tap);
    ct_free_history(match);
  }
  return true;
}

bool ct_need_history(Match *match, uint32_t commands) {
  return set_lengths(match, ct_history_wanted(match), commands);
}

uint32_t ct_history_wanted(const Match *match) {
  return match->history ? match->history->wanted : 0;
}

void ct_take_history(Match *match, Match *from) {
  if (match->history && from->history) {
    close_front_gap(match->history);
    close_front_gap(from->history);
    History own = *match->history;
    match->history->commands = from->history->commands;
    match->history->words = from->history->words;
    from->history->commands = own.commands;
    trim(match->history);
  }
}

cantrip_status cantrip_match_keep_history(cantrip_match *match, int commands) {
  if (!match) {
    return CANTRIP_MISUSE;
  }
  ct_buffer_cut(&match->message, 0);
  if (match->watching.is_busy) {
    return ct_fail(match, CANTRIP_MISUSE, "an observer cannot change the history");
  }
  if (commands < 0 || commands > MAX_HISTORY) {
    return ct_fail(match, CANTRIP_MISUSE, "a history holds from 0 to %d commands, not %d", MAX_HISTORY, commands);
  }
  return set_lengths(match, (uint32_t)commands, match->history ? match->history->needed : 0)
             ? CANTRIP_OK
             : ct_fail(match, CANTRIP_NO_MEMORY, "out of memory");
}

/* ---- Going back ---- */

/* Each state after the first follows from a pick. */
static bool make_picks(Match **states, const Move *picks, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    states[i + 1] = cantrip_match_clone(states[i]);
    if (!states[i + 1] || ct_execute(states[i + 1], &picks[i], false) != CANTRIP_OK) {
      return false;
    }
  }
  return true;
}

static bool tell_taps_of_undo(Match *match, const Undoing *undoing) {
  EACH_TAP(tap, match) {
    if (tap->undo && !tap->undo(tap->user, match, undoing)) {
      return false;
    }
  }
  return true;
}

/* What others have seen of a command cannot be taken back with it, but they see nothing in a pick. The host may take
 * back anything, so after its undo every seat may know more than it did. */
static void drop_latest(History *history, uint32_t first, int viewer) {
  uint32_t sealed = 0;
  for (uint32_t i = first; i < history->commands.count; i++) {
    const PastCommand *command = &history->commands.items[i];
    sealed |= command->sealed | (command->sort == COMMAND_RUNS_RULES ? ~(1U << viewer) : 0);
    sealed |= command->sort == COMMAND_IDLE_FAULT ? 1U << command->move.seat : 0;
    history->words -= command->words;
    cantrip_match_free(i > first ? command->before : NULL);
  }
  history->commands.count = first;
  if (first) {
    history->commands.items[first - 1].sealed |= sealed;
  }
}

bool ct_return_to(Match *match, uint32_t count, const Move *picks, uint32_t pick_count) {
  History *history = match->history;
  uint32_t first = history->commands.count - count;
  Match *only = NULL;
  Match **states = pick_count ? ct_allocate(&match->allocator, (pick_count + 1) * sizeof(Match *)) : &only;
  if (!states) {
    return false;
  }
  states[0] = history->commands.items[first].before;
  bool is_done = make_picks(states, picks, pick_count) &&
                 tell_taps_of_undo(match, &(Undoing){match->run.caller, count, pick_count, picks, states});
  for (uint32_t i = 1; !is_done && i <= pick_count; i++) {
    cantrip_match_free(states[i]);
  }
  if (is_done) {
    drop_latest(history, first, match->run.caller);
    for (uint32_t i = 0; i < pick_count; i++) {
      add_command(history, states[i], &picks[i], sort_of(states[i], &picks[i]));
    }
    Word events = match->core.events;
    ct_take_memory(match, states[pick_count]);
    match->core.events = events + 1; /* Event numbers go on, and the undo takes one. */
    cantrip_match_free(states[pick_count]);
    ct_show_undo(match);
  }
  ct_release(&match->allocator, pick_count ? states : NULL);
  return is_done;
}

cantrip_status ct_undo_commands(Match *match, int viewer, uint32_t count) {
  cantrip_status status = ct_admit(match, viewer, true);
  if (status == CANTRIP_OK && (!match->history || count > match->history->commands.count)) {
    return ct_fail(match, CANTRIP_REFUSED, "that is further back than the history goes");
  }
  return status || ct_return_to(match, count, NULL, 0) ? status : ct_fail(match, CANTRIP_NO_MEMORY, "out of memory");
}

void ct_skip_events(Match *match, Word last) {
  match->core.events = last;
}
