/* Gives the bindings what the program has built in: the shipped packs, their native code and the writer of such code.
 */
#include "bundle.h"

#include <stdio.h>

#include "compile/compile.h"
#include "journal/journal.h"
#include "native/native.h"
#include "native/shipped.h"
#include "pack/pack.h"

enum { MAX_SHIPPED_PATH = 64 };

extern const EmbeddedFile cli_shipped_files[];

const char *cantrip_bundle_path(int index) {
  const EmbeddedFile *file = cli_shipped_files;
  for (int i = 0; i != index && file->name; i++) {
    file++;
  }
  return file->name;
}

cantrip_status cantrip_bundle_add(cantrip_pack *pack, const char *path) {
  return pack && path ? ct_add_embedded(pack, cli_shipped_files, path) : CANTRIP_MISUSE;
}

cantrip_status cantrip_bundle_add_file(cantrip_pack *pack, const char *path, const char *name, const char *text,
                                       size_t length, int is_mod) {
  cantrip_status status = name ? cantrip_pack_add(pack, path, text, length) : CANTRIP_MISUSE;
  return status == CANTRIP_OK ? ct_store_as(pack, is_mod ? pack->sources.count - 1 : 0, name) : status;
}

/* A shipped pack's code is made without its folder of tests, which also has their helpers. */
cantrip_pack *cantrip_bundle_for_play(const cantrip_pack *pack, const char *shipped) {
  char folder[MAX_SHIPPED_PATH];
  snprintf(folder, sizeof folder, "%s/tests", shipped ? shipped : "");
  return pack && pack->state == PACK_OPEN ? ct_copy_without_tests(pack, shipped ? folder : NULL) : NULL;
}

cantrip_status cantrip_bundle_use_native(cantrip_pack *pack) {
  if (!pack || pack->state != PACK_LOADED) {
    return CANTRIP_MISUSE;
  }
  return ct_use_shipped_native(pack) ? CANTRIP_OK : CANTRIP_END;
}

const char *cantrip_bundle_write_native(cantrip_pack *pack, const char *function) {
  if (!pack || pack->state != PACK_LOADED) {
    return NULL;
  }
  ct_buffer_cut(&pack->output, 0);
  ct_write_native(&pack->output, pack, function);
  return pack->output.failed ? NULL : ct_buffer_text(&pack->output);
}

const char *cantrip_bundle_file(const cantrip_pack *pack, int index, const char **name, int *is_standard) {
  if (!pack || !name || !is_standard || (uint32_t)index >= pack->sources.count) {
    return NULL;
  }
  const Source *source = pack->sources.items[index];
  *name = source->stored_name;
  *is_standard = source->standard;
  return source->text;
}

cantrip_status cantrip_bundle_add_copy(cantrip_pack *pack, const char *name, const char *text, int is_standard) {
  return pack && pack->state == PACK_OPEN && name && text ? ct_add_source(pack, name, ct_span(text), is_standard != 0)
                                                          : CANTRIP_MISUSE;
}

const cantrip_pack *cantrip_bundle_pack_of(const cantrip_match *match) {
  return match ? ct_pack_of(match) : NULL;
}

int cantrip_bundle_has_journal(const cantrip_match *match) {
  return match && ct_recorder_of(match);
}
