/* Decides how far back an undo goes, and whether the viewer may make it.
 *
 * A refusal must not tell a seat more than it has seen. So the seat's own command is judged before anything that came
 * after it, and the picks and faults of others, which it may know nothing of, never stand in its way. */
#include "match/history/history.h"

static const char NOTHING_TO_UNDO[] = "there is nothing to take back";
static const char OTHERS_HAVE_MOVED[] = "another seat has moved since, or could have in secret";
static const char HAS_TOLD[] = "something hidden or random has come out since, or could have";

static cantrip_status refuse_undo(Match *match, const char *reason) {
  return ct_fail(match, CANTRIP_REFUSED, "%s", reason);
}

static bool begins_move(const PastCommand *command) {
  return command->before->core.phase != CANTRIP_ASKING;
}

static cantrip_status find_for_host(Match *match, bool is_whole, uint32_t *first) {
  const History *history = match->history;
  for (*first = history->commands.count; (*first)-- > 0;) {
    const PastCommand *command = &history->commands.items[*first];
    if (command->sort != COMMAND_IDLE_FAULT && (!is_whole || begins_move(command))) {
      return CANTRIP_OK;
    }
  }
  return refuse_undo(match, NOTHING_TO_UNDO);
}

/* A fault can tell as much as a move. */
static cantrip_status check_own(Match *match, uint32_t index) {
  const PastCommand *command = &match->history->commands.items[index];
  if (command->sort != COMMAND_RUNS_RULES) {
    return command->sort == COMMAND_IDLE_FAULT ? refuse_undo(match, HAS_TOLD) : CANTRIP_OK;
  }
  if (!ct_try_fairness(match->history, index)) {
    return ct_fail(match, CANTRIP_NO_MEMORY, "out of memory");
  }
  if (command->fairness == FAIRNESS_TOO_OLD) {
    return refuse_undo(match, "the move began before the history did");
  }
  if (command->fairness == FAIRNESS_TOO_LONG) {
    return ct_fail(match, CANTRIP_REFUSED, "the move has had more than %d answers", MAX_RETRIED_ANSWERS);
  }
  return command->fairness == FAIRNESS_FAIR
             ? CANTRIP_OK
             : refuse_undo(match, command->fairness == FAIRNESS_TELLS ? HAS_TOLD : OTHERS_HAVE_MOVED);
}

/* Others keep their picks if the question stays. If it goes, the seat may undo only while none has finished picking. */
static cantrip_status check_others(Match *match, int seat, uint32_t first) {
  const History *history = match->history;
  bool is_question_gone = false;
  for (uint32_t i = first; i < history->commands.count; i++) {
    const PastCommand *command = &history->commands.items[i];
    if (command->move.seat == (uint32_t)seat) {
      is_question_gone |= command->sort == COMMAND_RUNS_RULES;
    } else if (command->sort == COMMAND_RUNS_RULES || (command->sort == COMMAND_LAST_PICK && is_question_gone)) {
      return refuse_undo(match, command->move.kind == MOVE_TICK    ? "the clock has moved on since"
                                : command->move.kind == MOVE_EVENT ? "the host has acted since"
                                                                   : OTHERS_HAVE_MOVED);
    }
    if (command->sealed >> seat & 1) {
      return refuse_undo(match, "something has been seen since, and then taken back");
    }
  }
  return CANTRIP_OK;
}

/* The first of the seat's picks for the pending question, if no move of its own has led to that. */
static bool find_first_pick(const History *history, int seat, uint32_t *first) {
  bool is_found = false;
  for (uint32_t i = history->commands.count; i > 0; i--) {
    const PastCommand *command = &history->commands.items[i - 1];
    bool is_own = command->move.seat == (uint32_t)seat;
    if (command->sort == COMMAND_RUNS_RULES || (is_own && command->sort == COMMAND_IDLE_FAULT)) {
      return is_found && !is_own;
    }
    *first = is_own ? i - 1 : *first;
    is_found |= is_own;
  }
  return is_found;
}

static cantrip_status find_for_seat(Match *match, int seat, bool is_whole, uint32_t *first) {
  const History *history = match->history;
  if (ct_is_at_end(match) || match->core.resigned >> seat & 1) {
    return refuse_undo(match, ct_is_at_end(match) ? "the match has ended" : "a resignation cannot be taken back");
  }
  match->history->askers |= 1U << seat;
  if (is_whole && find_first_pick(history, seat, first)) {
    return check_others(match, seat, *first);
  }
  for (*first = history->commands.count; (*first)-- > 0;) {
    const PastCommand *command = &history->commands.items[*first];
    bool is_own = command->move.seat == (uint32_t)seat;
    cantrip_status status = is_own ? check_own(match, *first) : CANTRIP_OK;
    if (status != CANTRIP_OK || (is_own && (!is_whole || begins_move(command)))) {
      return status ? status : check_others(match, seat, *first);
    }
  }
  return refuse_undo(match, NOTHING_TO_UNDO);
}

static cantrip_status find_first(Match *match, int viewer, bool is_whole, bool is_command, uint32_t *first) {
  cantrip_status status = ct_admit(match, viewer, is_command);
  if (status != CANTRIP_OK) {
    return status;
  }
  if (!match->history || !match->history->wanted) {
    return refuse_undo(match, "this match keeps no history, so nothing can be taken back");
  }
  return viewer == CANTRIP_SPECTATOR ? refuse_undo(match, "a spectator cannot take anything back")
         : viewer == CANTRIP_HOST    ? find_for_host(match, is_whole, first)
                                     : find_for_seat(match, viewer, is_whole, first);
}

static cantrip_status undo_from(Match *match, int viewer, bool is_whole) {
  uint32_t first = 0;
  cantrip_status status = find_first(match, viewer, is_whole, true, &first);
  if (status != CANTRIP_OK) {
    return status;
  }
  const History *history = match->history;
  VECTOR(Move) picks = {0};
  bool is_done = true;
  for (uint32_t i = first + 1; is_done && i < history->commands.count; i++) {
    const PastCommand *later = &history->commands.items[i];
    if (history->commands.items[first].sort != COMMAND_RUNS_RULES && later->sort != COMMAND_IDLE_FAULT &&
        later->move.seat != (uint32_t)viewer) {
      is_done = RESERVE(&match->allocator, picks, 1);
      if (is_done) {
        picks.items[picks.count++] = later->move;
      }
    }
  }
  is_done = is_done && ct_return_to(match, history->commands.count - first, picks.items, picks.count);
  ct_release(&match->allocator, picks.items);
  return is_done ? CANTRIP_OK : ct_fail(match, CANTRIP_NO_MEMORY, "out of memory");
}

cantrip_status cantrip_match_undo(cantrip_match *match, int viewer) {
  return undo_from(match, viewer, false);
}

cantrip_status cantrip_match_back_out(cantrip_match *match, int viewer) {
  return undo_from(match, viewer, true);
}

int cantrip_match_can_undo(cantrip_match *match, int viewer) {
  return find_first(match, viewer, false, false, &(uint32_t){0}) == CANTRIP_OK;
}

int cantrip_match_can_back_out(cantrip_match *match, int viewer) {
  return find_first(match, viewer, true, false, &(uint32_t){0}) == CANTRIP_OK;
}

uint32_t ct_commands_since(const Match *match, int seat, bool is_whole) {
  const History *history = match->history;
  for (uint32_t count = 1; history && count <= history->commands.count; count++) {
    const PastCommand *command = &history->commands.items[history->commands.count - count];
    if (command->move.seat == (uint32_t)seat && command->sort != COMMAND_IDLE_FAULT &&
        (!is_whole || begins_move(command))) {
      return count;
    }
  }
  return 0;
}
