/* Lets many matches at rest share the memory that only a command or a listing needs. */
#include "engine/match.h"

/* A larger block is freed, so that one heavy command does not leave its mark for good. */
enum { MOST_SPARE_BYTES = 1 << 15 };

/* These take the address of any VECTOR. */

static void lend(void *vector, Spare *spare) {
  Spare held;
  memcpy(&held, vector, sizeof held);
  if (!held.items) {
    memcpy(vector, spare, sizeof *spare);
    *spare = (Spare){0};
  }
}

static void take_back(const Match *match, void *vector, size_t item_size, Spare *spare) {
  Spare held;
  memcpy(&held, vector, sizeof held);
  memcpy(vector, &(Spare){0}, sizeof held);
  if (spare->items || held.capacity * item_size > MOST_SPARE_BYTES) {
    ct_release(&match->allocator, held.items);
  } else {
    *spare = (Spare){held.items, 0, held.capacity};
  }
}

void ct_lend_room(Match *match, Room *room) {
  if (match->core.phase == CANTRIP_ASKING) {
    return;
  }
  for (Area area = AREA_STACK; area < AREA_COUNT; area++) {
    lend(&match->areas[area], &room->blocks[ROOM_AREAS + area]);
  }
  for (uint32_t i = 0; i < match->observers.count; i++) {
    lend(&match->observers.items[i].known, &room->blocks[ROOM_OBSERVERS + i]);
  }
  lend(&match->undo, &room->blocks[ROOM_UNDO]);
  lend(&match->moves, &room->blocks[ROOM_MOVES]);
}

void ct_trim_match(Match *match, Room *room) {
  if (match->core.phase == CANTRIP_ASKING) {
    return;
  }
  for (Area area = AREA_STACK; area < AREA_COUNT; area++) {
    ct_release(&match->allocator, match->saved[area].items);
    match->saved[area] = (Words){0};
    if (match->areas[area].count == 0) {
      take_back(match, &match->areas[area], sizeof(Word), &room->blocks[ROOM_AREAS + area]);
    }
  }
  for (uint32_t i = 0; i < match->observers.count; i++) {
    take_back(match, &match->observers.items[i].known, sizeof(Word), &room->blocks[ROOM_OBSERVERS + i]);
  }
  take_back(match, &match->undo, sizeof(Undo), &room->blocks[ROOM_UNDO]);
  take_back(match, &match->moves, sizeof(Move), &room->blocks[ROOM_MOVES]);
  match->legal = match->undo_start = 0;
  match->last_read.field = NULL;
}

void ct_free_room(Room *room, const Allocator *allocator) {
  for (size_t i = 0; i < COUNT_OF(room->blocks); i++) {
    ct_release(allocator, room->blocks[i].items);
  }
}
