/* Checks that an undo puts everything back, and that a seat learns nothing by it. */
#include "explore/referee.h"

/* A preview costs as much as dozens of moves, and so does deciding whether a seat may undo. */
enum { ODDS_OF_AN_UNDO = 64, ODDS_OF_A_PREVIEW = 4, ODDS_OF_ASKING = 32, HIDDEN_SWAPS = 16 };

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

/* A preview's handles are its own, so the number after each `@` is left out. */
static void hash_without_handles(uint64_t *digest, const char *text) {
  for (size_t size = 0; text && *text; text += size + strspn(text + size, "@0123456789")) {
    size = strcspn(text, "@");
    *digest = ct_hash_next(*digest, ct_hash_text(text, size));
  }
}

static void hash_heard_event(void *digest, const cantrip_event *event) {
  hash_without_handles(digest, cantrip_event_text(event));
}

/* A swap keeps the hidden cards' own values, and a preview can differ in how many there are. So each has its turn. */
static cantrip_status make_twin(Match **worlds, int seat, uint64_t seed) {
  Match *preview = NULL;
  cantrip_status status =
      seed % ODDS_OF_A_PREVIEW == 0 ? cantrip_match_imagine(worlds[0], seat, seed, &preview) : CANTRIP_OK;
  bool is_made = preview ? ct_copy_state(worlds[1], preview) : swap_some_hidden(worlds[1], seat);
  cantrip_match_free(preview);
  return is_made && status != CANTRIP_NO_MEMORY ? CANTRIP_OK : CANTRIP_NO_MEMORY;
}

/* Makes the passage's first move in two worlds that look the same to its seat. */
static cantrip_status check_fairness(Referee *referee, Match **worlds) {
  Move move;
  cantrip_status status = ct_read_move(worlds[0], CANTRIP_HOST, referee->passage.commands.items, &move);
  if (status != CANTRIP_OK || move.kind != MOVE_ACTION) {
    return status == CANTRIP_NO_MEMORY ? status : CANTRIP_OK;
  }
  int seat = (int)move.seat;
  uint64_t seed = cantrip_match_checksum(worlds[0]) / ODDS_OF_AN_UNDO;
  Bookmark bookmark;
  Namer namer = ct_namer(worlds[0], &referee->text, seat, CANTRIP_TEXT);
  ct_buffer_cut(&referee->text, 0);
  ct_begin_reading(worlds[0], &bookmark);
  ct_write_move(&namer, &move, false);
  status =
      ct_end_reading(worlds[0], &bookmark) || referee->text.failed ? CANTRIP_NO_MEMORY : make_twin(worlds, seat, seed);
  if (status || digest_view(worlds[0], seat, &status) != digest_view(worlds[1], seat, &status)) {
    return status;
  }
  uint64_t receipts[2] = {0};
  int may_undo[2];
  for (int i = 0; i < 2; i++) {
    const char *view = NULL;
    bool is_short =
        cantrip_match_observe(worlds[i], seat, CANTRIP_JSON, hash_heard_event, &receipts[i]) != CANTRIP_OK ||
        cantrip_match_apply(worlds[i], seat, referee->text.items) == CANTRIP_NO_MEMORY ||
        cantrip_match_view(worlds[i], seat, &view) == CANTRIP_NO_MEMORY;
    hash_without_handles(&receipts[i], view);
    is_short |= cantrip_match_observe(worlds[i], seat, CANTRIP_JSON, NULL, NULL) != CANTRIP_OK;
    status = is_short ? CANTRIP_NO_MEMORY : status;
  }
  if (receipts[0] == receipts[1] && !referee->focus && seed / ODDS_OF_A_PREVIEW % ODDS_OF_ASKING != 0) {
    return status;
  }
  for (int i = 0; i < 2; i++) {
    cantrip_status undone = cantrip_match_undo(worlds[i], seat);
    may_undo[i] = undone == CANTRIP_OK;
    status = undone == CANTRIP_NO_MEMORY ? undone : status;
  }
  return status || (may_undo[0] == may_undo[1] && (!may_undo[0] || receipts[0] == receipts[1]))
             ? status
             : fail_undo(referee, "the seat could learn something hidden and still take its move back");
}

cantrip_status ct_check_undo(Referee *referee) {
  uint64_t draw = ct_hash_next(~referee->random, referee->length);
  if (!referee->passage.commands.count || (!referee->focus && draw % ODDS_OF_AN_UNDO != 0)) {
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
