/* Applies commands and ticks to a live match, and writes its views. */
#include "server/matches/matches.h"

/* ---- Views ---- */

/* The text is kept at the desk, where it serves a reply and every watcher, and takes no room in the match. */
const Buffer *ct_engine_view(ServedMatch *served, int seat) {
  View *view = &served->turn.job.desk->views[seat];
  Match *match = served->game->match;
  if (view->revision != served->revision) {
    cantrip_status status = ct_write_view(match, seat ? seat : CANTRIP_SPECTATOR, &view->text);
    ct_buffer_cut(&view->text, status == CANTRIP_OK ? view->text.count : 0);
    view->revision = served->revision;
  }
  return view->text.count ? &view->text : NULL;
}

bool ct_write_served_view(ServedMatch *served, int seat, Buffer *out) {
  const Buffer *view = ct_engine_view(served, seat);
  uint64_t deadline = served->seats[seat].deadline;
  uint64_t now = deadline ? ct_milliseconds() : 0;
  if (!view) {
    return false;
  }
  /* Without room for what closes the message, the last few bytes would double its buffer. */
  (void)RESERVE(&ct_sure_allocator, *out, view->count + 128);
  if (seat) {
    ct_json_integer(out, "command", (int64_t)served->game->receipts[seat].count + 1);
  }
  if (seat && served->game->allows_undo) {
    unsigned offers = ct_undos_on_offer(served->game, seat);
    ct_json_bool(out, "can_undo", offers & 1);
    ct_json_bool(out, "can_back_out", offers & 2);
  }
  if (deadline) {
    ct_json_integer(out, "time_left", deadline > now ? (int64_t)(deadline - now) : 0);
  }
  ct_write_attendance(served, seat, out);
  ct_json_integer(out, "seq", ct_events_heard(served->game, seat));
  ct_write_char(out, ',');
  ct_write_bytes(out, view->items + 1, view->count - 2);
  return true;
}

void ct_write_view_value(ServedMatch *served, int seat, Buffer *out) {
  if (ct_engine_view(served, seat)) {
    ct_write_char(out, '{');
    ct_write_served_view(served, seat, out);
    ct_write_char(out, '}');
  } else {
    ct_write(out, "null");
  }
}

void ct_write_view_member(ServedMatch *served, int seat, Buffer *out) {
  ct_json_key(out, "view");
  ct_write_view_value(served, seat, out);
}

/* ---- Commands ---- */

static void record_result(ServedMatch *served) {
  const Match *match = served->game->match;
  Buffer out = ct_new_buffer();
  ct_write_char(&out, '{');
  ct_json_text(&out, "match", served->id);
  ct_json_text(&out, "pack", served->pack_name);
  ct_json_text(&out, "version", served->rules->hash);
  ct_json_integer(&out, "players", served->players);
  ct_json_bool(&out, "halted", cantrip_match_phase(match) == CANTRIP_HALTED);
  ct_write_result(match, &out);
  ct_write_char(&out, '}');
  ct_record_ticks(served);
  ct_change(served)->result = out.items;
  served->has_result = true;
}

void ct_after_command(ServedMatch *served) {
  served->revision++;
  if (ct_has_ended(served->game->match) && !served->has_result) {
    record_result(served);
  }
  ct_schedule(served);
  ct_tell_watchers(served);
}

/* The engine tells a seat nothing about a fault, so for the log the command is made again by the host, on a clone. */
static void log_fault(ServedMatch *served, bool was_host) {
  Match *match = served->game->match;
  Match *clone = NULL;
  served->server->counters[COUNT_FAULTS]++;
  if (!was_host && ct_recorder_of(match)->journal.count && cantrip_match_phase(match) != CANTRIP_HALTED) {
    clone = cantrip_match_clone(match);
    cantrip_match_apply(clone, CANTRIP_HOST, ct_buffer_text(&ct_recorder_of(match)->command));
  }
  ct_log_in_turn(served, "fault match=%s: %.1000s", served->id, cantrip_match_message(clone ? clone : match));
  cantrip_match_free(clone);
}

static cantrip_status apply(Match *match, const Command *command) {
  if (command->undo) {
    return command->undo(match, command->seat);
  }
  if (command->seat && !command->is_forced) {
    return ct_apply_explained(match, command->seat, command->text, command->blocker);
  }
  Buffer text = ct_new_buffer();
  if (command->seat) {
    ct_write_format(&text, "p%d %s", command->seat, command->text);
  } else {
    ct_write_format(&text, "host %s", command->text);
  }
  cantrip_status status = cantrip_match_apply(match, CANTRIP_HOST, text.items);
  ct_buffer_free(&text);
  return status;
}

/* A seat's run of moves has a time limit of its own. Another seat's move ends the run, unless that is made in this
 * seat's turn. Then only the time that this seat waited for it is left out. */
static void note_applied(ServedMatch *served, int mover, int was_active) {
  uint64_t now = ct_milliseconds();
  int active = ct_active_seat(served->game->match);
  for (int seat = 1; seat <= served->players; seat++) {
    Seat *place = &served->seats[seat];
    if (seat == mover) {
      place->run_began_at = place->run_began_at ? place->run_began_at : now;
    } else if (!mover || seat != was_active) {
      place->run_began_at = 0;
    } else if (place->run_began_at && !place->deadline) {
      place->run_began_at += now - served->applied_at;
    }
    if (seat == mover || (seat == active && seat != was_active)) {
      place->deadline = 0;
    }
  }
  served->applied_at = now;
}

cantrip_status ct_play(ServedMatch *served, const Command *command) {
  Match *match = served->game->match;
  int64_t clock = cantrip_match_clock(match);
  ct_record_ticks(served);
  ct_capture_for_watchers(served);
  int active = ct_active_seat(match);
  cantrip_status status = apply(match, command);
  if (status == CANTRIP_NO_MEMORY && !command->undo && ct_forget_undos(served->game)) {
    status = apply(match, command);
  }
  served->turn.cannot_go_on |= status == CANTRIP_NO_MEMORY && !command->is_asked;
  if (command->message && status != CANTRIP_OK) {
    ct_write(command->message, cantrip_match_message(match));
  }
  if (status == CANTRIP_FAULT) {
    log_fault(served, !command->seat || command->is_forced);
  }
  if (!ct_has_lines(served->game)) {
    return status;
  }
  bool counts = ct_was_applied(status);
  ct_record_entry(served, counts && command->is_numbered ? command->seat : 0, command->text,
                  counts ? command->key : NULL, status);
  served->turn.write->asked += command->is_asked;
  served->server->counters[COUNT_COMMANDS] += counts;
  if (cantrip_match_clock(match) < clock) {
    served->origin = 0;
  } else {
    served->server->counters[COUNT_TICKS] += (uint64_t)(cantrip_match_clock(match) - clock);
  }
  if (status == CANTRIP_OK) {
    note_applied(served, command->seat, active);
  }
  ct_after_command(served);
  if (!command->is_forced) {
    ct_enforce_allowances(served);
  }
  return status;
}

void ct_record_mark(ServedMatch *served, Mark mark, int seat) {
  ct_record_ticks(served);
  ct_capture_for_watchers(served);
  Change *change = ct_change(served);
  APPEND(change->entries, ct_mark_game(served->game, mark, seat));
  if (mark != MARK_HALT) {
    ct_record_snapshot_if_due(served);
  }
  for (int other = 1; other <= served->players; other++) {
    served->seats[other].run_began_at = 0;
  }
  ct_after_command(served);
}

/* Ticks that nobody is told of are stored only once a second. */
void ct_play_ticks(ServedMatch *served, int ticks) {
  Match *match = served->game->match;
  int64_t clock = cantrip_match_clock(match);
  ct_capture_for_watchers(served);
  cantrip_status status = cantrip_match_advance(match, ticks);
  if (status == CANTRIP_NO_MEMORY && ct_forget_undos(served->game)) {
    status = cantrip_match_advance(match, (int)(clock + ticks - cantrip_match_clock(match)));
  }
  served->turn.cannot_go_on |= status == CANTRIP_NO_MEMORY;
  if (status == CANTRIP_FAULT) {
    log_fault(served, true);
  }
  served->server->counters[COUNT_TICKS] += (uint64_t)(cantrip_match_clock(match) - clock);
  if (ct_recorder_of(match)->unwritten_ticks >= ct_pack_of(match)->tick_rate ||
      cantrip_match_phase(match) != CANTRIP_PLAYING) {
    ct_record_ticks(served);
  }
  note_applied(served, 0, ct_active_seat(match));
  ct_after_command(served);
  ct_enforce_allowances(served);
}
