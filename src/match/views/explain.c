/* Gives a tooltip: a field's base, the lines of modifiers that apply to it, and its value.
 *
 * It watches the engine work the value out. For a seat, the engine does that as if the sources that the seat cannot see
 * were not there, and runs the other lines on what the view shows. So the account follows from the view alone. */
#include "match/views/expression.h"
#include "match/views/views.h"

typedef struct {
  Word amount;
  uint32_t hook;
  uint32_t source;
  Word is_known; /* If not, the viewer cannot tell whether it applies, or by how much. */
} Line;

typedef struct {
  SeatReader reader; /* Not for the host. */
  LineWatcher watcher;
  Match *match;
  const Picture *picture;
  int viewer;
  uint32_t start; /* Where the lines are among the match's lists, with room for all that could apply. */
  uint32_t count;
  bool is_comparing; /* Another value is being worked out, as if it were the outermost. */
} Account;

static Line *lines_of(const Account *account) {
  return (Line *)(account->match->areas[AREA_LISTS].items + account->start);
}

static Account *account_of(LineWatcher *watcher) {
  return (Account *)((char *)watcher - offsetof(Account, watcher));
}

/* ---- Watching the reading ---- */

static bool counts_as_rival(LineWatcher *watcher, uint32_t mechanic) {
  Account *account = account_of(watcher);
  return account->viewer == CANTRIP_HOST || ct_reader_sees_rule(&account->reader, mechanic);
}

static bool has_hidden_strength(SeatReader *reader, uint32_t source) {
  const Kind *kind = ct_kind_of(reader->namer.match, source);
  for (uint32_t i = 0; kind->stacking == STACKS_STRONGEST && i < kind->parameters.count; i++) {
    const Field *parameter = kind->parameters.items[i];
    if (!ct_reader_sees_field(reader, source, parameter)) {
      return true;
    }
  }
  return false;
}

/* Returns whether there was one. A guard that it stopped has left a verdict, which must not be recalled. */
static bool forget_refusal(SeatReader *reader) {
  Execution *run = &reader->namer.match->run;
  if (!reader->is_refused || run->status != CANTRIP_FAULT) {
    return false;
  }
  reader->is_refused = false;
  run->status = CANTRIP_OK;
  run->signal &= ~(uint32_t)SIGNAL_STOP;
  run->working.memo.count = 0;
  return true;
}

/* A line that the viewer cannot work out is left out of the value. If only its guard or its rivals are in doubt, its
 * own conditions may still rule it out. */
static bool run_for_seat(SeatReader *reader, Derivation *derivation, uint32_t listener, Line *line) {
  Match *match = reader->namer.match;
  if (!ct_reader_sees_rule(reader, line->source)) {
    return false;
  }
  if (!has_hidden_strength(reader, line->source)) {
    bool applies = ct_run_line_unwatched(match, derivation, listener, &line->amount);
    if (!forget_refusal(reader)) {
      return applies;
    }
  }
  const Hook *hook = match->pack->hooks.items[line->hook];
  Word registers[] = {ct_record(match, line->source)->bearer, line->source, derivation->subject};
  Word ignored = 0;
  derivation->source = line->source;
  derivation->line = hook->rule;
  line->is_known = !ct_call(match, hook->entry, registers, RULE_REGISTERS, &ignored) && !forget_refusal(reader);
  line->amount = 0;
  reader->unsure_fields |= (uint64_t)!line->is_known << derivation->field->id % WORD_BITS;
  return false;
}

static bool watch_line(LineWatcher *watcher, Derivation *derivation, uint32_t listener, Word *amount) {
  Account *account = account_of(watcher);
  Match *match = account->match;
  Line line = {0, ct_listener_hook_id(match, listener), ct_listener_record(match, listener), true};
  bool applies = account->viewer == CANTRIP_HOST ? ct_run_line_unwatched(match, derivation, listener, &line.amount)
                                                 : run_for_seat(&account->reader, derivation, listener, &line);
  *amount = line.amount;
  if (derivation->outer || account->is_comparing) {
    return applies;
  }
  if (match->run.status != CANTRIP_OK) {
    account->count = 0; /* After a cycle, the reading starts again. */
  } else if ((applies || !line.is_known) && !derivation->is_trying) {
    lines_of(account)[account->count++] = line;
  }
  return applies;
}

/* A line takes a modified value from the view. But in a guard or a cycle it feels only some of the modifiers, so there
 * it takes what the visible ones make of that, provided that they account for the value in the view. */
static Word reread(SeatReader *reader, ShownValue *shown) {
  Account *account = (Account *)reader;
  Match *match = account->match;
  const Working *working = &match->run.working;
  Word felt = ct_read_afresh(match, shown->record, shown->field);
  if (felt == shown->value || match->run.status != CANTRIP_OK ||
      !(working->guarding || working->breaks_cycles || working->guards != GUARDS_AS_MET)) {
    return shown->value;
  }
  if (!account->is_comparing && !shown->is_compared) {
    Aside aside = ct_set_reading_aside(match);
    match->run.working.watcher = &account->watcher;
    account->is_comparing = shown->is_compared = true;
    shown->is_accounted_for = ct_read_afresh(match, shown->record, shown->field) == shown->value;
    account->is_comparing = false;
    ct_take_up_reading(match, &aside);
  }
  return account->is_comparing || shown->is_accounted_for ? felt : shown->value;
}

static Word watch_reading(Account *account, uint32_t record, const Field *field) {
  Match *match = account->match;
  match->run.steps_left = MAX_STEPS;
  match->run.working.watcher = &account->watcher;
  Word value = ct_read_afresh(match, record, field);
  match->run.working.watcher = NULL;
  return value;
}

/* Without the hidden sources a line may fault, where it does not in truth. Then the account has no lines. */
static void watch_as_seat(Account *account, Store *store, uint32_t record, const Field *field) {
  Match *match = account->match;
  Trial trial = ct_begin_trial(match);
  ct_begin_as_seat(&account->reader, match, account->viewer, store);
  account->reader.reread = reread;
  watch_reading(account, record, field);
  ct_end_as_seat(&account->reader);
  account->count = match->run.status == CANTRIP_OK ? account->count : 0;
  ct_end_trial(match, &trial);
}

/* ---- The order that a seat is given ---- */

static Word handle_in_view(const Account *account, uint32_t entity) {
  int handle = ct_handle_of(account->match, account->viewer, entity);
  const ViewThing *loose = handle ? NULL : ct_find_loose(account->picture, ct_record(account->match, entity)->id);
  return loose ? loose->value.integer : handle;
}

/* Lines of one stage and priority run from the oldest source, and a view does not tell ages. Their order makes no
 * difference, except that the last `=` holds. So they are put in the order of their handles. */
static void sort_equals(Account *account, uint32_t first, uint32_t count) {
  Match *match = account->match;
  Words *lists = &match->areas[AREA_LISTS];
  if (count < 2 || !ct_reserve_area(match, AREA_LISTS, (size_t)count * (WORDS_OF(Pair) + WORDS_OF(Line)))) {
    return;
  }
  Line *lines = lines_of(account) + first;
  Pair *order = (Pair *)(lists->items + lists->count);
  Line *unsorted = memcpy(order + count, lines, count * sizeof *lines);
  const Line *last = &unsorted[count - 1];
  for (uint32_t i = 0; i < count; i++) {
    const Hook *hook = match->pack->hooks.items[lines[i].hook];
    bool holds = hook->stage == STAGE_SET && lines[i].amount == last->amount && lines[i].is_known == last->is_known;
    Word handle = handle_in_view(account, ct_record(match, lines[i].source)->bearer);
    order[i] = (Pair){((Word)holds * (INT64_C(1) << 33) + handle) * (1 << 28) + hook->rule->modifier, i};
  }
  ct_sort_pairs(order, count);
  for (uint32_t i = 0; i < count; i++) {
    lines[i] = unsorted[order[i].value];
  }
}

static void hide_ages(Account *account) {
  Hook *const *hooks = account->match->pack->hooks.items;
  for (uint32_t first = 0, end = 0; first < account->count; first = end) {
    const Line *lines = lines_of(account);
    while (end < account->count && hooks[lines[end].hook]->rank == hooks[lines[first].hook]->rank) {
      end++;
    }
    sort_equals(account, first, end - first);
  }
}

/* ---- The answer ---- */

/* The rules of a lent definition go by the mechanic that lends them, unless that is a secret shape. */
static const char *mechanic_for(Match *match, int viewer, uint32_t source) {
  uint32_t mechanic = ct_kind_of(match, source)->model ? ct_lender_of(match, source) : source;
  bool is_named = mechanic && ct_record(match, mechanic)->bearer != mechanic && ct_sees_rule(match, viewer, mechanic);
  return is_named ? ct_kind_of(match, mechanic)->name : NULL;
}

/* Returns the member for the value so far. */
static Value *set_line(ValueBuilder *builder, Value *value, const Field *field, Line line) {
  Match *match = builder->namer.match;
  const Hook *hook = match->pack->hooks.items[line.hook];
  ct_open_value(builder, value, CANTRIP_TYPE_RECORD, 7);
  ct_set_name(ct_add_value(builder, value, "rule"), ct_rule_id_for(match, builder->namer.viewer, hook, line.source));
  ct_set_value(builder, ct_add_value(builder, value, "source"), ct_type(TYPE_ENTITY, KIND_ENTITY),
               ct_record(match, line.source)->bearer);
  ct_set_name(ct_add_value(builder, value, "mechanic"), mechanic_for(match, builder->namer.viewer, line.source));
  ct_set_name(ct_add_value(builder, value, "operation"), ct_operation_of(hook->stage));
  ct_set_value(builder, ct_add_value(builder, value, "known"), ct_type(TYPE_BOOL, 0), line.is_known);
  Value *amount = ct_add_value(builder, value, "amount");
  if (line.is_known) {
    ct_set_value(builder, amount, field->type, line.amount);
  }
  return ct_add_value(builder, value, "value");
}

static void set_account(ValueBuilder *builder, Value *answer, const Account *account, const Field *field, Word base,
                        Word value) {
  Match *match = account->match;
  ct_open_value(builder, answer, CANTRIP_TYPE_RECORD, 4);
  Value *so_far = ct_add_value(builder, answer, "base");
  Value *modifiers = ct_add_value(builder, answer, "modifiers");
  ct_set_value(builder, so_far, field->type, base);
  ct_open_value(builder, modifiers, CANTRIP_TYPE_LIST, account->count);
  Tally tally = {base, 1, 1};
  bool is_known = true;
  for (uint32_t i = 0; i < account->count; i++) {
    Line line = lines_of(account)[i];
    Stage stage = match->pack->hooks.items[line.hook]->stage;
    Word after = 0;
    is_known = line.is_known && (is_known || stage == STAGE_SET);
    so_far = set_line(builder, ct_add_item(builder, modifiers), field, line);
    if (is_known && ct_tally_line(match, field, &tally, stage, line.amount, &after)) {
      ct_set_value(builder, so_far, field->type, after);
    }
  }
  Value *result = ct_add_value(builder, answer, "value");
  ct_set_value(builder, result, field->type, value);
  /* Two hidden entities are the same to a seat if they look the same. */
  ct_set_value(builder, ct_add_value(builder, answer, "complete"), ct_type(TYPE_BOOL, 0),
               is_known && !builder->store->arena.failed && ct_are_same_values(so_far, result));
}

static const Value *explain(ValueBuilder *builder, const Picture *picture, uint32_t record, const Field *field) {
  Match *match = builder->namer.match;
  Words *lists = &match->areas[AREA_LISTS];
  Account account;
  uint32_t most = 0;
  ct_modifiers_of(match, record, field, &most);
  account.watcher = (LineWatcher){watch_line, counts_as_rival};
  account.match = match;
  account.picture = picture;
  account.viewer = builder->namer.viewer;
  account.start = lists->count;
  account.count = 0;
  account.is_comparing = false;
  Value *answer = ct_store_bytes(builder->store, sizeof *answer);
  if (!answer || match->run.status != CANTRIP_OK ||
      !ct_reserve_area(match, AREA_LISTS, (size_t)most * WORDS_OF(Line))) {
    return NULL;
  }
  lists->count += most * WORDS_OF(Line);
  bool is_host = account.viewer == CANTRIP_HOST;
  Word value = is_host ? watch_reading(&account, record, field) : ct_read_shown(match, record, field);
  if (!is_host && most && match->run.status == CANTRIP_OK) {
    watch_as_seat(&account, builder->store, record, field);
  }
  if (!is_host && !field->is_in_time_order) {
    hide_ages(&account);
  }
  if (match->run.status == CANTRIP_OK) {
    match->run.steps_left = MAX_STEPS;
    set_account(builder, answer, &account, field, ct_base_value(match, record, field), value);
  }
  if (builder->has_loose_handle) {
    ct_number_loose_handles(picture, match, answer);
  }
  return answer;
}

static const Field *find_shown_field(const Namer *namer, uint32_t record, int64_t name) {
  const Kind *kind = ct_definition_of(namer->match, record);
  for (uint32_t i = 0; i < kind->fields.count; i++) {
    const Field *field = kind->fields.items[i];
    if (ct_number_of_hash(field->label.hash) == name && ct_shows_field(namer, record, kind, field, &(SightMemo){0})) {
      return field;
    }
  }
  return NULL;
}

cantrip_status cantrip_view_explain(cantrip_view *view, int handle, int64_t field_name, const cantrip_value **answer) {
  if (answer) {
    *answer = NULL;
  }
  cantrip_status status = answer ? ct_admit_view(view) : CANTRIP_MISUSE;
  if (status != CANTRIP_OK) {
    return status;
  }
  Match *match = view->match;
  Bookmark bookmark;
  ct_begin_reading(match, &bookmark);
  ValueBuilder builder = ct_begin_answer(view);
  uint32_t record = ct_record_of_handle(view, handle);
  const Field *field = record ? find_shown_field(&builder.namer, record, field_name) : NULL;
  const Value *value = field ? explain(&builder, ct_current_picture(view), record, field) : NULL;
  if (builder.store->arena.failed) {
    ct_run_out_of_memory(match);
  }
  status = ct_end_reading(match, &bookmark);
  if (status == CANTRIP_OK && !field) {
    return ct_fail(match, CANTRIP_REFUSED, "the viewer sees %s",
                   record ? "no such field there" : "nothing with that handle");
  }
  *answer = status == CANTRIP_OK ? value : NULL;
  return status;
}
