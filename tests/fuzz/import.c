/* The input is a gamedata.json. It must be refused with a cause, or become a pack that loads. */
#include "import/import.h"
#include "fuzz.h"

static void add_arena(void *import, const char *path, Span text) {
  import_add_arena(import, path + strlen("rules/arena/"), text.start, text.length);
}

static void add_overlay(void *import, const char *path, Span text) {
  import_add_overlay(import, strrchr(path, '/') + 1, text.start, text.length, text);
}

static void require_pack(const Import *import) {
  cantrip_pack *pack = cantrip_pack_new(NULL, NULL);
  for (uint32_t i = 0; i < import->files.count; i++) {
    const Source *file = import->files.items[i];
    require_plain(file->text);
    if (ct_same(strrchr(file->name, '.'), ".rules")) {
      cantrip_pack_add(pack, file->name, file->text, file->length);
    }
  }
  REQUIRE(cantrip_pack_load(pack) == CANTRIP_OK, "%s", cantrip_pack_report(pack, CANTRIP_TEXT));
  cantrip_pack_free(pack);
}

void fuzz_import(Span input) {
  Import import;
  Buffer report = new_buffer();
  import_begin(&import, &report.allocator);
  for_each_file("rules/arena/*.rules", add_arena, &import);
  for_each_file("rules/arena/cards/*.rules", add_arena, &import);
  for_each_file("src/import/overlay/*", add_overlay, &import);
  if (import_run(&import, input.start, input.length)) {
    require_pack(&import);
    import_write_json_report(&report, &import);
    require_json(report.items);
  } else {
    REQUIRE(import.errors.count, "the file is refused without a cause");
    REQUIRE(!import.is_overlay_wrong, "the built-in overlay is blamed: %s",
            import.errors.items[import.errors.count - 1]);
    for (uint32_t i = 0; i < import.errors.count; i++) {
      require_plain(import.errors.items[i]);
    }
  }
  ct_buffer_free(&report);
  import_end(&import);
}
