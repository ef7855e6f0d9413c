/* Reads a journal's undos, and finds the way through it that leaves out what they took back. */
#include "journal/journal.h"

/* undo = "undo" count [ "by" seat ] [ "(" remark ")" ] */
void ct_parse_undo(Line *line) {
  const char *remark = memchr(line->command.start, '(', line->command.length);
  Span rest = {line->command.start, remark ? (size_t)(remark - line->command.start) : line->command.length};
  uint64_t count = 0;
  uint64_t seat = 0;
  if (!ct_span_is(ct_next_word(&rest), "undo") || !ct_parse_unsigned(ct_next_word(&rest), &count) ||
      count > MAX_HISTORY) {
    return;
  }
  Span word = ct_next_word(&rest);
  if (!word.length || (ct_span_is(word, "by") && ct_parse_seat(ct_next_word(&rest), &seat) && seat <= MAX_PLAYERS &&
                       !ct_next_word(&rest).length)) {
    line->undone = (uint32_t)count;
    line->undoer = (int)seat;
  }
}

void ct_write_undo(Buffer *out, uint32_t count, int viewer) {
  ct_write(out, "undo ");
  ct_write_integer(out, count);
  if (viewer != CANTRIP_HOST) {
    ct_write(out, " by p");
    ct_write_integer(out, viewer);
  }
}

uint32_t ct_history_needed(const Source *source, uint32_t offset) {
  Word standing = 0;
  Word most = 0;
  Word needed = 0;
  const char *at = source->text + offset;
  for (at = strstr(at, "undo") ? at : ""; *at;) {
    Line line = {0};
    if (ct_parse_line(ct_next_line(&at), &line)) {
      standing += line.undone ? -(Word)line.undone : line.ticks ? line.ticks : 1;
      most = standing > most ? standing : most;
      needed = most - standing > needed ? most - standing : needed;
    }
  }
  return needed < MAX_HISTORY ? (uint32_t)needed : MAX_HISTORY;
}

/* An undo that goes back past an earlier one takes its place. */
static bool add_shortcut(Replay *replay, Word standing) {
  while (replay->shortcuts.count && replay->shortcuts.items[replay->shortcuts.count - 1].standing > standing) {
    replay->shortcuts.count--;
  }
  if (!RESERVE(&replay->allocator, replay->shortcuts, 1)) {
    return false;
  }
  replay->shortcuts.items[replay->shortcuts.count] = (Shortcut){.input = standing + replay->shortcuts.count,
                                                                .standing = standing,
                                                                .line = replay->at.line,
                                                                .command = replay->at.commands - 1,
                                                                .last_event = ct_event_count(replay->match)};
  replay->shortcuts.count++;
  return true;
}

static cantrip_status find_shortcuts(Replay *replay) {
  cantrip_status status = CANTRIP_OK;
  for (Word standing = 0; status == CANTRIP_OK && (status = ct_read_input(replay)) == CANTRIP_OK;) {
    status = ct_take_input(replay);
    standing += replay->line.undone ? -(Word)replay->line.undone : 1;
    if (status == CANTRIP_OK && replay->line.undone && !add_shortcut(replay, standing)) {
      status = CANTRIP_NO_MEMORY;
    }
  }
  return status == CANTRIP_END ? CANTRIP_OK : status;
}

cantrip_status ct_rewind_replay(Replay *replay) {
  if (!replay->unstarted) {
    replay->unstarted = cantrip_match_new(replay->pack);
    return replay->unstarted && ct_copy_state(replay->unstarted, replay->match) ? CANTRIP_OK : CANTRIP_NO_MEMORY;
  }
  replay->at = replay->opened;
  ct_clear_history(replay->match);
  return ct_copy_state(replay->match, replay->unstarted) ? CANTRIP_OK : CANTRIP_NO_MEMORY;
}

cantrip_status ct_leave_out_undone(Replay *replay) {
  uint32_t needed = ct_history_needed(replay->source, replay->opened.next.offset);
  replay->shortcuts.count = 0;
  replay->takes_shortcuts = replay->is_trusted = false;
  if (!needed) {
    return CANTRIP_OK;
  }
  cantrip_status status = ct_rewind_replay(replay);
  status = status ? status : ct_need_history(replay->match, needed) ? find_shortcuts(replay) : CANTRIP_NO_MEMORY;
  ct_need_history(replay->match, 0);
  replay->takes_shortcuts = true;
  return status ? status : ct_rewind_replay(replay);
}

const Shortcut *ct_shortcut_ahead(const Replay *replay) {
  uint32_t low = 0;
  uint32_t count = replay->takes_shortcuts ? replay->shortcuts.count : 0;
  for (uint32_t high = count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (replay->shortcuts.items[middle].input < replay->at.inputs) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < count && replay->shortcuts.items[low].input == replay->at.inputs ? &replay->shortcuts.items[low] : NULL;
}
