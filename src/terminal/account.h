/* Keeps the events that one viewer hears, and tells them: briefly as an account, or in full as a log. */
#ifndef CANTRIP_TERMINAL_ACCOUNT_H
#define CANTRIP_TERMINAL_ACCOUNT_H

#include "terminal/scene.h"

typedef struct {
  json_t *events; /* The viewer numbers its events from 1, so event N is at index N - 1. */
  size_t since;   /* The index of the first event that is still news. */
} Account;

/* Call this before the match starts, for a seat or the spectator. */
void account_listen(Account *account, cantrip_match *match, int viewer);
void account_free(Account *account);
size_t account_length(const Account *account);

/* Each move that is news, with the sum of what it changed. */
void draw_account(Scene *scene, const Account *account);

/* Every event from an index on, under its cause and with its rule. */
void draw_log(Scene *scene, const Account *account, size_t first);

#endif
