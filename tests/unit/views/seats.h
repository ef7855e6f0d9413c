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

typedef const char *TextOfView(cantrip_view *view, void *user);

/* Makes many positions that share what is shown. Wherever seat 1 has the same view of two, it must get the same text
 * from the function. Returns how many such pairs differed in truth. */
int compare_look_alikes(const cantrip_pack *pack, uint64_t shown, TextOfView *text, void *user);

/* The same for samples of a match that seat 1 could be in. */
int compare_with_samples(cantrip_match *match, TextOfView *text, void *user);

/* The shipped packs, the examples and some others; and a few dozen random moves in any of them. */
extern const char *const PLAYED_PACKS[11];
void play_some(cantrip_match *match, uint64_t *dice);

/* Counts its calls, and refuses the one numbered `failure`. */
typedef struct {
  long calls;
  long live;
  long failure;
} Ration;

cantrip_pack *load_rationed(const char *pattern, Ration *ration);

#endif
