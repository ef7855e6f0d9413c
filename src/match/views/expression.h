/* What prepared expressions and tooltips share: running pure code on what one seat can see. */
#ifndef CANTRIP_MATCH_VIEWS_EXPRESSION_H
#define CANTRIP_MATCH_VIEWS_EXPRESSION_H

#include "match/views/shown.h"
#include "match/views/value.h"

enum { REMEMBERED_SIGHTS = 64, SHOWN_VALUE_BUCKETS = 32 };

/* A modified value as the view shows it. Each is asked for once, since one on a cycle is costly and never cached. */
typedef struct ShownValue {
  struct ShownValue *next;
  const Field *field;
  uint32_t record;
  bool is_compared; /* For tooltips, with the next: whether the modifiers that the viewer sees give this value. */
  bool is_accounted_for;
  Word value;
} ShownValue;

/* Looks at the match for a seat or a spectator, within a reading. A look that the view cannot answer is a fault, with
 * `is_refused` set. No answer, refusal or step spent depends on anything that the view lacks. */
typedef struct SeatReader SeatReader;
struct SeatReader {
  Stepper stepper;
  Namer namer;
  const Pack *pack; /* The match's own. */
  bool is_refused;

  /* For tooltips. The first may put another value in place of a modified one that the view shows. The second has a bit,
   * by its id modulo 64, for each field whose value so far is not known. */
  Word (*reread)(SeatReader *reader, ShownValue *shown);
  uint64_t unsure_fields;

  bool is_supposing; /* A `seen if` is being tried, to learn whether anything could be hidden. */
  bool has_used_place;
  const char *inexact_zone;         /* The latest of which only the least possible size is known. */
  uint32_t seen[REMEMBERED_SIGHTS]; /* Some entities that the viewer has been found to see. */
  ShownValue *shown[SHOWN_VALUE_BUCKETS];
  Store *store; /* Holds those. */
};

static inline Word ct_player_of_viewer(const Match *match, int viewer) {
  return viewer > 0 ? ct_player(match, (uint32_t)viewer) : 0;
}

/* ---- expression_looks.c ---- */

/* Between these two, the reader runs all pure code. */
void ct_begin_as_seat(SeatReader *reader, Match *match, int viewer, Store *store);
void ct_end_as_seat(SeatReader *reader);

/* ---- expression_sight.c ---- */

/* Between these two, a new reading can run as if it were the outermost. */
typedef struct {
  Working working;
  Word memo;
  int nesting;
} Aside;

Aside ct_set_reading_aside(Match *match);
void ct_take_up_reading(Match *match, const Aside *aside);

/* Between these two, rules run on the whole match, as they do for a view. So their steps and the words of their faults
 * are kept back, and only what a view shows may be taken from them. */
typedef struct {
  Aside aside;
  int32_t steps_left;
  bool was_quiet;
  bool had_stopped;
} Question;

Question ct_begin_question(SeatReader *reader);
void ct_end_question(SeatReader *reader, const Question *question);

bool ct_reader_sees(SeatReader *reader, uint32_t entity);
bool ct_reader_sees_rule(SeatReader *reader, uint32_t record);
bool ct_reader_sees_field(SeatReader *reader, uint32_t record, const Field *field);

/* For a field that the viewer sees. Returns NULL if the reading has stopped. */
ShownValue *ct_reader_value(SeatReader *reader, uint32_t record, const Field *field);

/* Whether the entity could bear such a mechanic unseen, for all that the viewer can tell. */
bool ct_could_hide_mechanic(SeatReader *reader, uint32_t entity, const Kind *mechanic);

/* The entities that the viewer knows a zone to start with, in the order of its view. */
typedef struct {
  Word list;
  bool is_whole;
} KnownContents;

KnownContents ct_known_contents(SeatReader *reader, Word zone);

/* ---- expression.c ---- */

/* As cantrip_expression_compile, but the name `viewer` can be left to the pack. */
cantrip_status ct_compile_prepared(cantrip_expression *expression, const char *text, const char *subject,
                                   bool has_viewer);

/* Within a reading. It passes the value on while its lists last. */
void ct_run_as_host(Match *match, const cantrip_expression *expression, ValueUser use, void *user);

#endif
