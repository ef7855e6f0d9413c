/* A presenter's state, and what the files of this folder ask of one another. */
#ifndef CANTRIP_PRESENT_PRESENTER_H
#define CANTRIP_PRESENT_PRESENTER_H

#include "base/buffer.h"
#include "base/text.h"
#include "present/present.h"

struct Presenter {
  json_t *pack;
  PresentStyle style;
  json_t *view;
  json_t *places;        /* For each visible entity in a zone, by id: {card, holder, zone, cards, first}. */
  json_t *former_places; /* Those of the view before. */
  json_t *origins;       /* By action and argument: the place that its legal moves take cards from, or true. */

  Buffer text;         /* The words that are being written. */
  const json_t *faces; /* While an account is told: by id, the cards that it names, as they were then. */
  const char *actor;   /* While an event is told: the player who has been named at its start, or NULL. */
  bool is_in_marks;
  bool omits_points;

  json_t *events;
  size_t forgotten;
  size_t rest;       /* The count of events when no rule was last paused. No later event has its cause before there. */
  int64_t last_tick; /* The number of that event. */
  cantrip_match *match;
  int viewer;
  uint64_t seen_at; /* The checksum of the match when a view was last taken from it. */
};

/* ---- pack.c ---- */

/* A declaration's layout hint, or NULL. */
json_t *hint_of(const json_t *declaration, const char *name);

/* What present_read_pack has worked out: "kinds", "actions" and "events" by id, the zones that rules are "listening"
 * from, the "map", the "lane", the "carried" fields, and whether the pack "has marks", "has shapes" and "has news". */
json_t *pack_index(const Presenter *presenter, const char *name);

/* Ticks a second, or 0 if the pack is not a real-time one. */
json_int_t tick_rate(const Presenter *presenter);

/* The members of a family have names such as "board[red]". */
bool is_in_family(const char *name);
bool is_player_id(const char *id);

/* The kind of what an id names, such as "p1", "thrust" or "thrust@4". NULL for a hidden card. The mechanic that
 * carries a lent definition gives that definition. */
json_t *kind_of(const Presenter *presenter, const char *id);

/* The declarations of a kind's field, its own or inherited, and of a zone that is named as in "p1.hand". */
json_t *field_of(const json_t *kind, const char *name);
json_t *zone_named(const Presenter *presenter, const char *name);

/* A field with a mark is a stored @badge, such as a rank: it tells a card from others of its name. */
bool is_mark(const json_t *field);

/* ---- view.c ---- */

/* The card with this id, as the account being told or else the view has it. NULL if neither does. */
const json_t *find_card(const Presenter *presenter, const char *id);

json_t *fields_of(const json_t *entity_or_event);
const char *field_text(const json_t *entity_or_event, const char *name);
json_t *field_value(const json_t *entity_or_event, const json_t *field);

/* The declaration of the entity's visible field that has the hint, and the value of that field. NULL if it has none. */
const json_t *hinted_field(const Presenter *presenter, const json_t *entity, const char *hint);
json_t *hinted_value(const Presenter *presenter, const json_t *entity, const char *hint);

/* The seat that the table is seen from: the viewer's, or else the first. */
json_int_t viewing_side(const Presenter *presenter);
json_t *player_in(const Presenter *presenter, json_int_t seat);

/* These give an object a key, unless the value is NULL or false. The first takes the value over. */
void put_new(json_t *object, const char *key, json_t *value);
void put_flag(json_t *object, const char *key, bool value);

/* ---- words.c: each `write_` adds to the presenter's text ---- */

void write_text(Presenter *presenter, const char *text);

/* Takes what has been written since the text had that length back, as a JSON string. */
json_t *take_text(Presenter *presenter, uint32_t start);

/* A name from the rules, such as "board[red]", as words. */
void write_spaced(Buffer *out, Span name);

/* A declaration's label, or with NULL the name as words. */
void write_label(Presenter *presenter, const json_t *declaration, const char *name);

/* A value from a view or an event, with cards by their names. `type` is as in the description, or "" if unknown. */
void write_value(Presenter *presenter, const json_t *value, const char *type);

/* A field's value, divided by its @scale. A timer is in seconds. */
void write_field_value(Presenter *presenter, const json_t *field, const json_t *value);

/* The name that an id stands for, without its side, its shape or its marks. */
void write_name(Presenter *presenter, const char *id);

/* As write_value, for a string, which may name an entity, a zone, a hidden card or a member of an enum. */
void write_reference(Presenter *presenter, const char *id, const char *type);

/* A number of hidden cards that share a back, which the engine writes as "?", "?age=3" or "p2.hand?age=3". */
void write_backs(Presenter *presenter, const char *id, size_t count);

/* Writes the text of a @says hint up to the next "{name}" that is one of the declaration's fields. Returns that field's
 * index, with `text` moved past it, or -1 at the end. */
int write_up_to_field(Presenter *presenter, const json_t *declaration, const char **text);

void write_prose(Presenter *presenter, const char *text);

/* What write_field_value, write_reference and write_prose would write, as new strings. */
json_t *word_field_value(Presenter *presenter, const json_t *field, const json_t *value);
json_t *word_reference(Presenter *presenter, const char *id);
json_t *word_prose(Presenter *presenter, const char *text);
json_t *word_items(Presenter *presenter, const json_t *field, const json_t *list); /* An array of such strings. */

/* ---- The parts of the table, each as new JSON: card.c, zone.c, body.c and moves.c ---- */

bool is_blank(const json_t *value);
json_t *make_card(Presenter *presenter, const json_t *entity);
json_t *make_back(Presenter *presenter, const json_t *entity, const json_t *zone);
json_t *make_mechanics(Presenter *presenter, const json_t *entity);
json_t *make_zones(Presenter *presenter, const json_t *holder);
json_t *make_body(Presenter *presenter, const json_t *entity, bool is_on_lane);
json_t *make_map(const json_t *pack);
json_t *make_moves(Presenter *presenter, const char *list);

/* An object with the declaration's id and label, and its family and index if it has them. */
json_t *make_labelled(const json_t *declaration);

/* Whether the pack has a map, and the viewer sees a point of the entity's that is hinted @position. */
bool is_body(const Presenter *presenter, const json_t *entity);

/* Writes a card's marks as " (queen, hearts)", or as the bare words that a player would type. */
void write_marks(Presenter *presenter, const json_t *card, bool is_bracketed);

/* The name and the marks, or the handle and the state too if it takes those to tell the card from another. */
void write_card_distinctly(Presenter *presenter, const json_t *entity);

/* ---- events.c ---- */

bool is_type(const json_t *event, const char *type);
bool is_caused_by(const json_t *event, const json_t *cause);

/* The mechanic that the event attaches or detaches, if it makes its bearer become something. Otherwise NULL. */
const json_t *shape_of(const Presenter *presenter, const json_t *event);

/* The player whose resignation the event is, or NULL. */
const char *resigner_of(const Presenter *presenter, const json_t *event);

/* Whether it tells of a command that is no move: a resignation or an undo. */
bool is_other_command(const Presenter *presenter, const json_t *event);

/* The declaration of the event or of its action, and the text of its @says or NULL. */
const json_t *declaration_of(const Presenter *presenter, const json_t *event);
const char *saying_of(const Presenter *presenter, const json_t *event);

/* Whether a hint keeps it out of the account. */
bool is_untold(const json_t *declaration);

/* An event that names at most a player, such as the start of a turn, says nothing that the table does not. */
bool is_marker(const json_t *event);

/* The action whose event this is, where the event is named "on_", the action and the suffix. */
const json_t *action_of(const Presenter *presenter, const json_t *event, const char *suffix);

/* If the event at the index is an attempt that succeeded, the event that says so. */
const json_t *outcome_of(const Presenter *presenter, size_t index);

/* Whether the event's cause is among those from the index on. */
bool has_cause_since(const Presenter *presenter, const json_t *event, size_t first);

/* ---- The account: story.c, clauses.c, sentence.c and timeline.c ---- */

/* One move and all that followed from it. */
typedef struct {
  Presenter *presenter;
  const json_t *attempt; /* NULL if the viewer did not hear the move, or has been told of it already. */
  json_t *clauses;       /* Copies of events, with later events merged into them. */
  json_t *gathered;      /* The same while they are being merged, by the card or the field that each is about. */
  json_t *implied;       /* The move's own cards that have left their places, as keys. */
} Story;

/* Whether the story's move names the entity. */
bool is_subject(const Story *story, const char *id);

/* The declaration of the field that a `changed` event is about. */
const json_t *changed_field(const Presenter *presenter, const json_t *event);

/* Whether the zone in that field of the event has the hint. */
bool has_zone_hint(const Presenter *presenter, const json_t *event, const char *key, const char *hint);

/* The entry for a story, or NULL if there is nothing to tell. */
json_t *make_entry(Story *story, json_int_t seq);
json_t *make_timeline(Presenter *presenter, size_t first, size_t most);

/* Takes the text over. */
void add_clause(const Presenter *presenter, json_t *entry, const json_t *event, json_t *text);

/* Whether it is the engine's `ordered`, and not an event of the pack's by that name. */
bool is_pick(const Presenter *presenter, const json_t *event);

/* These write one event, where a card went, and why an action was stopped. */
void write_event(Presenter *presenter, const json_t *event);
void write_route(Story *story, const json_t *event);
void write_refusal(Story *story, const json_t *event);

#endif
