/* Finds the names that a pack writes in more than one Unicode form, and words the message. */
#include "unicode/forms.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "compile/compile.h"
#include "syntax/syntax.h"

enum { BY_BYTES, BY_COMPOSED_FORM }; /* The table's spaces. The second has each name's first spelling. */
enum { MOST_CODES_SHOWN = 4 };

typedef struct Spelling {
  Span text;
  Place place;            /* Where it first stands. */
  struct Spelling *other; /* The name's first spelling, or for that one the second. */
  bool is_explained;
} Spelling;

static bool is_ascii(Span text) {
  unsigned bits = 0;
  for (size_t i = 0; i < text.length; i++) {
    bits |= (unsigned char)text.start[i];
  }
  return bits < 0x80;
}

/* Gives NFC, or the text as it is if that cannot be had. */
static const char *compose(NameForms *forms, Span text) {
  uint8_t *composed = NULL;
  utf8proc_ssize_t length = utf8proc_map((const uint8_t *)text.start, (utf8proc_ssize_t)text.length, &composed,
                                         UTF8PROC_STABLE | UTF8PROC_COMPOSE);
  Span result = length < 0 ? text : (Span){(const char *)composed, (size_t)length};
  const char *kept = ct_arena_text(&forms->arena, result.start, result.length);
  free(composed);
  return kept;
}

/* Takes the next word off the front of `rest`. It is empty at the end. */
static Span next_name(Span *rest) {
  Span name = {rest->start, 0};
  while (rest->length) {
    uint32_t code = 0;
    size_t size = ct_decode_utf8(rest->start, rest->length, &code);
    bool is_in_name = size && (ct_is_letter(code) || (name.length && code >= '0' && code <= '9'));
    if (name.length && !is_in_name) {
      break;
    }
    size += !size;
    *rest = (Span){rest->start + size, rest->length - size};
    name = is_in_name ? (Span){name.start, name.length + size} : (Span){rest->start, 0};
  }
  return name;
}

/* ---- Finding ---- */

static void note_name(NameForms *forms, Span name, Place place) {
  if (is_ascii(name) || ct_table_get(&forms->table, BY_BYTES, name)) {
    return;
  }
  const char *composed = compose(forms, name);
  Spelling *first = ct_table_get(&forms->table, BY_COMPOSED_FORM, ct_span(composed));
  Spelling *spelling = ct_arena_allocate(&forms->arena, sizeof *spelling);
  *spelling = (Spelling){.text = name, .place = place, .other = first};
  ct_table_set(&forms->table, &forms->arena, BY_BYTES, ct_arena_text(&forms->arena, name.start, name.length), spelling);
  if (first) {
    first->other = first->other ? first->other : spelling;
    (void)PUSH(&forms->arena, forms->seconds, spelling);
  } else {
    ct_table_set(&forms->table, &forms->arena, BY_COMPOSED_FORM, composed, spelling);
  }
}

static void note_source(NameForms *forms, const Source *source) {
  Lexer lexer = {{source, 0, 1}};
  for (Token token = ct_lex(&lexer); token.kind != TOKEN_END; token = ct_lex(&lexer)) {
    if ((token.kind == TOKEN_NAME || token.kind == TOKEN_LABEL) && !is_ascii(token.text)) {
      note_name(forms, next_name(&token.text), token.place);
    }
  }
}

void ct_find_name_forms(NameForms *forms, const Pack *pack) {
  *forms = (NameForms){0};
  ct_arena_init(&forms->arena, &pack->arena.allocator);
  for (uint32_t i = 0; i < pack->sources.count; i++) {
    const Source *source = pack->sources.items[i];
    if (!is_ascii((Span){source->text, source->length})) {
      note_source(forms, source);
    }
  }
}

void ct_free_name_forms(NameForms *forms) {
  ct_arena_free(&forms->arena);
}

/* ---- Telling ---- */

static bool continues_character(char byte) {
  return ((unsigned char)byte & 0xC0) == 0x80;
}

/* The whole characters of the text that are left when what it shares with the other, at either end, is taken off. */
static Span differing_part(Span text, Span other) {
  size_t shortest = text.length < other.length ? text.length : other.length;
  size_t start = 0;
  size_t tail = 0;
  while (start + 1 < shortest && text.start[start] == other.start[start]) {
    start++;
  }
  while (start && continues_character(text.start[start])) {
    start--;
  }
  while (start + tail + 1 < shortest && text.start[text.length - tail - 1] == other.start[other.length - tail - 1]) {
    tail++;
  }
  while (tail && continues_character(text.start[text.length - tail])) {
    tail--;
  }
  return (Span){text.start + start, text.length - tail - start};
}

static void write_codes(Buffer *out, Span text) {
  for (size_t at = 0, shown = 0; at < text.length; shown++) {
    uint32_t code = 0;
    at += ct_decode_utf8(text.start + at, text.length - at, &code);
    if (shown == MOST_CODES_SHOWN) {
      ct_write(out, " ...");
      return;
    }
    ct_write_format(out, " U+%04X", (unsigned)code);
  }
}

static const char *describe(NameForms *forms, Span name, const Spelling *other) {
  Buffer text;
  ct_buffer_init(&text, &forms->arena.allocator);
  ct_write_format(&text, "'%.*s' looks the same as the name at ", (int)name.length, name.start);
  ct_write_place(&text, other->place);
  ct_write(&text, ", but differs in Unicode form: it has");
  write_codes(&text, differing_part(name, other->text));
  ct_write(&text, " where that has");
  write_codes(&text, differing_part(other->text, name));
  const char *kept = ct_arena_text(&forms->arena, text.items, text.count);
  ct_buffer_free(&text);
  return kept;
}

const char *ct_explain_name_form(NameForms *forms, const char *message) {
  const char *suggestion = strstr(message, "did you mean");
  Span rest = {message, suggestion ? (size_t)(suggestion - message) : strlen(message)};
  for (Span name = next_name(&rest); name.length; name = next_name(&rest)) {
    Spelling *first =
        is_ascii(name) ? NULL : ct_table_get(&forms->table, BY_COMPOSED_FORM, ct_span(compose(forms, name)));
    Spelling *other = first && ct_same_span(first->text, name) ? first->other : first;
    if (other) {
      first->is_explained = true;
      return describe(forms, name, other);
    }
  }
  return NULL;
}

static const char *add_sentence(Pack *pack, const char *message, const char *sentence) {
  Buffer text;
  ct_buffer_init(&text, &pack->arena.allocator);
  ct_write_format(&text, "%s%s %s", message, strchr(".?", message[strlen(message) - 1]) ? "" : ";", sentence);
  const char *kept = ct_arena_text(&pack->arena, text.items, text.count);
  ct_buffer_free(&text);
  return kept;
}

void ct_report_name_forms(Pack *pack) {
  NameForms forms;
  ct_find_name_forms(&forms, pack);
  for (uint32_t i = 0; i < pack->diagnostics.list.count; i++) {
    Diagnostic *diagnostic = &pack->diagnostics.list.items[i];
    const char *sentence = diagnostic->is_error ? ct_explain_name_form(&forms, diagnostic->message) : NULL;
    diagnostic->message = sentence ? add_sentence(pack, diagnostic->message, sentence) : diagnostic->message;
  }
  for (uint32_t i = 0; i < forms.seconds.count; i++) {
    const Spelling *second = forms.seconds.items[i];
    if (!second->other->is_explained) {
      /* Past the limit a warning is only counted, and finding a column takes as long as its line. */
      bool is_shown = pack->diagnostics.warnings < MAX_DIAGNOSTICS && !pack->diagnostics.is_closed;
      ct_warning(&pack->diagnostics, second->place, "%s",
                 is_shown ? describe(&forms, second->text, second->other) : "");
    }
  }
  if (forms.seconds.count) {
    ct_sort_diagnostics(pack);
  }
  ct_free_name_forms(&forms);
}
