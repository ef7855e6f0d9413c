/* Writes what an explorer has found for other programs: as JSON, JUnit XML and lcov. */
#include "base/json.h"
#include "explore/explorer.h"
#include "scenario/passage.h"

/* ---- JSON ---- */

static void write_place(Buffer *out, Place place) {
  ct_json_text(out, "file", place.source->name);
  ct_json_integer(out, "line", place.line);
}

static void write_rule(Buffer *out, const Hook *hook) {
  ct_json_open(out, NULL, '{');
  ct_json_text(out, "id", hook->name);
  write_place(out, hook->rule->place);
  ct_write_char(out, '}');
}

static void write_finding(Buffer *out, const Explorer *explorer, const Finding *finding) {
  ct_json_open(out, NULL, '{');
  ct_json_text(out, "property", finding->verdict.name);
  ct_json_key(out, "journal");
  uint32_t start = out->count;
  if (explorer->folder) {
    ct_write_path(out, explorer, finding, ".journal");
    ct_json_quote_from(out, start);
  } else {
    ct_write(out, "null");
  }
  ct_json_text(out, "message", finding->verdict.message.items);
  ct_json_integer(out, "game", (int64_t)finding->sightings[0].game + 1);
  ct_json_integer(out, "games", (int64_t)finding->games);
  ct_json_bool(out, "minimal", finding->is_minimal);
  ct_json_text(out, "position", ct_buffer_text(&finding->sightings[0].script.start));
  ct_json_open(out, "commands", '[');
  EACH_TEXT(command, &finding->sightings[0].script.commands) {
    ct_json_text(out, NULL, command);
  }
  ct_write_char(out, ']');
  ct_json_key(out, "test");
  start = out->count;
  ct_write_test(out, finding, "");
  ct_json_quote_from(out, start);
  ct_json_open(out, "rules", '[');
  for (uint32_t i = 0; i < finding->rules.count; i++) {
    write_rule(out, explorer->coverage.rules.items[finding->rules.items[i]]);
  }
  ct_write(out, "]}");
}

static void write_coverage(Buffer *out, const Coverage *coverage) {
  Totals totals = ct_count_coverage(coverage);
  ct_json_open(out, "rules", '{');
  ct_json_integer(out, "total", totals.rules);
  ct_json_integer(out, "fired", totals.fired);
  ct_json_open(out, "missed", '[');
  for (uint32_t i = 0; i < totals.rules; i++) {
    if (!coverage->games[ct_rule_feature(coverage, i)]) {
      write_rule(out, coverage->rules.items[i]);
    }
  }
  ct_write(out, "]}");
  ct_json_open(out, "branches", '{');
  ct_json_integer(out, "total", totals.branches);
  ct_json_integer(out, "taken", totals.taken);
  ct_json_open(out, "missed", '[');
  for (uint32_t i = 0; i < coverage->pack->probes.count; i++) {
    const Probe *probe = &coverage->pack->probes.items[i];
    if (ct_is_branch(coverage, i) && !coverage->games[i]) {
      ct_json_open(out, NULL, '{');
      write_place(out, probe->place);
      ct_json_key(out, "text");
      uint32_t start = out->count;
      ct_write_branch(out, probe);
      ct_json_quote_from(out, start);
      ct_write_char(out, '}');
    }
  }
  ct_write(out, "]}");
}

static void write_variations(Buffer *out, const Explorer *explorer) {
  ct_json_open(out, "variations", '[');
  for (uint32_t i = 0; i < explorer->pack->variations.count; i++) {
    ct_json_open(out, NULL, '{');
    ct_json_text(out, "id", explorer->pack->variations.items[i]->name);
    ct_json_integer(out, "tried", (int64_t)explorer->variations[i].tried);
    ct_json_integer(out, "valid", (int64_t)explorer->variations[i].valid);
    ct_write_char(out, '}');
  }
  ct_write_char(out, ']');
}

void ct_write_report_json(Buffer *out, const Explorer *explorer) {
  ct_write_char(out, '{');
  ct_json_text(out, "pack", explorer->pack->id);
  ct_write_format(out, ",\"seed\":%llu", (unsigned long long)explorer->seed);
  ct_json_integer(out, "games", (int64_t)explorer->games);
  ct_json_integer(out, "commands", (int64_t)explorer->commands);
  ct_json_bool(out, "interrupted", explorer->is_interrupted);
  for (int ties = 0; ties < 2; ties++) {
    ct_json_open(out, ties ? "warnings" : "failures", '[');
    for (uint32_t i = 0; i < explorer->findings.count; i++) {
      if ((explorer->findings.items[i].verdict.property == PROPERTY_TIE) == ties) {
        write_finding(out, explorer, &explorer->findings.items[i]);
      }
    }
    ct_write_char(out, ']');
  }
  write_coverage(out, &explorer->coverage);
  write_variations(out, explorer);
  ct_write_char(out, '}');
}

/* ---- JUnit: a test case for each property ---- */

static void write_escaped(Buffer *out, const char *text, size_t length) {
  for (size_t at = 0; at < length;) {
    size_t plain = strcspn(text + at, "&<>\"\n");
    plain = plain < length - at ? plain : length - at;
    ct_write_printable(out, text + at, plain);
    at += plain;
    if (at < length) {
      char special = text[at++];
      ct_write(out, special == '&'   ? "&amp;"
                    : special == '<' ? "&lt;"
                    : special == '>' ? "&gt;"
                    : special == '"' ? "&quot;"
                                     : "\n");
    }
  }
}

/* The index is that of ct_property_at. An invariant may have the name of a built-in property. */
static bool is_of_property(const Explorer *explorer, const Finding *finding, uint32_t index) {
  const Verdict *verdict = &finding->verdict;
  if (index < PROPERTY_INVARIANT) {
    return verdict->property == index;
  }
  return verdict->property >= PROPERTY_INVARIANT && ct_same(verdict->name, ct_property_at(explorer, index));
}

static const Finding *first_finding(const Explorer *explorer, uint32_t index) {
  for (uint32_t i = 0; i < explorer->findings.count; i++) {
    if (is_of_property(explorer, &explorer->findings.items[i], index)) {
      return &explorer->findings.items[i];
    }
  }
  return NULL;
}

static void write_case_body(Buffer *out, const Explorer *explorer, const Finding *first, uint32_t index) {
  Buffer text;
  ct_buffer_init(&text, &out->allocator);
  for (const Finding *finding = first; finding < explorer->findings.items + explorer->findings.count; finding++) {
    if (is_of_property(explorer, finding, index)) {
      ct_write(&text, text.count ? "\n" : "");
      ct_write_finding(&text, explorer, finding);
    }
  }
  bool is_tie = first->verdict.property == PROPERTY_TIE;
  ct_write(out, is_tie ? "<system-out>" : "<failure message=\"");
  if (!is_tie) {
    write_escaped(out, first->verdict.message.items, strcspn(first->verdict.message.items, "\n"));
    ct_write(out, "\">");
  }
  write_escaped(out, text.items, text.count);
  ct_write(out, is_tie ? "</system-out>" : "</failure>");
  out->failed |= text.failed;
  ct_buffer_free(&text);
}

void ct_write_junit(Buffer *out, const Explorer *explorer) {
  unsigned tests = 0;
  unsigned failures = 0;
  unsigned skipped = 0;
  for (const char *name = NULL; (name = ct_property_at(explorer, tests)) != NULL; tests++) {
    failures += tests != PROPERTY_TIE && first_finding(explorer, tests);
    skipped += ct_is_skipped(explorer, name);
  }
  ct_write_format(out,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                  "<testsuite name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"0\" skipped=\"%u\">\n",
                  explorer->pack->id, tests, failures, skipped);
  for (uint32_t i = 0; i < tests; i++) {
    const char *name = ct_property_at(explorer, i);
    const Finding *finding = first_finding(explorer, i);
    ct_write_format(out, "<testcase classname=\"%s\" name=\"%s\">%s", explorer->pack->id, name,
                    ct_is_skipped(explorer, name) ? "<skipped/>" : "");
    if (finding) {
      write_case_body(out, explorer, finding, i);
    }
    ct_write(out, "</testcase>\n");
  }
  ct_write(out, "</testsuite>\n</testsuites>\n");
}

/* ---- lcov: a rule is a function, and each count is of the games that reached it ---- */

static void write_functions(Buffer *out, const Coverage *coverage, const Source *source) {
  unsigned found = 0;
  unsigned hit = 0;
  for (int has_counts = 0; has_counts < 2; has_counts++) {
    for (uint32_t i = 0; i < coverage->rules.count; i++) {
      const Hook *hook = coverage->rules.items[i];
      uint32_t games = coverage->games[ct_rule_feature(coverage, i)];
      if (hook->rule->place.source == source) {
        ct_write_format(out, has_counts ? "FNDA:%u,%s\n" : "FN:%u,%s\n",
                        (unsigned)(has_counts ? games : hook->rule->place.line), hook->name);
        found += (unsigned)has_counts;
        hit += has_counts && games;
      }
    }
  }
  ct_write_format(out, "FNF:%u\nFNH:%u\n", found, hit);
}

static void write_branches(Buffer *out, const Coverage *coverage, const Source *source) {
  unsigned found = 0;
  unsigned hit = 0;
  for (uint32_t i = 0; i < coverage->pack->probes.count; i++) {
    const Probe *probe = &coverage->pack->probes.items[i];
    if (ct_is_branch(coverage, i) && probe->place.source == source) {
      ct_write_format(out, "BRDA:%u,0,%u,%u\n", (unsigned)probe->place.line, found++, (unsigned)coverage->games[i]);
      hit += coverage->games[i] > 0;
    }
  }
  ct_write_format(out, "BRF:%u\nBRH:%u\n", found, hit);
}

/* A line has the highest count of what starts on it, with 1 added so that 0 can mean that nothing does. */
static void write_lines(Buffer *out, const Coverage *coverage, const Source *source) {
  uint32_t lines = 2;
  for (uint32_t i = 0; i < source->length; i++) {
    lines += source->text[i] == '\n';
  }
  uint32_t *counts = ct_allocate(&out->allocator, lines * sizeof *counts);
  unsigned found = 0;
  unsigned hit = 0;
  out->failed |= !counts;
  for (uint32_t i = 0; counts && i < coverage->pack->probes.count; i++) {
    const Probe *probe = &coverage->pack->probes.items[i];
    if (probe->place.source == source && probe->sort != PROBE_TRIED && coverage->is_live[i] &&
        coverage->games[i] >= counts[probe->place.line]) {
      counts[probe->place.line] = coverage->games[i] + 1;
    }
  }
  for (uint32_t line = 1; counts && line < lines; line++) {
    if (counts[line]) {
      ct_write_format(out, "DA:%u,%u\n", (unsigned)line, (unsigned)counts[line] - 1);
      found++;
      hit += counts[line] > 1;
    }
  }
  ct_write_format(out, "LF:%u\nLH:%u\n", found, hit);
  ct_release(&out->allocator, counts);
}

static bool has_probes(const Coverage *coverage, const Source *source) {
  const Pack *pack = coverage->pack;
  for (uint32_t i = 0; i < pack->probes.count; i++) {
    if (pack->probes.items[i].place.source == source && coverage->is_live[i]) {
      return true;
    }
  }
  return false;
}

/* The standard modules are left out, since they are no files of the user's. */
void ct_write_lcov(Buffer *out, const Explorer *explorer) {
  const Pack *pack = explorer->pack;
  for (uint32_t i = 0; i < pack->sources.count; i++) {
    const Source *source = pack->sources.items[i];
    if (!source->standard && has_probes(&explorer->coverage, source)) {
      ct_write(out, "TN:\nSF:");
      ct_write_printable(out, source->name, strlen(source->name));
      ct_write_char(out, '\n');
      write_functions(out, &explorer->coverage, source);
      write_branches(out, &explorer->coverage, source);
      write_lines(out, &explorer->coverage, source);
      ct_write(out, "end_of_record\n");
    }
  }
}
