/* Checks a large pack's definitions one at a time, so that the trees of just one are in memory. */
#include "check/checker.h"

/* The compressed members are the definition's own, so they come before those of any `extend`. */
static void expand_members(Checker *checker, KindInfo *info, CompressedPart part) {
  KindInfo before = *info;
  Syntax *members = ct_expand_members(info->declaration, part, checker->trees);
  ct_desugar(members, checker->trees);
  info->members.count = info->members.capacity = 0;
  for (Syntax *member = members; member && !ct_has_given_up(checker); member = member->next) {
    (void)PUSH(checker->trees, info->members, member);
  }
  EACH_OF(Syntax *, member, before.members, checker) {
    (void)PUSH(checker->trees, info->members, *member);
  }
}

/* Later passes read a member's syntax only if it replaces or removes something, and no compressed one does. */
static void keep_hook_sources(Checker *checker, KindInfo *info) {
  static const Syntax plain = {.kind = SYNTAX_RULE};
  EACH_OF(HookSource, source, info->hook_sources, checker) {
    source->syntax = ct_is_change(source->syntax) ? source->syntax : &plain;
    if (source->rule) {
      ct_compress_body(checker, source->rule->routine, source->rule->routine->body);
    }
  }
}

static void check_compressed(Checker *checker, Kind *kind, CompressedPart part, void (*check)(Checker *, Kind *)) {
  KindInfo before = checker->kind_infos.items[kind->id];
  uint32_t routines = checker->routines.count;
  ct_begin_temporary(checker);
  expand_members(checker, &checker->kind_infos.items[kind->id], part);
  if (!ct_has_given_up(checker)) {
    check(checker, kind);
  }
  KindInfo *info = &checker->kind_infos.items[kind->id];
  memcpy(&info->members, &before.members, sizeof info->members);
  checker->trees = checker->scratch;
  keep_hook_sources(checker, info);
  for (uint32_t i = routines; i < checker->routines.count && !ct_has_given_up(checker); i++) {
    Routine *routine = checker->routines.items[i];
    if (routine->body) {
      ct_compress_body(checker, routine, routine->body);
      ct_expand_body(checker, routine);
    }
  }
  checker->scope->label = ct_arena_text(&checker->short_lived, checker->scope->label, strlen(checker->scope->label));
  checker->scratch->failed |= checker->short_lived.failed;
  checker->braced = checker->compared = checker->source = NULL; /* Other syntax will lie where these do. */
  ct_end_temporary(checker);
}

void ct_check_each_kind(Checker *checker, CompressedPart part, void (*check)(Checker *, Kind *)) {
  EACH_KIND(kind, checker) {
    const Syntax *declaration = checker->kind_infos.items[(*kind)->id].declaration;
    bool is_wanted = !ct_has_cursor(checker) || ct_seeks_within(checker, declaration);
    if (declaration->kind == SYNTAX_DEFINITION && declaration->compressed && is_wanted) {
      check_compressed(checker, *kind, part, check);
    } else {
      check(checker, *kind);
    }
  }
}
