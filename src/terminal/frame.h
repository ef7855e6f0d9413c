/* Fits one frame of a live game to the screen. */
#ifndef CANTRIP_TERMINAL_FRAME_H
#define CANTRIP_TERMINAL_FRAME_H

#include "terminal/account.h"

typedef struct {
  const Account *account;
  const json_t *keypad;
  size_t first_entry; /* The one that is on key 1. */
  const char *status;
  const char *keys;
} Frame;

/* Draws the table, the keypad, the latest events, the status and the keys. Returns false when out of memory. */
bool paint_frame(Scene *scene, const Frame *frame);

#endif
