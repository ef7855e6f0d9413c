/* The root of the tree search: the seat's moves, the order in which they get their playouts, and the slices.
 *
 * Each playout runs in a fresh sample of what the seat cannot see. At the root only the final choice matters, so the
 * budget goes by sequential halving, and the moves of a round are tried on the same samples. All the progress is in
 * the search, and no step looks at how much of a slice is left, so the result does not depend on the slices. */
#include "search/tree.h"

/* A move that takes a point enters the root several times, at points drawn from those allowed. */
enum { PLAYOUTS_A_POINT = 8, MAX_POINTS = 64, DRAWS_A_POINT = 4 };

/* A move at the root. */
typedef struct {
  uint64_t key;
  Word point; /* If the move takes one. */
  uint64_t reward;
  uint32_t visits;
  uint32_t index;  /* In the list of moves. */
  uint32_t rounds; /* Those that it has come through. */
  uint32_t text;   /* Where that starts in the search's texts. */
} Candidate;

/* The candidates of one listed move. */
typedef struct {
  uint32_t first;
  uint32_t count;
} CandidateRange;

typedef enum { SEARCH_PREPARING, SEARCH_CHOOSING, SEARCH_PLAYING, SEARCH_DONE } SearchStage;

struct cantrip_search {
  const Allocator *allocator;
  uint32_t seat;
  uint64_t random;
  SearchStage stage;
  Sampler *sampler;
  Trees trees;
  VECTOR(CandidateRange) moves;
  VECTOR(Candidate) candidates;
  VECTOR(Pair) ranking; /* The low half of each value is a candidate. The best in the last round come first. */
  Buffer texts;
  uint32_t budget;
  uint32_t playouts;    /* Those that have ended. */
  uint32_t contenders;  /* The candidates in this round, which are the first in the ranking. */
  uint32_t passes_left; /* A pass gives each of them a playout, from one seed. */
  uint32_t turn;        /* Whose playout it is in this pass. */
  uint64_t pass_seed;
};

typedef cantrip_search Search;

/* ---- The candidates ---- */

static Candidate *ranked_at(const Search *search, uint32_t place) {
  return &search->candidates.items[(uint32_t)search->ranking.items[place].value];
}

static uint64_t mean_of(const Candidate *candidate) {
  return candidate->visits ? 1 + candidate->reward / candidate->visits : 0;
}

/* The ranking starts in a random order. */
static bool add_candidate(Search *search, Candidate candidate) {
  if (!RESERVE(search->allocator, search->candidates, 1) || !RESERVE(search->allocator, search->ranking, 1)) {
    return false;
  }
  Pair *ranking = search->ranking.items;
  uint32_t number = search->ranking.count++;
  uint64_t at = ct_random_below(&search->random, number + 1);
  ranking[number] = (Pair){0, number};
  ranking[number] = ranking[at];
  ranking[at] = (Pair){0, number};
  search->candidates.items[search->candidates.count++] = candidate;
  return true;
}

static bool add_points(Search *search, Match *match, Candidate candidate) {
  const Move *listed = &ct_listed(match).items[candidate.index];
  uint32_t slot = ct_aimed_action(match, listed)->aim;
  uint32_t wanted = 1 + search->budget / PLAYOUTS_A_POINT / ct_listed(match).count;
  Word points[MAX_POINTS];
  uint32_t count = 0;
  bool has_memory = true;
  wanted = wanted < MAX_POINTS ? wanted : MAX_POINTS;
  for (uint32_t draws = 0; draws < DRAWS_A_POINT * wanted && count < wanted && has_memory; draws++) {
    bool is_aimed = false;
    uint32_t at = 0;
    Move move = *listed;
    move.arguments[slot] = NO_POINT;
    has_memory = ct_aim_move(match, &move, &search->random, &is_aimed) != CANTRIP_NO_MEMORY;
    points[count] = candidate.point = move.arguments[slot];
    while (points[at] != candidate.point) {
      at++;
    }
    if (at == count) {
      count++;
      has_memory = has_memory && add_candidate(search, candidate);
    }
  }
  return has_memory;
}

/* The moves are taken in the order of their keys, since that of the list may follow the ages of entities. */
static bool list_candidates(Search *search, Match *match) {
  uint32_t count = ct_listed(match).count;
  Pair *order = ct_allocate(search->allocator, count * sizeof(Pair));
  bool has_memory = order && RESERVE(search->allocator, search->moves, count);
  for (uint32_t i = 0; has_memory && i < count; i++) {
    order[i] = (Pair){(Word)ct_move_key(match, (int)search->seat, &ct_listed(match).items[i]), i};
    has_memory = !ct_is_out_of_memory(match);
  }
  ct_sort_pairs(order, has_memory ? count : 0);
  for (uint32_t i = 0; has_memory && i < count; i++) {
    Candidate candidate = {.key = (uint64_t)order[i].key, .index = (uint32_t)order[i].value};
    uint32_t first = search->candidates.count;
    has_memory = ct_aimed_action(match, &ct_listed(match).items[candidate.index]) ? add_points(search, match, candidate)
                                                                                  : add_candidate(search, candidate);
    search->moves.items[candidate.index] = (CandidateRange){first, search->candidates.count - first};
  }
  search->moves.count = count;
  ct_release(search->allocator, order);
  return has_memory;
}

/* The best of those that are still in, and of equals the first. */
static const Candidate *find_leader(const Search *search) {
  const Candidate *best = ranked_at(search, 0);
  for (uint32_t place = 1; place < search->contenders; place++) {
    best = mean_of(ranked_at(search, place)) > mean_of(best) ? ranked_at(search, place) : best;
  }
  return best;
}

/* ---- Rounds ---- */

/* Each round has an equal share of the playouts that are left. */
static void begin_round(Search *search) {
  uint32_t left = search->budget - search->playouts;
  uint32_t count = search->contenders;
  bool is_needed = count > 1 && left >= count;
  uint32_t passes = is_needed ? left / (uint32_t)(ct_highest_bit(count - 1) + 1) / count : 0;
  search->passes_left = passes ? passes : 1;
  search->stage = is_needed ? SEARCH_CHOOSING : SEARCH_DONE;
}

/* The better half go on. Ties keep their order. */
static void end_round(Search *search) {
  for (uint32_t place = 0; place < search->contenders; place++) {
    Pair *entry = &search->ranking.items[place];
    *entry = (Pair){-(Word)mean_of(ranked_at(search, place)), (Word)place << 32 | (uint32_t)entry->value};
  }
  ct_sort_pairs(search->ranking.items, search->contenders);
  search->contenders = (search->contenders + 1) / 2;
  for (uint32_t place = 0; place < search->contenders; place++) {
    ranked_at(search, place)->rounds++;
  }
  begin_round(search);
}

static void end_turn(Search *search) {
  search->playouts++;
  search->stage = SEARCH_CHOOSING;
  search->turn = (search->turn + 1) % search->contenders;
  if (search->turn == 0 && --search->passes_left == 0) {
    end_round(search);
  }
}

/* ---- Steps ---- */

static void prepare(Search *search) {
  if (ct_clear_more_edges(&search->trees)) {
    return;
  }
  cantrip_status status = ct_prepare_sampler(search->sampler, &search->trees.work);
  search->trees.is_out_of_memory = status == CANTRIP_NO_MEMORY;
  if (status == CANTRIP_END) {
    search->contenders = ct_can_sample(search->sampler) ? search->contenders : 1;
    begin_round(search);
  }
}

/* A sample in which the move is not legal, say for a hidden card's veto, tells nothing about it. One in which it faults
 * counts as a loss. */
static void begin_turn(Search *search) {
  Trees *trees = &search->trees;
  Candidate *candidate = ranked_at(search, search->turn);
  search->pass_seed = search->turn ? search->pass_seed : ct_random(&search->random);
  uint64_t random = search->pass_seed;
  if (!ct_sample(search->sampler, trees->sample, &random)) {
    trees->is_out_of_memory = true;
    return;
  }
  OpeningOutcome outcome = ct_begin_playout(trees, search->seat, candidate->key, candidate->point, random);
  if (outcome == OPENING_MADE) {
    search->stage = SEARCH_PLAYING;
  } else if (!trees->is_out_of_memory) {
    candidate->visits += outcome == OPENING_FAULTED;
    end_turn(search);
  }
}

static void play_turn(Search *search, uint64_t limit) {
  if (!ct_go_on_with_playout(&search->trees, limit) && !search->trees.is_out_of_memory) {
    Candidate *candidate = ranked_at(search, search->turn);
    candidate->visits++;
    candidate->reward += ct_end_playout(&search->trees, search->seat);
    end_turn(search);
  }
}

static cantrip_status run_until(Search *search, uint64_t limit) {
  while (search->stage != SEARCH_DONE && search->trees.work < limit && !search->trees.is_out_of_memory) {
    if (search->stage == SEARCH_PREPARING) {
      prepare(search);
    } else if (search->stage == SEARCH_CHOOSING) {
      begin_turn(search);
    } else {
      play_turn(search, limit);
    }
  }
  return search->trees.is_out_of_memory ? CANTRIP_NO_MEMORY : search->stage == SEARCH_DONE ? CANTRIP_END : CANTRIP_OK;
}

/* ---- A search's life ---- */

static bool read_root(Search *search, Match *match) {
  if (ct_listed(match).count && !list_candidates(search, match)) {
    return false;
  }
  search->contenders = search->candidates.count < search->budget ? search->candidates.count : search->budget;
  if (search->contenders < 2) {
    search->stage = SEARCH_DONE;
    return true;
  }
  search->sampler = ct_begin_sampler(match, (int)search->seat, search->budget, &search->random);
  return search->sampler && ct_make_trees(&search->trees, match, search->budget);
}

/* The match has just listed the seat's moves. It takes one draw, so that a bot's later moves do not depend on how many
 * this search needs. NULL when out of memory. */
static Search *make_search(Match *match, int seat, uint32_t playouts, uint64_t *random) {
  Search *search = ct_allocate(ct_allocator_of(match), sizeof *search);
  if (!search) {
    return NULL;
  }
  search->allocator = ct_allocator_of(match);
  search->seat = (uint32_t)seat;
  search->random = ct_random(random);
  search->budget = playouts;
  ct_buffer_init(&search->texts, search->allocator);
  if (!read_root(search, match)) {
    cantrip_search_free(search);
    return NULL;
  }
  return search;
}

void cantrip_search_free(cantrip_search *search) {
  if (search) {
    ct_free_sampler(search->sampler);
    ct_free_trees(&search->trees, search->allocator);
    ct_buffer_free(&search->texts);
    ct_release(search->allocator, search->moves.items);
    ct_release(search->allocator, search->candidates.items);
    ct_release(search->allocator, search->ranking.items);
    ct_release(search->allocator, search);
  }
}

int ct_search_tree(Match *match, int seat, uint32_t playouts, uint64_t *random) {
  if (ct_listed(match).count == 1 && !ct_aimed_action(match, ct_listed(match).items)) {
    return 0;
  }
  Search *search = make_search(match, seat, playouts, random);
  int index = -1;
  if (search && run_until(search, UINT64_MAX) == CANTRIP_END) {
    index = cantrip_search_best(search);
    ct_set_listed_point(match, index, find_leader(search)->point);
  }
  cantrip_search_free(search);
  return index;
}

static bool write_texts(Search *search, Match *match) {
  for (uint32_t i = 0; i < search->candidates.count; i++) {
    Candidate *candidate = &search->candidates.items[i];
    ct_set_listed_point(match, (int)candidate->index, candidate->point);
    const char *text = cantrip_match_move_text(match, (int)candidate->index);
    ct_set_listed_point(match, (int)candidate->index, NO_POINT);
    if (!text) {
      return false;
    }
    candidate->text = search->texts.count;
    ct_write_bytes(&search->texts, text, strlen(text) + 1);
  }
  return !search->texts.failed;
}

static cantrip_status admit_search(Match *match, int seat, int playouts) {
  cantrip_status status = ct_admit(match, seat, false);
  if (status != CANTRIP_OK || seat < 1) {
    return status ? status : ct_fail(match, CANTRIP_MISUSE, "a search is for one seat");
  }
  if (playouts < 1 || playouts > MAX_PLAYOUTS) {
    return ct_fail(match, CANTRIP_MISUSE, "a search has from 1 to %d playouts, not %d", MAX_PLAYOUTS, playouts);
  }
  if (ct_pack_of(match)->tick_rate) {
    ct_explain_refused_bot(ct_message_of(match), ct_pack_of(match), ct_span("mcts"));
    return CANTRIP_INVALID;
  }
  int count = 0;
  return cantrip_match_list_moves(match, seat, &count);
}

cantrip_status cantrip_search_new(cantrip_match *match, int seat, int playouts, uint64_t seed,
                                  cantrip_search **search) {
  if (!search) {
    return CANTRIP_MISUSE;
  }
  *search = NULL;
  cantrip_status status = admit_search(match, seat, playouts);
  if (status != CANTRIP_OK) {
    return status;
  }
  Search *made = make_search(match, seat, (uint32_t)playouts, &seed);
  if (!made || !write_texts(made, match)) {
    cantrip_search_free(made);
    return ct_fail(match, CANTRIP_NO_MEMORY, "out of memory");
  }
  *search = made;
  return CANTRIP_OK;
}

cantrip_status cantrip_search_run(cantrip_search *search, int work) {
  return search && work > 0 ? run_until(search, search->trees.work + (uint64_t)work) : CANTRIP_MISUSE;
}

/* ---- Results ---- */

int cantrip_search_playouts(const cantrip_search *search) {
  return search ? (int)search->playouts : 0;
}

int cantrip_search_move_count(const cantrip_search *search) {
  return search ? (int)search->moves.count : 0;
}

int cantrip_search_best(const cantrip_search *search) {
  return cantrip_search_move_count(search) ? (int)find_leader(search)->index : -1;
}

/* Of a move's points, that which has come furthest, and then has the best mean. NULL if there is no such move. */
static const Candidate *candidate_for(const Search *search, int index) {
  if (index < 0 || index >= cantrip_search_move_count(search)) {
    return NULL;
  }
  CandidateRange points = search->moves.items[index];
  const Candidate *first = search->candidates.items + points.first;
  if (points.count > 1 && cantrip_search_best(search) == index) {
    return find_leader(search);
  }
  const Candidate *best = first;
  for (const Candidate *other = first + 1; other < first + points.count; other++) {
    bool is_better = other->rounds != best->rounds ? other->rounds > best->rounds : mean_of(other) > mean_of(best);
    best = is_better ? other : best;
  }
  return best;
}

int cantrip_search_visits(const cantrip_search *search, int index) {
  const Candidate *candidate = candidate_for(search, index);
  return candidate ? (int)candidate->visits : 0;
}

double cantrip_search_value(const cantrip_search *search, int index) {
  const Candidate *candidate = candidate_for(search, index);
  return candidate && candidate->visits ? (double)candidate->reward / candidate->visits / ONE : -1;
}

const char *cantrip_search_move_text(const cantrip_search *search, int index) {
  const Candidate *candidate = candidate_for(search, index);
  return candidate ? search->texts.items + candidate->text : NULL;
}
