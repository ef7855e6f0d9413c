/* Writes what an explorer has found, for a person to read. */
#include "explore/explorer.h"

enum { RULES_SHOWN = 12, GAPS_SHOWN = 12, CONDITION_SHOWN = 64, NAME_COLUMN = 28 };

static void write_lines(Buffer *out, const char *margin, const Buffer *lines) {
  for (const char *text = lines->items; text && *text;) {
    Span line = ct_next_line(&text);
    ct_write(out, margin);
    ct_write_printable(out, line.start, line.length);
    ct_write_char(out, '\n');
  }
}

static void write_line_of(Buffer *out, Place place) {
  ct_write_printable(out, place.source->name, strlen(place.source->name));
  ct_write_format(out, ":%u", (unsigned)place.line);
}

static void write_rule(Buffer *out, const char *margin, const Hook *hook) {
  ct_write_format(out, "%s%-*s ", margin, NAME_COLUMN, hook->name);
  write_line_of(out, hook->rule->place);
  ct_write_char(out, '\n');
}

/* A finding's files are named with a part of the journal's hash, so that one run never writes over another's. */
static void write_stem(Buffer *out, const Finding *finding) {
  uint64_t hash = ct_mix(ct_hash_text(finding->journal.items, finding->journal.count));
  ct_write_format(out, "%s-%06x", finding->verdict.name, (unsigned)(hash >> 40));
}

void ct_write_path(Buffer *out, const Explorer *explorer, const Finding *finding, const char *ending) {
  ct_write_format(out, "%s/", explorer->folder);
  write_stem(out, finding);
  ct_write(out, ending);
}

void ct_write_test(Buffer *out, const Finding *finding, const char *margin) {
  const Verdict *verdict = &finding->verdict;
  const Buffer *start = &finding->sightings[0].script.start;
  const Buffer *commands = finding->is_told ? &finding->shown : &finding->sightings[0].script.commands;
  const char *claim = ct_properties[verdict->property].claim;
  ct_write_format(out, "%stest \"%s%s (", margin, claim ? claim : verdict->name, claim ? "" : " holds");
  write_stem(out, finding);
  ct_write_format(out, ")\" {\n%s  given {", margin);
  /* On one line, a comment in the host's position would swallow the closing brace. */
  if (start->count && (strchr(start->items, '\n') || strstr(start->items, "//"))) {
    char inner[] = "            ";
    inner[strlen(margin) + 4] = '\0';
    ct_write_char(out, '\n');
    write_lines(out, inner, start);
    ct_write_format(out, "%s  }\n", margin);
  } else {
    ct_write_format(out, start->count ? " %s }\n" : "%s}\n", start->count ? start->items : "");
  }
  uint32_t index = 0;
  uint32_t next = 0;
  EACH_TEXT(command, commands) {
    bool is_cancelled = next < finding->cancelled.count && finding->cancelled.items[next] == index;
    ct_write_format(out, "%s  %s%s\n", margin, is_cancelled ? "cancelled " : "", command);
    next += is_cancelled;
    index++;
  }
  if (verdict->last_line.count || !commands->count) {
    ct_write_format(out, "%s  %s\n", margin, verdict->last_line.count ? verdict->last_line.items : "expect true");
  }
  ct_write_format(out, "%s}\n", margin);
}

static void write_history(Buffer *out, const Finding *finding) {
  const Sighting *sighting = &finding->sightings[0];
  uint64_t length = ct_script_length(&sighting->script);
  ct_write_format(out, "\n  Game %llu showed it, %llu command%s after %s", (unsigned long long)sighting->game + 1,
                  (unsigned long long)sighting->length, ct_plural(sighting->length), sighting->origin);
  if (sighting->variation) {
    ct_write_format(out, " and the variation '%s'", sighting->variation);
  }
  if (sighting->cards[0]) {
    ct_write_format(out, ", with %s and %s brought together", sighting->cards[0]->name, sighting->cards[1]->name);
  }
  ct_write_format(out, ".\n  %s %llu command%s:\n\n",
                  finding->is_minimal ? "It shrinks to" : "Shrinking was cut short at", (unsigned long long)length,
                  ct_plural(length));
}

/* The explorer makes up what the host sends, and the real host may never send that. */
static void write_host_note(Buffer *out, const Script *script) {
  EACH_TEXT(command, &script->commands) {
    Span rest = ct_span(command);
    if (ct_span_is(ct_next_word(&rest), "host") && !ct_ticks_in(command)) {
      Span event = ct_next_word(&rest);
      ct_write_format(out, "\n  If the host would never send that, skip '%.*s'.\n", (int)event.length, event.start);
      return;
    }
  }
}

static void write_pairing_note(Buffer *out, const Finding *finding) {
  if (finding->needs_pairing) {
    ct_write(out, "\n  Only games with two cards brought together showed it, so it fails no run. If play can never\n"
                  "  give such a start, say so in an invariant, or skip '" CARD_PAIRS "'.\n");
  }
}

/* The pack's own rules come before the standard ones. */
static void write_involved(Buffer *out, const Coverage *coverage, const Numbers *rules) {
  uint32_t shown = 0;
  ct_write(out, rules->count ? "\n  Rules involved:\n" : "");
  for (int is_standard = 0; is_standard < 2; is_standard++) {
    for (uint32_t i = 0; i < rules->count; i++) {
      const Hook *hook = coverage->rules.items[rules->items[i]];
      if (hook->rule->place.source->standard == is_standard && shown++ < RULES_SHOWN) {
        write_rule(out, "    ", hook);
      }
    }
  }
  if (shown > RULES_SHOWN) {
    ct_write_format(out, "    and %u more\n", (unsigned)shown - RULES_SHOWN);
  }
}

void ct_write_finding(Buffer *out, const Explorer *explorer, const Finding *finding) {
  write_lines(out, "  ", &finding->verdict.message);
  if (finding->verdict.cause) {
    ct_write_format(out, "  The rule to blame is %s.\n", finding->verdict.cause);
  }
  if (finding->other_games) {
    ct_write_format(out, "  Other rules did the same in %llu game%s, and are not listed.\n",
                    (unsigned long long)finding->other_games, ct_plural(finding->other_games));
  }
  write_history(out, finding);
  ct_write_test(out, finding, "    ");
  write_host_note(out, &finding->sightings[0].script);
  write_pairing_note(out, finding);
  if (finding->trace.count) {
    ct_write(out, "\n  How it ends:\n");
    write_lines(out, "    ", &finding->trace);
  }
  write_involved(out, &explorer->coverage, &finding->rules);
  if (explorer->folder) {
    ct_write(out, "\n  Journal: ");
    ct_write_path(out, explorer, finding, ".journal");
    ct_write(out, "\n  Test:    ");
    ct_write_path(out, explorer, finding, ".test");
    ct_write_char(out, '\n');
  }
}

/* A tie or an endless turn gets less room than the others: its message and its smallest game. */
static void write_findings(Buffer *out, const Explorer *explorer, bool are_warnings) {
  for (uint32_t i = 0; i < explorer->findings.count; i++) {
    const Finding *finding = &explorer->findings.items[i];
    if (ct_is_failure(finding) == are_warnings) {
      continue;
    }
    if (ct_is_warning(finding->verdict.property)) {
      ct_write_format(out, "\nWarning: %s\n", finding->verdict.name);
      write_lines(out, "  ", &finding->verdict.message);
      ct_write_char(out, '\n');
      ct_write_test(out, finding, "    ");
      write_pairing_note(out, finding);
    } else {
      ct_write_format(out, "\n%s: %s, in %llu game%s%s\n", are_warnings ? "Warning" : "FAILED", finding->verdict.name,
                      (unsigned long long)finding->games, ct_plural(finding->games),
                      are_warnings ? " from a start that play may not reach" : "");
      ct_write_finding(out, explorer, finding);
    }
  }
}

static bool is_mostly_rejected(const VariationUse *use) {
  return use->tried >= 8 && use->valid < use->tried / 4;
}

static void write_variations(Buffer *out, const Explorer *explorer) {
  for (uint32_t i = 0; i < explorer->pack->variations.count; i++) {
    const VariationUse *use = &explorer->variations[i];
    if (is_mostly_rejected(use)) {
      ct_write_format(out, "\nWarning: the variation '%s' gave a valid start %llu time%s in %llu\n",
                      explorer->pack->variations.items[i]->name, (unsigned long long)use->valid, ct_plural(use->valid),
                      (unsigned long long)use->tried);
      write_lines(out, "  ", &use->rejection);
    }
  }
}

/* ---- Coverage ---- */

Totals ct_count_coverage(const Coverage *coverage) {
  Totals totals = {.rules = coverage->rules.count};
  for (uint32_t i = 0; i < coverage->rules.count; i++) {
    totals.fired += coverage->games[ct_rule_feature(coverage, i)] > 0;
  }
  for (uint32_t i = 0; i < coverage->pack->probes.count; i++) {
    bool is_branch = ct_is_branch(coverage, i);
    totals.branches += is_branch;
    totals.taken += is_branch && coverage->games[i];
  }
  return totals;
}

void ct_write_branch(Buffer *out, const Probe *probe) {
  Span rest = ct_probe_text(probe);
  size_t room = CONDITION_SHOWN;
  ct_write(out, probe->sort == PROBE_THEN   ? "never true:"
                : probe->sort == PROBE_ELSE ? "never false:"
                                            : "never entered:");
  for (Span word = ct_next_word(&rest); word.length; word = ct_next_word(&rest)) {
    if (word.length >= room) {
      ct_write(out, " ...");
      return;
    }
    ct_write_char(out, ' ');
    ct_write_printable(out, word.start, word.length);
    room -= word.length + 1;
  }
}

static void write_rest(Buffer *out, uint32_t missed) {
  if (missed > GAPS_SHOWN) {
    ct_write_format(out, "  and %u more, which the report in JSON lists\n", (unsigned)missed - GAPS_SHOWN);
  }
}

static void write_coverage(Buffer *out, const Coverage *coverage) {
  Totals totals = ct_count_coverage(coverage);
  ct_write_format(out, "\nRules: %u of %u fired%s\n", (unsigned)totals.fired, (unsigned)totals.rules,
                  totals.fired < totals.rules ? ". These never did:" : "");
  for (uint32_t i = 0, shown = 0; i < totals.rules && shown < GAPS_SHOWN; i++) {
    if (!coverage->games[ct_rule_feature(coverage, i)]) {
      write_rule(out, "  ", coverage->rules.items[i]);
      shown++;
    }
  }
  write_rest(out, totals.rules - totals.fired);
  ct_write_format(out, "Branches: %u of %u taken%s\n", (unsigned)totals.taken, (unsigned)totals.branches,
                  totals.taken < totals.branches ? ". These never were:" : "");
  for (uint32_t i = 0, shown = 0; i < coverage->pack->probes.count && shown < GAPS_SHOWN; i++) {
    const Probe *probe = &coverage->pack->probes.items[i];
    if (ct_is_branch(coverage, i) && !coverage->games[i]) {
      ct_write(out, "  ");
      write_line_of(out, probe->place);
      ct_write(out, "  ");
      ct_write_branch(out, probe);
      ct_write_char(out, '\n');
      shown++;
    }
  }
  write_rest(out, totals.branches - totals.taken);
}

void ct_write_report(Buffer *out, const Explorer *explorer) {
  uint32_t properties = 0;
  uint32_t ties = ct_count_findings(explorer, PROPERTY_TIE);
  uint32_t loops = ct_count_findings(explorer, PROPERTY_ENDLESS_TURN);
  uint32_t unconfirmed = explorer->findings.count - explorer->failures - ties - loops;
  for (uint32_t i = 0; ct_property_at(explorer, i); i++) {
    properties += !ct_is_warning_at(i) && !ct_is_skipped(explorer, ct_property_at(explorer, i));
  }
  ct_write_format(out, "%s: %llu game%s from seed %llu, %llu command%s\n", explorer->pack->id,
                  (unsigned long long)explorer->games, ct_plural(explorer->games), (unsigned long long)explorer->seed,
                  (unsigned long long)explorer->commands, ct_plural(explorer->commands));
  write_coverage(out, &explorer->coverage);
  ct_write_pairs(out, &explorer->coverage);
  write_variations(out, explorer);
  write_findings(out, explorer, true);
  write_findings(out, explorer, false);
  if (explorer->failures) {
    ct_write_format(out, "\nFAILED: %u failure%s", (unsigned)explorer->failures, ct_plural(explorer->failures));
  } else {
    ct_write_format(out, "\nPassed: all %u properties held%s", (unsigned)properties, unconfirmed ? " in play" : "");
  }
  if (ties) {
    ct_write_format(out, ", with %u tie%s", (unsigned)ties, ct_plural(ties));
  }
  if (loops) {
    ct_write_format(out, "%s %u endless turn%s", ties ? " and" : ", with", (unsigned)loops, ct_plural(loops));
  }
  if (unconfirmed) {
    ct_write_format(out, ". Games with a pair of cards showed %u possible bug%s", (unsigned)unconfirmed,
                    ct_plural(unconfirmed));
  }
  ct_write(out, explorer->is_interrupted           ? ". The run was interrupted.\n"
                : ct_has_enough_failures(explorer) ? ". The run stopped there.\n"
                                                   : ".\n");
}
