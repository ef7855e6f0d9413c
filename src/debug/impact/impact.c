/* Finds the first event at which a journal goes differently under other rules, and what comes of that. */
#include "debug/impact.h"
#include "debug/impact/edits.h"
#include "journal/journal.h"

typedef struct {
  cantrip_phase phase;
  uint32_t winners;
} Result;

enum { MOST_EDITS_SAID = 4 };

/* An event, by its meaning. Only a close look puts it into words. */
typedef struct {
  uint64_t hash;
  Phrase words;
} Mark;

/* One of the two matches, and what it did in the last input. */
typedef struct {
  Match *match;
  Answer *answer;
  bool is_close;
  VECTOR(Mark) marks;
  cantrip_status outcome;
  Tap tap;
} Side;

typedef struct {
  Replay *replay;
  Side was;
  Side now;
} Pairing;

typedef struct {
  Word input;     /* Of the first difference, or -1. */
  uint32_t index; /* Of its event, in the input and in the match. */
  Word event;
  Word illegal; /* The first command that can no longer be played, or -1. */
  const char *illegal_text;
  const char *refusal;
  Result was; /* As the two matches end. */
  Result now;
} Findings;

static uint64_t hash_entry(const Match *match, const char *name, Type type, Word value) {
  uint64_t hash = ct_hash_next(ct_hash_text(name, strlen(name)), ct_hash_value(match, type, value));
  for (uint32_t i = 0; type.list && i < ct_list_count(value); i++) {
    hash = ct_hash_next(hash, ct_hash_value(match, ct_item_of(type), ct_items_of(match, value)[i]));
  }
  /* Its name and number are all that tell one mechanic from another. */
  if (type.base == TYPE_MECHANIC && !type.list && value) {
    hash = ct_hash_next(hash, ct_hash_value(match, ct_type(TYPE_ENTITY, KIND_ENTITY), value));
  }
  return hash;
}

/* What an observer learns from the event's type and fields, in any order. Its rule and its cause do not count. */
static uint64_t hash_event(const Match *match, const EventType *type, const Word *fields) {
  uint64_t sum = ct_hash_text(type->name, strlen(type->name));
  for (uint32_t i = 0; i < type->fields.count; i++) {
    bool is_value = type->id == EVENT_CHANGED && (i == CHANGED_OLD || i == CHANGED_NEW);
    Type held = is_value ? ct_pack_of(match)->fields.items[fields[CHANGED_FIELD]]->type : type->fields.items[i].type;
    sum += hash_entry(match, type->fields.items[i].name, held, fields[i]);
  }
  const Kind *mechanic = type->id == EVENT_ATTACHED ? ct_kind_at(match, fields[1]) : NULL;
  for (uint32_t i = 0; mechanic && i < mechanic->parameters.count; i++) {
    const Field *parameter = mechanic->parameters.items[i];
    sum += hash_entry(match, parameter->name, parameter->type, ct_base_of(match, (uint32_t)fields[1], parameter));
  }
  if (type->id == EVENT_SHUFFLED) {
    for (uint32_t entity = ct_zone_at(match, fields[0])->first; entity; entity = ct_entity_at(match, entity)->next) {
      sum = ct_hash_next(sum, ct_hash_value(match, ct_type(TYPE_ENTITY, KIND_ENTITY), entity));
    }
  }
  return sum;
}

static void mark_event(void *user, Match *match, const EventType *type, const Word *fields) {
  Side *side = user;
  Mark mark = {.hash = hash_event(match, type, fields)};
  if (side->is_close) {
    mark.words = ct_phrase_event(side->answer, match, type, fields);
  }
  (void)PUSH(&side->answer->arena, side->marks, mark);
}

static void watch(Side *side, bool is_close) {
  side->is_close = is_close;
  side->marks.count = 0;
  side->tap = (Tap){.event = mark_event, .user = side};
  ct_add_tap(side->match, &side->tap);
}

static cantrip_status copy_settings(Answer *answer, Match *from, Match *to) {
  const Setup *setup = ct_setup_of(from);
  cantrip_status status = cantrip_match_set_players(to, (int)setup->players);
  status = status ? status : cantrip_match_set_seed(to, setup->seed);
  for (uint32_t i = 0; i < setup->options.count && status == CANTRIP_OK; i++) {
    const Field *option = ct_pack_of(from)->fields.items[setup->options.items[i].key];
    Phrase value = ct_phrase_value(answer, from, option->type, setup->options.items[i].value);
    status = cantrip_match_set_option(to, option->name, value.text);
  }
  if (status == CANTRIP_OK && setup->has_position) {
    status = cantrip_match_set_position(to, setup->position.items, setup->position.count);
  }
  return status;
}

static cantrip_status open_pairing(Pairing *pairing, const Pack *rules, const char *name, Span journal) {
  const Allocator *allocator = &rules->arena.allocator;
  Replay *replay = pairing->replay = cantrip_replay_new(allocator->function, allocator->user);
  cantrip_replay_set_rules(replay, rules);
  cantrip_status status = replay ? cantrip_replay_open(replay, name, journal.start, journal.length) : CANTRIP_NO_MEMORY;
  status = status ? status : ct_leave_out_undone(replay);
  if (status != CANTRIP_OK) {
    return status;
  }
  pairing->was.match = replay->match;
  return ct_rewind_replay(replay);
}

/* Goes back to the start, with a new match under the pack. If that will not take the settings, that is its outcome. */
static cantrip_status pair_with(Pairing *pairing, const Pack *pack) {
  Replay *replay = pairing->replay;
  Side *now = &pairing->now;
  cantrip_match_free(now->match);
  now->match = cantrip_match_new(pack);
  if (!now->match || ct_rewind_replay(replay) != CANTRIP_OK) {
    return CANTRIP_NO_MEMORY;
  }
  now->outcome = copy_settings(now->answer, replay->match, now->match);
  return now->outcome == CANTRIP_NO_MEMORY ? CANTRIP_NO_MEMORY : CANTRIP_OK;
}

static void drop_match(Pairing *pairing) {
  cantrip_match_free(pairing->now.match);
  pairing->now.match = NULL;
}

static cantrip_status take_input(Pairing *pairing, bool is_close, bool plays_both) {
  Side *now = &pairing->now;
  cantrip_status status = ct_read_input(pairing->replay);
  watch(&pairing->was, is_close);
  watch(now, is_close);
  status = status ? status : ct_take_input(pairing->replay);
  pairing->was.outcome = pairing->replay->outcome;
  if (status == CANTRIP_OK && plays_both && now->outcome != CANTRIP_INVALID) {
    now->outcome = ct_apply_input(pairing->replay, now->match);
  }
  ct_remove_tap(pairing->was.match, &pairing->was.tap);
  ct_remove_tap(now->match, &now->tap);
  return now->outcome == CANTRIP_NO_MEMORY || ct_answer_failed(now->answer) ? CANTRIP_NO_MEMORY : status;
}

/* Returns whether the input went differently, and at which of its events. Those of a fault are undone. */
static bool find_difference(const Side *was, const Side *now, uint32_t *index) {
  bool has_fault = was->outcome == CANTRIP_FAULT || now->outcome == CANTRIP_FAULT;
  for (*index = 0; *index < was->marks.count && *index < now->marks.count &&
                   was->marks.items[*index].hash == now->marks.items[*index].hash;) {
    ++*index;
  }
  bool only_one_asks =
      (cantrip_match_phase(was->match) == CANTRIP_ASKING) != (cantrip_match_phase(now->match) == CANTRIP_ASKING);
  return was->outcome != now->outcome || only_one_asks ||
         (!has_fault && (*index < was->marks.count || *index < now->marks.count));
}

static cantrip_status play_through(Pairing *pairing, Findings *findings) {
  const Replay *replay = pairing->replay;
  const Side *now = &pairing->now;
  cantrip_status status = CANTRIP_OK;
  for (Word events = 0; (status = take_input(pairing, false, findings->illegal < 0)) == CANTRIP_OK;
       events = ct_event_count(replay->match)) {
    uint32_t index = 0;
    if (findings->input < 0 && find_difference(&pairing->was, now, &index)) {
      findings->input = replay->at.inputs - 1;
      findings->index = index;
      findings->event = events + index + 1;
    }
    if (findings->illegal < 0 && now->outcome != CANTRIP_OK && now->outcome != pairing->was.outcome) {
      findings->illegal = replay->at.commands - 1;
      findings->illegal_text = ct_keep_format(now->answer, "%s", replay->command.items);
      findings->refusal = ct_keep_format(now->answer, "%s%s", now->outcome == CANTRIP_FAULT ? "fault: " : "",
                                         cantrip_match_message(now->match));
    }
  }
  findings->was = (Result){cantrip_match_phase(replay->match), ct_winners(replay->match)};
  findings->now = (Result){cantrip_match_phase(now->match), ct_winners(now->match)};
  return status == CANTRIP_END ? CANTRIP_OK : status;
}

static void tell_side(Answer *answer, const char *key, const Side *side, uint32_t index) {
  const Mark *mark = index < side->marks.count ? &side->marks.items[index] : NULL;
  const char *message = cantrip_match_message(side->match);
  if (mark) {
    ct_say(answer, "  %s %s\n", key, mark->words.text);
  } else if (!ct_was_applied(side->outcome)) {
    ct_say(answer, "  %s %s: %.*s\n", key, side->outcome == CANTRIP_FAULT ? "a fault" : "refused",
           (int)strcspn(message, "\n"), message);
  } else {
    ct_say(answer, "  %s %s\n", key,
           cantrip_match_phase(side->match) == CANTRIP_ASKING ? "a choice" : "the end of the command");
  }
  ct_json_raw(&answer->json, key, mark ? mark->words.json : NULL);
}

typedef struct {
  Pairing *pairing;
  const Findings *findings;
} Question;

/* Whether the journal goes as it was recorded under the pack, up to and including the event that differed. */
static cantrip_status try_pack(void *user, const Pack *pack) {
  Pairing *pairing = ((Question *)user)->pairing;
  const Findings *findings = ((Question *)user)->findings;
  cantrip_status status = pair_with(pairing, pack);
  for (Word input = 0; input <= findings->input && status == CANTRIP_OK; input++) {
    uint32_t index = 0;
    status = take_input(pairing, false, true);
    if (status == CANTRIP_OK && find_difference(&pairing->was, &pairing->now, &index) &&
        (input < findings->input || index <= findings->index)) {
      status = CANTRIP_FAILED;
    }
  }
  drop_match(pairing);
  return status;
}

static void tell_edits(Answer *answer, const Blame *blame, Impact *impact) {
  const Pieces *blamed = &blame->edits;
  const char *first = NULL;
  ct_json_open(&answer->json, "edits", '[');
  for (uint32_t i = 0; i < blamed->count; i++) {
    Place place = blamed->items[i]->place;
    EditName edit = ct_name_edit(answer, blamed->items[i]);
    bool is_rule = ct_same(edit.kind, "rule");
    first = i ? first : edit.name;
    if (i < MOST_EDITS_SAID) {
      impact->cause = ct_keep_format(answer, "%s%s%s%s%s", i ? impact->cause : "", i ? " and " : "",
                                     is_rule ? "" : edit.kind, is_rule ? "" : " ", edit.name);
      ct_say(answer, "  %s %s %s was %s, at %s:%u%s\n", i ? "and" : "because", edit.kind, edit.name, edit.change,
             place.source->name, (unsigned)place.line, blamed->items[i]->is_old ? " in the journal" : "");
    }
    ct_json_open(&answer->json, NULL, '{');
    ct_json_text(&answer->json, "kind", edit.kind);
    ct_json_text(&answer->json, "name", edit.name);
    ct_json_text(&answer->json, "change", edit.change);
    ct_json_place(&answer->json, place);
    ct_write_char(&answer->json, '}');
  }
  ct_write_char(&answer->json, ']');
  ct_json_text(&answer->json, "rule", first);
  if (blamed->count > MOST_EDITS_SAID) {
    ct_say(answer, "  and %u more edits\n", (unsigned)(blamed->count - MOST_EDITS_SAID));
    impact->cause = ct_keep_format(answer, "%s and others", impact->cause);
  }
  ct_say(answer, "%s", blame->are_apart ? "" : "  these could not be tried one by one, so some may play no part\n");
  ct_json_bool(&answer->json, "apart", blame->are_apart);
}

static cantrip_status find_cause(Pairing *pairing, const Pack *pack, const Findings *findings, Impact *impact) {
  Edits edits;
  Blame blame = {0};
  bool is_mended = pairing->was.outcome == CANTRIP_FAULT && ct_failure_of(pairing->was.match)->was_passed_over;
  cantrip_status status = ct_find_edits(&edits, pairing->replay->pack, pack);
  status = status ? status : ct_blame(&edits, try_pack, &(Question){pairing, findings}, &blame);
  if (status == CANTRIP_OK && !blame.edits.count) {
    impact->cause = is_mended ? "this version of Cantrip" : "the order of declarations";
    ct_say(pairing->now.answer, "  no edit accounts for it%s\n",
           is_mended ? ": the journal's own rules no longer fault here" : ", so look for declarations that have moved");
  }
  if (status == CANTRIP_OK) {
    tell_edits(pairing->now.answer, &blame, impact);
  }
  ct_arena_free(&edits.arena);
  return status;
}

/* Plays up to the first input that differs again, to put it into words. */
static cantrip_status look_closely(Pairing *pairing, const Pack *pack, const Findings *findings) {
  Answer *answer = pairing->now.answer;
  const Replay *replay = pairing->replay;
  cantrip_status status = pair_with(pairing, pack);
  for (Word input = 0; input <= findings->input && status == CANTRIP_OK; input++) {
    status = take_input(pairing, input == findings->input, true);
  }
  if (status != CANTRIP_OK) {
    return status;
  }
  Note note = {.command = replay->at.commands - 1,
               .clock = cantrip_match_clock(replay->match) + (replay->line.ticks && replay->outcome == CANTRIP_FAULT),
               .command_text = replay->command.items,
               .is_tick = replay->line.ticks > 0};
  ct_say(answer, "event %lld, %s %s\n", (long long)findings->event, ct_in_or_at(&note), ct_name_command(answer, &note));
  ct_json_integer(&answer->json, "event", findings->event);
  ct_json_command(&answer->json, &note);
  tell_side(answer, "was", &pairing->was, findings->index);
  tell_side(answer, "now", &pairing->now, findings->index);
  return CANTRIP_OK;
}

static const char *word_result(Answer *answer, const Result *result, const char *winning) {
  return result->phase != CANTRIP_OVER
             ? "no result"
             : ct_keep_format(answer, "%s %s", ct_phrase_seats(answer, result->winners).text, winning);
}

static void tell_sequel(Answer *answer, const Findings *findings, Impact *impact) {
  const Result *was = &findings->was;
  const Result *now = &findings->now;
  bool is_known = findings->illegal < 0 || now->phase == CANTRIP_OVER;
  bool is_same = (was->phase == CANTRIP_OVER) == (now->phase == CANTRIP_OVER) && was->winners == now->winners;
  impact->is_legal = findings->illegal < 0;
  impact->changes_winner = is_known && !is_same;
  ct_json_bool(&answer->json, "legal", impact->is_legal);
  if (impact->is_legal) {
    ct_say(answer, "  every command is still legal\n");
    ct_json_raw(&answer->json, "illegal", NULL);
  } else {
    ct_say(answer, "  command %lld, %s, no longer goes through: %.*s\n", (long long)findings->illegal,
           findings->illegal_text, (int)strcspn(findings->refusal, "\n"), findings->refusal);
    ct_json_open(&answer->json, "illegal", '{');
    ct_json_integer(&answer->json, "command", findings->illegal);
    ct_json_text(&answer->json, "text", findings->illegal_text);
    ct_json_text(&answer->json, "message", findings->refusal);
    ct_write_char(&answer->json, '}');
  }
  if (!is_known) {
    ct_say(answer, "  so the result is unknown; the journal has %s\n", word_result(answer, was, "winning"));
  } else if (is_same) {
    ct_say(answer, now->phase == CANTRIP_OVER ? "  the result is the same: %s\n" : "  there is still %s\n",
           word_result(answer, now, now->winners & (now->winners - 1) ? "win" : "wins"));
  } else {
    const char *before = word_result(answer, was, "winning");
    ct_say(answer, "  the result changes, from %s to %s\n", before, word_result(answer, now, "winning"));
  }
  ct_json_raw(&answer->json, "winner_changes", !is_known ? NULL : is_same ? "false" : "true");
  ct_json_open(&answer->json, "winners", '{');
  ct_json_raw(&answer->json, "was", was->phase == CANTRIP_OVER ? ct_phrase_seats(answer, was->winners).json : NULL);
  ct_json_raw(&answer->json, "now", now->phase == CANTRIP_OVER ? ct_phrase_seats(answer, now->winners).json : NULL);
  ct_write_char(&answer->json, '}');
}

static cantrip_status explain(Pairing *pairing, const Pack *pack, const Findings *findings, Impact *impact) {
  pairing->replay->is_trusted = true;
  cantrip_status status = look_closely(pairing, pack, findings);
  status = status ? status : find_cause(pairing, pack, findings, impact);
  tell_sequel(pairing->now.answer, findings, impact);
  return status ? status : CANTRIP_FAILED;
}

cantrip_status ct_measure_impact(const Pack *pack, const Pack *rules, const char *name, Span journal, Answer *answer,
                                 Impact *impact) {
  Pairing pairing = {.was.answer = answer, .now.answer = answer};
  Findings findings = {.input = -1, .illegal = -1};
  cantrip_status status = open_pairing(&pairing, rules, name, journal);
  status = status ? status : pair_with(&pairing, pack);
  status = status ? status : play_through(&pairing, &findings);
  const char *message = ct_keep_format(answer, "%s", cantrip_replay_message(pairing.replay));
  status = !pairing.replay || pairing.replay->message.failed ? CANTRIP_NO_MEMORY : status;
  *impact = (Impact){.message = message, .is_legal = true};
  ct_write_char(&answer->json, '{');
  ct_json_text(&answer->json, "file", name);
  ct_json_text(&answer->json, "message", *message ? message : NULL);
  if (status == CANTRIP_OK) {
    ct_say(answer, "%s: %s", name, findings.input < 0 ? "unchanged\n" : "");
    status = findings.input < 0 ? CANTRIP_OK : explain(&pairing, pack, &findings, impact);
  } else if (status != CANTRIP_NO_MEMORY) {
    status = CANTRIP_INVALID;
  }
  ct_write_char(&answer->json, '}');
  drop_match(&pairing);
  cantrip_replay_free(pairing.replay);
  return ct_answer_failed(answer) ? CANTRIP_NO_MEMORY : status;
}

cantrip_status cantrip_pack_impact(cantrip_pack *pack, const char *name, const char *journal, size_t length,
                                   cantrip_format format, const char **report) {
  if (!pack || pack->state != PACK_LOADED || !name || (!journal && length) || !report) {
    return CANTRIP_MISUSE;
  }
  Answer answer;
  Impact impact;
  ct_answer_init(&answer, &pack->arena.allocator);
  cantrip_status status = ct_measure_impact(pack, pack, name, (Span){journal, length}, &answer, &impact);
  ct_say(&answer, "%s%s", impact.message, *impact.message ? "\n" : "");
  status = ct_answer_failed(&answer) ? CANTRIP_NO_MEMORY : status;
  Buffer *written = format == CANTRIP_JSON ? &answer.json : &answer.text;
  Buffer old = pack->output;
  pack->output = *written;
  *written = old;
  ct_answer_free(&answer);
  *report = status == CANTRIP_NO_MEMORY ? NULL : ct_buffer_text(&pack->output);
  return status;
}
