/* Moves that take a point from a grid. Such a move is listed once, without its point, and by the vetoes that do not
 * read it. The others mark out its area, which is worked out only when it is wanted. */
#include "base/json.h"
#include "match/internal.h"

enum { RANDOM_TRIES = 64 };

const Action *ct_aimed_action(const Match *match, const Move *move) {
  const Action *action = move->kind == MOVE_ACTION ? match->pack->actions.items[move->id] : NULL;
  return action && action->aim ? action : NULL;
}

Word ct_grid_point(const Grid *grid, uint32_t index) {
  Point offset = {index % grid->columns * grid->spacing, index / grid->columns * grid->spacing};
  return ct_pack_point(ct_plus(grid->first, offset));
}

static Word nearest_on_grid(const Grid *grid, Word point) {
  Point offset = ct_minus(ct_point(point), grid->first);
  Word column = ct_clamp((offset.x + grid->spacing / 2) / grid->spacing, 0, grid->columns - 1);
  Word row = ct_clamp((offset.y + grid->spacing / 2) / grid->spacing, 0, grid->rows - 1);
  return ct_grid_point(grid, (uint32_t)(row * grid->columns + column));
}

bool ct_aim_at(Match *match, Move *move, Word point) {
  const Action *action = match->pack->actions.items[move->id];
  move->arguments[action->aim] = nearest_on_grid(&action->grid, point);
  Move trial = *move;
  trial.blocker = NO_HOOK;
  ct_find_blocker(match, &trial);
  return trial.blocker == NO_HOOK;
}

bool ct_aim(Match *match, Move *move, uint64_t *random) {
  const Action *action = ct_aimed_action(match, move);
  if (!action || move->arguments[action->aim] != NO_POINT) {
    return true;
  }
  uint32_t count = action->grid.columns * action->grid.rows;
  uint32_t start = 0;
  for (int i = 0; random && i < RANDOM_TRIES; i++) {
    start = (uint32_t)ct_random_below(random, count);
    if (ct_aim_at(match, move, ct_grid_point(&action->grid, start))) {
      return true;
    }
  }
  for (uint32_t i = 0; i < count; i++) {
    if (ct_aim_at(match, move, ct_grid_point(&action->grid, (start + i) % count))) {
      return true;
    }
  }
  return false;
}

cantrip_status ct_aim_move(Match *match, Move *move, uint64_t *random, bool *is_aimed) {
  Bookmark bookmark;
  *is_aimed = true;
  if (!ct_aimed_action(match, move)) {
    return CANTRIP_OK;
  }
  ct_begin_reading(match, &bookmark);
  *is_aimed = ct_aim(match, move, random);
  if (!*is_aimed) {
    ct_find_blocker(match, move);
  }
  return ct_end_reading(match, &bookmark);
}

/* The list goes on calling the move legal, as it did before it had a point. */
cantrip_status ct_aim_listed(Match *match, int index, uint64_t *random, bool *is_aimed) {
  Move *move = &match->listing.moves.items[index];
  uint32_t blocker = move->blocker;
  *is_aimed = true;
  if (!ct_aimed_action(match, move)) {
    return CANTRIP_OK;
  }
  cantrip_status status = ct_aim_move(match, move, random, is_aimed);
  move->blocker = blocker;
  return status;
}

void ct_set_listed_point(Match *match, int index, Word point) {
  Move *move = &match->listing.moves.items[index];
  if (ct_aimed_action(match, move)) {
    move->arguments[ct_aimed_action(match, move)->aim] = point;
  }
}

cantrip_status cantrip_match_aim(cantrip_match *match, int index, int64_t x, int64_t y) {
  cantrip_status status = match ? ct_admit(match, match->listing.viewer, false) : CANTRIP_MISUSE;
  if (status != CANTRIP_OK || (uint32_t)index >= match->listing.legal) {
    return status ? status
                  : ct_fail(match, CANTRIP_MISUSE,
                            "there is no move %d in the current list, which each command or tick ends", index);
  }
  const Action *action = ct_aimed_action(match, &match->listing.moves.items[index]);
  if (!action || !ct_point_fits((Point){x, y})) {
    return ct_fail(match, CANTRIP_MISUSE, action ? "the point is out of range" : "that move takes no point");
  }
  Bookmark bookmark;
  Move trial = match->listing.moves.items[index];
  ct_begin_reading(match, &bookmark);
  bool is_allowed = ct_aim_at(match, &trial, ct_pack_point((Point){x, y}));
  if (is_allowed) {
    match->listing.moves.items[index] = trial;
  } else {
    Namer namer = ct_namer(match, &match->message, match->listing.viewer, CANTRIP_TEXT);
    ct_write_veto(&namer, ct_find_veto(match, action, trial.arguments));
  }
  status = ct_end_reading(match, &bookmark);
  return status || is_allowed ? status : CANTRIP_REFUSED;
}

void ct_write_area(Match *match, Buffer *out, const Move *move) {
  const Grid *grid = &match->pack->actions.items[move->id]->grid;
  Move trial = *move;
  ct_json_open(out, "area", '{');
  ct_json_key(out, "first");
  ct_write_format(out, "[%lld,%lld]", (long long)grid->first.x, (long long)grid->first.y);
  ct_json_integer(out, "step", grid->spacing);
  ct_json_open(out, "rows", '[');
  for (uint32_t row = 0; row < grid->rows; row++) {
    ct_json_next(out);
    ct_write_char(out, '"');
    for (uint32_t column = 0; column < grid->columns; column++) {
      ct_write_char(out, ct_aim_at(match, &trial, ct_grid_point(grid, row * grid->columns + column)) ? '1' : '0');
    }
    ct_write_char(out, '"');
  }
  ct_write(out, "]}");
}

cantrip_status ct_read_aim(Match *match, const Action *action, Span word, Word *point) {
  if (!ct_read_value(match, word, ct_type(TYPE_POINT, 0), point, &match->message)) {
    return CANTRIP_REFUSED;
  }
  Point nearest = ct_point(nearest_on_grid(&action->grid, *point));
  if (ct_pack_point(nearest) != *point) {
    return ct_fail(match, CANTRIP_REFUSED, "'%s' takes a point on its grid; the nearest is (%lld,%lld)", action->name,
                   (long long)nearest.x, (long long)nearest.y);
  }
  return CANTRIP_OK;
}
