/* Tests the SQLite store through its interface, for what a client cannot bring about at will. */
#include <check.h>
#include <stdio.h>
#include <stdlib.h>

#include "server/store/sqlite.h"

static Store *store;

static void set_up(void) {
  Buffer problem = ct_new_buffer();
  store = ct_open_sqlite(":memory:", &problem);
  ck_assert_ptr_nonnull(store);
}

static void tear_down(void) {
  store->close(store);
}

static bool has_rules(const char *hash) {
  Buffer text = ct_new_buffer();
  StoreStatus status = store->read_rules(store, hash, &text);
  ct_buffer_free(&text);
  return status == STORE_OK;
}

static Change new_match(const char *id, Entry *entry) {
  Change change = {.entries = {.items = entry, .count = 1},
                   .tokens = {.items = "digest", .count = 6},
                   .settings = "{}",
                   .pack = "race",
                   .rules_hash = "one",
                   .rules_text = "first"};
  snprintf(change.id, sizeof change.id, "%s", id);
  return change;
}

static StoreStatus commit(Change *change) {
  store->commit(store, &change, 1);
  return change->status;
}

/* Its entries, or -1 if it is not there. */
static int64_t length_of(const char *id) {
  Stored stored = {.tokens = ct_new_buffer(), .snapshot = ct_new_buffer()};
  int64_t length = store->read(store, id, false, &stored) == STORE_OK ? (int64_t)stored.entries.count : -1;
  ct_free_stored(&stored);
  return length;
}

/* ---- Offers ---- */

START_TEST(a_name_goes_to_the_first_to_claim_it) {
  StoredOffer first = {"mine", "one", "ann", 0, {2, 4, 10}};
  StoredOffer second = {"mine", "two", "bob", 0, {2, 4, 10}};
  ck_assert_int_eq(store->write_offer(store, &first, "first", "ann"), STORE_OK);
  ck_assert_int_eq(store->write_offer(store, &second, "second", "bob"), STORE_ELSEWHERE);
  ck_assert_str_eq(second.owner, "ann");
  ck_assert_str_eq(second.rules_hash, "one");
  ck_assert_int_eq(store->write_offer(store, &second, NULL, "bob"), STORE_ELSEWHERE);
  ck_assert(has_rules("one") && !has_rules("two"));

  StoredOffer forced = {"mine", "two", "", 0, {2, 4, 10}};
  ck_assert_int_eq(store->write_offer(store, &forced, "second", NULL), STORE_OK);
  ck_assert_int_gt(forced.revision, first.revision);
  ck_assert(!has_rules("one") && has_rules("two"));
}

START_TEST(a_reader_learns_of_each_change_since_its_revision) {
  StoredOffer gone = {"gone", "one", "ann", 0, {2, 4, 10}};
  StoredOffer kept = {"kept", "two", "bob", 0, {2, 4, 10}};
  StoredOffers offers = {0};
  store->write_offer(store, &gone, "first", "ann");
  store->write_offer(store, &kept, "second", "bob");
  ck_assert_int_eq(store->write_offer(store, &gone, NULL, "ann"), STORE_OK);
  ck_assert_int_eq(store->write_offer(store, &gone, NULL, "ann"), STORE_MISSING);
  ck_assert_int_eq(store->read_offers(store, 0, &offers), STORE_OK);
  ck_assert_int_eq(offers.count, 2);
  ck_assert_str_eq(offers.items[0].name, "kept");
  ck_assert_str_eq(offers.items[0].owner, "bob");
  ck_assert_mem_eq(&offers.items[0].summary, (&(PackSummary){2, 4, 10}), sizeof(PackSummary));
  ck_assert_str_eq(offers.items[1].rules_hash, "");
  ct_free_stored_offers(&offers);
  store->read_offers(store, kept.revision, &offers);
  ck_assert_int_eq(offers.count, 1);
  ck_assert_str_eq(offers.items[0].name, "gone");
  ct_free_stored_offers(&offers);
  ck_assert_int_eq(store->write_offer(store, &(StoredOffer){"gone", "two", "bob", 0, {2, 4, 10}}, "second", "bob"),
                   STORE_OK);
}

START_TEST(rules_stay_while_a_match_or_an_offer_uses_them) {
  StoredOffer offer = {"mine", "one", "", 0, {2, 4, 10}};
  Change change = new_match("a", &(Entry){.lines = "start"});
  commit(&change);
  store->write_offer(store, &offer, "first", NULL);
  store->write_offer(store, &offer, NULL, NULL);
  ck_assert(has_rules("one"));
  store->write_offer(store, &(StoredOffer){"mine", "one", "", 0, {2, 4, 10}}, "first", NULL);
  ck_assert_int_eq(commit(&(Change){.id = "a", .length = 1, .deletes = true}), STORE_OK);
  ck_assert(has_rules("one"));
  store->write_offer(store, &offer, NULL, NULL);
  ck_assert(!has_rules("one"));
  commit(&change);
  ck_assert(has_rules("one"));
}

/* ---- Commits. A lower limit on SQLite's values stands in for its 1 GB. ---- */

static char *too_large(void) {
  static char text[2000];
  memset(text, 'x', sizeof text - 1);
  sqlite3_limit(((Sqlite *)store)->database, SQLITE_LIMIT_LENGTH, 1000);
  return text;
}

START_TEST(a_change_that_cannot_be_stored_fails_alone) {
  static const char *const IDS[] = {"a", "b", "c", "d", "e"};
  Entry entries[] = {{.lines = "start"}, {.lines = too_large()}};
  Change *changes = ct_new(5 * sizeof *changes);
  Change *batch[5];
  for (int i = 0; i < 5; i++) {
    changes[i] = new_match(IDS[i], &entries[i == _i]);
    batch[i] = &changes[i];
  }
  store->commit(store, batch, 5);
  for (int i = 0; i < 5; i++) {
    ck_assert_int_eq(changes[i].status, i == _i ? STORE_FAILED : STORE_OK);
    ck_assert_int_eq(length_of(IDS[i]), i == _i ? -1 : 1);
  }
  ck_assert_ptr_nonnull(strstr(ct_buffer_text(&store->message), "too big"));
  free(changes);
}

START_TEST(a_move_that_was_rolled_back_with_another_is_stored_once) {
  Change start = new_match("a", &(Entry){.lines = "start"});
  Change move = {.id = "a", .length = 1, .entries = {.items = &(Entry){.lines = "move"}, .count = 1}};
  Change failing = new_match("b", &(Entry){.lines = too_large()});
  commit(&start);
  store->commit(store, (Change *[]){&move, &failing}, 2);
  ck_assert_int_eq(move.status, STORE_OK);
  ck_assert_int_eq(commit(&move), STORE_ELSEWHERE);
  ck_assert_int_eq(length_of("a"), 2);
}

START_TEST(a_snapshot_that_is_too_large_is_left_out) {
  Change change = new_match("a", &(Entry){.lines = "start"});
  change.snapshot = (Buffer){.items = too_large(), .count = 1999};
  change.snapshot_length = 1;
  ck_assert_int_eq(commit(&change), STORE_OK);
  ck_assert_int_eq(length_of("a"), 1);
}

START_TEST(a_key_whose_first_match_fails_goes_to_the_second) {
  Change first = new_match("a", &(Entry){.lines = too_large()});
  Change second = new_match("b", &(Entry){.lines = "start"});
  first.key = second.key = "key";
  store->commit(store, (Change *[]){&first, &second}, 2);
  ck_assert_int_eq(first.status, STORE_FAILED);
  ck_assert_int_eq(second.status, STORE_OK);
  ck_assert_int_eq(length_of("b"), 1);
}

START_TEST(a_long_match_is_swept_away_in_pieces) {
  enum { LENGTH = 5000 };
  static Entry entries[LENGTH];
  for (int i = 0; i < LENGTH; i++) {
    entries[i].lines = "line";
  }
  Change doomed = new_match("a", entries);
  Change other = new_match("b", entries);
  doomed.entries.count = LENGTH;
  commit(&doomed);
  ck_assert_int_eq(commit(&(Change){.id = "a", .length = LENGTH, .deletes = true}), STORE_OK);
  ck_assert_int_eq(length_of("a"), -1);
  commit(&other);
  ck_assert_int_eq(store->sweep(store), STORE_OK);
  ck_assert_int_eq(store->sweep(store), STORE_MISSING);
  ck_assert_int_eq(ct_sql_ask((Sqlite *)store, "SELECT count(*) FROM entries"), 1);
  ck_assert_int_eq(length_of("b"), 1);
}

int main(void) {
  Suite *suite = suite_create("store");
  TCase *tests = tcase_create("sqlite");
  tcase_add_checked_fixture(tests, set_up, tear_down);
  tcase_set_timeout(tests, 60);
  tcase_add_test(tests, a_name_goes_to_the_first_to_claim_it);
  tcase_add_test(tests, a_reader_learns_of_each_change_since_its_revision);
  tcase_add_test(tests, rules_stay_while_a_match_or_an_offer_uses_them);
  tcase_add_loop_test(tests, a_change_that_cannot_be_stored_fails_alone, 0, 5);
  tcase_add_test(tests, a_move_that_was_rolled_back_with_another_is_stored_once);
  tcase_add_test(tests, a_snapshot_that_is_too_large_is_left_out);
  tcase_add_test(tests, a_key_whose_first_match_fails_goes_to_the_second);
  tcase_add_test(tests, a_long_match_is_swept_away_in_pieces);
  suite_add_tcase(suite, tests);
  SRunner *runner = srunner_create(suite);
  srunner_run_all(runner, CK_ENV);
  int failures = srunner_ntests_failed(runner);
  srunner_free(runner);
  return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
