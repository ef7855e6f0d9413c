/* Plays games from the rules and the options that a seat can see, to learn what may lie hidden in the real one. */
#include "match/internal.h"
#include "match/sampling/world.h"

/* A game is given up once it has gone PATIENCE moves without coming nearer to the known state. */
enum { PATIENCE = 30, MAX_WORK_A_GAME = 4000, MAX_STARTS = 4, MOST_PER_DIFFERENCE = 1000 };
enum { SMALL_NUMBERS = 10, MAX_GUESSED_ITEMS = 40 };

/* ---- Guesses ---- */

static Word guess_definition(Builder *builder, const Kind *ancestor, Word usual) {
  const Pack *pack = builder->world->pack;
  uint32_t found = 0;
  for (uint32_t i = 0; i < pack->kinds.count; i++) {
    const Kind *kind = pack->kinds.items[i];
    if (kind->sort == SORT_DEFINITION && ct_kind_is(kind, ancestor) && ct_pick_below(builder, ++found) == 0) {
      usual = kind->id;
    }
  }
  return usual;
}

Word ct_guess_value(Builder *builder, Match *match, Type type, Word usual) {
  const Pack *pack = builder->world->pack;
  uint32_t members = type.base == TYPE_ENUM || type.base == TYPE_SET ? pack->enums.items[type.id]->members.count : 0;
  switch ((TypeBase)type.base) {
  case TYPE_BOOL:
    return ct_pick_below(builder, 2);
  case TYPE_INT:
    return ct_pick_below(builder, 2) ? usual : ct_pick_below(builder, SMALL_NUMBERS);
  case TYPE_ENUM:
    return members ? ct_pick_below(builder, members) : usual;
  case TYPE_SET:
    return members ? ct_draw_set(match, type, &builder->random) : usual;
  case TYPE_DEFINITION:
    return guess_definition(builder, pack->kinds.items[type.id], usual);
  case TYPE_ERROR:
  case TYPE_NOTHING:
  case TYPE_NONE:
  case TYPE_POINT:
  case TYPE_TEXT:
  case TYPE_ENTITY:
  case TYPE_MECHANIC:
  case TYPE_ZONE:
  case TYPE_FIELD:
  case TYPE_STORED_LIST:
  case TYPE_RULE:
    break;
  }
  return usual;
}

static Word guess_item(Builder *builder, Match *match, const Field *option, Word usual) {
  const Pack *pack = builder->world->pack;
  uint32_t count = ct_list_count(option->allowed);
  if (!count) {
    return ct_guess_value(builder, match, ct_item_of(option->type), usual);
  }
  const Word *allowed = ct_pool_items(pack, option->allowed);
  if (!option->has_range) {
    return allowed[ct_pick_below(builder, count)];
  }
  uint64_t size = (uint64_t)allowed[1] - (uint64_t)allowed[0] + 1;
  return size ? (Word)((uint64_t)allowed[0] + ct_random_below(&builder->random, size)) : usual;
}

/* A hidden list, such as a deck, is taken to be as long as its default. */
static Word guess_option(Builder *builder, Match *match, const Field *option) {
  Word usual = match->pack->kinds.items[KIND_GAME]->values[option->index];
  if (!option->type.list) {
    return guess_item(builder, match, option, usual);
  }
  uint32_t count = usual ? ct_list_count(usual) : 1 + ct_pick_below(builder, MAX_GUESSED_ITEMS);
  Word list = 0;
  for (uint32_t i = 0; i < count && match->run.status == CANTRIP_OK; i++) {
    list = ct_keep_in_list(match, list, guess_item(builder, match, option, usual ? ct_items(match, usual)[i] : 0));
  }
  return list;
}

/* ---- The start ---- */

static const Fact *find_fact(const Knowledge *known, const Field *field) {
  for (uint32_t i = 0; i < known->things.items[0].fact_count; i++) {
    if (known->facts.items[i].field == field) {
      return &known->facts.items[i];
    }
  }
  return NULL;
}

static Word copy_option(const Knowledge *known, Match *match, const Fact *fact) {
  Word list = 0;
  for (uint32_t i = 0; fact->field->type.list && i < ct_list_count(fact->value.word); i++) {
    list = ct_keep_in_list(match, list, known->list_items.items[ct_list_start(fact->value.word) + i]);
  }
  return fact->field->type.list ? list : fact->value.word;
}

/* Makes the match a new one, with the known options. The others are guessed, or left at their defaults. */
static bool renew(Builder *builder, Match *match, bool guesses) {
  const Pack *pack = match->pack;
  match->core = (Core){.context = {.event = NO_EVENT, .hook = NO_HOOK}};
  match->run.status = CANTRIP_OK;
  match->run.steps_left = MAX_STEPS;
  match->setup.options.count = match->run.batch_indexed = 0;
  match->setup.players = builder->known->players;
  match->setup.seed = ct_random(&builder->random);
  for (Area area = 0; area < AREA_COUNT; area++) {
    match->areas[area].count = 0;
  }
  if (!ct_had_memory(builder, RESERVE(&match->allocator, match->setup.options, pack->options.count)) ||
      !ct_give_sets(builder, match, builder->known)) {
    return false;
  }
  for (uint32_t i = 0; i < pack->options.count; i++) {
    const Field *option = pack->options.items[i];
    const Fact *fact = find_fact(builder->known, option);
    if (fact || guesses) {
      Word value = fact ? copy_option(builder->known, match, fact) : guess_option(builder, match, option);
      match->setup.options.items[match->setup.options.count++] = (Pair){option->id, value};
    }
  }
  return ct_went_well(builder, match->run.status);
}

/* The table that an empty position gives or, if the rules fault on that, one that they have not touched. */
static bool lay_bare_table(Builder *builder, Match *match) {
  Source empty = {.name = "position", .text = ""};
  if (renew(builder, match, true) && ct_went_well(builder, ct_start(match, (Place){&empty, 0, 1}, false)) &&
      match->core.phase == CANTRIP_PLAYING && match->core.players == builder->known->players) {
    return true;
  }
  return renew(builder, match, true) && ct_had_memory(builder, ct_lay_out_table(match, match->setup.players)) &&
         ct_went_well(builder, match->run.status);
}

/* A set-up may turn down options that were guessed, so the last try has the defaults. Returns false after that. */
static bool set_up(Builder *builder, Match *match) {
  Imagining *game = &builder->imagining;
  bool guesses = ++game->starts < MAX_STARTS;
  cantrip_status status = renew(builder, match, guesses) ? cantrip_match_start(match) : CANTRIP_FAILED;
  ct_count_work(builder, match, status);
  game->has_started = ct_went_well(builder, status);
  game->end = builder->work + MAX_WORK_A_GAME;
  return game->has_started || guesses;
}

/* ---- Likeness ---- */

static uint32_t difference(Word a, Word b) {
  uint64_t gap = a < b ? (uint64_t)b - (uint64_t)a : (uint64_t)a - (uint64_t)b;
  return gap < MOST_PER_DIFFERENCE ? (uint32_t)gap : MOST_PER_DIFFERENCE;
}

static uint32_t distance_of_fields(const Match *match, const Knowledge *known, const Thing *thing, uint32_t record) {
  uint32_t distance = 0;
  for (uint32_t i = 0; i < thing->fact_count; i++) {
    const Fact *fact = &known->facts.items[thing->first_fact + i];
    const Field *field = fact->field;
    if (field->is_modified || field->is_fixed) {
      continue;
    }
    Word value = ct_base_value(match, record, field);
    if (fact->value.sort == KNOWN_PLAIN) {
      distance += field->type.base == TYPE_INT ? difference(value, fact->value.word) : value != fact->value.word;
    } else if (fact->value.sort == KNOWN_THING && fact->value.thing - 1 < known->players) {
      distance += value != ct_player(match, fact->value.thing);
    } else {
      distance += !value;
    }
  }
  return distance;
}

uint32_t ct_distance(const Match *match, const Knowledge *known) {
  const Thing *next = known->things.items + known->players + 1;
  const Thing *end = known->things.items + known->things.count;
  const Choice *choice = ct_choice_put_to(match, known->viewer);
  bool is_paused = known->phase == CANTRIP_ASKING;
  uint32_t wrongly_asked = is_paused ? ct_seats_asked(match) ^ known->prospect.waiting : 0;
  uint32_t distance = choice ? difference(ct_list_count(choice->picks), known->picks) : 0;
  distance += is_paused && match->core.resigned != known->resigned;
  for (uint32_t seat = 0; seat <= known->players; seat++) {
    const Thing *thing = &known->things.items[seat];
    uint32_t record = seat ? ct_player(match, seat) : match->pack->game;
    distance += distance_of_fields(match, known, thing, record);
    distance += wrongly_asked >> seat & 1;
    while (next < end && next->holder == seat && !next->zone) {
      next++;
    }
    for (uint32_t i = 0; i < thing->kind->zones.count; i++) {
      const ZoneDeclaration *zone = thing->kind->zones.items[i];
      Word count = 0;
      for (; next < end && next->holder == seat && next->zone == zone; next++) {
        count++;
      }
      Word size = ct_zone(match, record + zone->offset)->count;
      distance += zone->uncounted && size >= count ? 0 : difference(size, count);
    }
  }
  return distance;
}

bool ct_is_at_known_pause(const Match *match, const Knowledge *known) {
  const Choice *choice = ct_choice_put_to(match, known->viewer);
  if (known->is_asked) {
    return choice && ct_question_of(match, choice) == known->question;
  }
  choice = ct_choice_made_by(match, known->viewer);
  return match->core.phase == CANTRIP_ASKING && ct_seats_asked(match) == known->prospect.waiting &&
         (!known->has_answered || (choice && ct_question_of(match, choice) == known->question));
}

/* The host's moves have just been listed. */
static uint32_t distance_in_play(const Match *match, const Knowledge *known) {
  if (known->phase == CANTRIP_ASKING) {
    return ct_is_at_known_pause(match, known) ? ct_distance(match, known) : NO_WORLD;
  }
  bool can_move = false;
  for (uint32_t i = 0; i < match->listing.legal && !can_move; i++) {
    can_move = match->listing.moves.items[i].seat == ct_viewer_index(known->viewer);
  }
  return match->core.phase == CANTRIP_PLAYING ? ct_distance(match, known) + (can_move != (known->prospect.moves != 0))
                                              : NO_WORLD;
}

/* ---- Play ---- */

static void note_what_is_made(Builder *builder, const Match *match) {
  EACH_RECORD(record, match) {
    builder->is_made_in_play[ct_record(match, record)->kind] |= !ct_is_from_set_up(builder, match, record);
  }
}

/* In real time, every other command is a tick. Returns false if there is none to make, or it faults. */
static bool move_at_random(Builder *builder, Match *match) {
  uint32_t count = match->listing.legal;
  cantrip_status status = CANTRIP_REFUSED;
  if (match->pack->tick_rate && match->core.phase == CANTRIP_PLAYING && (!count || ct_pick_below(builder, 2))) {
    status = cantrip_match_advance(match, 1);
  } else if (count) {
    int index = (int)ct_pick_below(builder, count);
    bool is_aimed = false;
    status = ct_aim_listed(match, index, &builder->random, &is_aimed);
    status = status ? status : cantrip_match_choose(match, index);
  }
  ct_count_work(builder, match, status);
  return ct_went_well(builder, status) || status == CANTRIP_CANCELLED;
}

/* Of states that are equally near, each is as likely as the next. Returns false once the game is given up. */
static bool play(Builder *builder, Match *match) {
  Imagining *game = &builder->imagining;
  int count = 0;
  if (game->moves > game->last_move || builder->work >= game->end || ct_is_at_end(match)) {
    return false;
  }
  builder->set_up_ages = game->is_set_up ? builder->set_up_ages : match->core.ages;
  if (!game->is_set_up && match->core.phase == CANTRIP_PLAYING) {
    game->is_set_up = true;
    ct_had_memory(builder, ct_copy_words(&match->allocator, &builder->opening, &match->areas[AREA_HEAP]));
  }
  ct_went_well(builder, cantrip_match_list_moves(match, CANTRIP_HOST, &count));
  uint32_t distance = distance_in_play(match, builder->known);
  if (distance < builder->distance) {
    builder->distance = distance;
    game->ties = 0;
    game->last_move = game->moves + PATIENCE;
  }
  if (distance == builder->distance && distance != NO_WORLD && ct_pick_below(builder, ++game->ties) == 0) {
    ct_had_memory(builder, ct_copy_state(builder->world, match));
  }
  game->moves++;
  return !builder->is_out_of_memory && move_at_random(builder, match);
}

void ct_begin_imagining(Builder *builder) {
  builder->opening.count = 0;
  builder->distance = NO_WORLD;
  builder->imagining = (Imagining){.last_move = UINT32_MAX};
}

bool ct_go_on_imagining(Builder *builder) {
  if (builder->imagining.has_started ? play(builder, builder->spare) : set_up(builder, builder->spare)) {
    return true;
  }
  if (builder->imagining.has_started) {
    note_what_is_made(builder, builder->spare);
  }
  if (builder->distance == NO_WORLD && builder->known->phase != CANTRIP_ASKING &&
      lay_bare_table(builder, builder->world)) {
    builder->set_up_ages = builder->world->core.ages;
    builder->opening.count = 0;
    builder->distance = ct_distance(builder->world, builder->known);
  }
  return false;
}
