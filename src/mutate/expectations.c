/* Turns the facts in which two matches differ into lines of a test. */
#include "compile/compile.h"
#include "mutate/comparison.h"

enum { MOST_LINES = 3, MOST_FACTS_TRIED = 40, LONGEST_LIST_SHOWN = 6 };

typedef struct {
  Side *sides;
  Buffer *out;
  const char *separator;
  uint32_t lines;
  Buffer subject; /* The expression that a line is about. */
  Buffer line;
} Drafter;

/* ---- Values, as rules write them ---- */

static void write_literal(Buffer *out, Match *match, Type type, Word value, bool has_numbers) {
  Namer namer = ct_namer(match, out, CANTRIP_HOST, CANTRIP_TEXT);
  if (type.list) {
    ct_write_char(out, '[');
    for (uint32_t i = 0; i < ct_list_count(value); i++) {
      ct_write(out, i ? ", " : "");
      write_literal(out, match, ct_item_of(type), ct_items_of(match, value)[i], has_numbers);
    }
    ct_write_char(out, ']');
  } else if (type.base == TYPE_BOOL) {
    ct_write(out, value ? "true" : "false");
  } else if (type.base == TYPE_ENTITY && value && !has_numbers && ct_kind_at(match, value)->sort == SORT_DEFINITION) {
    ct_write(out, ct_kind_at(match, value)->name);
  } else {
    ct_write_value(&namer.writer, type, value);
  }
}

static void write_entity(Buffer *out, Match *match, uint32_t entity) {
  write_literal(out, match, ct_type(TYPE_ENTITY, KIND_ENTITY), entity, true);
}

/* Returns false if the expression does not compile, or faults. */
static bool evaluate(Match *match, const char *text, ValueUser use, void *user) {
  Pack extended;
  const Routine *routine = ct_compile_lone(ct_pack_of(match), &(Lone){.text = text, .form = LONE_VALUE}, &extended);
  bool has_value = routine && ct_evaluate(match, &extended, routine, use, user) == CANTRIP_OK;
  ct_arena_free(&extended.arena);
  return has_value;
}

static void note_truth(void *truth, Match *match, Type type, Word value) {
  *(bool *)truth = value != 0;
}

static bool holds(Match *match, const char *text) {
  bool truth = false;
  return evaluate(match, text, note_truth, &truth) && truth;
}

static void keep_line(Drafter *drafter, const char *opening) {
  const char *line = ct_buffer_text(&drafter->line);
  if (!strstr(ct_buffer_text(drafter->out), line)) {
    ct_write_format(drafter->out, "%s%s %s", drafter->lines++ ? drafter->separator : "", opening, line);
  }
}

/* ---- The state ---- */

/* From the easiest to read to the most exact. */
typedef enum { AS_COUNT, AS_DEFINITIONS, AS_ENTITIES, WORDING_COUNT } Wording;

typedef struct {
  Drafter *drafter;
  Wording wording;
} Claiming;

static void write_claim(void *user, Match *match, Type type, Word value) {
  const Claiming *claiming = user;
  Buffer *line = &claiming->drafter->line;
  const char *subject = claiming->drafter->subject.items;
  if (ct_type_is(type, TYPE_BOOL)) {
    ct_write_format(line, "%s%s", value ? "" : "not ", subject);
  } else if (type.list && ct_list_count(value) > LONGEST_LIST_SHOWN && claiming->wording == AS_COUNT) {
    ct_write_format(line, "count(%s) == %u", subject, (unsigned)ct_list_count(value));
  } else {
    ct_write_format(line, "%s == ", subject);
    write_literal(line, match, type, value, claiming->wording == AS_ENTITIES);
  }
}

/* Says what the subject is in the real match, if that tells the two apart. */
static bool expect_subject(Drafter *drafter) {
  for (Wording wording = 0; wording < WORDING_COUNT; wording++) {
    ct_buffer_cut(&drafter->line, 0);
    if (!evaluate(drafter->sides[REAL].match, drafter->subject.items, write_claim, &(Claiming){drafter, wording})) {
      return false;
    }
    if (holds(drafter->sides[REAL].match, drafter->line.items) &&
        !holds(drafter->sides[MUTATED].match, drafter->line.items)) {
      keep_line(drafter, "expect");
      return true;
    }
  }
  return false;
}

/* Writes the text before the record's entity, the entity, and then the text between that and the record's kind. */
static void write_mechanic(Buffer *out, Match *match, uint32_t record, const char *before, const char *between) {
  ct_buffer_cut(out, 0);
  ct_write(out, before);
  write_entity(out, match, ct_record_at(match, record)->bearer);
  ct_write_format(out, "%s%s", between, ct_kind_at(match, record)->name);
}

static void expect_mechanic(Drafter *drafter, Match *match, const Fact *fact) {
  Buffer *subject = &drafter->subject;
  write_mechanic(subject, match, fact->subject, "", fact->member ? "." : " has ");
  ct_write_format(subject, "%s%s", fact->member ? "." : "", fact->member ? fact->member : "");
  if (!expect_subject(drafter)) {
    write_mechanic(subject, match, fact->subject, fact->member ? "(each m in mechanics(" : "count(mechanics(", ", ");
    ct_write_format(subject, ")%s%s)", fact->member ? ": m." : "", fact->member ? fact->member : "");
    expect_subject(drafter);
  }
}

/* An owner mostly follows from a zone that an earlier line has checked. */
static void expect_state(Drafter *drafter, Side *side, const Fact *fact) {
  Buffer *subject = &drafter->subject;
  if (drafter->lines && fact->member && ct_same(fact->member, "owner")) {
    return;
  }
  ct_buffer_cut(subject, 0);
  if (fact->sort == FACT_WINNERS) {
    bool have_both_ended = ct_has_ended(drafter->sides[REAL].match) && ct_has_ended(drafter->sides[MUTATED].match);
    ct_write(subject, have_both_ended ? "game.winners" : "game.over");
  } else if (ct_kind_at(side->match, fact->subject)->sort == SORT_MECHANIC) {
    expect_mechanic(drafter, side->match, fact);
    return;
  } else if (fact->sort == FACT_ENTITY) {
    ct_write_format(subject, "count(every(%s))", ct_kind_at(side->match, fact->subject)->name);
  } else {
    ct_write_member(subject, side->match, fact->subject, fact->member);
  }
  expect_subject(drafter);
}

/* ---- Moves and events ---- */

static void expect_move(Drafter *drafter, Side *side, const Fact *fact) {
  Match *real = drafter->sides[REAL].match;
  Move move = ct_listed(side->match).items[fact->subject];
  Namer namer = ct_namer(side->match, &drafter->line, CANTRIP_HOST, CANTRIP_TEXT);
  bool is_aimed = true;
  ct_buffer_cut(&drafter->line, 0);
  if (ct_aimed_action(side->match, &move) && (ct_aim_move(side->match, &move, NULL, &is_aimed) || !is_aimed)) {
    return;
  }
  ct_write_move(&namer, &move, true);
  if (side->match == real) {
    keep_line(drafter, "legal");
  } else if (ct_read_move(real, CANTRIP_HOST, drafter->line.items, &move) != CANTRIP_OK) {
    keep_line(drafter, "refused");
  } else if (move.blocker != NO_HOOK) {
    ct_write_format(&drafter->line, " by %s", ct_pack_of(real)->hooks.items[move.blocker]->name);
    keep_line(drafter, "blocked");
  }
}

static uint32_t count_events(const Side *side, const HeardEvent *like, bool is_exact) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < side->events.count; i++) {
    count += is_exact ? side->events.items[i].digest == like->digest : side->events.items[i].type->id == like->type->id;
  }
  return count;
}

/* What is gone by now can no longer be named. */
static void expect_event(Drafter *drafter, Side *side, const Fact *fact) {
  const HeardEvent *event = &side->events.items[fact->subject];
  const char *joint = " if ";
  bool is_exact =
      count_events(&drafter->sides[REAL], event, false) == count_events(&drafter->sides[MUTATED], event, false);
  ct_buffer_cut(&drafter->line, 0);
  ct_write_format(&drafter->line, "%u %s", (unsigned)count_events(&drafter->sides[REAL], event, is_exact),
                  event->type->name);
  for (uint32_t i = 0; is_exact && i < event->type->fields.count; i++) {
    NamedValue field = event->type->fields.items[i];
    Word value = event->fields[i];
    if (!value || !ct_type_has(field.type, IS_RECORD) ||
        (field.type.base == TYPE_ENTITY && ct_exists(side->match, (uint32_t)value))) {
      ct_write_format(&drafter->line, "%sevent.%s == ", joint, field.name);
      write_literal(&drafter->line, side->match, field.type, value, true);
      joint = " and ";
    }
  }
  keep_line(drafter, "emitted");
}

/* ---- Choosing the facts ---- */

static Pair *sort_digests(const Side *side) {
  Pair *pairs = ct_allocate(&side->pack->arena.allocator, (side->facts.count + 1) * sizeof *pairs);
  for (uint32_t i = 0; i < side->facts.count; i++) {
    pairs[i] = (Pair){(int64_t)side->facts.items[i].digest, i};
  }
  ct_sort_pairs(pairs, side->facts.count);
  return pairs;
}

/* Takes the weight off each fact that the other side has too. */
static void cancel_common_facts(Side *sides) {
  Pair *real = sort_digests(&sides[REAL]);
  Pair *mutated = sort_digests(&sides[MUTATED]);
  for (uint32_t a = 0, b = 0; a < sides[REAL].facts.count && b < sides[MUTATED].facts.count;) {
    if (real[a].key == mutated[b].key) {
      sides[REAL].facts.items[real[a++].value].weight = DIFFERENCE_NONE;
      sides[MUTATED].facts.items[mutated[b++].value].weight = DIFFERENCE_NONE;
    } else {
      ++*(real[a].key < mutated[b].key ? &a : &b);
    }
  }
  ct_release(&sides[REAL].pack->arena.allocator, real);
  ct_release(&sides[REAL].pack->arena.allocator, mutated);
}

/* In order of preference. Only the first that gives any lines is used. */
static const struct {
  FactSort first;
  FactSort last;
  Difference weight;
  uint32_t most_lines;
  void (*expect)(Drafter *drafter, Side *side, const Fact *fact);
} WAYS[] = {
    {FACT_MOVE, FACT_MOVE, DIFFERENCE_VISIBLE, 1, expect_move}, /* Only while a question is open. */
    {FACT_WINNERS, FACT_ENTITY, DIFFERENCE_VISIBLE, MOST_LINES, expect_state},
    {FACT_MOVE, FACT_MOVE, DIFFERENCE_VISIBLE, 1, expect_move},
    {FACT_EVENT, FACT_EVENT, DIFFERENCE_VISIBLE, 1, expect_event},
    {FACT_WINNERS, FACT_ENTITY, DIFFERENCE_HIDDEN, MOST_LINES, expect_state},
};

static void try_way(Drafter *drafter, size_t way) {
  for (Side *side = drafter->sides; side < drafter->sides + 2; side++) {
    for (uint32_t i = 0, tried = 0;
         i < side->facts.count && tried < MOST_FACTS_TRIED && drafter->lines < WAYS[way].most_lines; i++) {
      const Fact *fact = &side->facts.items[i];
      if (fact->weight == WAYS[way].weight && fact->sort >= WAYS[way].first && fact->sort <= WAYS[way].last) {
        WAYS[way].expect(drafter, side, fact);
        tried++;
      }
    }
  }
}

void ct_write_expectations(Buffer *out, Comparison *comparison, const char *separator) {
  Buffer empty = {.allocator = out->allocator};
  Drafter drafter = {comparison->sides, out, separator, 0, empty, empty};
  if (cantrip_match_phase(drafter.sides[MUTATED].match) == CANTRIP_NEW) {
    ct_write(out, "playable");
    return;
  }
  ct_gather_facts(&drafter.sides[REAL], LOOK_AT_MODIFIERS);
  ct_gather_facts(&drafter.sides[MUTATED], LOOK_AT_MODIFIERS);
  if (drafter.sides[MUTATED].has_faulted) {
    ct_write(out, "playable");
    return;
  }
  cancel_common_facts(drafter.sides);
  bool is_asking = cantrip_match_phase(drafter.sides[REAL].match) == CANTRIP_ASKING;
  for (size_t way = is_asking ? 0 : 1; way < COUNT_OF(WAYS) && !drafter.lines; way++) {
    try_way(&drafter, way);
  }
  ct_buffer_free(&drafter.subject);
  ct_buffer_free(&drafter.line);
}
