/* Writes what an explorer has found as JSON. */
#include "base/json.h"
#include "explore/explorer.h"

static void write_rule(Buffer *out, const Hook *hook) {
  ct_json_open(out, NULL, '{');
  ct_json_text(out, "id", hook->name);
  ct_json_place(out, hook->rule->place);
  ct_write_char(out, '}');
}

static void write_commands(Buffer *out, const char *key, const Buffer *commands) {
  ct_json_open(out, key, '[');
  EACH_TEXT(command, commands) {
    ct_json_text(out, NULL, command);
  }
  ct_write_char(out, ']');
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
  ct_json_text(out, "cause", finding->verdict.cause);
  ct_json_integer(out, "game", (int64_t)finding->sightings[0].game + 1);
  ct_json_integer(out, "games", (int64_t)finding->games);
  ct_json_integer(out, "other_games", (int64_t)finding->other_games);
  ct_json_bool(out, "paired", finding->needs_pairing);
  ct_json_bool(out, "minimal", finding->is_minimal);
  ct_json_text(out, "position", ct_buffer_text(&finding->sightings[0].script.start));
  write_commands(out, "commands", &finding->sightings[0].script.commands);
  write_commands(out, "loop", &finding->verdict.loop);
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
      ct_json_place(out, probe->place);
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
  ct_json_text(out, "engine", explorer->pack->native ? "native" : "vm");
  for (int are_warnings = 0; are_warnings < 2; are_warnings++) {
    ct_json_open(out, are_warnings ? "warnings" : "failures", '[');
    for (uint32_t i = 0; i < explorer->findings.count; i++) {
      if (ct_is_failure(&explorer->findings.items[i]) != are_warnings) {
        write_finding(out, explorer, &explorer->findings.items[i]);
      }
    }
    ct_write_char(out, ']');
  }
  write_coverage(out, &explorer->coverage);
  ct_write_pairs_json(out, &explorer->coverage);
  write_variations(out, explorer);
  ct_write_char(out, '}');
}
