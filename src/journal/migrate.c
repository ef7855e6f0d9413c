/* Carries the game in a journal to other rules, by way of its last position. */
#include "journal/journal.h"

/* The last state in which no rule was paused, and what came after it. */
typedef struct {
  Match *match; /* It has not started if the start itself paused. */
  Buffer command;
  Word later; /* Commands since the one that paused. */
} Unpaused;

static cantrip_status read_to_end(Replay *replay, Unpaused *unpaused) {
  cantrip_status status = ct_leave_out_undone(replay);
  while (status == CANTRIP_OK && (status = ct_read_input(replay)) == CANTRIP_OK) {
    cantrip_phase phase = cantrip_match_phase(replay->match);
    unpaused->later = phase == CANTRIP_ASKING ? unpaused->later + !replay->line.undone : 0;
    if (phase != CANTRIP_ASKING) {
      ct_buffer_cut(&unpaused->command, 0);
      ct_write(&unpaused->command, replay->line.ticks ? "host tick" : cantrip_replay_command(replay));
    }
    if (unpaused->command.failed || (phase == CANTRIP_PLAYING && !ct_copy_state(unpaused->match, replay->match))) {
      return CANTRIP_NO_MEMORY;
    }
    status = ct_take_input(replay);
  }
  return status;
}

/* A position that starts the match again as its settings did. */
static void write_beginning(Match *old, Buffer *out) {
  const Pack *pack = ct_pack_of(old);
  const Setup *setup = ct_setup_of(old);
  Namer namer = ct_namer(old, out, CANTRIP_HOST, CANTRIP_TEXT);
  ct_write(out, "game {");
  for (uint32_t i = 0; i < setup->options.count; i++) {
    const Field *option = pack->fields.items[setup->options.items[i].key];
    ct_write_format(out, " %s ", option->name);
    ct_write_value(&namer.writer, option->type, setup->options.items[i].value);
    ct_write_char(out, ';');
  }
  ct_write(out, " }; ");
  if (setup->has_position) {
    ct_write_bytes(out, setup->position.items, setup->position.count);
  } else {
    ct_write_format(out, "version %u; setup yes\n", (unsigned)(pack->version ? pack->version : 1));
  }
}

static cantrip_status pass_on(Replay *replay, cantrip_status status, const Match *match) {
  if (status != CANTRIP_OK) {
    ct_buffer_cut(&replay->message, 0);
    ct_write_format(&replay->message, "%s cannot be carried to these rules:\n%s", replay->source->name,
                    cantrip_match_message(match));
  }
  return status;
}

static cantrip_status find_position(Replay *replay, Match *last, Buffer *position) {
  const char *text = NULL;
  if (cantrip_match_phase(last) == CANTRIP_NEW) {
    write_beginning(replay->match, position);
    return position->failed ? CANTRIP_NO_MEMORY : CANTRIP_OK;
  }
  cantrip_status status = pass_on(replay, cantrip_match_position(last, &text), last);
  ct_write(position, status == CANTRIP_OK ? text : "");
  return position->failed ? CANTRIP_NO_MEMORY : status;
}

static cantrip_status set_up(Replay *replay, Match *match, const Buffer *position) {
  cantrip_status status = cantrip_match_set_players(match, cantrip_match_players(replay->match));
  status = status ? status : cantrip_match_set_seed(match, ct_setup_of(replay->match)->seed);
  return pass_on(replay, status ? status : cantrip_match_set_position(match, position->items, position->count), match);
}

/* A trial start finds all that stands in the way, before the host's match is touched. */
static cantrip_status hand_over(Replay *replay, Match *match, const Buffer *position) {
  Match *trial = cantrip_match_new(ct_pack_of(match));
  cantrip_status status = trial ? set_up(replay, trial, position) : CANTRIP_NO_MEMORY;
  status = status ? status : pass_on(replay, cantrip_match_start(trial), trial);
  status = status ? status : pass_on(replay, ct_keep_options(match, trial, replay->match), match);
  status = status ? status : set_up(replay, match, position);
  cantrip_match_free(trial);
  return status;
}

static void tell_of_pause(Replay *replay, const Unpaused *unpaused) {
  ct_write_format(&replay->message, "%s%s was saved in mid-choice, so the game goes back to just before '%s'",
                  replay->message.count ? "\n" : "", replay->source->name, unpaused->command.items);
  if (unpaused->later) {
    ct_write_format(&replay->message, ", without the %lld command%s since", (long long)unpaused->later,
                    ct_plural((uint64_t)unpaused->later));
  }
}

static cantrip_status carry_game(Replay *replay, Match *match, Unpaused *unpaused, Buffer *position) {
  /* A pack with no heading is called "pack", and has to take a name in order to state a version. */
  if (!ct_same(replay->pack->id, ct_pack_of(match)->id) && !ct_same(replay->pack->id, "pack")) {
    ct_write_format(&replay->message, "%s is a game of the pack '%s', and these rules are the pack '%s'",
                    replay->source->name, replay->pack->id, ct_pack_of(match)->id);
    return CANTRIP_INVALID;
  }
  replay->status = read_to_end(replay, unpaused);
  if (replay->status != CANTRIP_END) {
    return replay->status;
  }
  if (cantrip_match_phase(replay->match) == CANTRIP_NEW) {
    ct_write_format(&replay->message, "%s ends before its match starts", replay->source->name);
    return CANTRIP_INVALID;
  }
  bool is_paused = cantrip_match_phase(replay->match) == CANTRIP_ASKING;
  cantrip_status status = find_position(replay, is_paused ? unpaused->match : replay->match, position);
  status = status ? status : hand_over(replay, match, position);
  if (status == CANTRIP_OK && is_paused) {
    tell_of_pause(replay, unpaused);
  }
  return status;
}

cantrip_status cantrip_replay_migrate(cantrip_replay *replay, cantrip_match *match) {
  if (!replay || !replay->match || replay->at.inputs || replay->status != CANTRIP_OK || match == replay->match ||
      ct_admit_setting(match) != CANTRIP_OK) {
    return CANTRIP_MISUSE;
  }
  Buffer position = {.allocator = replay->allocator};
  Unpaused unpaused = {cantrip_match_new(replay->pack), position, 0};
  cantrip_status status = unpaused.match ? carry_game(replay, match, &unpaused, &position) : CANTRIP_NO_MEMORY;
  replay->message.failed |= status == CANTRIP_NO_MEMORY;
  cantrip_match_free(unpaused.match);
  ct_buffer_free(&unpaused.command);
  ct_buffer_free(&position);
  return replay->message.failed ? CANTRIP_NO_MEMORY : status;
}
