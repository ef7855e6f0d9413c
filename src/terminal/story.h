/* Tells an account in words, a move at a time. */
#ifndef CANTRIP_TERMINAL_STORY_H
#define CANTRIP_TERMINAL_STORY_H

#include "terminal/account.h"

/* One move and all that followed from it. */
typedef struct {
  Scene *scene;
  const Account *account;
  const json_t *attempt; /* NULL if the viewer did not hear the move, or has been told of it already. */
  json_t *clauses;       /* Copies of events, with later events merged into them. */
} Story;

/* Each move that is news, with the sum of what it changed. */
void draw_account(Scene *scene, const Account *account);

/* Whether the story's move names the entity. */
bool is_subject(const Story *story, const char *id);
bool is_marker(const json_t *event);

/* These write one event, where a card went, and why an action was stopped. */
void write_event(Scene *scene, const json_t *event, const json_t *action);
void write_route(Story *story, const json_t *event);
void write_refusal(Story *story, const json_t *event, const json_t *action);

#endif
