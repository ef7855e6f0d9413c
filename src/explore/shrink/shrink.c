/* Shrinks a finding until no pass can make it smaller, and then plays it once more for the report. */
#include "explore/shrink/shrink.h"
#include "journal/journal.h"

/* Work is counted in probes and bytes, which unlike time are the same on every run. Further sightings are shrunk only
 * if cheap. */
#define WORK ((uint64_t)4000000000)
enum { WORK_OF_A_TRIAL = 4000, WORK_OF_A_COMMAND = 100, SPARE_WORK = 50000000, MAX_ADDED_ANSWERS = 32 };

/* Stopping is the plainest answer, and then the first. */
static cantrip_status answer_plainly(Referee *referee) {
  cantrip_status status = CANTRIP_OK;
  for (int i = 0;
       i < MAX_ADDED_ANSWERS && status == CANTRIP_OK && cantrip_match_phase(referee->match) == CANTRIP_ASKING; i++) {
    Move move = referee->moves.items[0];
    for (uint32_t at = 0; at < referee->moves.count; at++) {
      move = referee->moves.items[at].kind == MOVE_DONE ? referee->moves.items[at] : move;
    }
    status = ct_referee_play(referee, &move);
  }
  return status;
}

static cantrip_status play_command(Referee *referee, const char *command) {
  Match *match = referee->match;
  Span rest = ct_span(command);
  Move move;
  ct_next_word(&rest);
  cantrip_status status = ct_is_one_of(ct_next_word(&rest), "answer resign") ? CANTRIP_OK : answer_plainly(referee);
  if (status != CANTRIP_OK) {
    return status;
  }
  ct_admit(match, CANTRIP_HOST, true);
  status = ct_read_move(match, CANTRIP_HOST, command, &move);
  if (status != CANTRIP_OK || move.kind != MOVE_TICK) {
    return status == CANTRIP_NO_MEMORY ? status : status ? CANTRIP_OK : ct_referee_play(referee, &move);
  }
  Word ticks = move.arguments[0];
  for (move.arguments[0] = 1; ticks > 0 && status == CANTRIP_OK && cantrip_match_phase(match) == CANTRIP_PLAYING;
       ticks--) {
    status = ct_referee_play(referee, &move);
  }
  return status;
}

cantrip_status ct_play_script(Referee *referee, const Script *script) {
  cantrip_status status = script->commands.failed ? CANTRIP_NO_MEMORY : ct_referee_start(referee, &script->start);
  EACH_TEXT(command, &script->commands) {
    status = status ? status : play_command(referee, command);
  }
  if (status == CANTRIP_OK && referee->focus && referee->focus->property == PROPERTY_REPLAY) {
    return ct_check_replay(referee);
  }
  /* A leak can show in a question, which then needs no answer. */
  if (status == CANTRIP_OK && referee->focus && referee->focus->property == PROPERTY_LEAK &&
      referee->passage.has_start && cantrip_match_phase(referee->match) == CANTRIP_ASKING) {
    status = ct_check_leaks(referee);
  }
  return status ? status : answer_plainly(referee);
}

/* A start that is broken already shows nothing, and is no valid position. */
bool ct_fails_alike(Shrinker *shrinker, uint64_t most) {
  Referee *referee = shrinker->referee;
  shrinker->is_stopped |= shrinker->failed || !shrinker->work_left || ct_is_interrupted(referee);
  if (shrinker->is_stopped) {
    return false;
  }
  cantrip_status status = ct_play_script(referee, &shrinker->candidate);
  uint64_t work =
      WORK_OF_A_TRIAL + WORK_OF_A_COMMAND * referee->length + referee->tracks.probes + shrinker->candidate.start.count;
  shrinker->work_left -= work < shrinker->work_left ? work : shrinker->work_left;
  shrinker->failed |= status == CANTRIP_NO_MEMORY;
  shrinker->is_stopped |= ct_is_interrupted(referee);
  return status == CANTRIP_FAILED && referee->verdict.key == shrinker->finding->verdict.key &&
         referee->length <= most &&
         (referee->length > 0 || !shrinker->sighting->length || referee->verdict.is_in_state);
}

bool ct_try_candidate(Shrinker *shrinker, uint64_t most) {
  if (!ct_fails_alike(shrinker, most)) {
    return false;
  }
  SWAP(Script, shrinker->referee->script, shrinker->sighting->script);
  shrinker->has_shrunk = true;
  return true;
}

static void run_passes(Shrinker *shrinker) {
  ct_skip_ahead(shrinker, false);
  ct_shrink_commands(shrinker);
  ct_shrink_position(shrinker);
  ct_rotate_seats(shrinker);
  ct_simplify_choices(shrinker);
  do {
    shrinker->has_shrunk = false;
    ct_skip_ahead(shrinker, true);
    ct_shrink_commands(shrinker);
    ct_shrink_position(shrinker);
  } while (shrinker->has_shrunk && !shrinker->is_stopped && !shrinker->is_coarse);
}

static Span span_of(const Buffer *text) {
  return (Span){text->items, text->count};
}

/* A journal opens at the event that did the harm or, where none is to blame, at the last that bears on the failure. A
 * fault's events are undone, so there it opens at the end. */
static cantrip_status write_excerpt_and_journal(Referee *referee, Finding *finding, bool is_alike) {
  const Verdict *verdict = &finding->verdict;
  Word last = ct_write_excerpt_of(referee, verdict, &finding->trace);
  RecordedFinding recorded = {.property = ct_span(verdict->name),
                              .event = is_alike && !ct_is_a_fault(verdict) ? last : 0,
                              .message = span_of(&verdict->message)};
  bool has_memory = !finding->trace.failed;
  for (int side = 0; side < 2 && is_alike && verdict->property == PROPERTY_LEAK; side++) {
    recorded.worlds[side] = span_of(&referee->worlds[side]);
    has_memory &= !referee->worlds[side].failed;
  }
  if (!has_memory || ct_write_journal(referee->explorer, &finding->sightings[0].script, &finding->journal)) {
    return CANTRIP_NO_MEMORY;
  }
  ct_record_finding(&finding->journal, &recorded);
  return finding->journal.failed ? CANTRIP_NO_MEMORY : CANTRIP_OK;
}

static cantrip_status tell(Referee *referee, Finding *finding) {
  referee->telling = finding;
  finding->rules.count = finding->cancelled.count = 0;
  ct_buffer_cut(&finding->trace, 0);
  ct_begin_excerpt(referee);
  referee->interruption = (Interruption){0};
  referee->unchecked = ct_script_length(&finding->sightings[0].script);
  cantrip_status status = ct_play_script(referee, &finding->sightings[0].script);
  referee->unchecked = 0;
  referee->telling = NULL;
  bool is_alike = status == CANTRIP_FAILED && referee->verdict.key == finding->verdict.key;
  finding->is_minimal &= is_alike;
  if (status == CANTRIP_NO_MEMORY || finding->shown.failed ||
      (is_alike && !ct_verdict_copy(&finding->verdict, &referee->verdict))) {
    return CANTRIP_NO_MEMORY;
  }
  return write_excerpt_and_journal(referee, finding, is_alike);
}

/* Commands count for most, and then the words of the position. */
static uint64_t size_of(const Script *script) {
  enum { WORDS_OF_A_COMMAND = 3 };
  uint64_t size = WORDS_OF_A_COMMAND * ct_script_length(script);
  for (Span rest = {script->start.items, script->start.count}; rest.length && ct_next_word(&rest).length;) {
    size++;
  }
  return size;
}

static void shrink_sightings(Shrinker *shrinker) {
  Finding *finding = shrinker->finding;
  for (uint32_t i = 0; i < finding->games && i < MAX_SIGHTINGS && WORK - shrinker->work_left < SPARE_WORK; i++) {
    shrinker->sighting = &finding->sightings[i];
    run_passes(shrinker);
    if (i == 0 ||
        (!shrinker->is_stopped && size_of(&shrinker->sighting->script) < size_of(&finding->sightings[0].script))) {
      SWAP(Sighting, *shrinker->sighting, finding->sightings[0]);
      finding->is_minimal = !shrinker->is_stopped && !shrinker->is_coarse;
    }
  }
  shrinker->sighting = &finding->sightings[0];
}

cantrip_status ct_shrink(Referee *referee, Finding *finding, Interruption interruption) {
  Buffer empty = {.allocator = referee->allocator};
  Shrinker shrinker = {.referee = referee, .finding = finding, .candidate = {empty, empty}, .work_left = WORK};
  referee->focus = &finding->verdict;
  referee->interruption = interruption;
  referee->random = 0;
  shrink_sightings(&shrinker);
  ct_drop_numbers(&shrinker);
  cantrip_status status = shrinker.failed ? CANTRIP_NO_MEMORY : tell(referee, finding);
  finding->is_told = status == CANTRIP_OK;
  referee->focus = NULL;
  ct_script_free(&shrinker.candidate);
  return status;
}
