/* Checks that an undo puts everything back, and that a seat learns nothing by it. */
#include "explore/referee.h"

/* Deciding whether a seat may undo costs as much as dozens of moves. */
enum { ODDS_OF_AN_UNDO = 16, HIDDEN_SWAPS = 16 };

/* A digest of what a viewer has now, handles included. A view that faults gives that of no text. */
static uint64_t digest_view(Match *match, int viewer, cantrip_status *status) {
  const char *view = NULL;
  *status = cantrip_match_view(match, viewer, &view) == CANTRIP_NO_MEMORY ? CANTRIP_NO_MEMORY : *status;
  return ct_hash_text(view, view ? strlen(view) : 0);
}

static uint64_t digest_state(Match *match, cantrip_status *status) {
  uint64_t digest = cantrip_match_checksum(match);
  for (int viewer = CANTRIP_SPECTATOR; viewer <= cantrip_match_players(match); viewer++) {
    digest = ct_hash_next(digest, digest_view(match, viewer, status));
  }
  return digest;
}

static cantrip_status fail_undo(Referee *referee, const char *problem) {
  ct_write_format(ct_open_verdict(referee, PROPERTY_UNDO, NULL, 0), "after '%s', %s", referee->passage.commands.items,
                  problem);
  return ct_pass_verdict(referee);
}

static cantrip_status check_restoring(Referee *referee, Match *match) {
  cantrip_status status = CANTRIP_OK;
  uint64_t before = digest_state(match, &status);
  status = status ? status : ct_play_commands(match, &referee->passage.commands, NULL, NULL);
  status = status ? status : cantrip_match_back_out(match, CANTRIP_HOST);
  if (status != CANTRIP_OK || digest_state(match, &status) == before) {
    return status == CANTRIP_NO_MEMORY ? status : CANTRIP_OK;
  }
  return status ? status : fail_undo(referee, "an undo does not put the match back as it was");
}

static bool swap_some_hidden(Match *twin, int seat) {
  UnseenList list = {0};
  uint64_t random = cantrip_match_checksum(twin);
  bool has_memory = true;
  for (int i = 0; i < HIDDEN_SWAPS && (has_memory = ct_list_unseen(twin, seat, &list)) && list.count; i++) {
    const Unseen *a = &list.items[ct_random_below(&random, list.count)];
    const Unseen *b = &list.items[ct_random_below(&random, list.count)];
    if (a != b && ct_are_alike(twin, a, b)) {
      ct_swap_places(twin, a->entity, b->entity);
      ct_redirect_references(twin, seat, (Pair[]){{a->entity, b->entity}, {b->entity, a->entity}}, 2);
    }
  }
  ct_reseed(twin, ~ct_generator_of(twin));
  ct_release(ct_allocator_of(twin), list.items);
  return has_memory;
}

/* Makes the passage's first move in two worlds that look the same to its seat. */
static cantrip_status check_fairness(Referee *referee, Match **worlds) {
  Move move;
  cantrip_status status = ct_read_move(worlds[0], CANTRIP_HOST, referee->passage.commands.items, &move);
  if (status != CANTRIP_OK || move.kind != MOVE_ACTION) {
    return status == CANTRIP_NO_MEMORY ? status : CANTRIP_OK;
  }
  int seat = (int)move.seat;
  Bookmark bookmark;
  Namer namer = ct_namer(worlds[0], &referee->text, seat, CANTRIP_TEXT);
  ct_buffer_cut(&referee->text, 0);
  ct_begin_reading(worlds[0], &bookmark);
  ct_write_move(&namer, &move, false);
  bool is_ready = !ct_end_reading(worlds[0], &bookmark) && !referee->text.failed && swap_some_hidden(worlds[1], seat);
  status = is_ready ? CANTRIP_OK : CANTRIP_NO_MEMORY;
  if (status || digest_view(worlds[0], seat, &status) != digest_view(worlds[1], seat, &status)) {
    return status;
  }
  uint64_t views[2];
  int may_undo[2];
  for (int i = 0; i < 2; i++) {
    status =
        cantrip_match_apply(worlds[i], seat, referee->text.items) == CANTRIP_NO_MEMORY ? CANTRIP_NO_MEMORY : status;
    may_undo[i] = cantrip_match_can_undo(worlds[i], seat);
    views[i] = digest_view(worlds[i], seat, &status);
    status = cantrip_match_undo(worlds[i], seat) == CANTRIP_NO_MEMORY ? CANTRIP_NO_MEMORY : status;
  }
  return status || (may_undo[0] == may_undo[1] && (!may_undo[0] || views[0] == views[1]))
             ? status
             : fail_undo(referee, "the seat could learn something hidden and still take its move back");
}

cantrip_status ct_check_undo(Referee *referee) {
  if (!referee->passage.commands.count ||
      (!referee->focus && cantrip_match_checksum(referee->match) % ODDS_OF_AN_UNDO != 0)) {
    return CANTRIP_OK;
  }
  Match *worlds[] = {cantrip_match_clone(referee->passage.start), cantrip_match_clone(referee->passage.start)};
  bool is_ready = !cantrip_match_keep_history(worlds[0], MAX_HISTORY) && !cantrip_match_keep_history(worlds[1], 1);
  cantrip_status status = is_ready ? check_restoring(referee, worlds[0]) : CANTRIP_NO_MEMORY;
  if (status == CANTRIP_OK) {
    ct_clear_history(worlds[0]);
    status = ct_copy_state(worlds[0], referee->passage.start) ? check_fairness(referee, worlds) : CANTRIP_NO_MEMORY;
  }
  cantrip_match_free(worlds[0]);
  cantrip_match_free(worlds[1]);
  return status;
}
