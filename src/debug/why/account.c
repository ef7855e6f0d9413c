/* Accounts for the value of a field: its base, the event that last changed that, and each modifier. */
#include "debug/why/why.h"

/* A line of a modifier that covers the field. */
typedef struct {
  const Hook *hook;
  Carrier carrier;
  Readings readings; /* None if it is suppressed, or a stronger copy of its mechanic kept it from being tried. */
  Suppression suppression;
  Presence presence;

  /* For a field in time order. */
  Origin beginning;
  bool can_be_refreshed;
  Phrase after;
  Word turn; /* Greater for one that had its turn later. */
} Entry;

typedef struct {
  Answer *answer;
  const Field *field;
  const char *name; /* Of the record. */
  Phrase base;
  Phrase value;
  Shape shape; /* If the base is a const of what the entity has become. */
  Origin change;
  bool has_lapsed;       /* The field refers to an entity that is no more. */
  VECTOR(Entry) entries; /* By stage, or in time order. */
  VECTOR(Pair) order;    /* The index of each, in the order of their turns. */
  int nesting;           /* At which the field's own modifiers run. They may read other fields, which have theirs. */
  uint32_t current;
  Word turns;
} Account;

/* It is mostly the current one or the next. But some wait, and a value that needs itself goes back to the first. */
static Entry *move_to_entry(Account *account, const Match *match, const Rule *rule, Word record) {
  for (uint32_t left = account->entries.count; left > 0; left--) {
    Entry *entry = &account->entries.items[account->current];
    if (entry->hook->rule == rule && entry->carrier.id == ct_record_at(match, record)->id) {
      return entry;
    }
    account->current = (account->current + 1) % account->entries.count;
  }
  return NULL;
}

static void enter_probe(void *user, Match *match, uint32_t number, Word value) {
  Account *account = user;
  const Probe *probe = &ct_pack_of(match)->probes.items[number];
  if (ct_nesting_of(match) != account->nesting || !probe->rule || !account->entries.count) {
    return;
  }
  if (probe->sort == PROBE_TRIED) {
    move_to_entry(account, match, probe->rule, value);
  }
  Entry *entry = &account->entries.items[account->current];
  entry->suppression = (Suppression){0};
  ct_add_reading(account->answer, match, &entry->readings, probe, value);
}

static void enter_decision(void *user, Match *match, const Decision *decision) {
  Account *account = user;
  bool is_own = decision->hook && ct_nesting_of(match) + 1 == account->nesting;
  Entry *entry = is_own ? move_to_entry(account, match, decision->hook->rule, decision->record) : NULL;
  if (entry && decision->sort == DECISION_SUPPRESSED) {
    entry->readings.count = 0;
    entry->suppression = ct_note_suppression(account->answer, match, decision);
  } else if (entry) {
    entry->after = ct_phrase_value(account->answer, match, account->field->type, decision->value);
    entry->turn = ++account->turns;
  }
}

static void list_modifiers(Account *account, Match *match, uint32_t record) {
  uint32_t count = 0;
  const Pair *modifiers = ct_modifiers_of(match, record, account->field, &count);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t source = (uint32_t)modifiers[i].value;
    Entry entry = {.hook = ct_hook_in(match, modifiers[i]), .carrier = ct_note_carrier(account->answer, match, source)};
    if (account->field->is_in_time_order) {
      entry.beginning =
          (Origin){.id = entry.carrier.id, .stamp = ct_stamp_of(match, source), .until = account->change.until};
      entry.can_be_refreshed = entry.carrier.mechanic && ct_kind_at(match, source)->stacking == STACKS_REFRESH;
    }
    (void)PUSH(&account->answer->arena, account->entries, entry);
  }
}

/* A field that was lent is stored in the form that brought it. */
static void note_base(Account *account, Match *match, uint32_t record) {
  const Field *field = account->field;
  Word base = ct_base_of(match, record, field);
  account->base = ct_phrase_value(account->answer, match, field->type, base);
  if (field->is_const) {
    account->shape = ct_note_shape(account->answer, match, record);
    return;
  }
  uint32_t holder = field->is_lent ? ct_holder_of(match, record, &field) : record;
  if (holder) {
    account->change.id = ct_record_at(match, holder)->id;
    account->change.field = field;
    account->has_lapsed = base != ct_word_at(match, holder + account->change.field->offset);
  }
}

static void gather_account(void *user, Match *match, Type type, Word located) {
  Account *account = user;
  if (!ct_items_of(match, located)[0]) {
    ct_fault(match, "the entity whose field is read is none");
    return;
  }
  uint32_t record = (uint32_t)ct_items_of(match, located)[0];
  const Field *field = account->field = ct_pack_of(match)->fields.items[ct_items_of(match, located)[1]];
  account->name = ct_name_record(account->answer, match, record);
  note_base(account, match, record);
  list_modifiers(account, match, record);
  account->nesting = ct_nesting_of(match) + 1;
  Tap tap = {.probe = enter_probe, .decision = enter_decision, .user = account};
  ct_add_tap(match, &tap);
  Word value = ct_read(match, record, field);
  ct_remove_tap(match, &tap);
  account->value = ct_phrase_value(account->answer, match, field->type, value);
  for (uint32_t i = 0; i < account->entries.count; i++) {
    (void)PUSH(&account->answer->arena, account->order, ((Pair){account->entries.items[i].turn, i}));
  }
  ct_sort_pairs(account->order.items, field->is_in_time_order ? account->order.count : 0);
}

static void tell_base(Answer *answer, const Account *account) {
  const Note *note = &account->change.note;
  bool changes_unheard = account->field->is_timer || account->has_lapsed;
  ct_say(answer, "  base %s, ", account->base.text);
  if (account->shape.mechanic) {
    ct_say(answer, "a const of %s, which it has become by %s\n", account->shape.definition, account->shape.mechanic);
  } else if (account->field->is_const || account->field->is_stamp) {
    ct_say(answer, account->field->is_const ? "a const\n" : "which the engine sets without an event\n");
  } else if (!note->type) {
    ct_say(answer, "%s since the start\n", changes_unheard ? "which no rule has set" : "unchanged");
  } else {
    const char *command = ct_name_command(answer, note);
    ct_say(answer, "%s event %lld, %s %s\n    %s\n",
           note->type->id == EVENT_CHANGED ? "last changed by"
           : changes_unheard               ? "which no rule has set since"
                                           : "unchanged since",
           (long long)note->moment.event, ct_in_or_at(note), command, note->event.text);
  }
  ct_say(answer, "%s", account->field->is_timer ? "    It is a timer, which ticks count down without an event.\n" : "");
  ct_say(answer, "%s", account->has_lapsed ? "    The entity that it held has since been destroyed.\n" : "");
  ct_json_raw(&answer->json, "base", account->base.json);
  ct_json_shape(&answer->json, &account->shape);
  ct_json_note(&answer->json, "changed", note);
}

/* A modifier that is about other entities has no place in the account. */
static bool is_about_others(const Entry *entry) {
  const Reading *clause = ct_false_clause(&entry->readings);
  return clause && clause->probe->sort != PROBE_CLAUSE;
}

static bool applies(const Entry *entry) {
  return ct_last_reading(&entry->readings, PROBE_AMOUNT) != NULL;
}

/* Only a modifier whose conditions read the field lets later ones go first. */
static void tell_waiting(Answer *answer, const Account *account, uint32_t turn) {
  const Pair *order = account->order.items;
  const Entry *entry = &account->entries.items[order[turn].value];
  bool may_wait = entry->hook->rule->tests_own_field && entry->readings.count;
  ct_json_open(&answer->json, "waited_for", '[');
  for (uint32_t i = 0; may_wait && i < turn; i++) {
    const Entry *other = &account->entries.items[order[i].value];
    if (order[i].value > order[turn].value && applies(other)) {
      ct_begin_row(answer, "after", ct_name_rule(answer, other->hook, &other->carrier));
      ct_say(answer, "it waited for that later one, as its `if` reads %s\n", account->field->name);
      ct_json_open(&answer->json, NULL, '{');
      ct_json_rule(&answer->json, other->hook, &other->carrier);
      ct_write_char(&answer->json, '}');
    }
  }
  ct_write_char(&answer->json, ']');
}

static void tell_time_order(Answer *answer, const Account *account, uint32_t turn) {
  const Entry *entry = &account->entries.items[account->order.items[turn].value];
  ct_begin_row(answer, "layer",
               ct_keep_format(answer, "%lld, since %lld", (long long)entry->hook->rule->layer,
                              (long long)entry->beginning.stamp));
  if (entry->beginning.note.type) {
    ct_say(answer, "began");
    ct_say_when(answer, &entry->beginning.note);
  } else {
    ct_say(answer, "began at the start%s\n", entry->can_be_refreshed ? ", or as it was last refreshed" : "");
  }
  ct_json_open(&answer->json, "time", '{');
  ct_json_integer(&answer->json, "layer", entry->hook->rule->layer);
  ct_json_integer(&answer->json, "since", entry->beginning.stamp);
  ct_json_note(&answer->json, "began", &entry->beginning.note);
  ct_json_raw(&answer->json, "after", entry->after.json);
  tell_waiting(answer, account, turn);
  ct_write_char(&answer->json, '}');
}

static void tell_modifier(Debugger *debugger, const Account *account, uint32_t turn) {
  Answer *answer = &debugger->answer;
  const Entry *entry = &account->entries.items[account->order.items[turn].value];
  const Hook *hook = entry->hook;
  const Reading *amount = ct_last_reading(&entry->readings, PROBE_AMOUNT);
  const char *operation = ct_stages[hook->stage].operation;
  const char *name = ct_name_rule(answer, hook, &entry->carrier);
  bool is_outdone = !entry->readings.count && !entry->suppression.text;
  if (amount) {
    ct_say(answer, "  %s %s%s", operation, amount->shown.text, hook->stage == STAGE_PERCENT ? "%" : "");
    ct_say(answer, "%s%s, by %s", entry->after.text ? " gives " : "", entry->after.text ? entry->after.text : "", name);
  } else {
    ct_say(answer, "  nothing from %s", name);
  }
  ct_say(answer, ", at %s:%u\n", hook->rule->place.source->name, (unsigned)hook->rule->place.line);
  if (!entry->readings.count) {
    ct_say(answer, "    %s\n",
           is_outdone ? "another copy of its mechanic is as strong or stronger" : entry->suppression.text);
  }
  ct_json_open(&answer->json, NULL, '{');
  ct_json_rule(&answer->json, hook, &entry->carrier);
  ct_json_bool(&answer->json, "applies", amount != NULL);
  ct_json_bool(&answer->json, "outdone", is_outdone);
  ct_json_text(&answer->json, "operation", ct_operation_of(hook->stage));
  ct_tell_suppression(debugger, &entry->suppression);
  if (account->field->is_in_time_order) {
    tell_time_order(answer, account, turn);
  } else {
    ct_json_raw(&answer->json, "time", NULL);
  }
  ct_tell_presence(debugger, &entry->presence, hook, &entry->carrier);
  ct_tell_clauses(debugger, &entry->readings, !amount);
  ct_json_key(&answer->json, "amount");
  if (amount) {
    bool is_plain =
        ct_span_is(ct_probe_text(amount->probe), amount->shown.text) || !ct_probe_text(amount->probe).length;
    ct_tell_reading(debugger, &entry->readings, amount, is_plain ? NULL : operation);
  } else {
    ct_write(&answer->json, "null");
  }
  ct_write_char(&answer->json, '}');
}

cantrip_status ct_request_account(Debugger *debugger, const char *words) {
  Answer *answer = &debugger->answer;
  Account account = {.answer = answer, .change.until = debugger->stop.note.moment};
  Origins origins = {0};
  cantrip_status status = ct_read_at(debugger, &debugger->stop, words, LONE_FIELD, gather_account, &account);
  if (status != CANTRIP_OK) {
    return status;
  }
  if (account.change.id) {
    (void)PUSH(&answer->arena, origins, &account.change);
  }
  for (uint32_t i = 0; i < account.entries.count; i++) {
    Entry *entry = &account.entries.items[i];
    if (entry->beginning.stamp && !is_about_others(entry)) {
      (void)PUSH(&answer->arena, origins, &entry->beginning);
    }
    /* In time order, its beginning says as much. */
    if (applies(entry) && (!account.field->is_in_time_order || entry->carrier.lender)) {
      ct_seek_presence(answer, &origins, &entry->presence, entry->hook, &entry->carrier, debugger->stop.note.moment);
    }
  }
  status = ct_find_origins(debugger, &origins);
  ct_say(answer, "%s.%s = %s\n", account.name, account.field->name, account.value.text);
  ct_json_text(&answer->json, "entity", account.name);
  ct_json_text(&answer->json, "field", account.field->name);
  ct_json_raw(&answer->json, "value", account.value.json);
  tell_base(answer, &account);
  ct_json_open(&answer->json, "modifiers", '[');
  for (uint32_t i = 0; i < account.order.count; i++) {
    if (!is_about_others(&account.entries.items[account.order.items[i].value])) {
      tell_modifier(debugger, &account, i);
    }
  }
  ct_write_char(&answer->json, ']');
  return status;
}
