/* Fits one frame of a live game to the screen. */
#ifndef CANTRIP_TERMINAL_FRAME_H
#define CANTRIP_TERMINAL_FRAME_H

#include "terminal/account.h"
#include "terminal/cursor.h"

typedef struct {
  const Account *account; /* NULL for no events. */
  const json_t *keypad;
  size_t first_entry; /* The one that is on key 1. */
  const Cursor *cursor;
  const char *status;
  const char *keys;
  const char *warning; /* Takes the place of the keys, unless it is NULL. */
} Frame;

/* Draws the table, the keypad and the latest events, beside the map if there is one, and below them the status and the
 * keys. Returns false when out of memory. */
bool paint_frame(Scene *scene, const Frame *frame);

#endif
