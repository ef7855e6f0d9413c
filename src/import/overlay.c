/* Reads the files of an overlay: rules, which join the pack as they are, and entries, which the importer applies. */
#include "import/import.h"
#include "lang/lexer.h"

static const struct {
  const char *word;
  unsigned roles;
} GROUPS[] = {
    {"card", ROLE_CARD},
    {"unit", ROLES_UNIT | ROLE_BOMB},
    {"projectile", ROLE_SHOT | ROLE_MISSILE | ROLE_BLAST},
    {"area", ROLE_AREA},
    {"buff", ROLE_BUFF},
    {"test", 0},
};

unsigned import_group_roles(const char *group) {
  for (size_t i = 0; i < COUNT_OF(GROUPS); i++) {
    if (ct_same(GROUPS[i].word, group)) {
      return GROUPS[i].roles;
    }
  }
  return 0;
}

static bool fail(Import *import, Place place, const char *problem) {
  Buffer message = {.allocator = import->arena.allocator};
  ct_write_place(&message, place);
  ct_write_format(&message, ": %s", problem);
  ct_write_excerpt(&message, place);
  import_note(import, &import->errors, ct_arena_text(&import->arena, message.items, message.count));
  import->is_overlay_wrong = true;
  ct_buffer_free(&message);
  return false;
}

/* names = name { "," name } "{", where a name is a word, a string or "*" */
static bool read_names(Import *import, Lexer *lexer, OverlayEntry *entry) {
  for (;;) {
    Token token = ct_lex(lexer);
    size_t quote = token.kind == TOKEN_STRING;
    if (token.kind != TOKEN_NAME && !quote && !ct_span_is(token.text, "*")) {
      return fail(import, token.place, token.problem ? token.problem : "expected a name, as the file spells it");
    }
    const char *name = ct_arena_text(&import->arena, token.text.start + quote, token.text.length - 2 * quote);
    (void)PUSH(&import->arena, entry->names, name);
    token = ct_lex(lexer);
    if (!ct_span_is(token.text, ",")) {
      return ct_span_is(token.text, "{") || fail(import, token.place, "expected ',' or '{'");
    }
  }
}

/* Reads up to the brace that closes the entry. To the lexer a placeholder's dollar sign is an error. */
static bool read_body(Import *import, Lexer *lexer, OverlayEntry *entry) {
  const char *start = lexer->place.source->text + lexer->place.offset;
  for (int depth = 1;;) {
    Token token = ct_lex(lexer);
    if (token.kind == TOKEN_END) {
      return fail(import, entry->place, "this entry has no closing brace");
    }
    if (token.problem && !ct_span_is(token.text, "$")) {
      return fail(import, token.place, token.problem);
    }
    depth += ct_span_is(token.text, "{") - ct_span_is(token.text, "}");
    if (depth == 0) {
      entry->body = ct_arena_text(&import->arena, start, (size_t)(token.text.start - start));
      return true;
    }
  }
}

static bool check_statements(Import *import, const OverlayEntry *entry) {
  Texts statements = import_split(import, entry->body, ";\n");
  for (uint32_t i = 0; i < statements.count; i++) {
    const char *problem = import_statement_problem(import, statements.items[i]);
    if (problem) {
      return fail(import, entry->place, import_format(import, "in '%s': %s", statements.items[i], problem));
    }
  }
  return true;
}

/* The text without its comments and its layout. */
static const char *gist_of(Import *import, const char *text, size_t length) {
  Texts parts = import_split(import, ct_arena_text(&import->arena, text, length), "");
  return parts.count ? parts.items[0] : "";
}

/* entry = group names body */
static void read_entries(Import *import, const Source *source, Span built_in) {
  const char *known = gist_of(import, built_in.start, built_in.length);
  Lexer lexer = {{source, 0, 1}};
  for (Token token = ct_lex(&lexer); token.kind != TOKEN_END; token = ct_lex(&lexer)) {
    OverlayEntry entry = {.group = ct_arena_text(&import->arena, token.text.start, token.text.length),
                          .place = token.place};
    bool is_test = ct_same(entry.group, "test");
    if (!is_test && !import_group_roles(entry.group)) {
      fail(import, token.place, "an entry starts with card, unit, projectile, area, buff or test");
      return;
    }
    if (!read_names(import, &lexer, &entry) || !read_body(import, &lexer, &entry)) {
      return;
    }
    entry.is_own = !strstr(known, gist_of(import, token.text.start, lexer.place.offset - token.place.offset));
    if (is_test) {
      import_reserve_names(import, ct_source_new(&import->arena, "", entry.body, strlen(entry.body)));
    }
    if (is_test || check_statements(import, &entry)) {
      (void)PUSH(&import->arena, import->entries, entry);
    }
  }
}

void import_add_overlay(Import *import, const char *name, const char *text, size_t length, Span built_in) {
  import_add_file(import, &import->fixed, import_format(import, "overlay/%s", name), text, length);
  const Source *source = import->fixed.items[import->fixed.count - 1];
  if (ct_is_utf16(text, length)) {
    import_note(import, &import->errors, import_format(import, "%s: this is UTF-16; save it as UTF-8", source->name));
    import->is_overlay_wrong = true;
  } else if (ct_same(strrchr(name, '.'), ".rules")) {
    import_reserve_names(import, source);
  } else {
    read_entries(import, source, built_in);
  }
}

void import_notice_stray_entries(Import *import) {
  for (uint32_t i = 0; i < import->entries.count; i++) {
    const OverlayEntry *entry = &import->entries.items[i];
    for (uint32_t j = 0; entry->is_own && import_group_roles(entry->group) && j < entry->names.count; j++) {
      if (!import_has_text(&entry->matched, entry->names.items[j])) {
        import_note(import, &import->notices,
                    import_format(import, "%s:%u: no playable card has a %s whose \"name\" is %s",
                                  entry->place.source->name, (unsigned)entry->place.line, entry->group,
                                  entry->names.items[j]));
      }
    }
  }
}
