/* A referee runs one game at a time, and tests the properties as it goes. The player and the shrinker both drive it.
 *
 * Besides CANTRIP_OK and CANTRIP_NO_MEMORY, its functions give CANTRIP_FAILED with a verdict, and CANTRIP_END if the
 * game is interrupted, or cannot go on but the property that says so is skipped. */
#ifndef CANTRIP_EXPLORE_REFEREE_H
#define CANTRIP_EXPLORE_REFEREE_H

#include "explore/endless/growth.h"
#include "explore/explorer.h"

enum { MAX_LOOP_MOVES = 16 };

/* A move with its answers, as a stretch of the script's commands. */
typedef struct {
  uint32_t start;
  uint32_t end;
  uint64_t hash; /* Of its action, and the definition that it names first. */
} TurnMove;

/* The latest moves that one seat has made in a row. */
typedef struct {
  TurnMove moves[MAX_LOOP_MOVES];
  uint32_t count;
  uint32_t seat;
  uint32_t loops; /* How many have outlasted a short trial in this game. */
  Growth growth;
} TurnSoFar;

/* A command or an event of the passage that a finding ends with. */
typedef struct {
  Word event; /* 0 for a command. */
  Word cause;
  uint64_t subject;     /* Equal for changes to one field of an entity, or to where an entity is; or 0. */
  const char *names[2]; /* Of its type, its field or its zones. Either may be NULL. */
  uint32_t hook;
  uint32_t text;
  bool is_kept;
} ExcerptLine;

typedef struct {
  VECTOR(ExcerptLine) lines;
  Buffer text;
} Excerpt;

struct Referee {
  const Explorer *explorer;
  Allocator allocator;
  Match *match;
  Match *copy; /* For playing a passage again. */
  Match *other;
  Tap tap;
  Monitor monitor;
  Passage passage;
  Secrecy secrecy;
  Tracks tracks;
  VECTOR(Move) moves; /* On offer now, blocked or not, if `is_listed`. */
  bool is_listed;
  bool has_faulty_move;
  VECTOR(Pair) pairs;
  VECTOR(Pair) unpaired; /* Hidden places, while pairs are drawn. */
  Buffer text;
  cantrip_replay *replay; /* The latest, kept so that the next need not compile the same rules. */
  Interruption interruption;

  Script script;     /* The game so far. */
  uint64_t ticks;    /* In the script's last command. */
  uint32_t last_run; /* Where that command starts. */
  uint64_t length;
  Move opening;       /* The first command of the passage. */
  bool is_solo;       /* The others are answers of the same seat's. */
  bool is_in_command; /* A fault is the command's, and not that of a listing or a view. */
  uint64_t random;    /* Picks the passages that get the costly checks. */
  TurnSoFar turn;
  Verdict verdict;

  /* While shrinking, the one failure that is looked for. Its check then runs in full, at every passage. */
  const Verdict *focus;
  Finding *telling; /* Gets the trace and the rules involved. */
  Excerpt excerpt;
  Buffer worlds[2];   /* Of a leak, as its journal has them. */
  uint64_t unchecked; /* So many commands are known to pass, and get none of the costly checks. */
};

/* ---- referee.c ---- */

/* Starts a game from the position, which may be the script's own. */
cantrip_status ct_referee_start(Referee *referee, const Buffer *position);

/* Starts a game and plays the script, as the shrinker does: see ct_fails_alike. It is in shrink/shrink.c. */
cantrip_status ct_play_script(Referee *referee, const Script *script);

/* Makes a move, sends a host's event, or advances one tick. After a warning the game can go on. */
cantrip_status ct_referee_play(Referee *referee, const Move *move);
cantrip_status ct_referee_list(Referee *referee);

/* Begins a verdict. The caller writes its message into the buffer that this returns, and then calls ct_pass_verdict. */
Buffer *ct_open_verdict(Referee *referee, Property property, const char *name, uint64_t detail);
cantrip_status ct_pass_verdict(Referee *referee);
uint64_t ct_verdict_key(const char *name, uint64_t detail);

/* While telling, adds the rules that have fired in the passage to those involved. */
void ct_involve_fired(Referee *referee);

/* ---- causes.c. Each passes a verdict on the match's failure, and the last takes one that is open. ---- */

cantrip_status ct_blame_fault(Referee *referee);
cantrip_status ct_blame_event_invariant(Referee *referee);
cantrip_status ct_blame_state_invariant(Referee *referee, const Routine *invariant);

/* ---- excerpt.c, for use while telling ---- */

void ct_begin_excerpt(Referee *referee);
void ct_add_command_to_excerpt(Referee *referee, const char *command);
void ct_add_event_to_excerpt(Referee *referee, const EventType *type, const Word *fields);

/* Returns the last event that bears on the failure, or 0 if none stands out. Then they are all written. */
Word ct_write_excerpt_of(Referee *referee, const Verdict *verdict, Buffer *out);

/* worlds.c. Writes the two worlds that the referee has just compared. */
void ct_describe_worlds(Referee *referee);

/* ---- The costly checks, of the passage that has just ended ---- */

cantrip_status ct_check_listed_moves(Referee *referee);
cantrip_status ct_check_clone(Referee *referee);
cantrip_status ct_check_rebuild(Referee *referee);
cantrip_status ct_check_mirror(Referee *referee);
cantrip_status ct_check_leaks(Referee *referee);
cantrip_status ct_check_ties(Referee *referee);
cantrip_status ct_check_undo(Referee *referee);

/* This one must be called after every passage. It picks its own sample. */
cantrip_status ct_check_endless_turn(Referee *referee);

/* This one is of the state, even with a rule paused. It picks its own sample. */
cantrip_status ct_check_peeks(Referee *referee);

/* This one is of the whole game so far. */
cantrip_status ct_check_replay(Referee *referee);

/* Plays a script under the plain pack, and leaves its journal in the buffer. */
cantrip_status ct_write_journal(const Explorer *explorer, const Script *script, Buffer *journal);

/* ---- dead_ends.c, host_events.c, starts.c and pairs/pairing.c ---- */

cantrip_status ct_check_dead_end(Referee *referee);

/* Draws a tick, or one of the events that the pack opens to the host. Returns false if there is none to send. */
bool ct_draw_host_event(const Explorer *explorer, Match *match, uint64_t *random, Move *move);
bool ct_draw_value(Match *match, Type type, uint64_t *random, Word *value);

typedef struct {
  bool is_from_the_beginning;
  const char *origin;
  const char *variation;
  const Kind *cards[2]; /* As in a sighting. */
} Start;

/* Picks two cards, and leaves in the referee's text the position of its copy with those brought together. Gives
 * CANTRIP_INVALID if there is no place for them. At least two cards must have homes. */
cantrip_status ct_pair_cards(Referee *referee, uint64_t *random, const Kind **cards);

/* Picks a start for a game, and starts the referee on it. */
cantrip_status ct_start_game(Referee *referee, uint64_t game, uint64_t *random, GameResult *outcome, Start *start);

static inline bool ct_is_interrupted(const Referee *referee) {
  return referee->interruption.is_wanted && referee->interruption.is_wanted(referee->interruption.user);
}

static inline bool ct_one_in(uint64_t *random, uint64_t odds) {
  return ct_random_below(random, odds) == 0;
}

#endif
