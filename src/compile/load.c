/* The public interface to packs, which joins the checker to the back end. */
#include "codegen/codegen.h"
#include "compile/compile.h"
#include "pack/bytecode.h"

enum { MAX_FILES = 100000 };

cantrip_pack *cantrip_pack_new(cantrip_allocator function, void *user) {
  Allocator allocator = ct_allocator(function, user);
  Pack *pack = ct_allocate(&allocator, sizeof *pack);
  if (pack) {
    ct_arena_init(&pack->arena, &allocator);
    ct_buffer_init(&pack->output, &allocator);
    pack->diagnostics.arena = &pack->arena;
  }
  return pack;
}

void cantrip_pack_free(cantrip_pack *pack) {
  if (pack) {
    Allocator allocator = pack->arena.allocator;
    ct_buffer_free(&pack->output);
    ct_free_sets(&allocator, &pack->sets);
    ct_arena_free(&pack->arena);
    ct_release(&allocator, pack);
  }
}

cantrip_status ct_add_source(Pack *pack, const char *name, Span text, bool is_standard) {
  bool is_too_large =
      text.length > MAX_SOURCE_SIZE - pack->source_bytes[is_standard] || pack->source_files[is_standard] == MAX_FILES;
  Source *source = ct_source_new(&pack->arena, name, text.start, is_too_large ? 0 : text.length);
  if (!source || !PUSH(&pack->arena, pack->sources, source)) {
    return CANTRIP_NO_MEMORY;
  }
  source->standard = is_standard;
  source->order = pack->sources.count;
  if (is_too_large) {
    ct_final_error(&pack->diagnostics, (Place){source, 0, 1},
                   "a pack and its mods have at most %d MiB of rules, in at most %d files", MAX_SOURCE_SIZE >> 20,
                   MAX_FILES);
    return CANTRIP_INVALID;
  }
  pack->source_bytes[is_standard] += (uint32_t)text.length;
  pack->source_files[is_standard]++;
  return CANTRIP_OK;
}

cantrip_status cantrip_pack_add(cantrip_pack *pack, const char *name, const char *text, size_t length) {
  if (!pack || pack->state != PACK_OPEN || !name || (!text && length)) {
    return CANTRIP_MISUSE;
  }
  return ct_add_source(pack, name, (Span){text, length}, false);
}

/* The passes find errors in their own order, and a reader wants that of the files. */
void ct_sort_diagnostics(Pack *pack) {
  Diagnostic *items = pack->diagnostics.list.items;
  for (uint32_t i = 1; i < pack->diagnostics.list.count; i++) {
    Diagnostic item = items[i];
    uint32_t at = i;
    for (; at > 0 && ct_order_of(items[at - 1].place) > ct_order_of(item.place); at--) {
      items[at] = items[at - 1];
    }
    items[at] = item;
  }
}

static void make_bytecode(const Program *program) {
  static BackEnd *const passes[] = {ct_plant_probes, ct_generate};
  Pack *pack = program->pack;
  for (size_t i = 0; i < COUNT_OF(passes) && !pack->diagnostics.errors && !ct_has_failed(program); i++) {
    passes[i](program);
  }
  for (uint32_t i = 0; i < pack->hooks.count; i++) {
    pack->hooks.items[i]->entry = pack->hooks.items[i]->routine->entry;
    pack->hooks.items[i]->routine = NULL;
  }
  if (!pack->diagnostics.errors && !ct_has_failed(program)) {
    ct_find_reads(program);
  }
}

const Routine *ct_compile_lone(const Pack *pack, const Lone *lone, Pack *extended) {
  return ct_check_lone(pack, lone, extended, ct_generate);
}

cantrip_status cantrip_pack_load(cantrip_pack *pack) {
  if (!pack || pack->state != PACK_OPEN) {
    return CANTRIP_MISUSE;
  }
  if (!pack->arena.failed) {
    ct_check_pack(pack, make_bytecode);
  }
  pack->state = pack->arena.failed || pack->diagnostics.errors ? PACK_BROKEN : PACK_LOADED;
  if (pack->arena.failed) {
    /* What was reported after memory ran out may be the result of that, and may lie in memory that is gone. */
    pack->diagnostics = (Diagnostics){.arena = &pack->arena};
    return CANTRIP_NO_MEMORY;
  }
  if (pack->state == PACK_LOADED) {
    ct_identify_pack(pack);
  }
  ct_sort_diagnostics(pack);
  return pack->diagnostics.errors ? CANTRIP_INVALID : CANTRIP_OK;
}

cantrip_status ct_probed_copy(const Pack *pack, Probing probing, Pack **copy) {
  *copy = cantrip_pack_new(pack->arena.allocator.function, pack->arena.allocator.user);
  cantrip_status status = *copy ? CANTRIP_OK : CANTRIP_NO_MEMORY;
  for (uint32_t i = 0; i < pack->sources.count && status == CANTRIP_OK; i++) {
    const Source *source = pack->sources.items[i];
    status = ct_add_source(*copy, source->name, (Span){source->text, source->length}, source->standard);
  }
  if (status == CANTRIP_OK) {
    (*copy)->probing = probing;
    status = cantrip_pack_load(*copy);
  }
  if (status != CANTRIP_OK) {
    cantrip_pack_free(*copy);
    *copy = NULL;
  }
  return status;
}

const char *cantrip_pack_report(cantrip_pack *pack, cantrip_format format) {
  if (!pack) {
    return NULL;
  }
  ct_buffer_cut(&pack->output, 0);
  Diagnostics refusal = {.list = {&(Diagnostic){.message = pack->refusal, .is_error = true}, 1, 1}, .errors = 1};
  ct_write_diagnostics(&pack->output, pack->refusal ? &refusal : &pack->diagnostics, format);
  return ct_buffer_text(&pack->output);
}

const char *cantrip_pack_describe(cantrip_pack *pack) {
  if (!pack || pack->state != PACK_LOADED) {
    return NULL;
  }
  ct_buffer_cut(&pack->output, 0);
  ct_describe_pack(&pack->output, pack, true);
  return ct_buffer_text(&pack->output);
}

int cantrip_pack_test_count(const cantrip_pack *pack) {
  return pack && pack->state == PACK_LOADED ? (int)pack->tests.count : 0;
}

const char *cantrip_pack_test_name(const cantrip_pack *pack, int index) {
  return index >= 0 && index < cantrip_pack_test_count(pack) ? pack->tests.items[index].name : NULL;
}
