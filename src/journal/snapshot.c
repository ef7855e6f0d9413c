/* Saves a match as bytes, and restores it. doc/snapshots.md defines the format.
 *
 * A snapshot has two ways back to its match. The image is quick, but only this release reads it. The journal, which is
 * stored without its rules, lasts. */
#include "journal/journal.h"

enum { SNAPSHOT_VERSION = 1 };

static const char SNAPSHOT_MARK[] = "cantrip snapshot";
enum { MARK_SIZE = sizeof SNAPSHOT_MARK - 1 };

#define FIRST_SETTING "players "

typedef struct {
  Span release;
  Span pack;
  uint32_t files;
  uint64_t rules;
  uint64_t checksum;
  Span numbering;
  Span journal; /* Empty if there is none. */
  bool hashes_rules;
  uint32_t ticks; /* Those since the journal's last line. */
  uint64_t fingerprint;
  Span image;
} Snapshot;

/* The release's name has a sum of the library's sources, so any change to them makes old images foreign. */
static uint64_t image_fingerprint(const Pack *pack) {
  return ct_hash_bytes(pack->identity.code, ct_span(ct_release_name));
}

/* A journal's rules follow its two versions. */
static size_t start_of_rules(Span journal) {
  size_t at = 0;
  for (int lines = 0; at < journal.length && lines < 2; at++) {
    lines += journal.start[at] == '\n';
  }
  return at;
}

/* ---- Saving ---- */

/* Each line of the rules starts with a bar or names a file, so the first setting ends them. */
static void write_bare_journal(const Recorder *recorder, Buffer *out) {
  Span journal = {recorder->journal.items, recorder->journal.count};
  size_t start = start_of_rules(journal);
  size_t end = (size_t)(strstr(journal.start + start - 1, "\n" FIRST_SETTING) + 1 - journal.start);
  ct_write_number(out, (int64_t)(journal.length - (end - start)));
  ct_write_bytes(out, journal.start, start);
  ct_write_bytes(out, journal.start + end, journal.length - end);
}

static void write_snapshot(const Match *match, const Recorder *recorder, Buffer *out) {
  const Pack *pack = ct_pack_of(match);
  Buffer numbering = {.allocator = out->allocator};
  ct_write_numbering(match, &numbering);
  ct_write(out, SNAPSHOT_MARK);
  ct_write_fixed(out, 0);
  ct_write_number(out, SNAPSHOT_VERSION);
  ct_write_span(out, ct_span(CANTRIP_VERSION));
  ct_write_span(out, ct_span(pack->id));
  ct_write_number(out, pack->identity.files);
  ct_write_fixed(out, pack->identity.rules);
  ct_write_fixed(out, cantrip_match_checksum(match));
  ct_write_span(out, (Span){numbering.items, numbering.count});
  if (recorder) {
    write_bare_journal(recorder, out);
  } else {
    ct_write_span(out, ct_span(""));
  }
  ct_write_number(out, recorder && recorder->hashes_rules);
  ct_write_number(out, recorder ? recorder->unwritten_ticks : 0);
  ct_write_fixed(out, image_fingerprint(pack));
  ct_write_image(match, out);
  out->failed |= numbering.failed;
  if (!out->failed) {
    ct_put_fixed(out->items + MARK_SIZE, (uint64_t)out->count + FIXED_SIZE);
    ct_write_seal(out);
  }
  ct_buffer_free(&numbering);
}

void ct_write_snapshot(const Match *match, Buffer *out) {
  write_snapshot(match, NULL, out);
}

static cantrip_status save(Match *match, bool is_lasting, const void **bytes, size_t *size) {
  if (!bytes || !size) {
    return match ? ct_fail(match, CANTRIP_MISUSE, "there is nowhere to store the snapshot and its size")
                 : CANTRIP_MISUSE;
  }
  *bytes = NULL;
  *size = 0;
  cantrip_status status = ct_admit(match, CANTRIP_HOST, false);
  if (status != CANTRIP_OK) {
    return status;
  }
  const Recorder *recorder = is_lasting ? ct_recorder_of(match) : NULL;
  if (is_lasting && !recorder) {
    return ct_fail(match, CANTRIP_MISUSE,
                   "the match keeps no journal, without which a later release could not restore it; call "
                   "cantrip_match_record before the start, or use cantrip_match_save_image for this release alone");
  }
  Buffer *out = ct_output_of(match);
  ct_buffer_cut(out, 0);
  write_snapshot(match, recorder, out);
  if (out->failed) {
    return ct_fail(match, CANTRIP_NO_MEMORY, "out of memory");
  }
  *bytes = out->items;
  *size = out->count;
  return CANTRIP_OK;
}

cantrip_status cantrip_match_save(cantrip_match *match, const void **bytes, size_t *size) {
  return save(match, true, bytes, size);
}

cantrip_status cantrip_match_save_image(cantrip_match *match, const void **bytes, size_t *size) {
  return save(match, false, bytes, size);
}

/* ---- Reading. Each refusal goes to the message of the host's match. ---- */

/* Words from a snapshot may be anything. */
static cantrip_status refuse_naming(Match *match, const char *before, Span name, const char *after) {
  enum { LONGEST_NAME = 200 };
  ct_fail(match, CANTRIP_INVALID, "%s", before);
  ct_write_printable(ct_message_of(match), name.start, name.length < LONGEST_NAME ? name.length : LONGEST_NAME);
  ct_write(ct_message_of(match), after);
  return CANTRIP_INVALID;
}

static cantrip_status refuse_unsound(Match *match, const char *part) {
  return ct_fail(match, CANTRIP_INVALID, "the snapshot has been edited: its %s are not sound", part);
}

static bool begins_with(Span bytes, const char *text) {
  return bytes.length >= strlen(text) && memcmp(bytes.start, text, strlen(text)) == 0;
}

/* Every version has the mark, the size and the seal, so that damage is never taken for a newer version. */
static cantrip_status open_envelope(Match *match, Span bytes, ByteReader *in) {
  if (!bytes.length || memcmp(bytes.start, SNAPSHOT_MARK, bytes.length < MARK_SIZE ? bytes.length : MARK_SIZE) != 0) {
    return ct_fail(match, CANTRIP_INVALID, "%s",
                   !bytes.length                           ? "this is not a snapshot: it is empty"
                   : begins_with(bytes, "cantrip journal") ? "this is a journal, not a snapshot; open it as a replay"
                                                           : "this is not a snapshot, or its start is damaged");
  }
  if (bytes.length < MARK_SIZE + 2 * FIXED_SIZE) {
    return ct_fail(match, CANTRIP_INVALID, "the snapshot is cut short, within its heading");
  }
  *in = (ByteReader){.rest = {bytes.start + MARK_SIZE, bytes.length - MARK_SIZE - FIXED_SIZE}};
  uint64_t size = ct_read_fixed(in);
  if (size != bytes.length) {
    return ct_fail(match, CANTRIP_INVALID, "the snapshot is damaged or %s: it has %llu bytes, and should have %llu",
                   size > bytes.length ? "cut short" : "has more after its end", (unsigned long long)bytes.length,
                   (unsigned long long)size);
  }
  return ct_open_seal(&bytes)
             ? CANTRIP_OK
             : ct_fail(match, CANTRIP_INVALID, "the snapshot is damaged: its bytes are not those that were saved");
}

/* Whether its rules can be put back, more lines added, and the rules taken out again. */
static bool is_bare_journal(Span journal) {
  size_t start = start_of_rules(journal);
  return begins_with((Span){journal.start + start, journal.length - start}, FIRST_SETTING) &&
         journal.start[journal.length - 1] == '\n' && !memchr(journal.start, '\0', journal.length);
}

static cantrip_status parse_snapshot(Match *match, ByteReader *in, Snapshot *snapshot) {
  int64_t version = ct_read_number(in, 1, INT64_MAX);
  if (version > SNAPSHOT_VERSION) {
    return ct_fail(match, CANTRIP_INVALID,
                   "this needs version %lld of the snapshot format, and Cantrip %s knows up to %d; upgrade it",
                   (long long)version, CANTRIP_VERSION, SNAPSHOT_VERSION);
  }
  snapshot->release = ct_read_span(in);
  snapshot->pack = ct_read_span(in);
  snapshot->files = (uint32_t)ct_read_number(in, 0, UINT32_MAX);
  snapshot->rules = ct_read_fixed(in);
  snapshot->checksum = ct_read_fixed(in);
  snapshot->numbering = ct_read_span(in);
  Span journal = snapshot->journal = ct_read_span(in);
  snapshot->hashes_rules = ct_read_number(in, 0, 1);
  snapshot->ticks = (uint32_t)ct_read_number(in, 0, MAX_TICK_RUN);
  snapshot->fingerprint = ct_read_fixed(in);
  snapshot->image = in->rest;
  return in->failed || (journal.length && !is_bare_journal(journal)) ? refuse_unsound(match, "parts") : CANTRIP_OK;
}

static cantrip_status check_rules(Match *match, const Snapshot *snapshot) {
  const Pack *pack = ct_pack_of(match);
  if (snapshot->rules == pack->identity.rules) {
    return CANTRIP_OK;
  }
  if (!ct_span_is(snapshot->pack, pack->id)) {
    return refuse_naming(match, "the snapshot is of another pack, '", snapshot->pack, "'; load that one");
  }
  if (snapshot->files != pack->identity.files) {
    return ct_fail(match, CANTRIP_INVALID,
                   "the snapshot was saved under %u file%s of rules, and this pack has %u; load just the files and the "
                   "mods that it was saved under",
                   (unsigned)snapshot->files, ct_plural(snapshot->files), (unsigned)pack->identity.files);
  }
  return ct_fail(match, CANTRIP_INVALID,
                 "the snapshot was saved under other rules: a file or a mod differs, or their order does. Restore it "
                 "under those rules; its journal can then be migrated to these");
}

static cantrip_status compare_checksum(Match *match, const Snapshot *snapshot, const Match *restored) {
  return cantrip_match_checksum(restored) == snapshot->checksum
             ? CANTRIP_OK
             : ct_fail(match, CANTRIP_INVALID,
                       "the snapshot has been edited: its match does not have the saved checksum");
}

static cantrip_status read_saved_image(Match *match, const Snapshot *snapshot, Match **restored) {
  const char *part = NULL;
  *restored = cantrip_match_new(ct_pack_of(match));
  cantrip_status status =
      *restored ? ct_read_image(*restored, &(ByteReader){.rest = snapshot->image}, &part) : CANTRIP_NO_MEMORY;
  if (status == CANTRIP_OK) {
    return compare_checksum(match, snapshot, *restored);
  }
  return status == CANTRIP_INVALID ? refuse_unsound(match, part) : status;
}

static cantrip_status replay_saved_journal(Match *match, const Snapshot *snapshot, Match **restored) {
  Replay *replay = cantrip_replay_new(ct_allocator_of(match)->function, ct_allocator_of(match)->user);
  cantrip_status status = CANTRIP_NO_MEMORY;
  if (replay && (replay->match = cantrip_match_new(ct_pack_of(match))) != NULL) {
    status = cantrip_match_keep_history(replay->match, (int)ct_history_wanted(match));
    status =
        status ? status : cantrip_replay_open(replay, "its journal", snapshot->journal.start, snapshot->journal.length);
  }
  while (status == CANTRIP_OK) {
    status = cantrip_replay_step(replay);
  }
  if (status == CANTRIP_END) {
    *restored = replay->match;
    replay->match = NULL;
    status = snapshot->ticks ? cantrip_match_advance(*restored, (int)snapshot->ticks) : CANTRIP_OK;
    if (status != CANTRIP_NO_MEMORY) {
      bool is_whole = !status && !replay->message.count && cantrip_match_phase(*restored) != CANTRIP_NEW;
      status = is_whole ? compare_checksum(match, snapshot, *restored) : refuse_unsound(match, "commands");
    }
  } else if (status != CANTRIP_NO_MEMORY) {
    status = ct_fail(match, CANTRIP_INVALID, "the snapshot does not replay: %s", cantrip_replay_message(replay));
  }
  cantrip_replay_free(replay);
  return status;
}

/* Makes a match of its own, which the caller frees even after a failure. The journal stands in for an image that cannot
 * be used, for whatever reason. */
static cantrip_status rebuild_match(Match *match, const Snapshot *snapshot, bool is_trusted, Match **restored) {
  bool fits = snapshot->fingerprint == image_fingerprint(ct_pack_of(match));
  if (!snapshot->journal.length && !fits) {
    return refuse_naming(match,
                         "the snapshot is only an image, from another build or with other tests; restore it with "
                         "the files and the library that saved it, which was Cantrip ",
                         snapshot->release, "");
  }
  if (!snapshot->journal.length && !is_trusted) {
    return ct_fail(match, CANTRIP_INVALID,
                   "the snapshot is only an image, which cannot be fully checked; if no stranger could have written "
                   "it, use cantrip_match_restore_trusted");
  }
  bool wants_past = cantrip_match_phase(match) == CANTRIP_NEW && ct_history_wanted(match) && snapshot->journal.length;
  cantrip_status status =
      is_trusted && fits && !wants_past ? read_saved_image(match, snapshot, restored) : CANTRIP_INVALID;
  if (status == CANTRIP_INVALID && snapshot->journal.length) {
    ct_buffer_cut(ct_message_of(match), 0);
    cantrip_match_free(*restored);
    *restored = NULL;
    status = replay_saved_journal(match, snapshot, restored);
  }
  if (status != CANTRIP_OK) {
    return status;
  }
  ByteReader in = {.rest = snapshot->numbering};
  if (!ct_read_numbering(*restored, &in)) {
    return CANTRIP_NO_MEMORY;
  }
  return in.failed || in.rest.length ? refuse_unsound(match, "numbers of events") : CANTRIP_OK;
}

/* Returns false, with nothing changed, when out of memory. */
static bool resume_journal(Match *match, const Snapshot *snapshot) {
  Buffer journal = {.allocator = *ct_allocator_of(match)};
  size_t start = start_of_rules(snapshot->journal);
  ct_write_bytes(&journal, snapshot->journal.start, start);
  ct_write_journal_rules(ct_pack_of(match), snapshot->hashes_rules, &journal);
  ct_write_bytes(&journal, snapshot->journal.start + start, snapshot->journal.length - start);
  if (journal.failed || cantrip_match_record(match) != CANTRIP_OK) {
    ct_buffer_free(&journal);
    return false;
  }
  Recorder *recorder = ct_recorder_of(match);
  ct_buffer_free(&recorder->journal);
  recorder->journal = journal;
  recorder->hashes_rules = snapshot->hashes_rules;
  recorder->unwritten_ticks = snapshot->ticks;
  return true;
}

static cantrip_status restore_from(Match *match, Span bytes, bool is_trusted) {
  ByteReader in = {0};
  Snapshot snapshot = {.pack = ct_span("")};
  Match *restored = NULL;
  bool is_new = cantrip_match_phase(match) == CANTRIP_NEW;
  cantrip_status status = open_envelope(match, bytes, &in);
  status = status ? status : parse_snapshot(match, &in, &snapshot);
  status = status ? status : check_rules(match, &snapshot);
  status = status ? status : rebuild_match(match, &snapshot, is_trusted, &restored);
  if (status == CANTRIP_OK && is_new && !snapshot.journal.length && ct_recorder_of(match)) {
    status = ct_fail(match, CANTRIP_INVALID,
                     "the snapshot is only an image, so its match cannot keep a journal; restore it into one that "
                     "does not record");
  }
  if (status == CANTRIP_OK && ct_make_room_for_state(match, restored) &&
      (!is_new || !snapshot.journal.length || resume_journal(match, &snapshot))) {
    ct_take_state(match, restored);
    ct_take_history(match, restored);
  } else if (status != CANTRIP_INVALID) {
    status = ct_fail(match, CANTRIP_NO_MEMORY, "out of memory");
  }
  cantrip_match_free(restored);
  return status;
}

cantrip_status ct_read_snapshot(Match *match, Span bytes) {
  return restore_from(match, bytes, true);
}

static cantrip_status restore_new(Match *match, const void *bytes, size_t size, bool is_trusted) {
  cantrip_status status = ct_admit_setting(match);
  if (status == CANTRIP_OK && !bytes && size) {
    return ct_fail(match, CANTRIP_MISUSE, "there is no snapshot");
  }
  return status ? status : restore_from(match, (Span){bytes, size}, is_trusted);
}

cantrip_status cantrip_match_restore(cantrip_match *match, const void *bytes, size_t size) {
  return restore_new(match, bytes, size, false);
}

cantrip_status cantrip_match_restore_trusted(cantrip_match *match, const void *bytes, size_t size) {
  return restore_new(match, bytes, size, true);
}
