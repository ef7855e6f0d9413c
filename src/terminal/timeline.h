/* Tells the account of a real-time game. */
#ifndef CANTRIP_TERMINAL_TIMELINE_H
#define CANTRIP_TERMINAL_TIMELINE_H

#include "terminal/account.h"

/* What happened in a timed account from an index on, a line each and with the time: the latest, up to `most`. */
void draw_timeline(Scene *scene, const Account *account, size_t first, size_t most);

#endif
