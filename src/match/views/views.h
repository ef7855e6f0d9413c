/* A typed view, and what it shares with the observers. */
#ifndef CANTRIP_MATCH_VIEWS_VIEWS_H
#define CANTRIP_MATCH_VIEWS_VIEWS_H

#include "match/views/picture.h"

/* What a view that follows its match keeps. */
typedef struct {
  bool is_on;
  bool is_calling; /* Its follower is running. */
  bool is_doomed;  /* And has freed it. */
  bool is_behind;  /* The picture at the end of the latest command could not be made. */
  cantrip_follower follower;
  void *user;
  Picture settled; /* As the latest command left the match, which is where the waiting steps lead. */
  Steps *waiting;  /* A list, from the oldest command's. */
  Steps *latest;
  const Step *next; /* In the first of those. NULL once they have all been taken. */
  Steps *emptied;   /* For the next command to use. */
  size_t tidy_size; /* Of the shown picture's store, when it last held nothing that steps had replaced. */
  StepReport report;
  PairList scratch;

  /* For the command in progress. */
  Steps *steps;
  Picture ahead; /* Where those lead, if `is_ahead`. */
  bool is_ahead;
  bool is_complete; /* That picture is of the command's end. */
  int64_t credit;   /* How many more things may be put in pictures before those are spaced out. */
  uint32_t spacing; /* In events, like the next. */
  uint32_t wait;
} Stream;

struct cantrip_view {
  Match *match; /* NULL once it has been freed. */
  cantrip_view *next;
  Allocator allocator;
  Observer observer; /* It has the viewer, and numbers the events. */
  Picture shown;
  Picture spare;
  MoveList listing; /* It stands in for the match's, which the host may be using. */
  Buffer scratch;
  Store answer;
  Stream stream;
};

typedef cantrip_view View;

/* ---- view.c ---- */

/* Checks a public call's view, as ct_admit does a match. */
cantrip_status ct_admit_view(View *view);

/* A builder for a value that lasts until the next such answer. */
ValueBuilder ct_begin_answer(View *view);

/* The entity or mechanic that has the handle, if the viewer still sees it by that. Otherwise 0. It runs rules. */
uint32_t ct_record_of_handle(const View *view, int handle);

/* Fills the view's spare picture as ct_capture does, within a reading. The emission is NULL between commands. */
void ct_capture_spare(View *view, const Emission *emission);

/* Numbers and indexes it, once it has been paired if it is to be. Returns false when out of memory. */
bool ct_finish_spare(View *view);

/* The picture of the match as it is now, or as it was at the last update. */
static inline const Picture *ct_current_picture(const View *view) {
  return view->stream.is_on ? &view->stream.settled : &view->shown;
}

/* ---- stream.c: each of these is for all the views that follow the match ---- */

void ct_begin_steps(Match *match);
void ct_note_leaving_for_steps(Match *match, uint32_t entity);
void ct_add_event_steps(Match *match, const EventType *type, const Word *fields);

/* Returns false when out of memory. */
bool ct_add_last_steps(Match *match);
void ct_add_undo_steps(Match *match);
void ct_drop_steps(Match *match);
void ct_keep_steps(Match *match);
void ct_call_followers(Match *match);

/* A reading inside a command, which that does not notice. The second returns false after a fault or when out of
 * memory. */
typedef struct {
  Bookmark bookmark;
  Failure failure;
  Trial trial;
} InnerReading;
void ct_begin_inner_reading(Match *match, InnerReading *reading);
bool ct_end_inner_reading(Match *match, const InnerReading *reading);

/* These two are for one view. The first makes the spare picture the settled one, and shows it. */
bool ct_skip_steps(View *view);
void ct_free_stream(View *view);

/* ---- observe.c ---- */

/* For when observers or followers have come or gone. */
void ct_note_watchers(Match *match);

/* Has a counter go on from where its viewer's observer is, if the match has one. Returns false when out of memory. This
 * one is in image/handover.c. */
bool ct_count_as_observer(const Match *match, Observer *counter);

void ct_begin_observing(const Match *match, Observer *observer);
void ct_drop_observed(Observer *observer);

/* An undo takes one of the match's event numbers, in the middle of a chain if a rule is paused. */
void ct_observe_undo(Match *match, Observer *observer);
void ct_observe_leaving(Match *match, Observer *observer, uint32_t entity);
Namer ct_observers_namer(Match *match, const Observer *observer, Buffer *out, cantrip_format format);

/* Returns whether the observer hears the event that is being emitted, and gives it its number and its cause. */
bool ct_observe_event(Match *match, Observer *observer, const EventType *type, const Word *fields,
                      cantrip_event *event);

/* Gives it its type and its rule. Returns the reason that goes with it, or 0. */
Word ct_attribute_event(const Namer *namer, cantrip_event *event, const EventType *type);

/* The fields that the viewer is told, within a trial. Returns how many. */
enum { MAX_HEARD_FIELDS = 2 * MAX_ARGUMENTS };
uint32_t ct_list_heard_fields(const Namer *namer, const EventType *type, const Word *fields, NamedValue *heard);

#endif
