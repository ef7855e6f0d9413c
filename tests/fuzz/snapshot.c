/* The input picks a snapshot of a random game, and then edits it as a forger would, who also mends its size and seal.
 *
 *   input = pack, way and moment, edit...       edit = place (two bytes), operation, value */
#include "base/random.h"
#include "fuzz.h"
#include "match/internal.h"

enum { MOMENTS = 16, EDIT_SIZE = 4, SIZE_AT = 16 };

typedef struct {
  const char *files;
  cantrip_pack *pack;
  Buffer snapshots[MOMENTS];
  Buffer images[MOMENTS];
} Subject;

static Subject subjects[] = {
    {.files = "tests/unit/packs/bazaar.rules"},
    {.files = "rules/duel/*.rules"},
    {.files = "rules/tower/*.rules"},
    {.files = "tests/packs/medley/*.rules"},
    {.files = "tests/packs/stored_lists/*.rules"},
    {.files = "tests/packs/wide_sets/*.rules"},
    {.files = "tests/unit/packs/memory.rules"},
    {.files = "tests/unit/packs/menagerie.rules"},
};

static void hear(void *user, const cantrip_event *event) {
  require_json(cantrip_event_text(event));
}

static void go_on(Match *match, uint64_t *dice) {
  int count = 0;
  if (cantrip_match_list_moves(match, CANTRIP_HOST, &count) == CANTRIP_OK && count) {
    cantrip_match_choose(match, (int)ct_random_below(dice, (uint64_t)count));
  }
  cantrip_match_advance(match, 3);
}

static void prepare(Subject *subject) {
  uint64_t dice = 1;
  subject->pack = load_pack(subject->files);
  Match *match = cantrip_match_new(subject->pack);
  cantrip_match_record(match);
  cantrip_match_observe(match, 1, CANTRIP_JSON, hear, NULL);
  cantrip_match_start(match);
  for (int moment = 0; moment < MOMENTS; moment++) {
    const void *bytes = NULL;
    size_t size = 0;
    REQUIRE(cantrip_match_save(match, &bytes, &size) == CANTRIP_OK, "%s", cantrip_match_message(match));
    subject->snapshots[moment] = subject->images[moment] = new_buffer();
    ct_write_bytes(&subject->snapshots[moment], bytes, size);
    ct_write_image(match, &subject->images[moment]);
    go_on(match, &dice);
  }
  cantrip_match_free(match);
}

/* The result has no byte to spare, so that a sanitizer catches a read past its end. */
static Buffer edited(const Buffer *original, Span edits) {
  Buffer bytes = new_buffer();
  ct_write_bytes(&bytes, original->items, original->count);
  for (const uint8_t *edit = (const uint8_t *)edits.start; edits.length >= EDIT_SIZE && bytes.count > 32;
       edit += EDIT_SIZE, edits.length -= EDIT_SIZE) {
    uint32_t at = (edit[0] | (uint32_t)edit[1] << 8) % bytes.count;
    if (edit[2] % 8 == 0) {
      memmove(bytes.items + at, bytes.items + at + 1, --bytes.count - at);
    } else if (edit[2] % 8 == 1) {
      ct_write_char(&bytes, 0);
      memmove(bytes.items + at + 1, bytes.items + at, bytes.count - at - 1);
      bytes.items[at] = (char)edit[3];
    } else {
      bytes.items[at] = (char)(edit[2] % 2 ? edit[3] : bytes.items[at] + 2 * (edit[3] % 9 - 4));
    }
  }
  bytes.items = ct_resize(&bytes.allocator, bytes.items, bytes.count);
  return bytes;
}

static void play_on(Match *match) {
  uint64_t dice = 2;
  cantrip_match_observe(match, 1, CANTRIP_JSON, hear, NULL);
  for (int i = 0; i < 3 && (!i || effort_of(match) < MOST_EFFORT); i++) {
    const char *view = NULL;
    if (cantrip_match_view(match, i - 1, &view) == CANTRIP_OK) {
      require_json(view);
    }
    go_on(match, &dice);
  }
}

static void require_round_trip(Match *match) {
  const void *bytes = NULL;
  size_t size = 0;
  Match *again = cantrip_match_new(match->pack);
  REQUIRE(cantrip_match_save(match, &bytes, &size) == CANTRIP_OK, "%s", cantrip_match_message(match));
  REQUIRE(cantrip_match_restore(again, bytes, size) == CANTRIP_OK, "%s", cantrip_match_message(again));
  cantrip_match_free(again);
}

static void restore_forgery(const Subject *subject, Buffer bytes, bool is_trusted) {
  Match *match = cantrip_match_new(subject->pack);
  ct_put_fixed(bytes.items + SIZE_AT, bytes.count);
  ct_put_fixed(bytes.items + bytes.count - FIXED_SIZE, ct_hash_bytes(0, (Span){bytes.items, bytes.count - FIXED_SIZE}));
  cantrip_status status =
      (is_trusted ? cantrip_match_restore_trusted : cantrip_match_restore)(match, bytes.items, bytes.count);
  require_plain(cantrip_match_message(match));
  REQUIRE(status == CANTRIP_OK ||
              (status == CANTRIP_INVALID && *cantrip_match_message(match) && match->core.phase == CANTRIP_NEW),
          "%s: %s", cantrip_status_name(status), cantrip_match_message(match));
  if (status == CANTRIP_OK && !is_trusted) {
    play_on(match);
    require_round_trip(match);
  }
  cantrip_match_free(match);
}

/* This goes past the checksum, as a forger could. What paused rules hold is not checked, so they are not resumed. */
static void read_forged_image(const Subject *subject, Buffer bytes) {
  Match *match = cantrip_match_new(subject->pack);
  const char *part = NULL;
  if (ct_read_image(match, &(ByteReader){.rest = {bytes.items, bytes.count}}, &part) == CANTRIP_OK) {
    cantrip_match_checksum(match);
    if (!ct_choice_count(match)) {
      play_on(match);
    }
  }
  cantrip_match_free(match);
}

void fuzz_snapshot(Span input) {
  if (input.length < 2) {
    return;
  }
  Subject *subject = &subjects[(uint8_t)input.start[0] % COUNT_OF(subjects)];
  int moment = (uint8_t)input.start[1] % MOMENTS;
  int way = (uint8_t)input.start[1] / MOMENTS % 4;
  if (!subject->pack) {
    prepare(subject);
  }
  Buffer bytes = edited(way < 2 ? &subject->snapshots[moment] : &subject->images[moment],
                        (Span){input.start + 2, input.length - 2});
  if (way < 2) {
    restore_forgery(subject, bytes, way);
  } else {
    read_forged_image(subject, bytes);
  }
  ct_buffer_free(&bytes);
}
