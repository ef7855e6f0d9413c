/* The public face of an environment: its settings, its shapes, and the calls that fill the caller's arrays. */
#include "learn/environment.h"

#include <stddef.h>

static const struct {
  const char *name;
  size_t offset;
  int64_t least;
  int64_t most;
} LEARNING_SETTINGS[] = {
    {"merge", offsetof(LearningSettings, caps.merge), 0, 1},
    {"numbers", offsetof(LearningSettings, caps.numbers), 0, 100000},
    {"product", offsetof(LearningSettings, caps.product), 1, MAX_SHAPE},
    {"restart", offsetof(LearningSettings, restart), 0, 1},
    {"rows", offsetof(LearningSettings, caps.rows), 0, 1000},
    {"score", offsetof(LearningSettings, score), 0, 1},
    {"steps", offsetof(LearningSettings, steps), 1, INT64_MAX},
    {"ticks", offsetof(LearningSettings, ticks), 1, MAX_TICK_RUN},
    {"twins", offsetof(LearningSettings, caps.twins), 2, 1000},
};

static cantrip_status give_reason(Buffer *message, cantrip_status status, const char *format, ...) PRINTF_LIKE(3);

static cantrip_status give_reason(Buffer *message, cantrip_status status, const char *format, ...) {
  va_list arguments;
  ct_buffer_cut(message, 0);
  va_start(arguments, format);
  ct_write_arguments(message, format, arguments);
  va_end(arguments);
  return status;
}

/* ---- Making one ---- */

cantrip_environment *cantrip_environment_new(const cantrip_match *settings) {
  if (!settings || cantrip_match_phase(settings) != CANTRIP_NEW) {
    return NULL;
  }
  const Pack *pack = ct_pack_of(settings);
  Environment *environment = ct_allocate(&pack->arena.allocator, sizeof *environment);
  if (!environment) {
    return NULL;
  }
  environment->pack = pack;
  environment->settings =
      (LearningSettings){.caps = {.numbers = 21, .product = 1024, .rows = 8, .twins = 4, .merge = 1},
                         .ticks = (pack->tick_rate + 3) / 4,
                         .steps = 10000,
                         .restart = 1};
  ct_buffer_init(&environment->message, &pack->arena.allocator);
  ct_arena_init(&environment->encoding.arena, &pack->arena.allocator);
  environment->settings_match = cantrip_match_new(pack);
  if (!environment->settings_match || !ct_copy_settings(environment->settings_match, settings)) {
    cantrip_environment_free(environment);
    return NULL;
  }
  return environment;
}

static void close_environment(Environment *environment) {
  const Allocator *allocator = &environment->pack->arena.allocator;
  for (int i = 0; i < environment->count; i++) {
    cantrip_match_free(environment->games[i].match);
    ct_free_picking(allocator, &environment->games[i].picking);
    ct_buffer_free(&environment->games[i].message);
  }
  ct_release(allocator, environment->games);
  ct_arena_free(&environment->encoding.arena);
  environment->games = NULL;
  environment->count = 0;
  memset(&environment->scores, 0, sizeof environment->scores);
  environment->encoding = (Encoding){0};
  ct_arena_init(&environment->encoding.arena, allocator);
}

void cantrip_environment_free(cantrip_environment *environment) {
  if (environment) {
    close_environment(environment);
    cantrip_match_free(environment->settings_match);
    ct_buffer_free(&environment->message);
    ct_release(&environment->pack->arena.allocator, environment);
  }
}

static cantrip_status admit_before_opening(Environment *environment) {
  if (!environment) {
    return CANTRIP_MISUSE;
  }
  ct_buffer_cut(&environment->message, 0);
  return environment->games ? give_reason(&environment->message, CANTRIP_MISUSE, "the environment is open already")
                            : CANTRIP_OK;
}

cantrip_status cantrip_environment_set(cantrip_environment *environment, const char *name, int64_t value) {
  cantrip_status status = admit_before_opening(environment);
  if (status != CANTRIP_OK || !name) {
    return status ? status : give_reason(&environment->message, CANTRIP_MISUSE, "the name is NULL");
  }
  Suggestion suggestion = {.wanted = ct_span(name)};
  for (size_t i = 0; i < COUNT_OF(LEARNING_SETTINGS); i++) {
    ct_consider(&suggestion, LEARNING_SETTINGS[i].name);
    if (!ct_same(LEARNING_SETTINGS[i].name, name)) {
      continue;
    }
    if (value < LEARNING_SETTINGS[i].least || value > LEARNING_SETTINGS[i].most) {
      return give_reason(&environment->message, CANTRIP_INVALID, "the setting '%s' runs from %lld to %lld", name,
                         (long long)LEARNING_SETTINGS[i].least, (long long)LEARNING_SETTINGS[i].most);
    }
    memcpy((char *)&environment->settings + LEARNING_SETTINGS[i].offset, &value, sizeof value);
    return CANTRIP_OK;
  }
  ct_write_unknown(&environment->message, "setting", &suggestion);
  return CANTRIP_INVALID;
}

cantrip_status cantrip_environment_set_bot(cantrip_environment *environment, int seat, const char *bot) {
  cantrip_status status = admit_before_opening(environment);
  if (status != CANTRIP_OK) {
    return status;
  }
  if (seat < 1 || seat > (int)environment->pack->most_players) {
    return give_reason(&environment->message, CANTRIP_INVALID, "there is no seat %d", seat);
  }
  Suggestion suggestion = {.wanted = ct_span(bot ? bot : ct_default_bot(environment->pack, "eager"))};
  BotKind kind = ct_find_bot(environment->pack, &suggestion);
  if (!kind.name) {
    if (!ct_explain_refused_bot(&environment->message, environment->pack, suggestion.wanted)) {
      ct_write_unknown(&environment->message, "bot", &suggestion);
    }
    return CANTRIP_INVALID;
  }
  environment->bots[seat - 1] = kind;
  return CANTRIP_OK;
}

/* A position may say how many players there are, so this starts a match to see. */
static cantrip_status count_players(Environment *environment, uint32_t *players) {
  Match *trial = cantrip_match_new(environment->pack);
  if (!trial || !ct_copy_settings(trial, environment->settings_match)) {
    cantrip_match_free(trial);
    return CANTRIP_NO_MEMORY;
  }
  cantrip_status status = ct_setup_of(trial)->has_position ? cantrip_match_start(trial) : CANTRIP_OK;
  *players = (uint32_t)cantrip_match_players(trial);
  give_reason(&environment->message, status, "%s", cantrip_match_message(trial));
  cantrip_match_free(trial);
  return status;
}

static cantrip_status check_bots(Environment *environment, uint32_t players) {
  uint32_t bots = 0;
  for (uint32_t i = 0; i < MAX_PLAYERS; i++) {
    bots += environment->bots[i].name != NULL;
    if (environment->bots[i].name && i >= players) {
      return give_reason(&environment->message, CANTRIP_INVALID, "there is no seat %u in a game of %u", (unsigned)i + 1,
                         (unsigned)players);
    }
  }
  return bots < players
             ? CANTRIP_OK
             : give_reason(&environment->message, CANTRIP_INVALID, "every seat has a bot, so none is left to learn");
}

static cantrip_status find_scores(Environment *environment) {
  const Pack *pack = environment->pack;
  for (uint32_t i = 0; i < pack->fields.count; i++) {
    const Field *field = pack->fields.items[i];
    ScoreField score = {field, (double)ct_number_of_hint(&field->hints, "score")};
    bool is_held = field->kind->id == KIND_GAME || ct_kind_is(pack->kinds.items[KIND_PLAYER], field->kind);
    if (is_held && ct_type_is(field->type, TYPE_INT) && ct_has_hint(&field->hints, "score") &&
        !PUSH(&environment->encoding.arena, environment->scores, score)) {
      return CANTRIP_NO_MEMORY;
    }
  }
  if (environment->settings.score && !environment->scores.count) {
    return give_reason(&environment->message, CANTRIP_INVALID,
                       "'%s' names no score; put @score on an int field of the player or the game", pack->id);
  }
  return CANTRIP_OK;
}

static cantrip_status make_games(Environment *environment, int count) {
  const Allocator *allocator = &environment->pack->arena.allocator;
  environment->games = ct_allocate(allocator, (size_t)count * sizeof *environment->games);
  while (environment->games && environment->count < count) {
    Episode *game = &environment->games[environment->count++];
    ct_buffer_init(&game->message, allocator);
    game->match = cantrip_match_new(environment->pack);
    game->scores = ct_arena_allocate(&environment->encoding.arena, ct_size_of_scores(environment) + 1);
    if (!game->match || !game->scores) {
      return CANTRIP_NO_MEMORY;
    }
  }
  return environment->games ? CANTRIP_OK : CANTRIP_NO_MEMORY;
}

cantrip_status cantrip_environment_open(cantrip_environment *environment, int games) {
  uint32_t players = 0;
  cantrip_status status = admit_before_opening(environment);
  if (status != CANTRIP_OK) {
    return status;
  }
  if (games < 1 || games > MAX_GAMES) {
    return give_reason(&environment->message, CANTRIP_INVALID, "an environment has from 1 to %d games", MAX_GAMES);
  }
  status = count_players(environment, &players);
  status = status ? status : check_bots(environment, players);
  status = status ? status
                  : ct_make_encoding(&environment->encoding, environment->pack, players, environment->settings.caps);
  if (environment->encoding.is_too_large) {
    give_reason(&environment->message, status,
                "there would be more than %d actions or features; lower 'rows', 'twins', 'numbers' or 'product'",
                MAX_SHAPE);
  }
  status = status ? status : find_scores(environment);
  status = status ? status : make_games(environment, games);
  if (status != CANTRIP_OK) {
    close_environment(environment);
  }
  return status == CANTRIP_NO_MEMORY ? give_reason(&environment->message, status, "out of memory") : status;
}

/* ---- Reading ---- */

static bool has_games(const Environment *environment, int first, int count) {
  return environment && first >= 0 && first < environment->count && count >= 0 && count <= environment->count - first;
}

const char *cantrip_environment_message(const cantrip_environment *environment, int game) {
  if (!environment || (game != -1 && !has_games(environment, game, 1))) {
    return environment ? "there is no such game" : "there is no environment";
  }
  const char *text = ct_buffer_text(game == -1 ? &environment->message : &environment->games[game].message);
  return text ? text : "out of memory";
}

int cantrip_environment_players(const cantrip_environment *environment) {
  return environment ? (int)environment->encoding.players : 0;
}

int cantrip_environment_action_count(const cantrip_environment *environment) {
  return environment ? (int)environment->encoding.actions.count : 0;
}

int cantrip_environment_feature_count(const cantrip_environment *environment) {
  return environment ? (int)environment->encoding.features.count : 0;
}

const char *cantrip_environment_action_name(const cantrip_environment *environment, int action) {
  bool exists = action >= 0 && action < cantrip_environment_action_count(environment);
  return exists ? environment->encoding.actions.items[action] : NULL;
}

const char *cantrip_environment_feature_name(const cantrip_environment *environment, int feature) {
  bool exists = feature >= 0 && feature < cantrip_environment_feature_count(environment);
  return exists ? environment->encoding.features.items[feature] : NULL;
}

uint64_t cantrip_environment_seed(const cantrip_environment *environment, int game) {
  return has_games(environment, game, 1) ? environment->games[game].seed : 0;
}

cantrip_match *cantrip_environment_clone_match(const cantrip_environment *environment, int game) {
  return has_games(environment, game, 1) && environment->games[game].has_match
             ? cantrip_match_clone(environment->games[game].match)
             : NULL;
}

/* ---- Ranges of games ---- */

typedef struct {
  const Environment *environment;
  Buffer *message;
  cantrip_status status; /* Of the first game to fail, unless a later one runs out of memory. */
  float *observations;
  uint8_t *masks;
  int32_t *seats;
} GameRange;

/* Each fault starts a line of the message. */
static void note_failure(GameRange *range, const Episode *game, cantrip_status status) {
  bool is_another = status == CANTRIP_FAULT && range->status == CANTRIP_FAULT;
  if (is_another || (status != CANTRIP_OK && (range->status == CANTRIP_OK || status == CANTRIP_NO_MEMORY))) {
    if (!is_another) {
      ct_buffer_cut(range->message, 0);
    }
    ct_write_format(range->message, "%sgame %d, with the seed %llu: %s", is_another ? "\n" : "",
                    (int)(game - range->environment->games), (unsigned long long)game->seed,
                    cantrip_match_message(game->match));
    range->status = status;
  }
}

/* With no seat, or after a failure, both are empty. */
static cantrip_status write_game(const Environment *environment, Episode *game, int seat, float *observation,
                                 uint8_t *mask) {
  const Encoding *encoding = &environment->encoding;
  cantrip_status status = CANTRIP_OK;
  if (observation && seat) {
    ct_admit(game->match, CANTRIP_HOST, false);
    status = ct_write_observation(encoding, &game->picking, game->match, seat, observation);
  }
  if (observation && (!seat || status != CANTRIP_OK)) {
    memset(observation, 0, encoding->features.count * sizeof *observation);
  }
  if (mask) {
    memset(mask, 0, encoding->actions.count);
  }
  if (mask && seat && seat == game->picking.seat && status == CANTRIP_OK) {
    ct_write_mask(encoding, &game->picking, mask);
  }
  return status;
}

/* Returns false, and leaves no seat to act, if the game breaks as it is read. */
static bool write_rows(GameRange *range, Episode *game) {
  const Encoding *encoding = &range->environment->encoding;
  size_t row = (size_t)(game - range->environment->games);
  cantrip_status status = write_game(range->environment, game, game->picking.seat,
                                     range->observations ? range->observations + row * encoding->features.count : NULL,
                                     range->masks ? range->masks + row * encoding->actions.count : NULL);
  note_failure(range, game, status);
  game->picking.seat = status == CANTRIP_OK ? game->picking.seat : 0;
  if (range->seats) {
    range->seats[row] = game->picking.seat;
  }
  return status == CANTRIP_OK;
}

/* A match that faults before a learner can act in it is reported, and the next takes its place. */
static void start_game(GameRange *range, Episode *game) {
  bool is_hopeless = false;
  int tries = 0;
  do {
    note_failure(range, game, ct_start_episode(range->environment, game, &is_hopeless));
    write_rows(range, game);
  } while (!game->picking.seat && range->status == CANTRIP_FAULT && !is_hopeless && ++tries < MAX_BROKEN_STARTS);
}

cantrip_status cantrip_environment_reset(cantrip_environment *environment, int first, int count, uint64_t seed,
                                         float *observations, uint8_t *masks, int32_t *seats) {
  if (!has_games(environment, first, count)) {
    return CANTRIP_MISUSE;
  }
  GameRange range = {environment, &environment->games[first].message, CANTRIP_OK, observations, masks, seats};
  ct_buffer_cut(range.message, 0);
  for (Episode *game = environment->games + first; game < environment->games + first + count; game++) {
    game->run_seed = seed;
    game->started = 0;
    game->is_reset = true;
    start_game(&range, game);
  }
  return range.status;
}

static cantrip_status check_action(const Environment *environment, Buffer *message, int game, int action) {
  const Picking *picking = &environment->games[game].picking;
  if (!picking->seat || ct_offers_action(&environment->encoding, picking, action)) {
    return CANTRIP_OK;
  }
  const char *name = cantrip_environment_action_name(environment, action);
  if (!name) {
    return give_reason(message, CANTRIP_REFUSED, "game %d: there is no action %d; they run from 0 to %d", game, action,
                       cantrip_environment_action_count(environment) - 1);
  }
  return give_reason(message, CANTRIP_REFUSED, "game %d: the mask of p%d rules out action %d, '%s'", game,
                     picking->seat, action, name);
}

cantrip_status cantrip_environment_check(cantrip_environment *environment, int first, int count,
                                         const int32_t *actions) {
  if (!has_games(environment, first, count)) {
    return CANTRIP_MISUSE;
  }
  Buffer *message = &environment->games[first].message;
  ct_buffer_cut(message, 0);
  if (!actions) {
    give_reason(message, CANTRIP_MISUSE, "the actions are NULL");
    return CANTRIP_MISUSE;
  }
  cantrip_status status = CANTRIP_OK;
  for (int i = first; i < first + count && status == CANTRIP_OK; i++) {
    status = environment->games[i].is_reset ? check_action(environment, message, i, actions[i])
                                            : give_reason(message, CANTRIP_MISUSE, "game %d must be reset first", i);
  }
  return status;
}

static cantrip_outcome step_game(GameRange *range, Episode *game, int32_t action, float *rewards) {
  const Environment *environment = range->environment;
  cantrip_outcome outcome = CANTRIP_OUTCOME_GOES_ON;
  if (game->picking.seat) {
    note_failure(range, game, ct_step_episode(environment, game, (uint32_t)action, rewards, &outcome));
  }
  if (game->picking.seat) {
    if (write_rows(range, game)) {
      return outcome;
    }
    outcome = CANTRIP_OUTCOME_BROKEN;
  }
  if (environment->settings.restart) {
    start_game(range, game);
  } else {
    write_rows(range, game);
  }
  return outcome;
}

cantrip_status cantrip_environment_step(cantrip_environment *environment, int first, int count, const int32_t *actions,
                                        float *observations, uint8_t *masks, float *rewards, int32_t *seats,
                                        uint8_t *outcomes) {
  cantrip_status status = cantrip_environment_check(environment, first, count, actions);
  if (status != CANTRIP_OK) {
    return status;
  }
  GameRange range = {environment, &environment->games[first].message, CANTRIP_OK, observations, masks, seats};
  size_t players = environment->encoding.players;
  for (int i = first; i < first + count; i++) {
    /* Many games do not fit in the processor's cache, and a zone's list is slow to follow from outside it. */
    if (i + 2 < first + count) {
      ct_prefetch_match(environment->games[i + 2].match);
      ct_prefetch_areas(environment->games[i + 1].match);
    }
    float unwanted[MAX_PLAYERS];
    float *paid = rewards ? rewards + (size_t)i * players : unwanted;
    memset(paid, 0, players * sizeof *paid);
    cantrip_outcome outcome = step_game(&range, &environment->games[i], actions[i], paid);
    if (outcomes) {
      outcomes[i] = (uint8_t)outcome;
    }
  }
  return range.status;
}

/* ---- One game ---- */

static cantrip_status admit_seat(Environment *environment, int game, int seat) {
  if (!has_games(environment, game, 1)) {
    return CANTRIP_MISUSE;
  }
  Buffer *message = &environment->games[game].message;
  ct_buffer_cut(message, 0);
  bool exists = seat >= 1 && seat <= (int)environment->encoding.players;
  return exists ? CANTRIP_OK : give_reason(message, CANTRIP_MISUSE, "there is no seat %d", seat);
}

static cantrip_status pass_on_failure(Episode *game, cantrip_status status) {
  return status ? give_reason(&game->message, status, "%s", cantrip_match_message(game->match)) : status;
}

cantrip_status cantrip_environment_observe(cantrip_environment *environment, int game, int seat, float *observation,
                                           uint8_t *mask) {
  cantrip_status status = admit_seat(environment, game, seat);
  if (status != CANTRIP_OK) {
    return status;
  }
  Episode *episode = &environment->games[game];
  if (!episode->has_match) {
    return give_reason(&episode->message, CANTRIP_MISUSE, "game %d has not started", game);
  }
  return pass_on_failure(episode, write_game(environment, episode, seat, observation, mask));
}

cantrip_status cantrip_environment_pose(cantrip_environment *environment, int game, const cantrip_match *match,
                                        int seat) {
  cantrip_status status = admit_seat(environment, game, seat);
  if (status != CANTRIP_OK) {
    return status;
  }
  Episode *episode = &environment->games[game];
  const char *misfit =
      cantrip_match_phase(match) == CANTRIP_NEW ? "the match must have started"
      : ct_pack_of(match) != environment->pack
          ? "the match must be made from the environment's own pack, and not from another load of its rules"
      : cantrip_match_players(match) != (int)environment->encoding.players
          ? "the match must have as many players as the environment's games"
          : NULL;
  if (misfit) {
    return give_reason(&episode->message, CANTRIP_MISUSE, "%s", misfit);
  }
  Match *copy = cantrip_match_clone(match);
  if (!copy) {
    return give_reason(&episode->message, CANTRIP_NO_MEMORY, "out of memory");
  }
  cantrip_match_free(episode->match);
  episode->match = copy;
  episode->has_match = true;
  episode->is_reset = false;
  episode->seed = 0;
  status = pass_on_failure(episode, ct_begin_picking(&environment->encoding, &episode->picking, copy, seat));
  return status || episode->picking.seat ? status
                                         : give_reason(&episode->message, CANTRIP_END, "p%d has no move", seat);
}

static cantrip_status write_picked_move(Episode *game, int seat, const char **move) {
  Bookmark bookmark;
  Namer namer = ct_namer(game->match, &game->message, seat, CANTRIP_TEXT);
  ct_begin_reading(game->match, &bookmark);
  ct_write_move(&namer, &game->picking.move, false);
  cantrip_status status = pass_on_failure(game, ct_end_reading(game->match, &bookmark));
  *move = status ? NULL : ct_buffer_text(&game->message);
  return status || *move ? status : CANTRIP_NO_MEMORY;
}

/* As in a game that is played here, a seat that waits for nobody is asked again, and then has to move. */
static cantrip_status translate_wait(const Environment *environment, Episode *game, const char **move) {
  int seat = game->picking.seat;
  bool can_go_on = environment->pack->tick_rate != 0;
  cantrip_status status = CANTRIP_OK;
  for (int other = 1; other <= (int)environment->encoding.players && !can_go_on && status == CANTRIP_OK; other++) {
    status = ct_begin_picking(&environment->encoding, &game->picking, game->match, other);
    can_go_on = other != seat && game->picking.seat;
  }
  game->picking.seat = 0;
  *move = can_go_on ? "" : NULL;
  status = status || can_go_on ? status : ct_begin_picking(&environment->encoding, &game->picking, game->match, seat);
  game->picking.may_wait = false;
  return pass_on_failure(game, status);
}

cantrip_status cantrip_environment_translate(cantrip_environment *environment, int game, int action,
                                             const char **move) {
  cantrip_status status = move ? admit_seat(environment, game, 1) : CANTRIP_MISUSE;
  if (status != CANTRIP_OK) {
    return status;
  }
  Episode *episode = &environment->games[game];
  int seat = episode->picking.seat;
  *move = NULL;
  if (!seat || episode->is_reset) {
    return give_reason(&episode->message, CANTRIP_MISUSE, "game %d has not been posed a decision", game);
  }
  status = check_action(environment, &episode->message, game, action);
  if (status == CANTRIP_OK && (uint32_t)action == environment->encoding.wait) {
    status = translate_wait(environment, episode, move);
  } else if (status == CANTRIP_OK) {
    status = ct_pick_action(&environment->encoding, &episode->picking, episode->match, (uint32_t)action);
    return status || episode->picking.seat ? pass_on_failure(episode, status) : write_picked_move(episode, seat, move);
  }
  return status;
}
