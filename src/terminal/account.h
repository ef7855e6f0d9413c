/* Keeps the events that one viewer hears, and tells them: briefly as an account, or in full as a log. */
#ifndef CANTRIP_TERMINAL_ACCOUNT_H
#define CANTRIP_TERMINAL_ACCOUNT_H

#include "terminal/scene.h"

typedef struct {
  json_t *events;
  size_t since; /* The index of the first event that is still news. Indexes count the forgotten events too. */
  size_t forgotten;
  const cantrip_match *timed; /* The match, if it runs in real time. */
  int64_t last_tick;          /* The number of that event. */
} Account;

/* Call this before the match starts, for a seat or the spectator. A timed account keeps only the latest events, and
 * not the ticks, nor the steady changes that they make. */
void account_listen(Account *account, cantrip_match *match, int viewer, bool is_timed);
void account_free(Account *account);
size_t account_length(const Account *account);

/* Each move that is news, with the sum of what it changed. */
void draw_account(Scene *scene, const Account *account);

/* What happened in a timed account from an index on, a line each and with the time: the latest, up to `most`. */
void draw_timeline(Scene *scene, const Account *account, size_t first, size_t most);

/* Every event from an index on, under its cause and with its rule. */
void draw_log(Scene *scene, const Account *account, size_t first);

#endif
