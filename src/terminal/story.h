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

/* The declaration of the field that a `changed` event is about. */
const json_t *changed_field(const Scene *scene, const json_t *event);

/* Whether the zone in that field of the event is hinted @hidden. */
bool is_hidden_zone(const Scene *scene, const json_t *event, const char *key);

/* Writes the move and its clauses, and forgets them. */
void tell_story(Story *story);

/* The declaration of the event or of its action, and the text of its @says or NULL. */
const json_t *declaration_of(const Scene *scene, const json_t *event);
const char *saying_of(const Scene *scene, const json_t *event);

/* Whether a hint keeps it out of the account. */
bool is_untold(const json_t *declaration);

/* These write one event, where a card went, and why an action was stopped. */
void write_event(Scene *scene, const json_t *event, const json_t *action);
void write_route(Story *story, const json_t *event);
void write_refusal(Story *story, const json_t *event, const json_t *action);

#endif
