/* The host's questions about a match: the value of an expression, and whether the invariants hold. */
#include "match/views/expression.h"

static bool run_under(Match *match, const Pack *extended, const Routine *routine, const Word *fields, ValueUser use,
                      void *user) {
  const Pack *pack = match->pack;
  Word value = 0;
  match->pack = extended;
  bool has_value = routine->listener ? ct_test_event(match, routine->listener, fields, &value)
                                     : ct_call(match, routine->entry, NULL, 0, &value);
  if (has_value && !routine->listener) {
    use(user, match, routine->result, value);
  }
  match->pack = pack;
  return has_value;
}

cantrip_status ct_evaluate(Match *match, const Pack *extended, const Routine *routine, ValueUser use, void *user) {
  Bookmark bookmark;
  match->run.caller = CANTRIP_HOST;
  ct_begin_reading(match, &bookmark);
  run_under(match, extended, routine, NULL, use, user);
  return ct_end_reading(match, &bookmark);
}

cantrip_status ct_try_routine(Match *match, const Pack *extended, const Routine *routine, const Word *fields,
                              ValueUser use, void *user) {
  Tap *taps = match->taps;
  Trial trial = ct_begin_trial(match);
  match->taps = NULL;
  bool has_value = run_under(match, extended, routine, fields, use, user);
  cantrip_status status = match->run.status || has_value ? match->run.status : CANTRIP_END;
  match->taps = taps;
  ct_end_trial(match, &trial);
  return status;
}

bool ct_try_rule(Match *match, const Rule *rule, uint32_t record, const Word *fields) {
  Word registers[] = {ct_record(match, record)->bearer, record};
  Word ignored = 0;
  Trial trial = ct_begin_trial(match);
  bool holds = ct_test_event_with(match, rule, fields, registers, COUNT_OF(registers), &ignored);
  ct_end_trial(match, &trial);
  return holds;
}

/* It works on a copy of the memo, since the reading in progress must go on as it would have. */
bool ct_try_suppression(Match *match, const Hook *hook, uint32_t record, Tap *tap) {
  Tap *taps = match->taps;
  Trial trial = ct_begin_trial(match);
  Working working = match->run.working;
  Working *copy = &match->run.working;
  copy->memo.items = NULL;
  copy->memo.count = copy->memo.capacity = 0;
  if (working.memo.count && !RESERVE(&match->allocator, copy->memo, working.memo.count)) {
    ct_run_out_of_memory(match);
  } else if (working.memo.count) {
    copy->memo.count = working.memo.count;
    memcpy(copy->memo.items, working.memo.items, working.memo.count * sizeof(Pair));
  }
  match->taps = tap;
  bool is_suppressed = hook ? ct_is_hook_suppressed(match, hook, record) : ct_is_suppressed(match, record);
  match->taps = taps;
  ct_release(&match->allocator, copy->memo.items);
  copy->memo = working.memo;
  ct_end_trial(match, &trial);
  return is_suppressed;
}

static void write_output(void *user, Match *match, Type type, Word value) {
  Namer namer = ct_namer(match, &match->output, CANTRIP_HOST, CANTRIP_JSON);
  ct_buffer_cut(&match->output, 0);
  ct_write_value(&namer.writer, type, value);
  if (match->output.failed) {
    ct_run_out_of_memory(match);
  }
}

cantrip_status cantrip_match_evaluate(cantrip_match *match, const char *expression, const char **json) {
  cantrip_status status = expression && json ? ct_admit(match, CANTRIP_HOST, false) : CANTRIP_MISUSE;
  if (status != CANTRIP_OK) {
    return status;
  }
  cantrip_expression *prepared = cantrip_expression_new(match->pack);
  status = prepared ? ct_compile_prepared(prepared, expression, NULL, false) : CANTRIP_NO_MEMORY;
  *json = NULL;
  if (status == CANTRIP_OK) {
    Bookmark bookmark;
    ct_begin_reading(match, &bookmark);
    ct_run_as_host(match, prepared, write_output, NULL);
    status = ct_end_reading(match, &bookmark);
    *json = status == CANTRIP_OK ? ct_buffer_text(&match->output) : NULL;
  } else {
    ct_fail(match, status, "%s", prepared ? cantrip_expression_message(prepared) : "out of memory");
  }
  cantrip_expression_free(prepared);
  return status;
}

Place ct_place_of_counterexample(const Match *match, Word list) {
  return match->pack->counterexamples.items[ct_items(match, list)[0]].place;
}

void ct_write_counterexample(Match *match, Buffer *out, Word list) {
  const Counterexample *counterexample = &match->pack->counterexamples.items[ct_items(match, list)[0]];
  Namer namer = ct_namer(match, out, CANTRIP_HOST, CANTRIP_TEXT);
  for (uint32_t i = 0; i < counterexample->values.count; i++) {
    const NamedValue *value = &counterexample->values.items[i];
    bool is_witness = i < counterexample->witnesses;
    ct_write(out, !is_witness ? "\n  " : i ? ", " : "\n  with ");
    ct_write_format(out, "%s%s", value->name, is_witness ? " = " : "");
    ct_write_value(&namer.writer, value->type, ct_items(match, list)[i + 1]);
  }
}

cantrip_status ct_check_invariant(Match *match, const Routine *invariant) {
  Bookmark bookmark;
  Word failure = 0;
  ct_begin_reading(match, &bookmark);
  if (ct_call(match, invariant->entry, NULL, 0, &failure) && failure) {
    Place place = ct_place_of_counterexample(match, failure);
    ct_fail(match, CANTRIP_FAILED, "the invariant '%s' does not hold\n  at ", invariant->name);
    ct_write_place(&match->message, place);
    ct_write_excerpt(&match->message, place);
    ct_write_counterexample(match, &match->message, failure);
  }
  cantrip_status status = ct_end_reading(match, &bookmark);
  return status == CANTRIP_OK && failure ? CANTRIP_FAILED : status;
}

cantrip_status cantrip_match_check(cantrip_match *match) {
  cantrip_status status = ct_admit(match, CANTRIP_HOST, false);
  for (uint32_t i = 0; status == CANTRIP_OK && !ct_choice_count(match) && i < match->pack->invariants.count; i++) {
    status = ct_check_invariant(match, match->pack->invariants.items[i]);
  }
  return status;
}
