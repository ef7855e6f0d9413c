/* Writes the coverage as an lcov tracefile. A rule is a function, and each count is of the games that reached it. */
#include "explore/explorer.h"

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
