/* The shrinker's passes over the commands: starting later, leaving commands and ticks out, and choosing more simply. */
#include "explore/shrink/shrink.h"

enum { CHOICES_TRIED = 8 };

static const char *command_at(const Script *script, uint32_t index) {
  EACH_TEXT(command, &script->commands) {
    if (index-- == 0) {
      return command;
    }
  }
  return "";
}

static void write_ticks(Buffer *out, uint64_t ticks) {
  if (ticks) {
    ct_write_format(out, "host tick %llu", (unsigned long long)ticks);
    ct_write_char(out, '\0');
  }
}

/* The candidate is the sighting's game, with a run of commands replaced by a text or by ticks, or by neither. */
static void propose(Shrinker *shrinker, uint32_t first, uint32_t count, const char *text, uint64_t ticks) {
  const Script *script = &shrinker->sighting->script;
  Buffer *out = &shrinker->candidate.commands;
  uint32_t index = 0;
  ct_copy_text(&shrinker->candidate.start, &script->start);
  ct_buffer_cut(out, 0);
  EACH_TEXT(command, &script->commands) {
    const char *kept = index < first || index >= first + count ? command : index == first ? text : NULL;
    ct_write_bytes(out, kept, kept ? strlen(kept) + 1 : 0);
    write_ticks(out, index++ == first ? ticks : 0);
  }
}

static void shorten_ticks(Shrinker *shrinker, uint32_t index) {
  const Script *script = &shrinker->sighting->script;
  for (uint64_t cut = ct_ticks_in(command_at(script, index)) / 2; cut > 0 && !shrinker->is_stopped;) {
    uint64_t ticks = ct_ticks_in(command_at(script, index));
    propose(shrinker, index, 1, NULL, ticks > cut ? ticks - cut : 0);
    cut = ticks > cut && ct_try_candidate(shrinker, ct_script_length(script) - 1) ? cut : cut / 2;
  }
}

void ct_shrink_commands(Shrinker *shrinker) {
  const Script *script = &shrinker->sighting->script;
  for (uint32_t size = ct_count_commands(script); size > 0; size /= 2) {
    for (uint32_t first = 0; first < ct_count_commands(script) && !shrinker->is_stopped;) {
      propose(shrinker, first, size, NULL, 0);
      first += ct_try_candidate(shrinker, ct_script_length(script) - 1) ? 0 : size;
    }
  }
  for (uint32_t i = 0; i < ct_count_commands(script); i++) {
    shorten_ticks(shrinker, i);
  }
}

typedef struct {
  Shrinker *shrinker;
  uint32_t left;
} Countdown;

static bool counts_down(void *user, Match *match) {
  Countdown *countdown = user;
  countdown->shrinker->is_stopped |= ct_is_interrupted(countdown->shrinker->referee);
  return --countdown->left && !countdown->shrinker->is_stopped;
}

/* Plays the sighting's first commands, without any checks. Returns NULL if they do not go through. */
static Match *play_up_to(Shrinker *shrinker, uint32_t count) {
  const Script *script = &shrinker->sighting->script;
  Match *match = cantrip_match_new(shrinker->referee->explorer->pack);
  cantrip_status status =
      match ? cantrip_match_set_position(match, script->start.items, script->start.count) : CANTRIP_NO_MEMORY;
  status = status ? status : cantrip_match_start(match);
  Countdown countdown = {shrinker, count};
  status = status || !count ? status : ct_play_commands(match, &script->commands, counts_down, &countdown);
  shrinker->failed |= status == CANTRIP_NO_MEMORY;
  if (status != CANTRIP_OK || shrinker->is_stopped) {
    cantrip_match_free(match);
    return NULL;
  }
  return match;
}

/* Tries the state after so many commands, and so many of the next one's ticks, as the start. */
static bool try_start(Shrinker *shrinker, uint32_t count, uint64_t ticks) {
  const Script *script = &shrinker->sighting->script;
  Match *match = shrinker->is_stopped ? NULL : play_up_to(shrinker, count);
  const char *position = NULL;
  cantrip_status status = match && cantrip_match_phase(match) == CANTRIP_PLAYING ? CANTRIP_OK : CANTRIP_END;
  status = status ? status : cantrip_match_advance(match, (int)ticks);
  status = status ? status : ct_brief_position(match, &position);
  shrinker->failed |= status == CANTRIP_NO_MEMORY;
  if (status == CANTRIP_OK) {
    propose(shrinker, 0, count + (ticks > 0), NULL, ticks ? ct_ticks_in(command_at(script, count)) - ticks : 0);
    ct_buffer_cut(&shrinker->candidate.start, 0);
    ct_write(&shrinker->candidate.start, position);
  }
  cantrip_match_free(match);
  return status == CANTRIP_OK && ct_try_candidate(shrinker, ct_script_length(script) - (count || ticks));
}

/* The latest start nearly always serves. Earlier ones are for a failure that a position cannot carry. */
void ct_skip_ahead(Shrinker *shrinker, bool must_gain) {
  enum { NEAR = 32 };
  const Script *script = &shrinker->sighting->script;
  uint32_t count = ct_count_commands(script);
  /* The start itself is at fault, and the state that it gives would go on failing once it was put right. */
  if (!shrinker->sighting->length && !shrinker->finding->verdict.is_in_state) {
    return;
  }
  for (uint32_t back = 0; back <= count; back += back < NEAR ? 1 : back) {
    uint64_t ticks = ct_ticks_in(command_at(script, count - back));
    if ((ticks > 1 && try_start(shrinker, count - back, ticks - 1)) ||
        ((back < count || !must_gain) && try_start(shrinker, count - back, 0))) {
      return;
    }
  }
}

/* Takes the simplest move that will do in a command's place: `done`, and then the others as they are listed. */
static void simplify_choice(Shrinker *shrinker, uint32_t index) {
  const Script *script = &shrinker->sighting->script;
  Match *match = ct_ticks_in(command_at(script, index)) ? NULL : play_up_to(shrinker, index);
  int count = 0;
  shrinker->failed |= match && cantrip_match_list_moves(match, CANTRIP_HOST, &count) == CANTRIP_NO_MEMORY;
  int first = count && ct_listed(match).items[count - 1].kind == MOVE_DONE ? count - 1 : 0;
  for (int i = 0; i < count && i < CHOICES_TRIED; i++) {
    const char *text = cantrip_match_move_text(match, (first + i) % count);
    shrinker->failed |= !text;
    if (!text || ct_same(text, command_at(script, index))) {
      break;
    }
    propose(shrinker, index, 1, text, 0);
    if (ct_try_candidate(shrinker, ct_script_length(script))) {
      break;
    }
  }
  cantrip_match_free(match);
}

void ct_simplify_choices(Shrinker *shrinker) {
  for (uint32_t i = 0; i < ct_count_commands(&shrinker->sighting->script) && !shrinker->is_stopped; i++) {
    simplify_choice(shrinker, i);
  }
}
