/* Checks that a view's steps are enough: taken one by one, they give the view that the match has after the command. */
#include "explore/referee.h"

typedef struct {
  Referee *referee;
  cantrip_view *follower;
  cantrip_view *fresh;
  cantrip_status status;
  uint32_t second; /* Where the fresh view starts in the referee's text. */
} Mirror;

/* A view that faults is another property's business. */
static bool compare_views(void *user, Match *match) {
  Mirror *mirror = user;
  Buffer *text = &mirror->referee->text;
  const cantrip_value *step = NULL;
  cantrip_status status = CANTRIP_OK;
  while (status == CANTRIP_OK) {
    status = cantrip_view_next(mirror->follower, &step);
  }
  mirror->status = status == CANTRIP_END ? cantrip_view_update(mirror->fresh) : status;
  if (mirror->status == CANTRIP_OK) {
    ct_buffer_cut(text, 0);
    ct_write_typed(text, cantrip_view_get(mirror->follower, CANTRIP_ROOT), false);
    ct_write_char(text, '\0');
    mirror->second = text->count;
    ct_write_typed(text, cantrip_view_get(mirror->fresh, CANTRIP_ROOT), false);
    mirror->status = text->failed                                         ? CANTRIP_NO_MEMORY
                     : ct_same(text->items, text->items + mirror->second) ? CANTRIP_OK
                                                                          : CANTRIP_FAILED;
  }
  return mirror->status == CANTRIP_OK;
}

static cantrip_status blame(Referee *referee, int viewer, const Mirror *mirror) {
  Buffer *out = ct_open_verdict(referee, PROPERTY_MIRROR, NULL, 0);
  if (viewer > 0) {
    ct_write_format(out, "for p%d, ", viewer);
  } else {
    ct_write(out, viewer == CANTRIP_HOST ? "for the host, " : "for a spectator, ");
  }
  if (mirror->status == CANTRIP_OK) {
    ct_write(out, "following the match changes how it goes");
  } else {
    ct_write(out, "the steps do not lead to the next view\n  ");
    ct_write_view_difference(out, referee->text.items + mirror->second, referee->text.items, "stepped:  ");
  }
  return ct_pass_verdict(referee);
}

static cantrip_status check_viewer(Referee *referee, int viewer) {
  Match *copy = referee->copy;
  Mirror mirror = {.referee = referee};
  cantrip_status status = ct_copy_state(copy, referee->passage.start) ? CANTRIP_OK : CANTRIP_NO_MEMORY;
  status = status ? status : cantrip_view_new(copy, viewer, &mirror.follower);
  status = status ? status : cantrip_view_new(copy, viewer, &mirror.fresh);
  status = status ? status : cantrip_view_follow(mirror.follower, NULL, NULL);
  status = status ? status : ct_play_commands(copy, &referee->passage.commands, compare_views, &mirror);
  cantrip_view_free(mirror.follower);
  cantrip_view_free(mirror.fresh);
  status = status ? status : mirror.status;
  if (status == CANTRIP_FAILED || (status == CANTRIP_OK && !ct_have_same_checksum(copy, referee->match))) {
    return blame(referee, viewer, &mirror);
  }
  return status == CANTRIP_NO_MEMORY ? status : CANTRIP_OK;
}

/* Pictures cost many times what events do, so only some of the passages that get the costly checks get this one. */
cantrip_status ct_check_mirror(Referee *referee) {
  enum { ODDS = 256, ODDS_IF_RARE = 48 };
  int players = cantrip_match_players(referee->match);
  uint64_t draw = ct_hash_next(referee->random, referee->length);
  if (!referee->focus) {
    bool is_due = ct_one_in(&draw, referee->tracks.is_rare ? ODDS_IF_RARE : ODDS);
    return is_due ? check_viewer(referee, (int)ct_random_below(&draw, (uint64_t)players + 2) - 1) : CANTRIP_OK;
  }
  cantrip_status status = CANTRIP_OK;
  for (int viewer = players; viewer >= CANTRIP_SPECTATOR && status == CANTRIP_OK; viewer--) {
    status = check_viewer(referee, viewer);
  }
  return status;
}
