/* What everything drawn is drawn from: a pack's description, one view of a match, and a page.
 *
 * jansson's readers accept NULL and values of the wrong type, so a missing part draws as nothing and needs no check. */
#ifndef CANTRIP_TERMINAL_SCENE_H
#define CANTRIP_TERMINAL_SCENE_H

#include <jansson.h>

#include "base/text.h"
#include "terminal/page.h"

typedef struct {
  Page page;
  json_t *pack;
  json_t *kinds; /* Kinds, cards and mechanics, by id. */
  json_t *view;
  json_t *places;      /* For each visible entity in a zone, by id: {card, holder, zone, cards, first}. */
  const json_t *faces; /* While an account is told: by id, the cards that it names, as they were then. */
  const char *actor;   /* While an event is told: the player who has been named at its start, or NULL. */
  json_t *traces;      /* In a live game, what has just happened to each body. */
  bool is_live;        /* Frames follow each other, so parts keep their heights, and the keypad shows the hand. */
  bool is_in_marks;
  bool is_watched; /* A bot sits in the viewer's seat. */
} Scene;

/* These two return false when out of memory. Close the scene even then. */
bool scene_open(Scene *scene, FILE *out, const char *description);
bool scene_set_view(Scene *scene, const char *view);
void scene_close(Scene *scene);

/* An object's string, or "" if it has none under that key. */
const char *text_at(const json_t *object, const char *key);

/* The element of a list that has this id, or NULL. */
json_t *find_by_id(const json_t *list, const char *id);

/* A declaration's layout hint, or NULL. */
json_t *hint_of(const json_t *declaration, const char *name);

/* The members of a family have names such as "board[red]". */
bool is_in_family(const char *name);
bool is_same_family(const char *name, const char *other);
bool is_player_id(const char *id);

/* The card with this id, as the account being told or else the view has it. NULL if neither does. */
const json_t *scene_card(const Scene *scene, const char *id);

/* The kind of the entity with this id, such as "p1" or "thrust@4". NULL for a hidden one. */
json_t *scene_kind_of(const Scene *scene, const char *id);
json_t *scene_kind_named(const Scene *scene, Span word);
json_t *scene_parent(const Scene *scene, const json_t *kind);

/* The declaration of one of a kind's "fields" or "zones", its own or inherited. */
json_t *scene_member(const Scene *scene, const json_t *kind, const char *list, const char *name);

/* The declaration of the entity's visible field that has the hint, or NULL; and the value of such a field. */
const json_t *scene_hinted_field(const Scene *scene, const json_t *entity, const char *hint);
const json_t *field_value(const json_t *entity, const json_t *field);

/* The entity's @glyph, or "". */
const char *scene_glyph(const Scene *scene, const json_t *entity);

/* The declaration of a zone that is named as in "p1.hand". */
json_t *scene_zone(const Scene *scene, const char *name);

/* Ticks a second, or 0 if the pack is not a real-time one. */
json_int_t scene_tick_rate(const Scene *scene);

/* ---- values.c ---- */

/* A declaration's @label or its id. The label of a family stands for the part before the index. */
void write_label(Scene *scene, const json_t *declaration, const char *name);
void write_family(Scene *scene, const json_t *declaration, const char *name);
void write_index(Scene *scene, const char *name);

/* A value from a view or an event, with cards by their names. `type` is as in the description, or "" if unknown. */
void write_value(Scene *scene, const json_t *value, const char *type);

/* A field's value, divided by its @scale. A timer is in seconds. */
void write_field_value(Scene *scene, const json_t *field, const json_t *value);

/* As write_value, for a string, which may name an entity, a zone, a hidden card or a member of an enum. */
void write_reference(Scene *scene, const char *id, const char *type);

/* A number of hidden cards that share a back, which the engine writes as "?", "?age=3" or "p2.hand?age=3". */
void write_backs(Scene *scene, const char *id, size_t count);

/* Writes the text of a @says hint up to the next "{name}" that is one of the declaration's fields. Returns that field's
 * index, with `text` moved past it, or -1 at the end. */
int write_up_to_field(Scene *scene, const json_t *declaration, const char **text);

/* Text that the engine wrote, such as a prompt, with the names of cards in place of their handles. */
void write_prose(Scene *scene, const char *text);

#endif
