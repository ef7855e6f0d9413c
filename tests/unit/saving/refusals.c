/* A damaged, foreign or forged snapshot is refused with its cause, and the match stays as it was. */
#include "saving.h"

static Restorer *const RESTORERS[] = {cantrip_match_restore, cantrip_match_restore_trusted};

/* Where doc/snapshots.md puts them. */
enum { SIZE_AT = 16, VERSION_AT = 24 };

static cantrip_match *paused_match(const cantrip_pack *pack) {
  cantrip_match *match = new_match(pack, 3, "p1 { hand [encore, haggle, penny]; deck [dice] }");
  listen_to(match, 1, CANTRIP_TEXT);
  PLAY(start_recorded(match), "p1 play encore");
  return match;
}

static const char *refusal_by(Restorer *restore, cantrip_match *match, Saved saved) {
  ASSERT_STATUS(restore(match, saved.bytes, saved.size), CANTRIP_INVALID);
  ASSERT(cantrip_match_phase(match) == CANTRIP_NEW && !match->watching.observers.count);
  return cantrip_match_message(match);
}

static void assert_starts_as_new(cantrip_match *match, uint64_t seed) {
  ASSERT_SAME(state_of(start(match)), state_of(start(new_match(match->pack, seed, NULL))));
  ASSERT(cantrip_match_journal(match) == NULL);
}

static Saved resealed(Saved saved) {
  ct_put_fixed(saved.bytes + SIZE_AT, saved.size);
  ct_put_fixed(saved.bytes + saved.size - FIXED_SIZE, ct_hash_bytes(0, (Span){saved.bytes, saved.size - FIXED_SIZE}));
  return saved;
}

START_TEST(any_damage_is_refused) {
  cantrip_pack *pack = load_pack(BAZAAR, NULL);
  Saved saved = save_by(cantrip_match_save, paused_match(pack));
  cantrip_match *match = new_match(pack, 8, NULL);
  for (size_t at = 0; at < saved.size; at++) {
    int mark = mark_kept();
    ASSERT_HAS(refusal_by(RESTORERS[_i], match, copy_of(saved.bytes, at)), at ? "cut short" : "empty");
    for (int bit = 0; bit < 8; bit++) {
      saved.bytes[at] = (char)(saved.bytes[at] ^ 1 << bit);
      ASSERT_HAS(refusal_by(RESTORERS[_i], match, saved), "damaged");
      saved.bytes[at] = (char)(saved.bytes[at] ^ 1 << bit);
    }
    release_since(mark);
  }
  Saved longer = {memset(keep_memory(saved.size + 1), '\n', saved.size + 1), saved.size + 1};
  memcpy(longer.bytes, saved.bytes, saved.size);
  ASSERT_HAS(refusal_by(RESTORERS[_i], match, longer), "has more after its end");
  assert_starts_as_new(match, 8);
}

START_TEST(what_is_foreign_is_named) {
  Restorer *restore = RESTORERS[_i];
  cantrip_pack *pack = load_pack(BAZAAR, NULL);
  cantrip_match *match = paused_match(pack);
  Saved saved = save_by(cantrip_match_save, match);
  const char *edited = text_of("%s\ncard spare {}\n", read_files(BAZAAR).items[0].text);
  ASSERT_HAS(refusal_by(restore, blank_match(load_pack(GUESS, NULL)), saved), "of another pack, 'bazaar'");
  ASSERT_HAS(refusal_by(restore, blank_match(load_pack(BAZAAR, "card spare {}")), saved),
             "under 1 file of rules, and this pack has 2");
  ASSERT_HAS(refusal_by(restore, blank_match(load_pack(NULL, edited)), saved), "under other rules");

  const char *journal = cantrip_match_journal(match);
  ASSERT_HAS(refusal_by(restore, blank_match(pack), copy_of(journal, strlen(journal))), "this is a journal");
  ASSERT_HAS(refusal_by(restore, blank_match(pack), copy_of("p1 {}", 5)), "not a snapshot");
  ASSERT_HAS(refusal_by(restore, blank_match(pack), (Saved){NULL, 0}), "empty");
  saved.bytes[VERSION_AT] = 2 * 7;
  ASSERT_HAS(refusal_by(restore, blank_match(pack), resealed(saved)), "needs version 7 of the snapshot format");
}

START_TEST(an_image_alone_says_what_it_cannot_do) {
  cantrip_pack *pack = load_pack(BAZAAR, NULL);
  cantrip_match *clone = keep_match(cantrip_match_clone(paused_match(pack)));
  const void *bytes = "";
  size_t size = 1;
  ASSERT_STATUS(cantrip_match_save(clone, &bytes, &size), CANTRIP_MISUSE);
  ASSERT(!bytes && !size);
  ASSERT_HAS(cantrip_match_message(clone), "cantrip_match_record before the start, or use cantrip_match_save_image");

  Saved image = save_by(cantrip_match_save_image, clone);
  cantrip_match *recording = blank_match(pack);
  ASSERT_STATUS(cantrip_match_record(recording), CANTRIP_OK);
  ASSERT_HAS(refusal_by(cantrip_match_restore, blank_match(pack), image), "use cantrip_match_restore_trusted");
  ASSERT_HAS(refusal_by(cantrip_match_restore_trusted, recording, image), "cannot keep a journal");
  ASSERT_HAS(refusal_by(cantrip_match_restore_trusted, blank_match(load_unoptimised(BAZAAR)), image),
             "the library that saved it, which was Cantrip " CANTRIP_VERSION);
}

START_TEST(calls_out_of_turn_are_misuse) {
  cantrip_match *match = paused_match(load_pack(BAZAAR, NULL));
  Saved saved = save_by(cantrip_match_save, match);
  const void *bytes = NULL;
  size_t size = 0;
  Saver *save = _i ? cantrip_match_save : cantrip_match_save_image;
  ASSERT_STATUS(save(NULL, &bytes, &size), CANTRIP_MISUSE);
  ASSERT_STATUS(save(NULL, NULL, NULL), CANTRIP_MISUSE);
  ASSERT_STATUS(save(match, NULL, &size), CANTRIP_MISUSE);
  ASSERT_STATUS(save(match, &bytes, NULL), CANTRIP_MISUSE);
  ASSERT_STATUS(save(blank_match(match->pack), &bytes, &size), CANTRIP_MISUSE);
  ASSERT_STATUS(RESTORERS[_i](NULL, saved.bytes, saved.size), CANTRIP_MISUSE);
  ASSERT_STATUS(RESTORERS[_i](blank_match(match->pack), NULL, 9), CANTRIP_MISUSE);
  ASSERT_STATUS(RESTORERS[_i](match, saved.bytes, saved.size), CANTRIP_MISUSE);
  ASSERT(are_same_bytes(save_by(cantrip_match_save, match), saved));
}

/* Whatever is changed under a right seal, what comes of it is a match with the saved checksum, or none. */
START_TEST(an_edit_under_a_right_seal_changes_no_checksum) {
  cantrip_pack *pack = load_pack(BAZAAR, NULL);
  cantrip_match *original = paused_match(pack);
  Saved saved = save_by(_i ? cantrip_match_save_image : cantrip_match_save, original);
  int refused = 0;
  for (size_t at = VERSION_AT; at < saved.size - FIXED_SIZE; at++) {
    int mark = mark_kept();
    Saved forged = copy_of(saved.bytes, saved.size);
    forged.bytes[at] = (char)(forged.bytes[at] + 2);
    cantrip_match *match = blank_match(pack);
    cantrip_status status = RESTORERS[_i](match, resealed(forged).bytes, forged.size);
    ASSERT(status == CANTRIP_OK ? cantrip_match_checksum(match) == cantrip_match_checksum(original)
                                : status == CANTRIP_INVALID && *cantrip_match_message(match));
    refused += status != CANTRIP_OK;
    release_since(mark);
  }
  ASSERT(refused > 100);
}

/* A journal may leave out its players, but the next save could not tell where its rules end. */
START_TEST(a_journal_without_its_first_setting_is_refused) {
  cantrip_pack *pack = load_pack(BAZAAR, NULL);
  Saved saved = save_by(cantrip_match_save, paused_match(pack));
  char *setting = saved.bytes;
  while (memcmp(setting, "players 2", strlen("players 2")) != 0) {
    setting++;
  }
  memset(setting, ' ', strlen("players 2"));
  ASSERT_HAS(refusal_by(RESTORERS[_i], blank_match(pack), resealed(saved)), "has been edited");
}

/* None of these shows in a checksum, and each would lead the engine astray. Returns the part that it spoils. */
static const char *spoil(cantrip_match *match, int way) {
  uint32_t card = 0;
  EACH_RECORD(record, match) {
    card = ct_is_game_or_player(match, record) || !ct_entity(match, record)->zone ? card : record;
  }
  switch (way) {
  case 0:
    match->core.forced = 1U << 20;
    return "counts";
  case 1:
    ct_record(match, card)->row += 100000;
    return "records";
  case 2:
    ct_kind_counters(match, ct_record(match, card)->kind)->free = card;
    return "free records";
  case 3:
    ct_entity(match, card)->previous = card;
    return "zones";
  case 4:
    ct_link(match, match->pack->game - 1)->next = card;
    return "listeners";
  case 5:
    ct_choice(match, 0)->prompt = ct_list(100000, 1);
    return "choices";
  case 6:
    ct_event(match, 0)->parent = 0;
    return "events";
  default:
    match->trail.core.ages = 0;
    return "records";
  }
}

START_TEST(an_image_that_does_not_hang_together_is_refused_or_passed_over) {
  cantrip_pack *pack = load_pack(BAZAAR, NULL);
  cantrip_match *match = paused_match(pack);
  Saved sound = save_by(cantrip_match_save, match);
  const char *part = spoil(match, _i);
  ASSERT_HAS(refusal_by(cantrip_match_restore_trusted, blank_match(pack), save_by(cantrip_match_save_image, match)),
             text_of("its %s are not sound", part));
  cantrip_match *restored =
      restore_by(cantrip_match_restore_trusted, blank_match(pack), save_by(cantrip_match_save, match));
  ASSERT_SAME(cantrip_match_message(restored), "");
  ASSERT(are_same_bytes(save_by(cantrip_match_save, restored), sound));
}

/* ---- Running out of memory ---- */

static long allocations_left = -1;
static long blocks;

static void *allocate_until_told(void *user, void *block, size_t size) {
  if (!size) {
    blocks -= block != NULL;
    free(block);
    return NULL;
  }
  if (allocations_left-- == 0) {
    return NULL;
  }
  blocks += !block;
  return realloc(block, size);
}

START_TEST(any_allocation_may_fail) {
  cantrip_pack *pack = keep_pack(cantrip_pack_new(allocate_until_told, NULL));
  ASSERT_STATUS(add_files(pack, read_files(_i < 2 ? BAZAAR : STORED_LISTS)), CANTRIP_OK);
  ASSERT_STATUS(cantrip_pack_load(pack), CANTRIP_OK);
  cantrip_match *original = _i < 2 ? paused_match(pack) : start_recorded(new_match(pack, 1, NULL));
  play_randomly(original, 1, _i < 2 ? 0 : 6);
  Saved saved = save_by(cantrip_match_save, original);
  long failure = 0;
  for (bool has_failed = true; has_failed; failure++) {
    int mark = mark_kept();
    long blocks_before = blocks;
    cantrip_match *match = new_match(pack, 8, NULL);
    const void *bytes = NULL;
    size_t size = 0;
    if (_i == 0) {
      listen_to(match, 1, CANTRIP_TEXT);
    }
    allocations_left = failure;
    cantrip_status status = RESTORERS[_i % 2](match, saved.bytes, saved.size);
    cantrip_status saving = status ? status : cantrip_match_save(match, &bytes, &size);
    has_failed = allocations_left < 0;
    allocations_left = -1;
    ASSERT(saving == CANTRIP_OK ? are_same_bytes(copy_of(bytes, size), saved)
                                : saving == CANTRIP_NO_MEMORY && has_failed);
    if (status) {
      assert_starts_as_new(match, 8);
    } else {
      ASSERT(are_same_bytes(save_by(cantrip_match_save, match), saved));
    }
    release_since(mark);
    ASSERT(blocks == blocks_before);
  }
  ASSERT(failure > 10);
}

void add_snapshot_refusal_tests(TCase *tests) {
  tcase_add_loop_test(tests, any_damage_is_refused, 0, 2);
  tcase_add_loop_test(tests, what_is_foreign_is_named, 0, 2);
  tcase_add_test(tests, an_image_alone_says_what_it_cannot_do);
  tcase_add_loop_test(tests, calls_out_of_turn_are_misuse, 0, 2);
  tcase_add_loop_test(tests, an_edit_under_a_right_seal_changes_no_checksum, 0, 2);
  tcase_add_loop_test(tests, an_image_that_does_not_hang_together_is_refused_or_passed_over, 0, 8);
  tcase_add_loop_test(tests, a_journal_without_its_first_setting_is_refused, 0, 2);
  tcase_add_loop_test(tests, any_allocation_may_fail, 0, 4);
}
