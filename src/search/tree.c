/* Plays one playout of an information-set Monte Carlo tree search, in integers.
 *
 * Every seat has a tree of its own, over the moves that it is told of, so none can reply to another's secret pick
 * (Cowling, Powley and Whitehouse's MO-ISMCTS). A move is chosen by UCB1, counting only the visits in which it was
 * legal. */
#include "search/tree.h"

#include "base/geometry.h"

enum { MAX_PLAYOUT_MOVES = 2000, MAX_EDGES = 1 << 18 };

/* How many draws in a row a pass needs, and the length of playout at which a result has half its weight. */
enum { DRAWS_TO_PASS = 6, HALF_WEIGHT_MOVES = 200 };

/* What a unit of work pays for. */
enum { EDGES_A_MOVE = 128, KEYS_A_MOVE = 16, LISTED_A_MOVE = 64 };

/* ---- The table ---- */

bool ct_make_trees(Trees *trees, const Match *match, uint32_t playouts) {
  const Pack *pack = ct_pack_of(match);
  uint32_t edges = playouts * (uint32_t)cantrip_match_players(match);
  trees->edges_left = edges < MAX_EDGES ? edges : MAX_EDGES;
  trees->edge_mask = (4U << ct_highest_bit(trees->edges_left)) - 1;
  trees->edges = ct_resize(ct_allocator_of(match), NULL, ((size_t)trees->edge_mask + 1) * sizeof(Edge));
  trees->passes = ct_allocate(ct_allocator_of(match), (pack->actions.count + 1) * sizeof(bool));
  trees->sample = cantrip_match_new(pack);
  for (uint32_t i = 0; trees->passes && i < pack->actions.count; i++) {
    trees->passes[i] = ct_is_pass(pack, &(Move){.kind = MOVE_ACTION, .id = i});
  }
  return trees->edges && trees->passes && trees->sample;
}

void ct_free_trees(Trees *trees, const Allocator *allocator) {
  cantrip_match_free(trees->sample);
  ct_release(allocator, trees->passes);
  ct_release(allocator, trees->edges);
}

bool ct_clear_more_edges(Trees *trees) {
  uint32_t left = trees->edge_mask + 1 - trees->edges_cleared;
  uint32_t count = left < EDGES_A_MOVE ? left : EDGES_A_MOVE;
  memset(trees->edges + trees->edges_cleared, 0, count * sizeof(Edge));
  trees->edges_cleared += count;
  trees->work += count > 0;
  return count > 0;
}

/* ---- Arithmetic, in units of 1 / ONE ---- */

/* The mean, plus a bonus that is in proportion to UCB1's. The logarithm is a straight line between powers of two. */
static uint64_t upper_bound(const Edge *edge) {
  int whole = ct_highest_bit(edge->chances);
  uint64_t logarithm = (uint64_t)whole * ONE + ((uint64_t)edge->chances * ONE >> whole) - ONE;
  return edge->reward / edge->visits + (uint64_t)ct_square_root(logarithm * ONE / edge->visits) / 2;
}

/* ---- One playout ---- */

static Edge *find_edge(const Trees *trees, uint64_t key) {
  uint32_t at = (uint32_t)(key >> 32);
  while (trees->edges[at & trees->edge_mask].key && trees->edges[at & trees->edge_mask].key != key) {
    at++;
  }
  return &trees->edges[at & trees->edge_mask];
}

static int list_moves(Trees *trees, uint32_t viewer) {
  int count = 0;
  cantrip_status status = cantrip_match_list_moves(trees->sample, (int)viewer, &count);
  trees->is_out_of_memory |= status == CANTRIP_NO_MEMORY;
  trees->work += ct_work_of(trees->sample, status) - 1 + (uint32_t)count / LISTED_A_MOVE;
  return count;
}

static uint64_t key_of(Trees *trees, uint32_t seat, int index) {
  uint64_t key = ct_move_key(trees->sample, (int)seat, &ct_listed(trees->sample).items[index]);
  trees->is_out_of_memory |= !key && ct_is_out_of_memory(trees->sample);
  return key;
}

static bool is_listed_pass(const Trees *trees, int index) {
  const Move *move = &ct_listed(trees->sample).items[index];
  return move->kind == MOVE_ACTION && trees->passes[move->id];
}

/* Left to chance, a player would end its turn about as soon as it began. So a pass must be drawn several times. */
static int pick_at_random(const Trees *trees, Path *path, int count) {
  int index = 0;
  for (int draws = 0; count > 1 && draws < DRAWS_TO_PASS; draws++) {
    index = (int)ct_random_below(&path->random, (uint64_t)count);
    if (!is_listed_pass(trees, index)) {
      break;
    }
  }
  return index;
}

/* Above any bound, in a random order, with a pass among the last. */
static uint64_t rank_untried(Path *path, bool is_pass) {
  return (uint64_t)1 << 63 | ct_random(&path->random) >> (1 + is_pass);
}

/* A move that has not been tried comes first, and ends the seat's way through its tree. */
static int pick_in_tree(Trees *trees, Path *path, int count) {
  int picked = 0;
  uint64_t picked_key = 0;
  uint64_t best = 0;
  trees->work += (uint32_t)count / KEYS_A_MOVE;
  for (int i = 0; i < count; i++) {
    uint64_t move = key_of(trees, path->seat, i);
    uint64_t key = ct_hash_next(path->histories[path->seat], move) | 1;
    Edge *edge = find_edge(trees, key);
    edge->chances += edge->key != 0;
    uint64_t bound = edge->visits ? upper_bound(edge) : rank_untried(path, is_listed_pass(trees, i));
    if (i == 0 || bound > best) {
      best = bound;
      picked = i;
      picked_key = key;
    }
  }
  Edge *edge = find_edge(trees, picked_key);
  path->in_tree &= ~((uint32_t)!edge->visits << path->seat);
  if (!edge->key && trees->edges_left) {
    trees->edges_left--;
    *edge = (Edge){.key = picked_key, .chances = 1};
  }
  if (edge->key) {
    path->edges[path->depth] = edge;
    path->movers[path->depth++] = path->seat;
  }
  path->in_tree = path->depth < MAX_TREE_DEPTH ? path->in_tree : 0;
  return picked;
}

/* Returns false if the move faults. */
static bool make_move(Trees *trees, Path *path, int index) {
  Match *sample = trees->sample;
  for (uint32_t seat = 1; path->in_tree >> seat; seat++) {
    uint64_t key = path->in_tree >> seat & 1 ? key_of(trees, seat, index) : 0;
    path->histories[seat] = key ? ct_hash_next(path->histories[seat], key) : path->histories[seat];
  }
  path->moves++;
  bool is_aimed = false;
  cantrip_status status = ct_aim_listed(sample, index, &path->random, &is_aimed);
  status = status ? status : cantrip_match_choose(sample, index);
  trees->is_out_of_memory |= status == CANTRIP_NO_MEMORY;
  trees->work += ct_work_of(sample, status);
  return ct_was_applied(status);
}

/* Seats that can move at the same time take turns. The list is the host's. */
static uint32_t next_seat(const Match *sample, uint32_t last) {
  uint32_t wait = MAX_PLAYERS - 1;
  Moves moves = ct_listed(sample);
  for (uint32_t i = 0; i < moves.count; i++) {
    uint32_t distance = (moves.items[i].seat + MAX_PLAYERS - last - 1) % MAX_PLAYERS;
    wait = distance < wait ? distance : wait;
  }
  return (last + wait) % MAX_PLAYERS + 1;
}

/* Returns false at a dead end or a fault. Once out of the trees, the host's list is the faster one to play from. */
static bool play_on(Trees *trees, Path *path) {
  int count = list_moves(trees, CANTRIP_HOST);
  if (count > 0 && path->in_tree) {
    path->seat = next_seat(trees->sample, path->seat);
    count = list_moves(trees, path->seat);
  }
  if (!path->in_tree) {
    ct_make_scratch(trees->sample);
  }
  bool is_in_tree = count > 1 && path->in_tree >> path->seat & 1;
  return count > 0 &&
         make_move(trees, path, is_in_tree ? pick_in_tree(trees, path, count) : pick_at_random(trees, path, count));
}

/* A game without a winner, finished or not, is worth half. Other results fade towards that the longer they take, so
 * that a sure win is not put off for ever, and a likely loss is. */
static uint64_t reward_of(const Trees *trees, const Path *path, uint32_t seat) {
  uint32_t winners = ct_winners(trees->sample);
  uint64_t margin = winners ? (uint64_t)ONE / 2 * HALF_WEIGHT_MOVES / (HALF_WEIGHT_MOVES + path->moves) : 0;
  return winners >> seat & 1 ? ONE / 2 + margin : ONE / 2 - margin;
}

static int find_move(Trees *trees, uint32_t seat, uint64_t key) {
  int index = list_moves(trees, seat) - 1;
  trees->work += (uint32_t)(index + 1) / KEYS_A_MOVE;
  while (index >= 0 && key_of(trees, seat, index) != key) {
    index--;
  }
  return index;
}

OpeningOutcome ct_begin_playout(Trees *trees, uint32_t seat, uint64_t key, Word point, uint64_t random) {
  Path *path = &trees->path;
  *path = (Path){.random = random, .seat = seat};
  trees->work += ct_work_to_sample(trees->sample);
  int index = find_move(trees, seat, key);
  if (index < 0) {
    return OPENING_NOT_LEGAL;
  }
  for (uint32_t other = 1; other <= (uint32_t)cantrip_match_players(trees->sample); other++) {
    path->histories[other] = other;
    path->in_tree |= 1U << other;
  }
  ct_set_listed_point(trees->sample, index, point);
  return make_move(trees, path, index) ? OPENING_MADE : OPENING_FAULTED;
}

/* A match that has ended has no moves. */
bool ct_go_on_with_playout(Trees *trees, uint64_t limit) {
  while (trees->work < limit) {
    if (trees->path.moves == MAX_PLAYOUT_MOVES || !play_on(trees, &trees->path)) {
      return false;
    }
  }
  return true;
}

uint64_t ct_end_playout(Trees *trees, uint32_t seat) {
  const Path *path = &trees->path;
  for (uint32_t i = 0; i < path->depth; i++) {
    path->edges[i]->visits++;
    path->edges[i]->reward += reward_of(trees, path, path->movers[i]);
  }
  return reward_of(trees, path, seat);
}
