/* What the tests of tooltips and of prepared expressions share. */
#ifndef CANTRIP_TESTS_VIEWS_SEATS_H
#define CANTRIP_TESTS_VIEWS_SEATS_H

#include "../support.h"
#include "match/views/views.h"

#define VEILED "tests/unit/packs/veiled.rules"

/* These two must be freed. */
cantrip_view *open_view(cantrip_match *match, int viewer);
cantrip_expression *prepare(const cantrip_pack *pack, const char *text, const char *subject);

/* All of a value as JSON, and a short form for people, in which an entity is its definition. */
const char *typed_text(const cantrip_value *value);
const char *brief_text(const cantrip_value *value);
const cantrip_value *member_of(const cantrip_value *value, const char *key);

/* The handle of the first entity in the view that has the definition, or of "game", "p1" or "p2". */
int handle_named(const cantrip_view *view, const char *name);

/* A position of the veiled pack. The first number decides what seat 1 can see, and the second the rest. */
const char *veiled_position(uint64_t shown, uint64_t hidden);

/* Makes many positions that share what is shown. Wherever seat 1 has the same view of two, it must get the same text
 * from the function. Returns how many such pairs differed in truth. */
int compare_look_alikes(const cantrip_pack *pack, uint64_t shown, const char *(*text)(cantrip_view *view, void *user),
                        void *user);

/* Counts its calls, and refuses the one numbered `failure`. */
typedef struct {
  long calls;
  long live;
  long failure;
} Ration;

cantrip_pack *load_rationed(const char *pattern, Ration *ration);

#endif
