/* Writes a journal as a match is played. */
#include "journal/journal.h"

uint64_t ct_line_checksum(uint64_t state, Span command) {
  uint64_t hash = state;
  for (Span word = ct_next_word(&command); word.length; word = ct_next_word(&command)) {
    hash = ct_hash_next(hash, ct_hash_text(word.start, word.length));
  }
  return hash;
}

/* Each line of a file goes behind a bar, so that nothing in it can be taken for a line of the journal. */
static void write_quoted(Buffer *out, const char *text, size_t length) {
  for (size_t start = 0; start < length;) {
    const char *end = memchr(text + start, '\n', length - start);
    size_t size = end ? (size_t)(end - text) - start : length - start;
    ct_write_char(out, '|');
    ct_write_bytes(out, text + start, size);
    ct_write_char(out, '\n');
    start += size + 1;
  }
}

void ct_write_journal_rules(const Pack *pack, bool hashes_rules, Buffer *out) {
  for (uint32_t i = 0; i < pack->sources.count; i++) {
    const Source *source = pack->sources.items[i];
    if (!source->only_tests && hashes_rules && !source->standard) {
      Sha256 hash = ct_hash_source(source);
      ct_write_format(out, "sha256 %s %s\n", hash.digits, source->stored_name);
    } else if (!source->only_tests) {
      ct_write_format(out, "%s %s\n", source->standard ? "standard" : "file", source->stored_name);
      write_quoted(out, source->text, source->length);
    }
  }
}

static void write_heading(Match *match, bool hashes_rules, Buffer *out) {
  const Pack *pack = ct_pack_of(match);
  const Setup *setup = ct_setup_of(match);
  Namer namer = ct_namer(match, out, CANTRIP_HOST, CANTRIP_TEXT);
  ct_write_format(out, "cantrip journal %d\nlanguage %d\n",
                  hashes_rules ? HASHED_JOURNAL_VERSION : FIRST_JOURNAL_VERSION, LANGUAGE_VERSION);
  ct_write_journal_rules(pack, hashes_rules, out);
  ct_write_format(out, "players %u\nseed %llu\n", (unsigned)setup->players, (unsigned long long)setup->seed);
  for (uint32_t i = 0; i < setup->options.count; i++) {
    const Field *option = pack->fields.items[setup->options.items[i].key];
    ct_write_format(out, "option %s ", option->name);
    ct_write_value(&namer.writer, option->type, setup->options.items[i].value);
    ct_write_char(out, '\n');
  }
  if (setup->has_position) {
    ct_write(out, "position\n");
    write_quoted(out, setup->position.items, setup->position.count);
  }
}

void ct_record_finding(Buffer *journal, const RecordedFinding *finding) {
  static const char *const headings[] = {"world real\n", "world swapped\n"};
  if (journal->count > strlen("cantrip journal ")) {
    journal->items[strlen("cantrip journal ")] = '0' + JOURNAL_VERSION;
  }
  ct_write_format(journal, "finding %.*s", (int)finding->property.length, finding->property.start);
  if (finding->event) {
    ct_write_format(journal, " event %lld", (long long)finding->event);
  }
  ct_write_char(journal, '\n');
  write_quoted(journal, finding->message.start, finding->message.length);
  for (int side = 0; side < 2 && finding->worlds[0].length; side++) {
    ct_write(journal, headings[side]);
    write_quoted(journal, finding->worlds[side].start, finding->worlds[side].length);
  }
}

/* Writes the command that has been put into words, with the checksum of the state as it is now, in that phase. */
static bool write_line(Recorder *recorder, Match *match, cantrip_phase phase, cantrip_status outcome) {
  Buffer *out = &recorder->journal;
  uint32_t length = out->count;
  if (recorder->command.failed) {
    return false;
  }
  if (length == 0 && !recorder->omits_heading) {
    write_heading(match, recorder->hashes_rules, out);
  }
  uint64_t checksum =
      ct_line_checksum(ct_checksum_in(match, phase), (Span){recorder->command.items, recorder->command.count});
  ct_write_format(out, "%s ; %s %016llx\n", recorder->command.items, cantrip_status_name(outcome),
                  (unsigned long long)checksum);
  if (out->failed) {
    ct_buffer_cut(out, length);
    return false;
  }
  return true;
}

static bool write_ticks(Recorder *recorder, Match *match, uint32_t ticks, cantrip_phase phase, cantrip_status outcome) {
  ct_buffer_cut(&recorder->command, 0);
  ct_write_format(&recorder->command, "host tick %u", (unsigned)ticks);
  return write_line(recorder, match, phase, outcome);
}

/* Ticks are only counted, with no checksum taken, until something else has to be written. */
static bool end_tick_run(Recorder *recorder, Match *match, cantrip_phase phase) {
  if (recorder->unwritten_ticks && write_ticks(recorder, match, recorder->unwritten_ticks, phase, CANTRIP_OK)) {
    recorder->unwritten_ticks = 0;
  }
  return !recorder->unwritten_ticks;
}

/* A command is put into words first, while what it names is sure to exist. In a journal, `resign` alone gives up the
 * whole match, so it is the other forms that are spelt out. */
static bool before_command(void *user, Match *match, const Move *move) {
  Recorder *recorder = user;
  if (move && move->kind == MOVE_TICK) {
    return recorder->unwritten_ticks < MAX_TICK_RUN || end_tick_run(recorder, match, CANTRIP_PLAYING);
  }
  if (!end_tick_run(recorder, match, cantrip_match_phase(match))) {
    return false;
  }
  Namer namer = ct_namer(match, &recorder->command, CANTRIP_HOST, CANTRIP_TEXT);
  ct_buffer_cut(&recorder->command, 0);
  if (move && move->kind == MOVE_RESIGN) {
    ct_write_format(&recorder->command, "p%u resign%s%s", (unsigned)move->seat, move->id == RESIGN_MATCH ? "" : " ",
                    move->id == RESIGN_MATCH ? "" : ct_resignation_word(move->id));
  } else if (move) {
    ct_write_move(&namer, move, true);
  } else {
    ct_write(&recorder->command, "start");
  }
  return !recorder->command.failed;
}

static bool after_command(void *user, Match *match, const Move *move, cantrip_status outcome) {
  Recorder *recorder = user;
  if (!move || move->kind != MOVE_TICK) {
    return write_line(recorder, match, cantrip_match_phase(match), outcome);
  }
  if (outcome == CANTRIP_OK) {
    recorder->unwritten_ticks++;
    return true;
  }
  /* The faulty tick has been undone, so but for the halt this is the state that the run before it left. */
  return end_tick_run(recorder, match, CANTRIP_PLAYING) && write_ticks(recorder, match, 1, CANTRIP_HALTED, outcome);
}

/* The heading cannot change, so the line names the release that it needs. An older one quotes it as it refuses it. */
static bool before_undo(void *user, Match *match, const Undoing *undoing) {
  Recorder *recorder = user;
  if (!end_tick_run(recorder, match, cantrip_match_phase(match))) {
    return false;
  }
  uint32_t length = recorder->journal.count;
  ct_buffer_cut(&recorder->command, 0);
  ct_write_undo(&recorder->command, undoing->commands, undoing->viewer);
  ct_write(&recorder->command, " (needs Cantrip 0.2)");
  bool is_written = write_line(recorder, undoing->states[0], cantrip_match_phase(undoing->states[0]), CANTRIP_OK);
  for (uint32_t i = 0; is_written && i < undoing->pick_count; i++) {
    is_written = before_command(recorder, undoing->states[i], &undoing->picks[i]) &&
                 after_command(recorder, undoing->states[i + 1], &undoing->picks[i], CANTRIP_OK);
  }
  if (!is_written) {
    ct_buffer_cut(&recorder->journal, length);
  }
  return is_written;
}

static void release_recorder(void *user) {
  Recorder *recorder = user;
  Allocator allocator = recorder->journal.allocator;
  ct_buffer_free(&recorder->journal);
  ct_buffer_free(&recorder->command);
  ct_release(&allocator, recorder);
}

Recorder *ct_recorder_of(const Match *match) {
  const Tap *tap = ct_owned_tap(match);
  return tap ? tap->user : NULL;
}

static Recorder *add_recorder(Match *match) {
  Recorder *recorder = ct_allocate(ct_allocator_of(match), sizeof *recorder);
  if (recorder) {
    recorder->tap = (Tap){.before = before_command,
                          .after = after_command,
                          .undo = before_undo,
                          .release = release_recorder,
                          .user = recorder};
    ct_buffer_init(&recorder->journal, ct_allocator_of(match));
    ct_buffer_init(&recorder->command, ct_allocator_of(match));
    ct_add_tap(match, &recorder->tap);
  }
  return recorder;
}

cantrip_status cantrip_match_record(cantrip_match *match) {
  cantrip_status status = ct_admit_setting(match);
  return status || ct_recorder_of(match) || add_recorder(match) ? status
                                                                : ct_fail(match, CANTRIP_NO_MEMORY, "out of memory");
}

cantrip_status cantrip_match_record_hashed(cantrip_match *match) {
  cantrip_status status = cantrip_match_record(match);
  if (status == CANTRIP_OK) {
    ct_recorder_of(match)->hashes_rules = true;
  }
  return status;
}

bool ct_resume_recording(Match *match, Span journal, uint32_t ticks) {
  Recorder *recorder = add_recorder(match);
  if (recorder) {
    recorder->unwritten_ticks = ticks;
    ct_write_bytes(&recorder->journal, journal.start, journal.length);
    ct_write(&recorder->journal, journal.start[journal.length - 1] == '\n' ? "" : "\n");
  }
  return recorder && !recorder->journal.failed;
}

bool ct_record_failed_start(Match *match) {
  return after_command(ct_recorder_of(match), match, NULL, CANTRIP_FAULT);
}

const char *cantrip_match_journal(cantrip_match *match) {
  Recorder *recorder = match ? ct_recorder_of(match) : NULL;
  return recorder && end_tick_run(recorder, match, cantrip_match_phase(match)) ? ct_buffer_text(&recorder->journal)
                                                                               : NULL;
}
