/* A picture is one viewer's whole view at one moment, as a tree of things. A step is one change to a picture.
 *
 * Steps are worked out from two pictures and the event between them, and never from the match. So they cannot tell the
 * viewer anything that the pictures do not. */
#ifndef CANTRIP_MATCH_VIEWS_PICTURE_H
#define CANTRIP_MATCH_VIEWS_PICTURE_H

#include "match/views/value.h"

/* The root, an entity, a back or a mechanic. Its handle is its value's integer. */
struct ViewThing {
  Value value;
  ViewThing *holder;
  Value *zone;        /* The holder's member that it lies in. */
  ViewThing *partner; /* The same thing in the picture that this one is being compared with. */
  Word id;            /* Of its record. 0 for a back. Steps do not keep it up, nor the next. */
  uint32_t place;     /* In its zone. */
  bool stays;         /* It is where its partner was, among the others that stay. */
};

/* A view numbers what has no handle in the match, from here down. */
enum { FIRST_OWN_HANDLE = -100 };

static inline bool ct_is_own_handle(int64_t handle) {
  return handle <= FIRST_OWN_HANDLE;
}

typedef VECTOR(Pair) PairList;

typedef struct {
  Store store;
  ViewThing *root;
  VECTOR(ViewThing *) things; /* Each comes after its holder. Steps do not keep it up. */
  VECTOR(ViewThing *) index;  /* A hash table by handle, whose count is its size. */
  uint32_t indexed;
  int next_handle;
  PairList loose; /* The id and the handle of each card that the view has numbered, sorted. Steps do not keep it up. */
  bool has_loose_handle;
} Picture;

/* An event that is being emitted, with the viewer's last picture, and that from the end of the last command. */
typedef struct Emission {
  const EventType *type;
  const Word *fields;
  const Picture *before;
  const Picture *settled;
} Emission;

static inline bool ct_are_same_texts(const Value *a, const Value *b) {
  return a->text == b->text || (a->text && b->text && ct_same(a->text, b->text));
}

/* ---- picture.c. Those that return a bool give false when out of memory. ---- */

void ct_init_picture(Picture *picture, const Allocator *allocator);
void ct_free_picture(Picture *picture);
void ct_clear_picture(Picture *picture);
void ct_swap_pictures(Picture *a, Picture *b);

/* Returns a new thing at the end of the zone, which must have room; or the root, given no zone; or NULL. */
ViewThing *ct_add_thing(Picture *picture, ViewThing *holder, Value *zone);
bool ct_reserve_zone(Store *store, Value *zone, uint32_t room);

/* Copies a thing's tree into an empty picture, without indexing it. */
bool ct_copy_things(Picture *to, const ViewThing *root);

/* Numbers the things that have no handle, with their partners' where they can, and indexes all. */
bool ct_index_picture(Picture *picture);
bool ct_reserve_index(Picture *picture, uint32_t more);
void ct_index_thing(Picture *picture, ViewThing *thing);
void ct_unindex_thing(Picture *picture, const ViewThing *thing);
ViewThing *ct_find_thing(const Picture *picture, int64_t handle);
ViewThing *ct_find_loose(const Picture *picture, Word id);

/* Gives the picture's handles to a value's references to cards that have none in the match. */
void ct_number_loose_handles(const Picture *picture, const Match *match, Value *value);

/* The holder's zone with the same name as another, or NULL. */
Value *ct_like_zone(const ViewThing *holder, const Value *zone);

/* ---- capture.c, within a reading ---- */

/* Fills an empty picture. In the middle of a command the phase, the choices and the moves stay as in the settled one,
 * which must outlast this. */
void ct_capture(ValueBuilder *builder, Picture *picture);
void ct_capture_event(ValueBuilder *builder, Value *value, cantrip_event *event, const EventType *type,
                      const Word *fields);

/* In vouch.c, for a builder's namer in the middle of a command. */
bool ct_vouch(const Namer *namer, uint32_t record, const Field *field);

/* ---- pairing.c ---- */

/* What a `moved` or a `shuffled` tells the viewer. Each part may be NULL. The zones are those of the newer picture. */
typedef struct {
  bool is_move;
  ViewThing *before; /* The entity that has moved, in each picture in which it is seen. */
  ViewThing *after;
  ViewThing *from_holder;
  Value *from;
  Value *to;
  Value *shuffled;
} Clue;

/* Sets the partners of both pictures' things, and which stay. Returns false when out of memory. */
bool ct_pair_things(Picture *old, Picture *next, const Clue *clue, PairList *scratch);

/* Whether they have the same definition and the same members, whatever their values. */
bool ct_have_same_face(const ViewThing *a, const ViewThing *b);

/* ---- steps.c and apply.c ---- */

typedef struct Step {
  struct Step *next;
  cantrip_step sort;
  int handle;
  int old_handle;
  int holder;            /* Of the zone that it goes to. */
  int follows;           /* What it comes after in that zone, or 0. */
  uint32_t member;       /* The place of that zone in its holder, or of the field that has changed. */
  Value *value;          /* The event, the face or the field. */
  const ViewThing *root; /* For a reset. */
} Step;

/* The steps of one command. */
typedef struct Steps {
  struct Steps *next;
  Store store;
  Step *first;
  Step *last;
} Steps;

/* NULL when out of memory. */
Step *ct_add_step(Steps *steps, cantrip_step sort, int handle);
void ct_clear_steps(Steps *steps);

/* Adds those that lead from one picture to another, which have been paired. Returns false when out of memory. */
bool ct_find_steps(Steps *steps, const Picture *old, const Picture *next);

/* A step as the host is given it. */
typedef struct {
  Value record;
  Value members[6];
} StepReport;

/* Returns false, with the picture as it was, when out of memory. The report lasts as long as the step and the picture's
 * store do. A reset is made in the spare picture, and the two are then swapped. */
bool ct_apply_step(Picture *picture, Picture *spare, const Step *step, StepReport *report);

/* Replaces a picture with a copy of a tree, by way of the spare. */
bool ct_redraw(Picture *picture, Picture *spare, const ViewThing *root);

#endif
