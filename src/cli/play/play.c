/* The verb play: seats the players at a new game, or at one read back from its journal. */
#include <inttypes.h>
#include <stdlib.h>
#include <uv.h>

#include "cli/play/play.h"

static const char DEFAULT_BOT[] = "eager";

static int player_limit(const Game *game, const char *end) {
  return (int)integer_at(json_object_get(game->scene.pack, "players"), end);
}

static void listen_as(Game *game, int seat) {
  game->seats[seat].presenter = present_new(game->scene.pack, PRESENT_TYPED);
  if (game->seats[seat].presenter) {
    present_listen(game->seats[seat].presenter, game->match, seat ? seat : CANTRIP_SPECTATOR);
  }
}

/* A position can change the number of players, so every seat that the pack allows is made ready. */
static ExitStatus seat_players(Game *game) {
  ExitStatus status = EXIT_OK;
  game->seat_count = player_limit(game, "max") + 1;
  game->seats = cli_allocate((size_t)game->seat_count, sizeof *game->seats);
  listen_as(game, 0);
  play_keep_history(game);
  for (int seat = 1; seat < game->seat_count && status == EXIT_OK; seat++) {
    const char *name =
        seat <= (int)game->names.count ? game->names.items[seat - 1] : ct_default_bot(game->pack, DEFAULT_BOT);
    Suggestion suggestion = {.wanted = ct_span(name)};
    ct_consider(&suggestion, "human");
    /* With no human, the screen shows what the first seat sees. */
    if (ct_same(name, "human") || (seat == 1 && is_real_time(game))) {
      listen_as(game, seat);
    }
    if (!ct_same(name, "human")) {
      game->seats[seat].bot = ct_find_bot(game->pack, &suggestion);
      status = is_bot(game, seat) ? EXIT_OK : cli_fail_unknown_bot(game->pack, &suggestion, "a seat is one of human, ");
    }
  }
  return status;
}

static ExitStatus check_seats(const Game *game) {
  int players = cantrip_match_players(game->match);
  if ((int)game->names.count > players) {
    return cli_fail(EXIT_USAGE, "--bots names %d seats, but the game has %d", (int)game->names.count, players);
  }
  if (is_real_time(game) && play_count_humans(game) > 1) {
    return cli_fail(EXIT_USAGE, "--bots names several humans, but a real-time game has one keyboard and takes one");
  }
  if (!is_real_time(game) && play_count_humans(game) == 0) {
    return cli_fail(EXIT_USAGE, "--bots names no human; to have bots play each other, use 'cantrip simulate'");
  }
  return EXIT_OK;
}

static ExitStatus open_scene(Game *game, cantrip_pack *pack) {
  game->pack = pack;
  return scene_open(&game->scene, stdout, cantrip_pack_describe(pack)) ? cli_choose_engine(game->call, pack)
                                                                       : cli_fail(EXIT_FAILED, "out of memory");
}

static ExitStatus begin(Game *game, const char *origin) {
  Page *page = &game->scene.page;
  const char *path = cli_value(game->call, "save");
  ExitStatus status = check_seats(game);
  if (status != EXIT_OK || (path && !play_save(game, path))) {
    return EXIT_USAGE;
  }
  game->save.length = strlen(cantrip_match_journal(game->match));
  page_format(page, "%s, %s.", text_at(game->scene.pack, "name"), origin);
  for (int seat = 1; seat <= cantrip_match_players(game->match); seat++) {
    const char *bot = game->seats[seat].bot.name;
    page_format(page, "%s p%d %s%s", seat > 1 ? "," : " Seats:", seat, bot ? bot : "human", bot ? " bot" : "");
  }
  page_say(page, ".");
  cli_defer_output_check(true);
  status = play_run(game);
  cli_stop_compiler();
  cli_defer_output_check(false);
  return status;
}

/* The table shows what the set-up did, so it is not news. */
static ExitStatus begin_afresh(Game *game, const char *origin) {
  play_skip_news(game);
  return begin(game, cli_text("%sseed %" PRIu64, origin, game->call->seed));
}

static ExitStatus choose_seed(Call *call) {
  uint32_t seed = 0;
  int error = cli_has(call, "seed") ? 0 : uv_random(NULL, NULL, &seed, sizeof seed, 0, NULL);
  call->seed = cli_has(call, "seed") ? call->seed : seed;
  return error ? cli_fail(EXIT_USAGE, "cannot draw a seed (%s); give one with --seed", uv_strerror(error)) : EXIT_OK;
}

static void start_recording(const Game *game, cantrip_match *match) {
  if (game->save.hashes_rules || cli_has(game->call, "hash-rules")) {
    cantrip_match_record_hashed(match);
  } else {
    cantrip_match_record(match);
  }
}

/* A journal's lines may have any ending, and be indented. */
static bool has_hash_line(const char *journal) {
  while (*journal && strncmp(journal, "sha256", strlen("sha256")) != 0) {
    journal += strcspn(journal, "\r\n");
    journal += strspn(journal, " \t\r\n");
  }
  return *journal != '\0';
}

/* A game is saved again in the form that it was read in. */
static bool open_save(Game *game, cantrip_replay *replay, const char *path) {
  const Buffer *stored = &game->save.stored;
  cantrip_replay_set_rules(replay, game->call->rules);
  game->save.hashes_rules = has_hash_line(ct_buffer_text(stored));
  return cantrip_replay_open(replay, path, ct_buffer_text(stored), stored->count) == CANTRIP_OK;
}

static ExitStatus start_match(Game *game, Call *call) {
  int named = (int)game->names.count;
  if (!call->players && named > player_limit(game, "min") && named <= player_limit(game, "max")) {
    call->players = (uint64_t)named;
  }
  game->match = cli_new_match(call, call->seed);
  start_recording(game, game->match);
  ExitStatus status = seat_players(game);
  status = status ? status : cli_start_match(call, game->match);
  status = status ? status : begin_afresh(game, "");
  cantrip_match_free(game->match);
  return status;
}

static ExitStatus play_new_game(Game *game, Call *call) {
  ExitStatus status = cli_load_without_tests(call);
  status = status ? status : cli_read_settings(call);
  status = status ? status : choose_seed(call);
  status = status ? status : open_scene(game, call->pack);
  return status ? status : start_match(game, call);
}

/* Each account is left to start at its seat's last command, as it would in a game that was never broken off. */
static ExitStatus catch_up(Game *game, cantrip_replay *replay) {
  size_t *heard = cli_allocate((size_t)game->seat_count, sizeof *heard);
  cantrip_status status = cantrip_replay_step(replay);
  play_skip_news(game);
  while (status == CANTRIP_OK) {
    play_forget_told(game);
    for (int seat = 0; seat < game->seat_count; seat++) {
      heard[seat] = play_count_events(game, seat);
    }
    status = cantrip_replay_step(replay);
    const char *command = cantrip_replay_command(replay);
    long seat = status == CANTRIP_OK && *command == 'p' ? strtol(command + 1, NULL, 10) : 0;
    game->commands += seat > 0;
    if (seat > 0 && seat < game->seat_count && !is_bot(game, (int)seat)) {
      game->seats[seat].since = heard[seat];
      game->seats[0].since = heard[0];
    }
  }
  free(heard);
  if (*cantrip_replay_message(replay)) {
    cli_fail(EXIT_FAILED, "%s", cantrip_replay_message(replay));
  }
  if (status == CANTRIP_END && cantrip_match_phase(game->match) == CANTRIP_NEW) {
    return cli_fail(EXIT_FAILED, "the journal ends before its match starts");
  }
  return status == CANTRIP_END ? EXIT_OK : EXIT_FAILED;
}

static void clear_seats(Game *game) {
  for (int seat = 0; seat < game->seat_count; seat++) {
    present_free(game->seats[seat].presenter);
  }
  free(game->seats);
}

/* The file is touched only once the next run has started, and the finished one has been copied. */
static ExitStatus play_next_run(Game *game) {
  Names news = {0};
  cantrip_match *next = cantrip_match_new(game->pack);
  ExitStatus status = choose_seed(game->call);
  status = status ? status : play_carry_over(game, next, &news);
  cantrip_match_set_seed(next, game->call->seed);
  start_recording(game, next);
  clear_seats(game);
  game->match = next;
  game->commands = 0;
  seat_players(game);
  status = status ? status : cli_start_match(game->call, next);
  status = status ? status : check_seats(game);
  if (status == EXIT_OK &&
      !(play_archive(game, "The finished run") && play_save(game, cli_value(game->call, "save")))) {
    status = EXIT_USAGE;
  }
  status = status ? status : begin_afresh(game, cli_text("the next run, with %s and ", cli_join_names(news)));
  cantrip_match_free(next);
  return status;
}

static ExitStatus resume_game(Game *game, const char *path) {
  Buffer *stored = &game->save.stored;
  ExitStatus status = cli_read_file(path, stored);
  if (status != EXIT_OK) {
    return status;
  }
  cantrip_replay *replay = cantrip_replay_new(cli_allocator, NULL);
  if (!open_save(game, replay, path)) {
    status = cli_fail(EXIT_FAILED, "%s", cantrip_replay_message(replay));
    cli_advise_on_journal(cantrip_replay_message(replay));
  } else {
    game->save.path = path;
    game->match = cantrip_replay_match(replay);
    start_recording(game, game->match);
    status = open_scene(game, cantrip_replay_pack(replay));
    status = status ? status : seat_players(game);
    status = status ? status : catch_up(game, replay);
    status = status ? status : play_carries_over(game) ? play_next_run(game) : begin(game, "resumed");
  }
  cantrip_replay_free(replay);
  return status;
}

/* The file is touched only once the game has started under the new rules, and the old one has been copied. */
static ExitStatus begin_migrated(Game *game, const char *path, const char *remark) {
  ExitStatus status = seat_players(game);
  status = status ? status : cli_start_match(game->call, game->match);
  status = status ? status : check_seats(game);
  if (status != EXIT_OK) {
    return status;
  }
  if (*remark) {
    cli_print_lines(stdout, "", remark);
  }
  if (!cli_has(game->call, "save")) {
    game->save.path = path;
    status = play_archive(game, "The game under its old rules") && play_save(game, path) ? EXIT_OK : EXIT_USAGE;
  }
  play_skip_news(game);
  return status ? status : begin(game, "carried to these rules");
}

static ExitStatus migrate_game(Game *game, const char *path) {
  Buffer *stored = &game->save.stored;
  ExitStatus status = cli_load_without_tests(game->call);
  status = status ? status : cli_read_file(path, stored);
  status = status ? status : open_scene(game, game->call->pack);
  if (status != EXIT_OK) {
    return status;
  }
  cantrip_replay *replay = cantrip_replay_new(cli_allocator, NULL);
  game->match = cantrip_match_new(game->pack);
  bool is_open = open_save(game, replay, path);
  start_recording(game, game->match);
  bool is_carried = is_open && cantrip_replay_migrate(replay, game->match) == CANTRIP_OK;
  const char *message = cli_text("%s", cantrip_replay_message(replay));
  cantrip_replay_free(replay);
  status = is_carried ? begin_migrated(game, path, message) : cli_fail(EXIT_FAILED, "%s", message);
  cli_advise_on_journal(message);
  cantrip_match_free(game->match);
  return status;
}

static ExitStatus check_migration(const Call *call) {
  static const char *const settled[] = {"resume", "seed", "players", "option", "position"};
  if (!call->operand) {
    return cli_fail(EXIT_USAGE, "--migrate needs the PACK that has the new rules");
  }
  for (size_t i = 0; i < COUNT_OF(settled); i++) {
    if (cli_has(call, settled[i])) {
      return cli_fail(EXIT_USAGE, "--%s cannot go with --migrate", settled[i]);
    }
  }
  return EXIT_OK;
}

static ExitStatus check_call(const Call *call) {
  static const char *const settled[] = {"with", "seed", "players", "option", "position", "hash-rules"};
  const char *resume = cli_value(call, "resume");
  const char *save = cli_value(call, "save");
  if (!resume && !call->operand) {
    return cli_fail(EXIT_USAGE, "play needs a PACK, or --resume FILE");
  }
  if (resume && call->operand) {
    return cli_fail(EXIT_USAGE,
                    "--resume takes no PACK, since the saved game holds its own rules; to change them, use --migrate");
  }
  for (size_t i = 0; resume && i < COUNT_OF(settled); i++) {
    if (cli_has(call, settled[i])) {
      return cli_fail(EXIT_USAGE, "--%s cannot change a game that is resumed", settled[i]);
    }
  }
  if (save && !resume && cli_path_kind(save) == PATH_FILE) {
    return cli_fail(EXIT_USAGE, "'%s' exists; go on with it by --resume, or save under another name", save);
  }
  return EXIT_OK;
}

static ExitStatus run_play(Call *call) {
  Game game = {.call = call, .save.stored = cli_buffer(), .notice = cli_buffer()};
  const char *path = cli_value(call, "resume");
  cli_split(&game.names, cli_has(call, "bots") ? cli_value(call, "bots") : "human", ",");
  const char *old = cli_value(call, "migrate");
  ExitStatus status = old ? check_migration(call) : EXIT_OK;
  status = status ? status : check_call(call);
  if (status == EXIT_OK) {
    status = old ? migrate_game(&game, old) : path ? resume_game(&game, path) : play_new_game(&game, call);
  }
  clear_seats(&game);
  scene_close(&game.scene);
  ct_buffer_free(&game.notice);
  ct_buffer_free(&game.save.stored);
  return status;
}

static const Flag flags[] = {
    FLAG_WITH,
    FLAG_SEED("the seed of the game (default: a random one, which is printed)"),
    FLAG_PLAYERS,
    FLAG_OPTION,
    FLAG_POSITION,
    {"bots", "A,B", "who sits in each seat: human, a bot or a policy (default: human, then bots)"},
    {"save", "FILE", "keep the game in a new file, after every move"},
    FLAG_ENGINE,
    FLAG_HASH_RULES,
    FLAG_RULES,
    {"resume", "FILE", "go on with a saved game, and keep it in the same file"},
    {"migrate", "FILE", "go on with a saved game under PACK's rules, and keep the old one beside it"},
    {0},
};

const Verb cli_play = {
    .name = "play",
    .operand = "[PACK]",
    .summary = "play in the terminal, against bots or hot-seat",
    .details = "Plays a game in the terminal. Type a move's number or its words, or 'help'.\n"
               "With several humans, the screen is cleared between their turns.\n"
               "A real-time pack runs live, on single keys; name only bots in --bots to watch it.\n",
    .flags = flags,
    .run = run_play,
};
