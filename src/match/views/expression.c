/* Compiles an expression once for a pack, and works it out on any of that pack's matches. */
#include "match/views/expression.h"
#include "compile/compile.h"
#include "match/views/views.h"

struct cantrip_expression {
  const Pack *pack;
  Pack extended;          /* The pack, with any lists and texts that the expression adds. Its arena holds the rest. */
  const Routine *routine; /* NULL until it has compiled. */
  const Instruction *code;
  CodePlaces places;
  Buffer message;
};

/* The routine's parameters. */
enum { PARAMETER_VIEWER, PARAMETER_SUBJECT };

cantrip_expression *cantrip_expression_new(const cantrip_pack *pack) {
  bool is_loaded = pack && pack->state == PACK_LOADED;
  cantrip_expression *expression = is_loaded ? ct_allocate(&pack->arena.allocator, sizeof *expression) : NULL;
  if (expression) {
    expression->pack = pack;
    ct_arena_init(&expression->extended.arena, &pack->arena.allocator);
    ct_buffer_init(&expression->message, &pack->arena.allocator);
  }
  return expression;
}

void cantrip_expression_free(cantrip_expression *expression) {
  if (expression) {
    Allocator allocator = expression->extended.arena.allocator;
    ct_arena_free(&expression->extended.arena);
    ct_buffer_free(&expression->message);
    ct_release(&allocator, expression);
  }
}

const char *cantrip_expression_message(const cantrip_expression *expression) {
  return !expression ? "" : expression->message.failed ? "out of memory" : ct_buffer_text(&expression->message);
}

static cantrip_status compile(cantrip_expression *expression, const Lone *lone) {
  Pack *extended = &expression->extended;
  if (strlen(lone->text) > MAX_SOURCE_SIZE || (lone->subject && strlen(lone->subject) > MAX_SOURCE_SIZE)) {
    ct_write_format(&expression->message, "an expression can be at most %d MiB", MAX_SOURCE_SIZE >> 20);
    return CANTRIP_INVALID;
  }
  expression->routine = ct_compile_lone(expression->pack, lone, extended);
  expression->message.failed |= extended->arena.failed;
  if (!expression->routine && !extended->arena.failed) {
    ct_write_diagnostics(&expression->message, &extended->diagnostics, CANTRIP_TEXT);
  }
  expression->code = extended->code.items;
  expression->places = extended->places;
  extended->code = expression->pack->code;
  extended->places = expression->pack->places;
  return expression->routine ? CANTRIP_OK : CANTRIP_INVALID;
}

cantrip_status ct_compile_prepared(cantrip_expression *expression, const char *text, const char *subject,
                                   bool has_viewer) {
  ct_buffer_cut(&expression->message, 0);
  ct_arena_free(&expression->extended.arena);
  expression->routine = NULL;
  cantrip_status status = compile(expression, &(Lone){text, LONE_VALUE, true, has_viewer, subject});
  return expression->message.failed ? CANTRIP_NO_MEMORY : status;
}

cantrip_status cantrip_expression_compile(cantrip_expression *expression, const char *text, const char *subject) {
  return expression && text ? ct_compile_prepared(expression, text, subject && *subject ? subject : NULL, true)
                            : CANTRIP_MISUSE;
}

/* Native code has only the pack's own lists, so it cannot be given others. */
static bool adds_constants(const cantrip_expression *expression) {
  return expression->extended.pool.count != expression->pack->pool.count ||
         expression->extended.messages.count != expression->pack->messages.count;
}

/* Until the caller puts the match's own pack back, the value may need another. */
static Word run_prepared(Match *match, const cantrip_expression *expression, int viewer, uint32_t subject, Store *store,
                         bool *is_refused) {
  const Routine *routine = expression->routine;
  Word arguments[] = {[PARAMETER_VIEWER] = ct_player_of_viewer(match, viewer), [PARAMETER_SUBJECT] = subject};
  StepCall call = {expression->code, routine->entry, &expression->places, arguments, routine->parameters.count, 0};
  Word value = 0;
  match->pack = adds_constants(expression) ? &expression->extended : expression->pack;
  if (viewer == CANTRIP_HOST) {
    ct_step_through(NULL, match, &call, &value);
    return value;
  }
  SeatReader reader;
  ct_begin_as_seat(&reader, match, viewer, store);
  ct_step_through(&reader.stepper, match, &call, &value);
  ct_end_as_seat(&reader);
  *is_refused = reader.is_refused;
  return value;
}

void ct_run_as_host(Match *match, const cantrip_expression *expression, ValueUser use, void *user) {
  Word value = run_prepared(match, expression, CANTRIP_HOST, 0, NULL, NULL);
  if (match->run.status == CANTRIP_OK) {
    use(user, match, expression->routine->result, value);
  }
  match->pack = expression->pack;
}

/* ---- For a view ---- */

/* The answer has its own copy of any text, since the expression may be freed first. */
static const Value *answer_for(View *view, const cantrip_expression *expression, uint32_t subject, bool *is_refused) {
  Match *match = view->match;
  Type type = expression->routine->result;
  ValueBuilder builder = ct_begin_answer(view);
  Value *answer = ct_store_bytes(builder.store, sizeof *answer);
  Word word = run_prepared(match, expression, view->observer.viewer, subject, builder.store, is_refused);
  if (answer && match->run.status == CANTRIP_OK) {
    builder.namer.writer.pack = match->pack;
    ct_set_value(&builder, answer, type, word);
    if (builder.has_loose_handle) {
      ct_number_loose_handles(ct_current_picture(view), match, answer);
    }
    if (type.base == TYPE_TEXT && !builder.store->arena.failed) {
      Value borrowed = *answer;
      ct_copy_value(builder.store, answer, &borrowed);
    }
  }
  if (builder.store->arena.failed) {
    ct_run_out_of_memory(match);
  }
  match->pack = expression->pack;
  return answer;
}

/* Returns NULL, or why there is no such subject. */
static const char *find_subject(const View *view, const Routine *routine, int handle, uint32_t *subject) {
  const Match *match = view->match;
  if (routine->parameters.count <= PARAMETER_SUBJECT || !handle) {
    return NULL;
  }
  const Kind *kind = match->pack->kinds.items[routine->parameters.items[PARAMETER_SUBJECT].type.id];
  *subject = ct_record_of_handle(view, handle);
  return !*subject                                              ? "the viewer sees nothing with the subject's handle"
         : !ct_kind_is(ct_definition_of(match, *subject), kind) ? "the subject is not of the expression's kind"
                                                                : NULL;
}

cantrip_status cantrip_view_evaluate(cantrip_view *view, const cantrip_expression *expression, int subject,
                                     const cantrip_value **answer) {
  if (answer) {
    *answer = NULL;
  }
  cantrip_status status = expression && answer ? ct_admit_view(view) : CANTRIP_MISUSE;
  if (status != CANTRIP_OK) {
    return status;
  }
  Match *match = view->match;
  if (!expression->routine || expression->pack != match->pack) {
    return ct_fail(match, CANTRIP_MISUSE, "the expression has not been compiled for this match's pack");
  }
  Bookmark bookmark;
  bool is_refused = false;
  uint32_t record = 0;
  ct_begin_reading(match, &bookmark);
  const char *problem = find_subject(view, expression->routine, subject, &record);
  const Value *value = problem ? NULL : answer_for(view, expression, record, &is_refused);
  match->run.caller = CANTRIP_HOST; /* The words of a seat's fault come from its view alone, so it may have them. */
  status = ct_end_reading(match, &bookmark);
  if (status == CANTRIP_OK && problem) {
    return ct_fail(match, CANTRIP_REFUSED, "%s", problem);
  }
  *answer = status == CANTRIP_OK ? value : NULL;
  return status == CANTRIP_FAULT && is_refused ? CANTRIP_REFUSED : status;
}
