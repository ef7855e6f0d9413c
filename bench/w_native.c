/* Workload W in hand-written C: a queue, and chains of handlers. It has no undo log and checks no move, so it marks the
 * ceiling for any engine. Prints its CPU seconds. */
#include "harness.h"

#include <string.h>

enum { DUDS = 5, EVENTS_A_CYCLE = 7, QUEUE_SIZE = 8 };

typedef enum { WINCE, RETCH, STAGGER, TREMOR, BLACKOUT, STRIKE, CARDS } Card;
typedef enum { LIMBO, HAND, EXHAUSTED } Zone;
typedef enum { CONDITION_GAINED, MOVED, PLAY_ATTEMPT, PLAY, PLAY_CANCELLED, EVENT_TYPES } EventType;

typedef struct {
  EventType type;
  int subject; /* A condition or a card. The first five conditions have the numbers of their duds. */
} Event;

typedef struct Game Game;
typedef struct Handler Handler;

struct Handler {
  bool (*applies)(const Game *game, const Handler *handler, int subject);
  void (*run)(Game *game, Card card);
  Card card;
  int condition;
  const Handler *next;
};

struct Game {
  Event queue[QUEUE_SIZE];
  unsigned long emitted;
  unsigned long dispatched;
  Zone zones[CARDS];
  bool needs_precision[CARDS];
  bool is_vetoed;
  long injections;
  long cancellations;
  long exhaustions;
  Handler *handlers;
  int handler_count;
  const Handler *by_type[EVENT_TYPES];
  const Handler **by_condition; /* NULL unless the handlers are indexed. */
};

static void emit(Game *game, EventType type, int subject) {
  game->queue[game->emitted++ % QUEUE_SIZE] = (Event){type, subject};
}

static void move(Game *game, Card card, Zone zone) {
  game->zones[card] = zone;
  emit(game, MOVED, card);
}

static bool is_summoned(const Game *game, const Handler *handler, int condition) {
  return condition == handler->condition && game->zones[handler->card] == LIMBO;
}

static void inject(Game *game, Card card) {
  move(game, card, HAND);
  game->injections++;
}

static bool is_blocking(const Game *game, const Handler *handler, int card) {
  return game->zones[handler->card] == HAND && game->needs_precision[card];
}

static void veto(Game *game, Card card) {
  game->is_vetoed = true;
}

static bool is_played(const Game *game, const Handler *handler, int card) {
  return card == (int)handler->card;
}

static void exhaust(Game *game, Card card) {
  move(game, card, EXHAUSTED);
  game->exhaustions++;
}

static void listen(Game *game, const Handler **chain, Handler handler) {
  handler.next = *chain;
  game->handlers[game->handler_count] = handler;
  *chain = &game->handlers[game->handler_count++];
}

static const Handler **chain_for(Game *game, Event event) {
  bool is_indexed = event.type == CONDITION_GAINED && game->by_condition;
  return is_indexed ? &game->by_condition[event.subject] : &game->by_type[event.type];
}

static void set_up(Game *game, bool is_indexed, int extra_rules) {
  int conditions = DUDS + extra_rules;
  game->handlers = calloc((size_t)conditions + DUDS + 1, sizeof(Handler));
  game->by_condition = is_indexed ? calloc((size_t)conditions, sizeof(const Handler *)) : NULL;
  require(game->handlers && (game->by_condition || !is_indexed), "out of memory");
  for (int condition = 0; condition < conditions; condition++) {
    Card dud = condition < DUDS ? (Card)condition : WINCE;
    listen(game, chain_for(game, (Event){CONDITION_GAINED, condition}),
           (Handler){.applies = is_summoned, .run = inject, .card = dud, .condition = condition});
  }
  for (Card dud = WINCE; dud <= BLACKOUT; dud++) {
    listen(game, &game->by_type[PLAY], (Handler){.applies = is_played, .run = exhaust, .card = dud});
  }
  listen(game, &game->by_type[PLAY_ATTEMPT], (Handler){.applies = is_blocking, .run = veto, .card = TREMOR});
  game->zones[STRIKE] = HAND;
  game->needs_precision[STRIKE] = true;
}

static void run_command(Game *game, EventType type, int subject) {
  emit(game, type, subject);
  while (game->dispatched < game->emitted) {
    Event event = game->queue[game->dispatched++ % QUEUE_SIZE];
    for (const Handler *handler = *chain_for(game, event); handler; handler = handler->next) {
      if (handler->applies(game, handler, event.subject)) {
        handler->run(game, handler->card);
      }
    }
    if (event.type == PLAY_ATTEMPT) {
      emit(game, game->is_vetoed ? PLAY_CANCELLED : PLAY, event.subject);
      game->cancellations += game->is_vetoed;
      game->is_vetoed = false;
    }
  }
}

int main(int count, char **arguments) {
  require(count == 4, "usage: w_native CYCLES scan|indexed EXTRA_RULES");
  long cycles = read_count(arguments[1]);
  Game game = {0};
  set_up(&game, strcmp(arguments[2], "indexed") == 0, (int)read_count(arguments[3]));

  double start = cpu_seconds();
  for (long cycle = 0; cycle < cycles; cycle++) {
    int dud = (int)(cycle % DUDS);
    run_command(&game, CONDITION_GAINED, dud);
    run_command(&game, PLAY_ATTEMPT, STRIKE);
    run_command(&game, PLAY_ATTEMPT, dud);
    game.zones[dud] = LIMBO;
  }
  double seconds = cpu_seconds() - start;

  free(game.handlers);
  free(game.by_condition);
  require(game.injections == cycles, "wrong number of injections");
  require(game.cancellations == cycles / DUDS, "wrong number of cancellations");
  require(game.exhaustions == cycles, "wrong number of exhaustions");
  require(game.dispatched == (unsigned long)cycles * EVENTS_A_CYCLE, "wrong number of events");
  printf("%f\n", seconds);
  return 0;
}
