/* Starts a game, turns its commands into entries, and turns entries back into commands. */
#include "server/matches/game.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/random.h"

static const char *const MARK_WORDS[MARK_COUNT] = {"halt", "begin", "pause", "resume"};

static void capture_event(void *user, const cantrip_event *event) {
  EventCapture *capture = ((Game *)user)->capture;
  Buffer *list = &capture->lists[event->observer];
  if (event->number > capture->after && event->number <= capture->until && list->count <= capture->most_bytes) {
    ct_json_next(list);
    ct_write(list, event->text);
  }
}

void ct_capture_events(Game *game, EventCapture *capture) {
  game->capture = capture;
  for (int viewer = 0; viewer <= game->players; viewer++) {
    ct_mute_observer(game->match, viewer ? viewer : CANTRIP_SPECTATOR, !capture || !(capture->viewers >> viewer & 1));
  }
}

int64_t ct_events_heard(const Game *game, int viewer) {
  return ct_events_heard_by(game->match, viewer ? viewer : CANTRIP_SPECTATOR);
}

unsigned ct_undos_on_offer(const Game *game, int seat) {
  return game->allows_undo && seat ? (unsigned)(cantrip_match_can_undo(game->match, seat) |
                                                cantrip_match_can_back_out(game->match, seat) << 1)
                                   : 0;
}

bool ct_forget_undos(Game *game) {
  return game->allows_undo && cantrip_match_keep_history(game->match, 0) == CANTRIP_OK &&
         cantrip_match_keep_history(game->match, COMMANDS_KEPT_FOR_UNDO) == CANTRIP_OK;
}

/* ---- Starting ---- */

static bool write_option(Buffer *out, const json_t *value, bool is_item) {
  if (json_is_array(value) && !is_item) {
    ct_write_char(out, '[');
    for (size_t i = 0; i < json_array_size(value); i++) {
      ct_write(out, i ? "," : "");
      if (!write_option(out, json_array_get(value, i), true)) {
        return false;
      }
    }
    ct_write_char(out, ']');
  } else if (json_is_integer(value)) {
    ct_write_integer(out, json_integer_value(value));
  } else if (json_is_boolean(value)) {
    ct_write(out, json_is_true(value) ? "yes" : "no");
  } else if (json_is_string(value)) {
    ct_write(out, json_string_value(value));
  } else {
    return false;
  }
  return true;
}

static cantrip_status set_options(Match *match, json_t *options) {
  cantrip_status status = CANTRIP_OK;
  Buffer text = ct_new_buffer();
  for (void *at = json_object_iter(options); at && !status; at = json_object_iter_next(options, at)) {
    const char *name = json_object_iter_key(at);
    ct_buffer_cut(&text, 0);
    status = write_option(&text, json_object_iter_value(at), false)
                 ? cantrip_match_set_option(match, name, ct_buffer_text(&text))
                 : ct_fail(match, CANTRIP_INVALID,
                           "the option '%s' must be a whole number, a boolean, a string or an array of those", name);
  }
  ct_buffer_free(&text);
  return status;
}

static cantrip_status set_up(Match *match, const json_t *settings) {
  const json_t *players = json_object_get(settings, "players");
  const json_t *position = json_object_get(settings, "position");
  const char *seed_text = json_string_value(json_object_get(settings, "seed"));
  uint64_t seed = 0;
  if (!seed_text || !ct_parse_unsigned(ct_span(seed_text), &seed)) {
    return ct_fail(match, CANTRIP_INVALID, "'seed' must be a whole number from 0 to 18446744073709551615");
  }
  cantrip_status status = cantrip_match_set_seed(match, seed);
  if (!status && players) {
    status = cantrip_match_set_players(match, (int)json_integer_value(players));
  }
  if (!status && position) {
    status = cantrip_match_set_position(match, json_string_value(position), json_string_length(position));
  }
  return status ? status : set_options(match, json_object_get(settings, "options"));
}

Game *ct_begin_game(const Pack *pack, const json_t *settings, bool has_heading, EventCapture *capture,
                    Buffer *problem) {
  Game *game = ct_new(sizeof *game);
  Match *match = game->match = cantrip_match_new(pack);
  cantrip_match_record(match);
  ct_recorder_of(match)->omits_heading = !has_heading;
  game->allows_undo = json_is_true(json_object_get(settings, "undo"));
  cantrip_match_keep_history(match, game->allows_undo ? COMMANDS_KEPT_FOR_UNDO : 0);
  cantrip_status status = set_up(match, settings);
  /* A position may have more players than the settings do. */
  game->players = ct_setup_of(match)->has_position ? (int)pack->most_players : cantrip_match_players(match);
  for (int viewer = 0; viewer <= game->players && !status; viewer++) {
    status = cantrip_match_observe(match, viewer ? viewer : CANTRIP_SPECTATOR, CANTRIP_JSON, capture_event, game);
  }
  if (!status) {
    ct_capture_events(game, capture);
  }
  if (status || cantrip_match_start(match) != CANTRIP_OK) {
    ct_write(problem, cantrip_match_message(match));
    ct_free_game(game);
    return NULL;
  }
  for (; game->players > cantrip_match_players(match); game->players--) {
    cantrip_match_observe(match, game->players, CANTRIP_JSON, NULL, NULL);
  }
  game->receipts = ct_new((size_t)(game->players + 1) * sizeof(Words));
  game->clock = cantrip_match_clock(match);
  return game;
}

void ct_free_game(Game *game) {
  if (game) {
    for (int seat = 0; game->receipts && seat <= game->players; seat++) {
      free(game->receipts[seat].items);
    }
    free(game->receipts);
    cantrip_match_free(game->match);
    free(game);
  }
}

/* ---- Receipts: a hash of what was said, with the outcome in its lowest bit ---- */

static Word hash_of(const char *text) {
  return (Word)(ct_hash_text(text, strlen(text)) & ~UINT64_C(1));
}

static Word hash_of_key(const char *key) {
  uint8_t digest[DIGEST_SIZE];
  Word hash = 0;
  ct_digest(key, strlen(key), digest);
  memcpy(&hash, digest, sizeof hash);
  return hash;
}

static Receipt read_receipt(Word receipt, const char *said) {
  return (receipt & ~(Word)1) != hash_of(said) ? RECEIPT_DIFFERENT : receipt & 1 ? RECEIPT_CANCELLED : RECEIPT_APPLIED;
}

Receipt ct_find_receipt(const Game *game, int seat, int64_t number, const char *said) {
  const Words *receipts = &game->receipts[seat];
  return number >= 1 && number <= receipts->count ? read_receipt(receipts->items[number - 1], said) : RECEIPT_NONE;
}

Receipt ct_find_host_receipt(const Game *game, const char *key, const char *said) {
  const Words *receipts = &game->receipts[0];
  Word hash = hash_of_key(key);
  for (uint32_t end = receipts->count; end >= 2; end -= 2) {
    if (receipts->items[end - 2] == hash) {
      return read_receipt(receipts->items[end - 1], said);
    }
  }
  return RECEIPT_NONE;
}

/* ---- Entries ---- */

bool ct_has_lines(const Game *game) {
  const Recorder *recorder = ct_recorder_of(game->match);
  return recorder->journal.count || recorder->unwritten_ticks;
}

static void count_entry(Game *game, const Entry *entry, cantrip_status outcome) {
  Span lines = ct_span(entry->lines);
  uint64_t actor = (uint64_t)entry->seat; /* An undo's line does not start with its seat. */
  if ((ct_parse_seat(ct_next_word(&lines), &actor) || actor) && actor <= (uint64_t)game->players) {
    bool is_reply = game->last_actor != (int64_t)actor && ct_is_one_of(ct_next_word(&lines), "answer");
    game->spent[actor] += !is_reply;
    game->last_actor = (int64_t)actor;
  }
  if (entry->key) {
    APPEND(game->receipts[0], hash_of_key(entry->key));
  }
  if (entry->said) {
    APPEND(game->receipts[entry->seat], hash_of(entry->said) | (outcome == CANTRIP_CANCELLED));
  }
  int64_t ticks = cantrip_match_clock(game->match) - game->clock;
  game->clock += ticks;
  game->work += ticks > 0 ? ticks : 1;
  game->length++;
  ct_buffer_cut(&ct_recorder_of(game->match)->journal, 0);
}

Entry ct_take_entry(Game *game, int seat, const char *said, const char *key, cantrip_status outcome) {
  Entry entry = {seat, seat || key ? ct_duplicate(said) : NULL, ct_duplicate(key),
                 ct_duplicate(cantrip_match_journal(game->match))};
  count_entry(game, &entry, outcome);
  return entry;
}

static void apply_mark(Game *game, Mark mark, int seat) {
  if (mark == MARK_HALT) {
    ct_halt(game->match);
  }
  game->has_begun |= mark == MARK_BEGIN;
  game->is_paused = mark == MARK_PAUSE || (game->is_paused && mark != MARK_RESUME);
  game->spent[seat]++;
  game->work++;
  game->length++;
}

Entry ct_mark_game(Game *game, Mark mark, int seat) {
  Buffer said = ct_new_buffer();
  ct_write_format(&said, seat ? "%s p%d" : "%s", MARK_WORDS[mark], seat);
  apply_mark(game, mark, seat);
  return (Entry){.said = said.items, .lines = ct_duplicate("")};
}

static bool replay_mark(Game *game, const char *said) {
  Span rest = ct_span(said);
  Span word = ct_next_word(&rest);
  uint64_t seat = 0;
  ct_parse_seat(ct_next_word(&rest), &seat);
  for (Mark mark = 0; mark < MARK_COUNT && seat <= (uint64_t)game->players; mark++) {
    if (ct_span_is(word, MARK_WORDS[mark])) {
      apply_mark(game, mark, (int)seat);
      return true;
    }
  }
  return false;
}

/* The game has started already, so its first entry is only compared with the line that the start wrote. */
static bool replay_entry(Game *game, const Entry *entry) {
  cantrip_status outcome = CANTRIP_OK;
  if (!entry->seat && !entry->key && !*entry->lines && entry->said) {
    return replay_mark(game, entry->said);
  }
  bool is_sound = entry->seat >= 0 && entry->seat <= game->players && !(entry->seat && entry->key) &&
                  !entry->said == !(entry->seat || entry->key);
  if (!is_sound || (game->length ? ct_replay_lines(game->match, entry->lines, &outcome) != CANTRIP_OK
                                 : !ct_same(cantrip_match_journal(game->match), entry->lines))) {
    return false;
  }
  count_entry(game, entry, outcome);
  return true;
}

bool ct_replay_entries(Game *game, const Entry *entries, uint32_t count, Buffer *problem) {
  for (uint32_t i = 0; i < count; i++) {
    if (!replay_entry(game, &entries[i])) {
      ct_write_format(problem, "entry %lld does not replay as it was recorded", (long long)game->length + 1);
      return false;
    }
  }
  return true;
}
