/* Makes, copies and frees verdicts and findings. */
#include "explore/explorer.h"

void ct_verdict_free(Verdict *verdict) {
  ct_buffer_free(&verdict->message);
  ct_buffer_free(&verdict->last_line);
  ct_buffer_free(&verdict->loop);
}

bool ct_verdict_copy(Verdict *to, const Verdict *from) {
  to->property = from->property;
  to->name = from->name;
  to->key = from->key;
  to->family = from->family;
  to->cause = from->cause;
  to->event = from->event;
  to->is_in_state = from->is_in_state;
  return ct_copy_text(&to->message, &from->message) && ct_copy_text(&to->last_line, &from->last_line) &&
         ct_copy_text(&to->loop, &from->loop);
}

void ct_finding_init(Finding *finding, const Allocator *allocator) {
  Buffer empty = {.allocator = *allocator};
  *finding = (Finding){.verdict = {.message = empty, .last_line = empty, .loop = empty},
                       .shown = empty,
                       .trace = empty,
                       .journal = empty};
  for (int i = 0; i < MAX_SIGHTINGS; i++) {
    finding->sightings[i].script = (Script){empty, empty};
  }
}

void ct_finding_free(Finding *finding) {
  ct_release(&finding->trace.allocator, finding->rules.items);
  ct_release(&finding->trace.allocator, finding->cancelled.items);
  ct_verdict_free(&finding->verdict);
  for (int i = 0; i < MAX_SIGHTINGS; i++) {
    ct_script_free(&finding->sightings[i].script);
  }
  ct_buffer_free(&finding->shown);
  ct_buffer_free(&finding->trace);
  ct_buffer_free(&finding->journal);
}
