/* Copies, measures and reads scripts. */
#include "explore/explorer.h"

#include "journal/journal.h"

bool ct_copy_text(Buffer *to, const Buffer *from) {
  ct_buffer_cut(to, 0);
  ct_write_bytes(to, from->items, from->count);
  return !to->failed && !from->failed;
}

void ct_script_free(Script *script) {
  ct_buffer_free(&script->start);
  ct_buffer_free(&script->commands);
}

bool ct_script_copy(Script *to, const Script *from) {
  return ct_copy_text(&to->start, &from->start) && ct_copy_text(&to->commands, &from->commands);
}

static bool is_in_name(char character) {
  return (unsigned char)character >= 0x80 || character == '_' || (character >= '0' && character <= '9') ||
         ((character | 0x20) >= 'a' && (character | 0x20) <= 'z');
}

Span ct_next_token(Span *rest) {
  Span token = {rest->start, rest->length > 0};
  while (token.length < rest->length && (is_in_name(token.start[0]) || token.start[0] == '#') &&
         is_in_name(token.start[token.length])) {
    token.length++;
  }
  *rest = (Span){rest->start + token.length, rest->length - token.length};
  return token;
}

static Span exchange_name(Span name, const Buffer *names) {
  for (const char *first = names->items; first && first < names->items + names->count;) {
    const char *second = ct_next_text(first);
    if (ct_span_is(name, first) || ct_span_is(name, second)) {
      return ct_span(ct_span_is(name, first) ? second : first);
    }
    first = ct_next_text(second);
  }
  return name;
}

void ct_write_exchanged(Buffer *out, const char *text, const Buffer *names) {
  Span rest = ct_span(text);
  for (const char *mark = NULL; (mark = strchr(rest.start, '#')) != NULL;) {
    Span name = {mark, 0};
    while (name.start > rest.start && is_in_name(name.start[-1])) {
      name.start--;
    }
    ct_write_bytes(out, rest.start, (size_t)(name.start - rest.start));
    rest = (Span){mark, rest.length - (size_t)(mark - rest.start)};
    ct_next_token(&rest);
    name = exchange_name((Span){name.start, (size_t)(rest.start - name.start)}, names);
    ct_write_bytes(out, name.start, name.length);
  }
  ct_write(out, rest.start);
}

uint64_t ct_ticks_in(const char *command) {
  return (uint64_t)ct_count_ticks(ct_span(command));
}

uint32_t ct_count_commands(const Script *script) {
  uint32_t count = 0;
  EACH_TEXT(command, &script->commands) {
    count++;
  }
  return count;
}

uint64_t ct_script_length(const Script *script) {
  uint64_t length = 0;
  EACH_TEXT(command, &script->commands) {
    uint64_t ticks = ct_ticks_in(command);
    length += ticks ? ticks : 1;
  }
  return length;
}
