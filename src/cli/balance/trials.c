/* Runs the trials of one game. It is played once to see what is offered, and again to branch off at the decisions that
 * were drawn. Each card has one trial a game in each sort of move, so that its trials are independent. */
#include "cli/balance/trials.h"

#include <stdlib.h>

#include "cli/bots/tally.h"
#include "match/inspect.h"

enum { SITUATIONS = 256, LEAST_PATIENCE = 100 };

/* One card in one sort of move, in this game. */
typedef struct Offer {
  struct Offer *next; /* Of the same card. */
  const Kind *card;
  MoveSort sort;
  uint32_t moves; /* How many name it, in the decision that is being noted. */
  uint64_t offered;
  uint64_t picked;
  uint64_t choices;  /* The decisions in which the seat could have left it. */
  uint64_t decision; /* Any one of those. */
  Ending endings[2]; /* These two are by Course. */
  bool has_won[2];
  const char *fault;
} Offer;

struct Trials {
  Arena arena;
  const Plan *plan;
  uint64_t seed;
  uint64_t random;
  const Playout *playout;
  Offer **cards; /* For each of the pack's kinds, while the game is first played. */
  VECTOR(Offer *) offers;
  VECTOR(Offer *) open; /* Those in the decision that is being noted. */
  VECTOR(Pair) agenda;  /* Decisions in order, each with the index of an offer. */
  uint32_t done;
  uint64_t chances; /* How many times a seat was asked to move in the game. */
  double work;
};

bool cli_is_same_sort(MoveSort a, MoveSort b) {
  return ct_same(a.action, b.action) && ct_same(a.detail, b.detail);
}

/* A search plays about half a game for each playout of each decision. */
double cli_work_of_game(const Match *match, const Plan *plan, const Playout *playout) {
  double playouts = 0;
  for (int seat = 0; seat < cantrip_match_players(match); seat++) {
    playouts += (double)plan->bots[seat].playouts / cantrip_match_players(match);
  }
  double once = 4 * (double)(playout->decisions + playout->ticks) + (double)ct_event_count(match);
  return once * (1 + playouts * (double)playout->decisions / 2);
}

double cli_work_of_trials(const Trials *trials) {
  return trials->work;
}

/* ---- The cards that a move names ---- */

typedef struct {
  const Kind *card;
  Word entity; /* 0 if it is a definition. */
  MoveSort sort;
} Mention;

static const char *question_for(const Match *match, uint32_t seat) {
  const Choice *choice = NULL;
  for (uint32_t i = 0; (choice = ct_choice_at(match, i)) && !(choice->is_open && choice->seat == seat);) {
    i++;
  }
  return choice && choice->prompt ? ct_pack_of(match)->messages.items[ct_items_of(match, choice->prompt)[0]].id : "";
}

/* Returns how many it stores. */
static int list_mentions(const Match *match, const Move *move, Mention mentions[MAX_ARGUMENTS]) {
  const Pack *pack = ct_pack_of(match);
  CardSlots slots = ct_card_slots_of(match, move);
  uint32_t all = slots.entities | slots.definitions;
  int count = 0;
  for (uint32_t rest = all; rest; rest &= rest - 1) {
    int slot = ct_lowest_bit(rest);
    Word value = move->arguments[slot];
    Word entity = slots.entities >> slot & 1 ? value : 0;
    const Kind *card = entity ? ct_kind_at(match, entity) : pack->kinds.items[value];
    if (card->sort == SORT_DEFINITION && move->kind == MOVE_ANSWER) {
      mentions[count++] = (Mention){card, entity, {"answer", question_for(match, move->seat)}};
    } else if (card->sort == SORT_DEFINITION) {
      const char *detail = rest == all ? "" : ct_move_field(match, move, (uint32_t)slot).name;
      mentions[count++] = (Mention){card, entity, {pack->actions.items[move->id]->name, detail}};
    }
  }
  return count;
}

/* Whether the move names the offer's card in its sort, and if so which copy. */
static bool names_offer(const Match *match, const Move *move, const Offer *offer, Word *entity) {
  Mention mentions[MAX_ARGUMENTS];
  for (int i = list_mentions(match, move, mentions) - 1; i >= 0; i--) {
    if (mentions[i].card == offer->card && cli_is_same_sort(mentions[i].sort, offer->sort)) {
      *entity = mentions[i].entity;
      return true;
    }
  }
  return false;
}

static bool may_wait(const Match *match) {
  return ct_pack_of(match)->tick_rate && cantrip_match_phase(match) == CANTRIP_PLAYING;
}

/* ---- Noting the offers ---- */

static Offer *find_offer(Trials *trials, const Mention *mention) {
  Offer **link = &trials->cards[mention->card->id];
  while (*link && !cli_is_same_sort((*link)->sort, mention->sort)) {
    link = &(*link)->next;
  }
  if (!*link) {
    *link = ct_arena_allocate(&trials->arena, sizeof **link);
    **link = (Offer){.card = mention->card, .sort = mention->sort};
    (void)PUSH(&trials->arena, trials->offers, *link);
  }
  return *link;
}

static void note_move(Trials *trials, const Match *match, const Move *move, bool is_picked) {
  Mention mentions[MAX_ARGUMENTS];
  for (int i = 0, count = list_mentions(match, move, mentions); i < count; i++) {
    Offer *offer = find_offer(trials, &mentions[i]);
    offer->picked += is_picked;
    if (offer->moves++ == 0) {
      (void)PUSH(&trials->arena, trials->open, offer);
    }
  }
}

static cantrip_status pick_and_note(void *user, Bot *bot, Match *match, int seat, int *index) {
  Trials *trials = user;
  cantrip_status status = ct_bot_pick(bot, match, seat, index);
  Moves moves = ct_listed(match);
  trials->chances++;
  if (status != CANTRIP_OK || *index < 0 || moves.items[*index].blocker != NO_HOOK) {
    return status;
  }
  for (uint32_t i = 0; i < moves.count; i++) {
    note_move(trials, match, &moves.items[i], i == (uint32_t)*index);
  }
  while (trials->open.count) {
    Offer *offer = trials->open.items[--trials->open.count];
    offer->offered++;
    if ((offer->moves < moves.count || may_wait(match)) && ct_random_below(&trials->random, ++offer->choices) == 0) {
      offer->decision = trials->playout->decisions;
    }
    offer->moves = 0;
  }
  return CANTRIP_OK;
}

/* ---- One trial ---- */

typedef enum { COURSE_TAKE, COURSE_LEAVE } Course;

typedef struct {
  const Offer *offer;
  int seat;
  uint64_t seed;
  Course course;
  bool has_begun;
  Word copy; /* The entity that was taken, with its id and its zone. 0 once it has left that zone. */
  Word id;
  uint32_t zone;
  uint64_t patience; /* For how many more chances to move it may be left. */
  uint32_t visits[SITUATIONS];
  uint64_t listed; /* Moves, in both its games. */
} Trial;

static bool fits_course(const void *user, const Match *match, const Move *move) {
  const Trial *trial = user;
  Word entity = 0;
  bool names_it = names_offer(match, move, trial->offer, &entity);
  return trial->course == COURSE_TAKE ? names_it : !names_it || (trial->has_begun && entity != trial->copy);
}

/* One game of a trial may have more decisions than the other. So a bot's luck goes by how often it has had such a list
 * of moves before, which brings the two back into step. */
static void seed_bot(Trial *trial, Bot *bot, Moves moves) {
  uint64_t situation = ct_hash_next(ct_hash_next(moves.items->seat, moves.count), moves.items->id) % SITUATIONS;
  bot->random = ct_hash_next(ct_hash_next(trial->seed, situation), trial->visits[situation]++);
}

static bool is_target(MoveSort sort) {
  return *sort.detail && !cli_is_answer(sort);
}

/* The bot picks among the moves that take the card. If its policy would rather wait, any of them will do. */
static cantrip_status take_card(Trial *trial, Bot *bot, Match *match, int *index) {
  int count = ct_narrow_list(match, fits_course, trial);
  cantrip_status status = ct_bot_pick_listed(bot, match, trial->seat, index);
  if (status == CANTRIP_OK && *index < 0) {
    bool is_aimed = false;
    *index = (int)ct_random_below(&bot->random, (uint64_t)count);
    status = ct_aim_listed(match, *index, &bot->random, &is_aimed);
  }
  if (status == CANTRIP_OK && !is_target(trial->offer->sort) &&
      names_offer(match, &ct_listed(match).items[*index], trial->offer, &trial->copy) && trial->copy) {
    trial->id = ct_record_at(match, trial->copy)->id;
    trial->zone = ct_entity_at(match, trial->copy)->zone;
  }
  return status;
}

/* A seat that could take the card a moment later would not have left it. So it goes on leaving that copy for as long as
 * it lies in the same zone, unless it has no other move. A target is spared only once. The seat gives in after as long
 * as the whole game took, since its stubbornness could keep a game from ending. */
static bool is_leaving(Trial *trial, const Match *match) {
  const Entity *copy = trial->copy ? ct_entity_at(match, trial->copy) : NULL;
  if (copy && (copy->record.id != trial->id || copy->zone != trial->zone || trial->patience-- == 0)) {
    trial->copy = 0;
  }
  return !trial->has_begun || trial->copy;
}

static cantrip_status pick_in_trial(void *user, Bot *bot, Match *match, int seat, int *index) {
  Trial *trial = user;
  int count = 0;
  cantrip_status status = cantrip_match_list_moves(match, seat, &count);
  trial->listed += (uint64_t)count;
  *index = -1;
  if (count > 0 && trial->course == COURSE_TAKE && !trial->has_begun) {
    status = take_card(trial, bot, match, index);
    trial->has_begun = status == CANTRIP_OK;
    return status;
  }
  bool leaves = trial->course == COURSE_LEAVE && is_leaving(trial, match) && seat == trial->seat;
  if (count > 0 && (!leaves || ct_narrow_list(match, fits_course, trial) || !may_wait(match))) {
    seed_bot(trial, bot, ct_listed(match));
    status = ct_bot_pick_listed(bot, match, seat, index);
  }
  trial->has_begun |= status == CANTRIP_OK;
  return status;
}

/* The luck is new, since which decisions there were to draw from depends on the game's own. */
static void run_trial(Trials *trials, Offer *offer, const Match *match, int seat) {
  Trial trial = {.offer = offer, .seat = seat, .seed = ct_random(&trials->random)};
  trial.patience = trials->chances > LEAST_PATIENCE ? trials->chances : LEAST_PATIENCE;
  uint64_t luck = ct_random(&trials->random);
  Plan plan = *trials->plan;
  plan.pick = pick_in_trial;
  plan.user = &trial;
  for (trial.course = COURSE_TAKE; trial.course <= COURSE_LEAVE; trial.course++) {
    Match *branch = cantrip_match_clone(match);
    Playout playout = *trials->playout;
    trial.has_begun = false;
    memset(trial.visits, 0, sizeof trial.visits);
    ct_reseed(branch, luck);
    ct_play_on(branch, &plan, trial.seed, seat, &playout);
    offer->endings[trial.course] = playout.ending;
    offer->has_won[trial.course] = playout.ending == ENDING_FINISHED && cantrip_match_won(branch, seat);
    if (playout.ending == ENDING_FAULT) {
      const char *message = cantrip_match_message(branch);
      offer->fault = ct_arena_text(&trials->arena, message, strlen(message));
    }
    trials->work += cli_work_of_game(branch, &plan, &playout) - cli_work_of_game(match, &plan, trials->playout);
    cantrip_match_free(branch);
  }
  trials->work += (double)trial.listed / 2;
}

/* ---- A game's trials ---- */

static cantrip_status pick_and_branch(void *user, Bot *bot, Match *match, int seat, int *index) {
  Trials *trials = user;
  cantrip_status status = ct_bot_pick(bot, match, seat, index);
  while (status == CANTRIP_OK && *index >= 0 && trials->done < trials->agenda.count &&
         (uint64_t)trials->agenda.items[trials->done].key == trials->playout->decisions) {
    run_trial(trials, trials->offers.items[trials->agenda.items[trials->done++].value], match, seat);
  }
  return status;
}

static void run_trials(Trials *trials, const Call *call) {
  for (uint32_t i = 0; i < trials->offers.count; i++) {
    if (trials->offers.items[i]->choices) {
      (void)PUSH(&trials->arena, trials->agenda, ((Pair){(int64_t)trials->offers.items[i]->decision, i}));
    }
  }
  if (trials->agenda.count == 0) {
    return;
  }
  ct_sort_pairs(trials->agenda.items, trials->agenda.count);
  Plan plan = *trials->plan;
  plan.pick = pick_and_branch;
  plan.user = trials;
  plan.max_decisions = (uint64_t)trials->agenda.items[trials->agenda.count - 1].key + 1;
  Match *match = cli_new_match(call, trials->seed);
  Playout playout = {0};
  trials->playout = &playout;
  ct_play_out(match, &plan, trials->seed, &playout);
  trials->playout = NULL;
  trials->work += cli_work_of_game(match, &plan, &playout);
  cantrip_match_free(match);
}

Trials *cli_play_with_trials(const Call *call, const Plan *plan, Match *match, uint64_t seed, Playout *playout) {
  Trials *trials = cli_allocate(1, sizeof *trials);
  /* No bot has seat 0, so these numbers are none of theirs. */
  *trials = (Trials){.plan = plan, .seed = seed, .random = ct_new_bot(NULL, seed, 0).random, .playout = playout};
  ct_arena_init(&trials->arena, ct_allocator_of(match));
  Plan noting = *plan;
  noting.pick = pick_and_note;
  noting.user = trials;
  trials->cards = cli_allocate(call->pack->kinds.count, sizeof(Offer *));
  ct_play_out(match, &noting, seed, playout);
  free(trials->cards);
  run_trials(trials, call);
  return trials;
}

void cli_free_trials(Trials *trials) {
  if (trials) {
    ct_arena_free(&trials->arena);
    free(trials);
  }
}

/* ---- Adding them up ---- */

static Worth *find_worth(Worths *worths, const Offer *offer) {
  Worth **link = &worths->cards[offer->card->id];
  while (*link && !cli_is_same_sort((*link)->sort, offer->sort)) {
    link = &(*link)->next;
  }
  if (!*link) {
    *link = ct_arena_allocate(worths->arena, sizeof **link);
    **link = (Worth){.card = offer->card, .sort = offer->sort};
  }
  return *link;
}

static bool ended_in(const Offer *offer, Ending ending) {
  return offer->endings[COURSE_TAKE] == ending || offer->endings[COURSE_LEAVE] == ending;
}

static void add_trial(Worths *worths, Worth *worth, const Offer *offer, uint64_t seed) {
  worths->trials++;
  if (!worths->failure.worth && (offer->fault || ended_in(offer, ENDING_DEAD_END))) {
    const char *message = offer->fault ? offer->fault : DEAD_END_MESSAGE;
    worths->failure =
        (TrialFailure){worth, seed, offer->decision, ct_arena_text(worths->arena, message, strlen(message))};
  }
  if (offer->fault) {
    worths->faults++;
    return;
  }
  worths->unfinished += ended_in(offer, ENDING_DEAD_END) || ended_in(offer, ENDING_CAPPED);
  worths->wins += offer->has_won[COURSE_TAKE] || offer->has_won[COURSE_LEAVE];
  cli_add_value(&worth->effect, offer->has_won[COURSE_TAKE] - offer->has_won[COURSE_LEAVE]);
}

void cli_add_trials(Worths *worths, const Trials *trials) {
  for (uint32_t i = 0; i < trials->offers.count; i++) {
    const Offer *offer = trials->offers.items[i];
    Worth *worth = find_worth(worths, offer);
    worth->offered += offer->offered;
    worth->picked += offer->picked;
    worth->choices += offer->choices;
    if (offer->choices) {
      add_trial(worths, worth, offer, trials->seed);
    }
  }
}
