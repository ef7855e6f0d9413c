/* The shrinker's passes that rename: they move the seats round, and take the numbers off entities. */
#include "explore/shrink/shrink.h"

typedef struct {
  const char *number; /* The number to leave out of names: "#1", "#" for any, or NULL for none. */
  uint32_t turn;      /* How many places to move the seats down. */
  uint32_t players;
} Renaming;

static void write_renamed(Buffer *out, const Buffer *text, Renaming renaming) {
  ct_buffer_cut(out, 0);
  for (Span rest = {text->items, text->count}; rest.length;) {
    Span word = ct_next_token(&rest);
    uint64_t seat = 0;
    if (renaming.turn && ct_parse_seat(word, &seat) && seat - 1 < renaming.players) {
      ct_write_format(out, "p%u", (unsigned)((seat - 1 + renaming.players - renaming.turn) % renaming.players + 1));
    } else if (!renaming.number || word.start[0] != '#' || (renaming.number[1] && !ct_span_is(word, renaming.number))) {
      ct_write_bytes(out, word.start, word.length);
    }
  }
}

static bool try_renamed(Shrinker *shrinker, Renaming renaming) {
  const Script *script = &shrinker->sighting->script;
  write_renamed(&shrinker->candidate.start, &script->start, renaming);
  write_renamed(&shrinker->candidate.commands, &script->commands, renaming);
  return ct_try_candidate(shrinker, ct_script_length(script));
}

void ct_rotate_seats(Shrinker *shrinker) {
  Span rest = ct_span(ct_buffer_text(&shrinker->sighting->script.commands));
  uint64_t seat = 0;
  shrinker->failed |= !ct_script_copy(&shrinker->candidate, &shrinker->sighting->script);
  if (ct_parse_seat(ct_next_word(&rest), &seat) && seat > 1 && ct_fails_alike(shrinker, UINT64_MAX)) {
    try_renamed(shrinker, (Renaming){.turn = (uint32_t)seat - 1,
                                     .players = (uint32_t)cantrip_match_players(shrinker->referee->match)});
  }
}

void ct_drop_numbers(Shrinker *shrinker) {
  static const char *const numbers[] = {"#", "#1"};
  Finding *finding = shrinker->finding;
  size_t way = 0;
  while (way < COUNT_OF(numbers) && !try_renamed(shrinker, (Renaming){.number = numbers[way]})) {
    way++;
  }
  write_renamed(&finding->shown,
                way < COUNT_OF(numbers) ? &shrinker->candidate.commands : &finding->sightings[0].script.commands,
                (Renaming){0});
  shrinker->failed |= finding->shown.failed;
  /* Commands that were left out or added on the way would not be in the test. */
  if (ct_script_length(&(Script){.commands = finding->shown}) != ct_script_length(&finding->sightings[0].script)) {
    write_renamed(&finding->shown, &finding->sightings[0].script.commands, (Renaming){0});
  }
}
