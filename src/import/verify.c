/* Loads the new pack and runs its tests, so that a card is called complete only once it has been seen to work. */
#include <stdlib.h>

#include "import/import.h"
#include "lang/pack.h"

/* Files are added in the order that they will have on disk, which is the order of their rules. */
static int compare_files(const void *a, const void *b) {
  return strcmp((*(const Source *const *)a)->name, (*(const Source *const *)b)->name);
}

/* Returns NULL, with the compiler's messages among the errors, if the pack does not load. */
static cantrip_pack *load(Import *import) {
  const Allocator *allocator = &import->arena.allocator;
  cantrip_pack *pack = cantrip_pack_new(allocator->function, allocator->user);
  import_write_cards(import);
  qsort(import->files.items, import->files.count, sizeof(const Source *), compare_files);
  for (uint32_t i = 0; i < import->files.count; i++) {
    const Source *file = import->files.items[i];
    if (ct_same(strrchr(file->name, '.'), ".rules")) {
      cantrip_pack_add(pack, file->name, file->text, file->length);
    }
  }
  if (cantrip_pack_load(pack) == CANTRIP_OK) {
    return pack;
  }
  import_note(import, &import->errors, "the rules that the overlay leads to have errors");
  import_note(import, &import->errors, import_format(import, "%s", cantrip_pack_report(pack, CANTRIP_TEXT)));
  import->is_overlay_wrong = true;
  cantrip_pack_free(pack);
  return NULL;
}

/* The name in a warning that such a thing is never used, or NULL. */
static const char *unused_name(Import *import, const char *warning, const char *noun) {
  const char *opening = import_format(import, "the %s '", noun);
  if (strncmp(warning, opening, strlen(opening)) != 0 || !strstr(warning, "' is never used")) {
    return NULL;
  }
  return ct_arena_text(&import->arena, warning + strlen(opening), strcspn(warning + strlen(opening), "'"));
}

/* The pack keeps every mechanic, for the cards that its owner may add. Returns whether any was not yet named. */
static bool name_spares(Import *import, const cantrip_pack *pack, Buffer *spares) {
  uint32_t before = spares->count;
  for (uint32_t i = 0; i < pack->diagnostics.list.count; i++) {
    const char *warning = pack->diagnostics.list.items[i].message;
    const char *mechanic = unused_name(import, warning, "mechanic");
    const char *kind = unused_name(import, warning, "kind");
    const char *constant = unused_name(import, warning, "const");
    if (mechanic || kind) {
      ct_write_format(spares, "query _%s(thing: entity) = thing %s %s\n", mechanic ? mechanic : kind,
                      mechanic ? "has" : "is", mechanic ? mechanic : kind);
    } else if (constant && strstr(pack->diagnostics.list.items[i].place.source->text,
                                  import_format(import, "\nconst %s", constant))) {
      ct_write_format(spares, "const _%s = %s\n", constant, constant);
    }
  }
  return spares->count > before;
}

/* A load reports only so many warnings, so this may take several. */
static cantrip_pack *load_without_warnings(Import *import) {
  Buffer spares = {.allocator = import->arena.allocator};
  uint32_t count = import->fixed.count;
  cantrip_pack *pack = load(import);
  ct_write(&spares, "// What no imported card uses. Naming it here keeps `check` from warning of that.\n\n");
  while (pack && name_spares(import, pack, &spares)) {
    cantrip_pack_free(pack);
    import->fixed.count = count;
    import_add_file(import, &import->fixed, "mechanics/spare.rules", spares.items, spares.count);
    pack = load(import);
  }
  for (uint32_t i = 0; pack && i < pack->diagnostics.list.count; i++) {
    const Diagnostic *warning = &pack->diagnostics.list.items[i];
    import_note(import, &import->notices,
                import_format(import, "%s:%u: %s", warning->place.source->name, (unsigned)warning->place.line,
                              warning->message));
  }
  ct_buffer_free(&spares);
  return pack;
}

static void run_test(Import *import, const cantrip_pack *pack, int index) {
  const char *name = cantrip_pack_test_name(pack, index);
  Thing *thing = ct_table_get(&import->tested, 0, ct_span(name));
  cantrip_match *match = cantrip_match_new(pack);
  if (cantrip_match_test(match, index) != CANTRIP_OK) {
    import_note(import, thing ? &thing->doubts : &import->notices,
                import_format(import, "the test \"%s\" fails", name));
    import->failed_count++;
  }
  cantrip_match_free(match);
}

static void pass_on_doubts(Import *import, ImportedCard *card) {
  for (uint32_t i = 0; !card->skipped && i < card->things.count; i++) {
    const Texts *doubts = &card->things.items[i]->doubts;
    for (uint32_t j = 0; j < doubts->count; j++) {
      import_note(import, &card->notes, doubts->items[j]);
    }
  }
}

void import_verify(Import *import) {
  cantrip_pack *pack = load_without_warnings(import);
  import->test_count = pack ? cantrip_pack_test_count(pack) : 0;
  for (int i = 0; i < import->test_count; i++) {
    run_test(import, pack, i);
  }
  for (uint32_t i = 0; i < import->cards.count; i++) {
    pass_on_doubts(import, import->cards.items[i]);
  }
  cantrip_pack_free(pack);
}
