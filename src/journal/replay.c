/* Reads a journal back into a match, one command at a time, checking each against its record. */
#include "compile/compile.h"
#include "journal/journal.h"

enum { MAX_LACKING_FILES = 20 };

static cantrip_status reject(Replay *replay, cantrip_status status, const char *format, ...) PRINTF_LIKE(3);

static cantrip_status reject(Replay *replay, cantrip_status status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  ct_buffer_cut(&replay->message, 0);
  ct_write_format(&replay->message, "%s:%u: ", replay->source->name, (unsigned)replay->at.line.line);
  ct_write_arguments(&replay->message, format, arguments);
  va_end(arguments);
  return status;
}

static bool at_end(const Replay *replay) {
  return replay->at.next.offset >= replay->source->length;
}

static Span read_raw_line(Replay *replay) {
  const char *start = replay->source->text + replay->at.next.offset;
  size_t left = replay->source->length - replay->at.next.offset;
  const char *end = memchr(start, '\n', left);
  Span line = {start, end ? (size_t)(end - start) : left};
  replay->at.line = replay->at.next;
  replay->at.next.offset += (uint32_t)line.length + (end != NULL);
  replay->at.next.line++;
  return line;
}

/* Passes over blank lines. The result is empty at the end. */
static Span read_line(Replay *replay) {
  while (!at_end(replay)) {
    Span line = read_raw_line(replay);
    Span rest = line;
    if (ct_next_word(&rest).length) {
      return line;
    }
  }
  return ct_span("");
}

/* Gathers the lines behind bars into the command buffer. */
static Span read_quoted(Replay *replay) {
  ct_buffer_cut(&replay->command, 0);
  while (!at_end(replay) && replay->source->text[replay->at.next.offset] == '|') {
    Span line = read_raw_line(replay);
    ct_write_bytes(&replay->command, line.start + 1, line.length - 1);
    ct_write_char(&replay->command, '\n');
  }
  replay->arena.failed |= replay->command.failed;
  return (Span){replay->command.items, replay->command.count};
}

/* What to add to a complaint about the line just read. */
static const char *remark_on_case(const Replay *replay) {
  const char *start = replay->source->text + replay->at.line.offset;
  Span line = {start, strcspn(start, "\n")};
  Span first = ct_next_word(&line);
  const char *outcome = memchr(line.start, ';', line.length);
  Span rest = outcome ? (Span){outcome, strcspn(outcome, "\n")} : ct_span_is(first, "cantrip") ? line : ct_span("");
  return ct_has_capitals(first) || ct_has_capitals(rest) ? ", in lower case" : "";
}

static cantrip_status read_version(Replay *replay, const char *words, const char *what, uint64_t newest) {
  Span rest = read_line(replay);
  Span expected = ct_span(words);
  uint64_t version = 0;
  for (Span word = ct_next_word(&expected); word.length; word = ct_next_word(&expected)) {
    if (!ct_same_span(ct_next_word(&rest), word)) {
      return reject(replay, CANTRIP_INVALID, "this is not a journal: expected '%s' and a number%s", words,
                    remark_on_case(replay));
    }
  }
  if (!ct_parse_unsigned(ct_next_word(&rest), &version) || version == 0) {
    return reject(replay, CANTRIP_INVALID, "expected the version of the %s", what);
  }
  if (version > newest) {
    return reject(replay, CANTRIP_INVALID,
                  "this needs version %llu of the %s, and Cantrip %s knows up to %llu; upgrade it",
                  (unsigned long long)version, what, CANTRIP_VERSION, (unsigned long long)newest);
  }
  return CANTRIP_OK;
}

static bool next_line_is(const Replay *replay, const char *word) {
  Replay ahead = *replay;
  Span line = read_line(&ahead);
  return ct_span_is(ct_next_word(&line), word);
}

static Span without_last_blanks(Span text) {
  while (text.length && (text.start[text.length - 1] == ' ' || text.start[text.length - 1] == '\t')) {
    text.length--;
  }
  return text;
}

static const char *rest_of(Replay *replay, Span rest) {
  rest = without_last_blanks(rest);
  size_t space = rest.length > 0;
  return ct_arena_text(&replay->arena, rest.start + space, rest.length - space);
}

/* The message gets a line for each file, so that all can be put right at once. */
static void note_lacking(Replay *replay, const Table *index, const char *name) {
  Buffer *message = &replay->message;
  const Source *other = ct_find_namesake(index, name);
  if (++replay->lacking_files == 1) {
    reject(replay, CANTRIP_INVALID, "this journal names its rules by hash, and %s:",
           replay->rules ? "was played under other rules than those given" : "opens only if it is given them");
  }
  if (replay->lacking_files > MAX_LACKING_FILES) {
    ct_write(message, replay->lacking_files == MAX_LACKING_FILES + 1 ? "\n  and more" : "");
    return;
  }
  ct_write(message, "\n  ");
  ct_write_printable(message, name, strlen(name));
  if (other && !ct_same(other->name, name)) {
    ct_write_format(message, " differs from %s", other->name);
  } else {
    ct_write(message, other ? " differs" : " is missing");
  }
}

/* hashed file = "sha256" digits name */
static cantrip_status read_hashed_file(Replay *replay, Table *index, Span rest) {
  Span hash = ct_next_word(&rest);
  const char *name = rest_of(replay, rest);
  if (hash.length != SHA256_DIGITS || strspn(hash.start, "0123456789abcdef") != SHA256_DIGITS) {
    return at_end(replay)
               ? CANTRIP_OK
               : reject(replay, CANTRIP_FAILED, "expected a hash of %d digits, in lower case", SHA256_DIGITS);
  }
  if (replay->hashed_files++ == 0) {
    *index = ct_index_sources(replay->rules, &replay->arena);
  }
  const Source *source = ct_find_by_hash(index, hash);
  if (!source) {
    note_lacking(replay, index, name);
    return CANTRIP_OK;
  }
  return ct_add_source(replay->pack, name, (Span){source->text, source->length}, false);
}

static bool have_same_sources(const Pack *a, const Pack *b) {
  bool are_same = a->sources.count == b->sources.count;
  for (uint32_t i = 0; are_same && i < a->sources.count; i++) {
    const Source *first = a->sources.items[i];
    const Source *second = b->sources.items[i];
    are_same = first->standard == second->standard && ct_same(first->name, second->name) &&
               ct_same_span((Span){first->text, first->length}, (Span){second->text, second->length});
  }
  return are_same;
}

static cantrip_status load_rules(Replay *replay) {
  Pack *pack = replay->pack;
  Pack *loaded = cantrip_replay_pack(replay->finished);
  if (loaded && loaded->probing == replay->probing && have_same_sources(pack, loaded)) {
    replay->pack = loaded;
    replay->finished->pack = pack;
    return CANTRIP_OK;
  }
  pack->probing = replay->probing;
  return cantrip_pack_load(pack);
}

static cantrip_status read_rules(Replay *replay) {
  cantrip_status status = CANTRIP_OK;
  Table index = {0};
  replay->pack = cantrip_pack_new(replay->allocator.function, replay->allocator.user);
  while (replay->pack && status != CANTRIP_NO_MEMORY && status != CANTRIP_FAILED &&
         (next_line_is(replay, "file") || next_line_is(replay, "standard") || next_line_is(replay, "sha256"))) {
    Span rest = read_line(replay);
    Span word = ct_next_word(&rest);
    status = ct_span_is(word, "sha256") ? read_hashed_file(replay, &index, rest)
                                        : ct_add_source(replay->pack, rest_of(replay, rest), read_quoted(replay),
                                                        ct_span_is(word, "standard"));
  }
  if (!replay->pack || status == CANTRIP_NO_MEMORY || replay->arena.failed) {
    return CANTRIP_NO_MEMORY;
  }
  if (status == CANTRIP_FAILED || replay->lacking_files) {
    return CANTRIP_INVALID;
  }
  if (!next_line_is(replay, "players")) {
    return read_line(replay).length && !at_end(replay)
               ? reject(replay, CANTRIP_INVALID, "expected a line of rules behind a '|', another file, or 'players'%s",
                        remark_on_case(replay))
               : reject(replay, CANTRIP_INVALID, "the journal is cut off before the match starts");
  }
  status = load_rules(replay);
  if (status == CANTRIP_INVALID) {
    const char *report = cantrip_pack_report(replay->pack, CANTRIP_TEXT);
    return report ? reject(replay, status, "the rules above this line do not load:\n%s", report) : CANTRIP_NO_MEMORY;
  }
  replay->match = cantrip_match_new(replay->pack);
  return replay->match ? CANTRIP_OK : CANTRIP_NO_MEMORY;
}

static cantrip_status read_setting(Replay *replay, Span rest) {
  Match *match = replay->match;
  Span name = ct_next_word(&rest);
  Span word = ct_next_word(&rest);
  uint64_t number = 0;
  bool is_number = ct_parse_unsigned(word, &number);
  cantrip_status status = CANTRIP_OK;
  if (ct_span_is(name, "players") && is_number) {
    status = cantrip_match_set_players(match, number < INT32_MAX ? (int)number : INT32_MAX);
  } else if (ct_span_is(name, "seed") && is_number) {
    status = cantrip_match_set_seed(match, number);
  } else if (ct_span_is(name, "option")) {
    Span value = ct_next_word(&rest);
    value.length += rest.length;
    status = cantrip_match_set_option(match, ct_arena_text(&replay->arena, word.start, word.length),
                                      ct_arena_text(&replay->arena, value.start, value.length));
  } else if (ct_span_is(name, "position")) {
    Span text = read_quoted(replay);
    status = cantrip_match_set_position(match, text.start, text.length);
  } else if (at_end(replay)) {
    return reject(replay, CANTRIP_INVALID, "the journal is cut off before the match starts");
  } else {
    return reject(replay, CANTRIP_INVALID, "expected 'players N', 'seed N', 'option', 'position' or 'start'%s",
                  remark_on_case(replay));
  }
  return status == CANTRIP_INVALID ? reject(replay, status, "%s", cantrip_match_message(match)) : status;
}

static cantrip_status read_heading(Replay *replay) {
  if (ct_is_utf16(replay->source->text, replay->source->length)) {
    return reject(replay, CANTRIP_INVALID, "this file is UTF-16; save it as UTF-8");
  }
  cantrip_status status = read_version(replay, "cantrip journal", "journal format", JOURNAL_VERSION);
  status = status ? status : read_version(replay, "language", "rule language", LANGUAGE_VERSION);
  status = status || replay->match ? status : read_rules(replay); /* A snapshot brings a match, and no rules. */
  while (status == CANTRIP_OK && !next_line_is(replay, "start")) {
    status = read_setting(replay, read_line(replay));
  }
  replay->opened = replay->at;
  return status || ct_need_history(replay->match, ct_history_needed(replay->source, replay->at.next.offset))
             ? status
             : CANTRIP_NO_MEMORY;
}

static cantrip_status conclude(Replay *replay, cantrip_status status) {
  replay->status = replay->arena.failed ? CANTRIP_NO_MEMORY : status;
  replay->message.failed |= replay->status == CANTRIP_NO_MEMORY;
  return replay->status;
}

cantrip_status cantrip_replay_set_rules(cantrip_replay *replay, const cantrip_pack *rules) {
  if (!replay || replay->source) {
    return CANTRIP_MISUSE;
  }
  replay->rules = rules;
  return CANTRIP_OK;
}

cantrip_status cantrip_replay_open(cantrip_replay *replay, const char *name, const char *text, size_t length) {
  if (!replay || replay->source || replay->status != CANTRIP_OK || !name || (!text && length)) {
    return CANTRIP_MISUSE;
  }
  bool is_too_large = length >= INT32_MAX / 2;
  replay->source = ct_source_new(&replay->arena, name, text, is_too_large ? 0 : length);
  replay->at.line = replay->at.next = (Place){replay->source, 0, 1};
  if (!replay->source) {
    return conclude(replay, CANTRIP_NO_MEMORY);
  }
  cantrip_status status = conclude(
      replay, is_too_large ? reject(replay, CANTRIP_INVALID, "a journal can be at most 1 GiB") : read_heading(replay));
  if (status != CANTRIP_OK) {
    cantrip_match_free(replay->match);
    replay->match = NULL;
  }
  return status;
}

Word ct_count_ticks(Span command) {
  if (!ct_span_is(ct_next_word(&command), "host") || !ct_span_is(ct_next_word(&command), "tick")) {
    return 0;
  }
  Word ticks = 1;
  Span count = ct_next_word(&command);
  bool is_sound = !count.length || (ct_parse_integer(count, &ticks) && !ct_next_word(&command).length);
  return is_sound && ticks > 0 && ticks <= MAX_TICK_RUN ? ticks : 0;
}

/* line = command ";" outcome checksum */
bool ct_parse_line(Span text, Line *line) {
  const char *mark = memchr(text.start, ';', text.length);
  if (!mark || memchr(text.start, '\0', text.length)) {
    return false;
  }
  Span rest = {mark + 1, text.length - (size_t)(mark + 1 - text.start)};
  Span outcome = ct_next_word(&rest);
  Span digits = ct_next_word(&rest);
  *line = (Line){.command = without_last_blanks((Span){text.start, (size_t)(mark - text.start)})};
  line->ticks = ct_count_ticks(line->command);
  ct_parse_undo(line);
  line->outcome = ct_span_is(outcome, cantrip_status_name(CANTRIP_OK))      ? CANTRIP_OK
                  : ct_span_is(outcome, cantrip_status_name(CANTRIP_FAULT)) ? CANTRIP_FAULT
                                                                            : CANTRIP_CANCELLED;
  for (size_t i = 0; i < digits.length; i++) {
    static const char hex[] = "0123456789abcdef";
    const char *digit = strchr(hex, digits.start[i]);
    if (!digit) {
      return false;
    }
    line->checksum = line->checksum << 4 | (uint64_t)(digit - hex);
  }
  return ct_span_is(outcome, cantrip_status_name(line->outcome)) && digits.length == CHECKSUM_DIGITS &&
         !ct_next_word(&rest).length;
}

/* Puts the line's command into the buffer, as the host would say it. */
static void translate_line(Buffer *command, const Match *match, const Line *line) {
  Span rest = line->command;
  bool is_resignation = !ct_span_is(ct_next_word(&rest), "host") && ct_span_is(ct_next_word(&rest), "resign");
  size_t length = line->command.length - (is_resignation ? rest.length : 0);
  Span word = rest.length ? (Span){rest.start + 1, rest.length - 1} : ct_span(ct_resignation_word(RESIGN_MATCH));
  ct_buffer_cut(command, 0);
  if (line->undone) {
    ct_write_undo(command, line->undone, line->undoer);
    return;
  }
  ct_write_printable(command, line->command.start, length);
  if (is_resignation && !ct_span_is(word, ct_resignation_word(ct_plain_resignation(match)))) {
    ct_write_char(command, ' ');
    ct_write_printable(command, word.start, word.length);
  }
}

/* A fault changed nothing but perhaps the phase, so the line's checksum tells whether the match halted there. */
static RequiredOutcome outcome_required_by(const Line *line, const Match *match) {
  if (line->outcome != CANTRIP_FAULT || cantrip_match_phase(match) == CANTRIP_NEW) {
    return MAY_SUCCEED;
  }
  return ct_line_checksum(cantrip_match_checksum(match), line->command) == line->checksum ? MUST_FAULT : MUST_HALT;
}

/* The lines behind bars, as they stand. */
static Span pass_quoted(Replay *replay) {
  uint32_t start = replay->at.next.offset;
  while (!at_end(replay) && replay->source->text[replay->at.next.offset] == '|') {
    read_raw_line(replay);
  }
  return (Span){replay->source->text + start, replay->at.next.offset - start};
}

/* Whether the next line is the last, and has no line break. */
static bool is_cut_off(const Replay *replay) {
  return !strchr(replay->source->text + replay->at.next.offset, '\n');
}

/* finding = "finding" name [ "event" number ] quoted { "world" ( "real" | "swapped" ) quoted } */
static cantrip_status read_finding(Replay *replay, Span rest) {
  RecordedFinding finding = {.property = ct_next_word(&rest)};
  Span word = ct_next_word(&rest);
  bool has_event =
      ct_span_is(word, "event") && ct_parse_integer(ct_next_word(&rest), &finding.event) && finding.event > 0;
  if (!finding.property.length || (word.length && !has_event) || ct_next_word(&rest).length) {
    return reject(replay, CANTRIP_INVALID, "expected 'finding', the name of a property, and perhaps 'event N'");
  }
  finding.message = pass_quoted(replay);
  while (next_line_is(replay, "world") && !is_cut_off(replay)) {
    rest = read_line(replay);
    ct_next_word(&rest);
    word = ct_next_word(&rest);
    if (!ct_is_one_of(word, "real swapped") || ct_next_word(&rest).length) {
      return reject(replay, CANTRIP_INVALID, "expected 'world real' or 'world swapped'");
    }
    finding.worlds[ct_span_is(word, "swapped")] = pass_quoted(replay);
  }
  replay->finding = finding;
  replay->finding_inputs = replay->at.inputs;
  return CANTRIP_OK;
}

static cantrip_status read_command(Replay *replay) {
  Span text = read_line(replay);
  for (Span rest = text; ct_span_is(ct_next_word(&rest), "finding") && text.start[text.length] == '\n'; rest = text) {
    cantrip_status status = read_finding(replay, rest);
    if (status != CANTRIP_OK) {
      return status;
    }
    text = read_line(replay);
  }
  if (!text.length) {
    return CANTRIP_END;
  }
  if (ct_parse_line(text, &replay->line)) {
    translate_line(&replay->command, replay->match, &replay->line);
    return replay->command.failed ? CANTRIP_NO_MEMORY : CANTRIP_OK;
  }
  if (!at_end(replay) || text.start[text.length] == '\n') {
    return reject(replay, CANTRIP_INVALID, "expected a command, then ';', its outcome and a checksum of %d digits%s",
                  CHECKSUM_DIGITS, remark_on_case(replay));
  }
  if (cantrip_match_phase(replay->match) == CANTRIP_NEW) {
    return reject(replay, CANTRIP_INVALID, "the journal is cut off before the match starts");
  }
  return reject(replay, CANTRIP_END, "the journal is cut off in this line; it was read up to the command before");
}

cantrip_status ct_set_cursor(Replay *replay, const Cursor *cursor) {
  replay->at = *cursor;
  if (!cursor->ticks_left) {
    return CANTRIP_OK;
  }
  replay->at.next = cursor->line;
  return read_command(replay);
}

cantrip_status ct_read_input(Replay *replay) {
  const Shortcut *shortcut = ct_shortcut_ahead(replay);
  if (shortcut) {
    replay->at = (Cursor){.next = shortcut->line, .inputs = shortcut->input, .commands = shortcut->command};
  }
  if (replay->at.ticks_left) {
    return CANTRIP_OK;
  }
  cantrip_status status = read_command(replay);
  if (status == CANTRIP_OK) {
    replay->at.ticks_left = replay->line.ticks;
    replay->at.commands++;
  }
  return status;
}

cantrip_status ct_apply_input(const Replay *replay, Match *match) {
  if (cantrip_match_phase(match) == CANTRIP_NEW) {
    return cantrip_match_start(match);
  }
  if (replay->line.undone) {
    const Shortcut *shortcut = match == replay->match ? ct_shortcut_ahead(replay) : NULL;
    if (shortcut) {
      ct_skip_events(match, shortcut->last_event);
    }
    return replay->takes_shortcuts ? ct_admit(match, CANTRIP_HOST, true)
                                   : ct_undo_commands(match, replay->line.undoer, replay->line.undone);
  }
  return replay->line.ticks ? cantrip_match_advance(match, 1)
                            : cantrip_match_apply(match, CANTRIP_HOST, ct_buffer_text(&replay->command));
}

static cantrip_status verify(Replay *replay) {
  const Line *line = &replay->line;
  const char *command = ct_buffer_text(&replay->command);
  if (replay->outcome != line->outcome) {
    const char *detail = cantrip_match_message(replay->match);
    return reject(replay, CANTRIP_FAILED, "'%s' was recorded as %s, and is now %s%s%s", command,
                  cantrip_status_name(line->outcome), cantrip_status_name(replay->outcome), *detail ? ": " : "",
                  detail);
  }
  if (ct_line_checksum(cantrip_match_checksum(replay->match), line->command) != line->checksum) {
    return reject(replay, CANTRIP_FAILED,
                  "after '%s' the checksum is not the recorded one; this line, the rules or the "
                  "settings have been edited, or a line before it is missing",
                  command);
  }
  return CANTRIP_OK;
}

cantrip_status ct_take_input(Replay *replay) {
  Cursor *at = &replay->at;
  ct_require_outcome(replay->match, outcome_required_by(&replay->line, replay->match));
  replay->outcome = ct_apply_input(replay, replay->match);
  ct_require_outcome(replay->match, MAY_SUCCEED);
  if (replay->outcome == CANTRIP_NO_MEMORY) {
    return CANTRIP_NO_MEMORY;
  }
  bool can_go_on = replay->outcome == CANTRIP_OK && cantrip_match_phase(replay->match) == CANTRIP_PLAYING;
  at->ticks_left = at->ticks_left && can_go_on ? at->ticks_left - 1 : 0;
  at->inputs++;
  return at->ticks_left || replay->is_trusted ? CANTRIP_OK : verify(replay);
}

cantrip_status cantrip_replay_step(cantrip_replay *replay) {
  if (!replay || !replay->match || ct_is_locked(replay->match)) {
    return CANTRIP_MISUSE;
  }
  if (replay->status != CANTRIP_OK) {
    return replay->status;
  }
  cantrip_status status = ct_read_input(replay);
  do {
    status = status ? status : ct_take_input(replay);
  } while (status == CANTRIP_OK && replay->at.ticks_left);
  if (status == CANTRIP_END) {
    ct_need_history(replay->match, 0);
  }
  return conclude(replay, status);
}

cantrip_status ct_replay_lines(Match *match, const char *lines, cantrip_status *outcome) {
  Source source = {.name = "lines", .text = lines, .length = (uint32_t)strlen(lines)};
  Buffer empty = {.allocator = *ct_allocator_of(match)};
  Replay replay = {.source = &source, .at.next = {&source, 0, 1}, .match = match, .command = empty, .message = empty};
  Recorder *recorder = ct_recorder_of(match);
  ct_remove_tap(match, &recorder->tap);
  while (cantrip_replay_step(&replay) == CANTRIP_OK) {
  }
  ct_add_tap(match, &recorder->tap);
  *outcome = replay.outcome;
  bool is_whole = replay.status == CANTRIP_END && !replay.message.count;
  ct_buffer_free(&replay.command);
  ct_buffer_free(&replay.message);
  return is_whole ? CANTRIP_OK : replay.status;
}

cantrip_replay *cantrip_replay_new(cantrip_allocator function, void *user) {
  Allocator allocator = ct_allocator(function, user);
  Replay *replay = ct_allocate(&allocator, sizeof *replay);
  if (replay) {
    replay->allocator = allocator;
    ct_arena_init(&replay->arena, &allocator);
    ct_buffer_init(&replay->command, &allocator);
    ct_buffer_init(&replay->message, &allocator);
  }
  return replay;
}

void cantrip_replay_free(cantrip_replay *replay) {
  if (replay) {
    Allocator allocator = replay->allocator;
    cantrip_match_free(replay->match);
    cantrip_match_free(replay->unstarted);
    cantrip_pack_free(replay->pack);
    ct_buffer_free(&replay->command);
    ct_buffer_free(&replay->message);
    ct_release(&allocator, replay->shortcuts.items);
    ct_arena_free(&replay->arena);
    ct_release(&allocator, replay);
  }
}

cantrip_pack *cantrip_replay_pack(cantrip_replay *replay) {
  return replay && replay->match ? replay->pack : NULL;
}

cantrip_match *cantrip_replay_match(cantrip_replay *replay) {
  return replay ? replay->match : NULL;
}

const char *cantrip_replay_command(const cantrip_replay *replay) {
  const char *text = replay ? ct_buffer_text(&replay->command) : NULL;
  return text ? text : "";
}

cantrip_status cantrip_replay_outcome(const cantrip_replay *replay) {
  return replay ? replay->outcome : CANTRIP_MISUSE;
}

const char *cantrip_replay_message(const cantrip_replay *replay) {
  const char *text = replay ? ct_buffer_text(&replay->message) : "there is no replay";
  return text ? text : "out of memory";
}
