/* Makes views, expressions and matches that a seat cannot tell apart, and writes typed values as text. */
#include "seats.h"

cantrip_view *open_view(cantrip_match *match, int viewer) {
  cantrip_view *view = NULL;
  ASSERT_STATUS(cantrip_view_new(match, viewer, &view), CANTRIP_OK);
  return view;
}

cantrip_expression *prepare(const cantrip_pack *pack, const char *text, const char *subject) {
  cantrip_expression *expression = cantrip_expression_new(pack);
  REQUIRE(cantrip_expression_compile(expression, text, subject) == CANTRIP_OK, "%s",
          cantrip_expression_message(expression));
  return expression;
}

const char *typed_text(const cantrip_value *value) {
  Allocator allocator = ct_allocator(NULL, NULL);
  Buffer out;
  ct_buffer_init(&out, &allocator);
  ct_write_typed(&out, value, true);
  const char *text = text_of("%s", ct_buffer_text(&out));
  ct_buffer_free(&out);
  return text;
}

const char *brief_text(const cantrip_value *value) {
  cantrip_type type = cantrip_value_type(value);
  long long integer = cantrip_value_integer(value);
  const char *items = "";
  if (type == CANTRIP_TYPE_LIST || type == CANTRIP_TYPE_RECORD) {
    for (int i = 0; i < cantrip_value_count(value); i++) {
      items = text_of("%s%s%s", items, i ? " " : "", brief_text(cantrip_value_at(value, i)));
    }
    return text_of("[%s]", items);
  }
  if (type == CANTRIP_TYPE_HANDLE && integer <= CANTRIP_GAME) {
    return integer == CANTRIP_GAME ? "game" : text_of("p%lld", CANTRIP_GAME - integer);
  }
  return type == CANTRIP_TYPE_NONE      ? "none"
         : type == CANTRIP_TYPE_INTEGER ? text_of("%lld", integer)
         : type == CANTRIP_TYPE_BOOLEAN ? (integer ? "true" : "false")
                                        : text_of("%s", *cantrip_value_text(value) ? cantrip_value_text(value) : "?");
}

const cantrip_value *member_of(const cantrip_value *value, const char *key) {
  const cantrip_value *member = cantrip_value_member(value, ct_number_of_name(key));
  REQUIRE(member, "there is no member '%s'", key);
  return member;
}

int handle_named(const cantrip_view *view, const char *name) {
  if (ct_same(name, "game") || ct_same(name, "p1") || ct_same(name, "p2")) {
    return name[0] == 'g' ? CANTRIP_GAME : CANTRIP_GAME - (name[1] - '0');
  }
  for (uint32_t i = 0; i < view->shown.things.count; i++) {
    const cantrip_value *value = &view->shown.things.items[i]->value;
    if (ct_same(cantrip_value_text(value), name)) {
      return (int)value->integer;
    }
  }
  fail_at(HERE, "the view has no %s", name);
}

/* ---- Look-alikes ---- */

static const char *const RANKS[2][9] = {
    {"pup", "bird", "banner", "blight", "miser", "oracle", "gag", "dye", "yin"},
    {"monk", "lens", "cap", "mould", "scholar", "echo", "mint", "lure", "monk"},
};

static const char *any_card(uint64_t *dice) {
  uint32_t rank = roll(dice, 2);
  return roll(dice, 10) ? RANKS[rank][roll(dice, LENGTH_OF(RANKS[0]))] : "yang";
}

/* Most secrets are left out, or few positions would look alike. */
static const char *seldom(uint64_t *dice, const char *text) {
  return roll(dice, 7) ? "" : text;
}

static const char *table_card(uint64_t *shown, uint64_t *hidden) {
  const char *card = any_card(shown);
  const char *own = text_of("secret %u; at (%u, 0)", roll(hidden, 3), roll(shown, 9));
  own = text_of("%s%s", own, seldom(shown, "; with grown(1)"));
  own = text_of("%s%s", own, seldom(shown, text_of("; with taught(%s)", any_card(shown))));
  own =
      text_of("%s%s", own, seldom(hidden, roll(hidden, 2) ? "; with cursed(0)" : "; with cursed(1); with blessed(1)"));
  own = text_of("%s%s", own, seldom(hidden, "; with blessed(1)"));
  return text_of("%s { %s }", card, own);
}

static const char *backs(uint64_t *shown, uint64_t *hidden, int count) {
  const char *cards = "";
  for (int i = 0; i < count; i++) {
    const char *card = RANKS[roll(shown, 2)][roll(hidden, LENGTH_OF(RANKS[0]))];
    cards = !i ? card : roll(hidden, 2) ? text_of("%s, %s", cards, card) : text_of("%s, %s", card, cards);
  }
  return cards;
}

const char *veiled_position(uint64_t shown, uint64_t hidden) {
  uint64_t same = shown + 1;
  const char *own = text_of("%s", any_card(&shown));
  own = text_of("hand [bird, %s]; table [pup { secret 1 }, %s", own, table_card(&shown, &same));
  own = text_of("%s, %s]; stash 2; pile [pup, bird]", own, table_card(&shown, &same));
  const char *other = text_of("table [pup, %s", table_card(&shown, &hidden));
  other = text_of("%s, %s]", other, table_card(&shown, &hidden));
  other = text_of("%s; hand [%s]", other, backs(&shown, &hidden, 3));
  other = text_of("%s; traps [%s]", other, backs(&shown, &hidden, 1));
  other = text_of("%s; stash %u", other, roll(&hidden, 2));
  other = text_of("%s; vault [%s]", other, roll(&hidden, 2) ? "banner, blight" : "");
  other = text_of("%s; pile [monk%s]", other, roll(&hidden, 2) ? ", bird" : "");
  return text_of("game { active p1; omen %u }; p1 { %s }; p2 { %s }", roll(&hidden, 3), own, other);
}

typedef struct {
  const char *name;
  const char *view;
  const char *text;
} World;

/* Adds a world to those before it. Returns whether it looks like one of them that has another name. */
static bool add_world(World *worlds, int count, cantrip_match *match, const char *name, TextOfView *text, void *user) {
  cantrip_view *view = open_view(match, 1);
  World *world = &worlds[count];
  *world = (World){name, typed_text(cantrip_view_get(view, CANTRIP_ROOT)), text(view, user)};
  cantrip_view_free(view);
  const World *like = worlds;
  while (!ct_same(like->view, world->view)) {
    like++;
  }
  size_t same = 0;
  for (size_t at = 0; world->text[at] && world->text[at] == like->text[at]; at++) {
    same = world->text[at] == '\n' ? at + 1 : same;
  }
  REQUIRE(ct_same(world->text, like->text), "%s\n%.900s\n%s\n%.900s", name, world->text + same, like->name,
          like->text + same);
  return !ct_same(like->name, name);
}

int compare_look_alikes(const cantrip_pack *pack, uint64_t shown, TextOfView *text, void *user) {
  World worlds[14];
  int pairs = 0;
  int mark = mark_kept();
  for (int i = 0; i < LENGTH_OF(worlds); i++) {
    const char *position = veiled_position(shown, shown * LENGTH_OF(worlds) + (uint64_t)i);
    pairs += add_world(worlds, i, start(new_match(pack, 0, position)), position, text, user);
  }
  release_since(mark);
  return pairs;
}

int compare_with_samples(cantrip_match *match, TextOfView *text, void *user) {
  World worlds[4];
  uint64_t random = 1;
  int pairs = add_world(worlds, 0, match, "the match", text, user);
  Sampler *sampler = ct_new_sampler(match, 1, LENGTH_OF(worlds), &random);
  for (int i = 1; i < LENGTH_OF(worlds) && ct_can_sample(sampler); i++) {
    cantrip_match *sample = keep_match(cantrip_match_clone(match));
    ASSERT(ct_sample(sampler, sample, &random));
    pairs += add_world(worlds, i, sample, text_of("sample %d", i), text, user);
  }
  ct_free_sampler(sampler);
  return pairs;
}

const char *const PLAYED_PACKS[] = {INNOVATION,
                                    DUEL,
                                    TOWER,
                                    ARENA,
                                    MEDLEY,
                                    SECRETS,
                                    MEMORY,
                                    "examples/creatures/*.rules",
                                    "examples/deckbuilder/*.rules",
                                    "examples/starter/*.rules",
                                    "examples/tricks/*.rules"};

void play_some(cantrip_match *match, uint64_t *dice) {
  for (int i = 0; i < 25 && cantrip_match_phase(match) != CANTRIP_OVER; i++) {
    int count = 0;
    bool is_aimed = false;
    ASSERT_STATUS(cantrip_match_list_moves(match, CANTRIP_HOST, &count), CANTRIP_OK);
    if (count) {
      int index = (int)roll(dice, (uint32_t)count);
      ASSERT_STATUS(ct_aim_listed(match, index, dice, &is_aimed), CANTRIP_OK);
      make_move(match, index);
    }
    if (match->pack->tick_rate) {
      cantrip_match_advance(match, 8);
    }
  }
}

/* ---- Memory ---- */

static void *allocate_rationed(void *user, void *block, size_t size) {
  Ration *ration = user;
  if (size == 0) {
    ration->live -= block != NULL;
    free(block);
    return NULL;
  }
  if (ration->calls++ == ration->failure) {
    return NULL;
  }
  ration->live += block == NULL;
  return realloc(block, size);
}

cantrip_pack *load_rationed(const char *pattern, Ration *ration) {
  *ration = (Ration){.failure = -1};
  cantrip_pack *pack = keep_pack(cantrip_pack_new(allocate_rationed, ration));
  ASSERT_STATUS(add_files(pack, read_files(pattern)), CANTRIP_OK);
  ASSERT_STATUS(cantrip_pack_load(pack), CANTRIP_OK);
  return pack;
}
