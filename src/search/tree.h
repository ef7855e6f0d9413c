/* The trees of a search, and the playout that is on its way through them. */
#ifndef CANTRIP_SEARCH_TREE_H
#define CANTRIP_SEARCH_TREE_H

#include "search/search.h"

/* Rewards are in units of 1 / ONE. */
enum { ONE = 1 << 16, MAX_TREE_DEPTH = 64 };

/* A move of one seat's, after one history. */
typedef struct {
  uint64_t key; /* 0 for an empty entry. */
  uint64_t reward;
  uint32_t visits;
  uint32_t chances; /* The visits to its parent in which it was legal. */
} Edge;

/* One playout's way through the trees. */
typedef struct {
  uint64_t random;
  uint64_t histories[MAX_PLAYERS + 1];
  uint32_t in_tree; /* A bit for each seat that has not yet come to a new edge. */
  uint32_t moves;
  uint32_t seat; /* The last to move. */
  uint32_t depth;
  Edge *edges[MAX_TREE_DEPTH];
  uint32_t movers[MAX_TREE_DEPTH];
} Path;

typedef struct {
  Match *sample;
  bool *passes; /* For each action, whether it has the hint @pass. */
  Edge *edges;  /* A hash table that holds all the trees. */
  uint32_t edge_mask;
  uint32_t edges_cleared;
  uint32_t edges_left;
  Path path;
  uint64_t work; /* Done so far, as ct_work_of counts it. */
  bool is_out_of_memory;
} Trees;

/* Takes zeroed trees, which must be freed even if this returns false for want of memory. */
bool ct_make_trees(Trees *trees, const Match *match, uint32_t playouts);
void ct_free_trees(Trees *trees, const Allocator *allocator);

/* The table can be large, so it is cleared a piece at a time. Returns false if it is clear already. */
bool ct_clear_more_edges(Trees *trees);

typedef enum { OPENING_MADE, OPENING_FAULTED, OPENING_NOT_LEGAL } OpeningOutcome;

/* Starts a playout in the sample, with the seat's move that has the key. */
OpeningOutcome ct_begin_playout(Trees *trees, uint32_t seat, uint64_t key, Word point, uint64_t random);

/* Makes moves until the work comes to the limit. Returns false if the playout has ended. */
bool ct_go_on_with_playout(Trees *trees, uint64_t limit);

/* Credits the edges that it took, and returns the seat's reward. */
uint64_t ct_end_playout(Trees *trees, uint32_t seat);

#endif
