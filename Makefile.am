ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -I$(srcdir)/include -I$(srcdir)/src
AM_CFLAGS = -std=c11 -fvisibility=hidden $(WARNING_FLAGS)
# The static libraries are made of the same objects as the shared ones, so Libtool need not compile each file twice.
AM_LIBTOOLFLAGS = --tag=disable-static

EXTRA_DIST = LICENSE doc editors examples m4/amalgamate.awk m4/embed.sh quickstart rules/duel/opening.position
TESTS =
# With no cache the program compiles nothing unasked, and leaves the user's own cache alone.
AM_TESTS_ENVIRONMENT = export XDG_CACHE_HOME=/dev/null;
check_PROGRAMS =
CLEANFILES = standard_files.c

include_HEADERS = include/cantrip.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = cantrip.pc

# Libtool's CURRENT:REVISION:AGE, for both libraries. Nothing is ever removed, so AGE always equals CURRENT.
LIBRARY_VERSION = 1:0:1

# The program and the tests link the engine through libengine, which keeps its internal symbols in reach.
lib_LTLIBRARIES = libcantrip.la
libcantrip_la_SOURCES =
libcantrip_la_LIBADD = libengine.la
libcantrip_la_LIBTOOLFLAGS =
libcantrip_la_LDFLAGS = -version-info $(LIBRARY_VERSION) -no-undefined

noinst_LTLIBRARIES = libengine.la
nodist_libengine_la_SOURCES = release_name.c standard_files.c
libengine_la_SOURCES = \
  src/base/binary.c \
  src/base/binary.h \
  src/base/buffer.c \
  src/base/buffer.h \
  src/base/compiler.h \
  src/base/diagnostics.c \
  src/base/diagnostics.h \
  src/base/embedded.h \
  src/base/geometry.c \
  src/base/geometry.h \
  src/base/integer.h \
  src/base/json.c \
  src/base/json.h \
  src/base/markup.c \
  src/base/markup.h \
  src/base/memory.c \
  src/base/memory.h \
  src/base/random.h \
  src/base/sha256.c \
  src/base/sha256.h \
  src/base/sort.c \
  src/base/sort.h \
  src/base/status.c \
  src/base/table.c \
  src/base/table.h \
  src/base/text.c \
  src/base/text.h \
  src/base/varint.h \
  src/syntax/compress.c \
  src/syntax/desugar.c \
  src/syntax/habits.c \
  src/syntax/lexer.c \
  src/syntax/parse_declaration.c \
  src/syntax/parse_expression.c \
  src/syntax/parse_invariant.c \
  src/syntax/parse_member.c \
  src/syntax/parse_migration.c \
  src/syntax/parse_position.c \
  src/syntax/parse_statement.c \
  src/syntax/parse_terrain.c \
  src/syntax/parse_test.c \
  src/syntax/parser.c \
  src/syntax/parser.h \
  src/syntax/prune.c \
  src/syntax/recover.c \
  src/syntax/syntax.h \
  src/syntax/tree.c \
  src/pack/builtins.h \
  src/pack/bytecode.h \
  src/pack/describe.c \
  src/pack/facts.h \
  src/pack/given.c \
  src/pack/liveness.c \
  src/pack/identity.c \
  src/pack/live_text.c \
  src/pack/strings.c \
  src/pack/emitted.c \
  src/pack/emitted.h \
  src/pack/migration.c \
  src/pack/migration.h \
  src/pack/pack.h \
  src/pack/places.c \
  src/pack/places.h \
  src/pack/probe.h \
  src/pack/reads.h \
  src/pack/record.h \
  src/pack/sets.c \
  src/pack/sets.h \
  src/pack/space.h \
  src/pack/types.c \
  src/pack/types.h \
  src/pack/values.c \
  src/pack/write.c \
  src/pack/write.h \
  src/check/advice.c \
  src/check/body/claim.c \
  src/check/body/function.c \
  src/check/body/invariant.c \
  src/check/body/modifier.c \
  src/check/body/offer.c \
  src/check/body/ordering.c \
  src/check/body/policy.c \
  src/check/body/rule.c \
  src/check/body/statement.c \
  src/check/body/test.c \
  src/check/body/timer.c \
  src/check/check.h \
  src/check/checker.c \
  src/check/checker.h \
  src/check/declare/attribute.c \
  src/check/declare/collect.c \
  src/check/declare/forms.c \
  src/check/declare/heading.c \
  src/check/declare/members.c \
  src/check/declare/migration.c \
  src/check/declare/names.c \
  src/check/declare/needs.c \
  src/check/declare/signatures.c \
  src/check/declare/standard.c \
  src/check/declare/terrain.c \
  src/check/declare/values.c \
  src/check/expression/ask.c \
  src/check/expression/builtin.c \
  src/check/expression/call.c \
  src/check/expression/collection.c \
  src/check/expression/convert.c \
  src/check/expression/expression.c \
  src/check/expression/member.c \
  src/check/expression/name.c \
  src/check/expression/operator.c \
  src/check/expression/point.c \
  src/check/expression/set.c \
  src/check/expression/space.c \
  src/check/expression/stored.c \
  src/check/expression/text.c \
  src/check/large/bodies.c \
  src/check/large/definitions.c \
  src/check/links/links.c \
  src/check/links/notes.c \
  src/check/links/tests.c \
  src/check/nodes.c \
  src/check/passes.c \
  src/check/quota.c \
  src/check/tables/abilities.c \
  src/check/tables/hooks.c \
  src/check/tables/index.c \
  src/check/tables/labels.c \
  src/check/tables/layout.c \
  src/check/tables/ways.c \
  src/check/warn.c \
  src/codegen/codegen.h \
  src/codegen/generate.c \
  src/codegen/optimise.c \
  src/codegen/probe.c \
  src/codegen/reads.c \
  src/codegen/select.c \
  src/codegen/select.h \
  src/compile/compile.h \
  src/compile/load.c \
  src/runtime/abilities.c \
  src/runtime/bus.c \
  src/runtime/choices.c \
  src/runtime/code/back_end.h \
  src/runtime/code/code.h \
  src/runtime/code/fault.c \
  src/runtime/code/instructions.h \
  src/runtime/code/stepper.c \
  src/runtime/code/use.c \
  src/runtime/code/vm.c \
  src/runtime/costs.h \
  src/runtime/dispatch.c \
  src/runtime/ending.c \
  src/runtime/heap.c \
  src/runtime/idle.c \
  src/runtime/known.c \
  src/runtime/last_known.c \
  src/runtime/lists.c \
  src/runtime/loops.c \
  src/runtime/machine.h \
  src/runtime/mechanics.c \
  src/runtime/members.h \
  src/runtime/modifiers/cache.c \
  src/runtime/modifiers/cache.h \
  src/runtime/modifiers/guards.c \
  src/runtime/modifiers/layers.c \
  src/runtime/modifiers/modifiers.c \
  src/runtime/modifiers/modifiers.h \
  src/runtime/names.c \
  src/runtime/ordering.c \
  src/runtime/primitives.c \
  src/runtime/runtime.h \
  src/runtime/sets.c \
  src/runtime/sight.c \
  src/runtime/soundness.c \
  src/runtime/space/bodies.c \
  src/runtime/space/points.c \
  src/runtime/space/routes.c \
  src/runtime/space/separate.c \
  src/runtime/space/space.h \
  src/runtime/state.c \
  src/runtime/stored_lists.c \
  src/runtime/streams.c \
  src/runtime/taps.c \
  src/runtime/test_values.c \
  src/runtime/timers.c \
  src/runtime/vetoes.c \
  src/runtime/zones.h \
  src/match/aim.c \
  src/match/checksum.c \
  src/match/command.c \
  src/match/difference.c \
  src/match/empty_seats.c \
  src/match/evaluate.c \
  src/match/inspect.c \
  src/match/inspect.h \
  src/match/internal.h \
  src/match/match.c \
  src/match/match.h \
  src/match/monitor.c \
  src/match/move_key.c \
  src/match/moves.c \
  src/match/observe.c \
  src/match/options.c \
  src/match/parse_move.c \
  src/match/policy.c \
  src/match/pool.c \
  src/match/position_read.c \
  src/match/position_write.c \
  src/match/prepared.c \
  src/match/rebuild.c \
  src/match/resign.c \
  src/match/spelling.c \
  src/match/trail.c \
  src/match/image/check.c \
  src/match/image/handover.c \
  src/match/image/image.h \
  src/match/image/read.c \
  src/match/image/write.c \
  src/match/views/apply.c \
  src/match/views/builder.c \
  src/match/views/capture.c \
  src/match/views/dump.c \
  src/match/views/explain.c \
  src/match/views/expression.c \
  src/match/views/expression.h \
  src/match/views/expression_looks.c \
  src/match/views/expression_sight.c \
  src/match/views/glimpse.c \
  src/match/views/json.c \
  src/match/views/names.c \
  src/match/views/pairing.c \
  src/match/views/picture.c \
  src/match/views/picture.h \
  src/match/views/shown.c \
  src/match/views/shown.h \
  src/match/views/steps.c \
  src/match/views/stream.c \
  src/match/views/value.c \
  src/match/views/value.h \
  src/match/views/view.c \
  src/match/views/views.h \
  src/match/views/vouch.c \
  src/match/migration/migrator.h \
  src/match/migration/settings.c \
  src/match/migration/values.c \
  src/match/migration/version.c \
  src/match/history/digest.c \
  src/match/history/fairness.c \
  src/match/history/history.c \
  src/match/history/history.h \
  src/match/history/undo.c \
  src/match/history/variants.c \
  src/match/sampling/ages.c \
  src/match/sampling/arrange.c \
  src/match/sampling/build.c \
  src/match/sampling/deal.c \
  src/match/sampling/deal.h \
  src/match/sampling/imagine.c \
  src/match/sampling/knowledge.c \
  src/match/sampling/knowledge.h \
  src/match/sampling/mend.c \
  src/match/sampling/preview.c \
  src/match/sampling/reenact.c \
  src/match/sampling/resample.c \
  src/match/sampling/sums.c \
  src/match/sampling/sums.h \
  src/match/sampling/unseen.c \
  src/match/sampling/unseen.h \
  src/match/sampling/weigh.c \
  src/match/sampling/world.h \
  src/journal/hashes.c \
  src/journal/journal.h \
  src/journal/migrate.c \
  src/journal/record.c \
  src/journal/replay.c \
  src/journal/snapshot.c \
  src/journal/undo.c \
  src/debug/answer.c \
  src/debug/answer.h \
  src/debug/branch.c \
  src/debug/breaks.c \
  src/debug/debugger.c \
  src/debug/debugger.h \
  src/debug/expression.c \
  src/debug/finding.c \
  src/debug/impact.h \
  src/debug/impact/blame.c \
  src/debug/impact/edits.c \
  src/debug/impact/edits.h \
  src/debug/impact/impact.c \
  src/debug/run.c \
  src/debug/seek.c \
  src/debug/source.c \
  src/debug/test.c \
  src/debug/timeline.c \
  src/debug/travel.c \
  src/debug/why/account.c \
  src/debug/why/inquiry.c \
  src/debug/why/origins.c \
  src/debug/why/queue.c \
  src/debug/why/readings.c \
  src/debug/why/suppression.c \
  src/debug/why/tracer.c \
  src/debug/why/triggers.c \
  src/debug/why/why.c \
  src/debug/why/why.h \
  src/debug/why/why_not.c \
  src/scenario/hidden.c \
  src/scenario/lets.c \
  src/scenario/passage.c \
  src/scenario/peek.c \
  src/scenario/scenario.c \
  src/scenario/scenario.h \
  src/scenario/secrecy.c \
  src/scenario/test_names.c \
  src/scenario/twins.c \
  src/scenario/view_difference.c \
  src/search/bot.c \
  src/search/mcts.c \
  src/search/playout.c \
  src/search/search.h \
  src/search/tree.c \
  src/search/tree.h

STANDARD_RULES = \
  rules/std/attaching.rules \
  rules/std/cards.rules \
  rules/std/conditions.rules \
  rules/std/control.rules \
  rules/std/exhaust.rules \
  rules/std/piles.rules \
  rules/std/play.rules \
  rules/std/resources.rules \
  rules/std/seats.rules \
  rules/std/showing.rules \
  rules/std/stack.rules \
  rules/std/turns.rules
EXTRA_DIST += $(STANDARD_RULES)

standard_files.c: $(STANDARD_RULES) m4/embed.sh Makefile
	$(AM_V_GEN)$(SHELL) $(srcdir)/m4/embed.sh ct_standard_files base/embedded.h $(srcdir) $(STANDARD_RULES) >$@.new
	@mv $@.new $@

# The library as one C file beside its header, for a game client's own build. Its data must come before its code.
.PHONY: amalgamation
amalgamation: amalgamation/cantrip.c amalgamation/cantrip.h
CLEANFILES += amalgamation/cantrip.c amalgamation/cantrip.h
amalgamation/cantrip.c: $(nodist_libengine_la_SOURCES) $(libengine_la_SOURCES) m4/amalgamate.awk LICENSE
	@$(MKDIR_P) amalgamation
	$(AM_V_GEN)LC_ALL=C $(AWK) -v root=$(srcdir) -v version=$(VERSION) -f $(srcdir)/m4/amalgamate.awk \
	  $(nodist_libengine_la_SOURCES) $$(printf '$(srcdir)/%s ' $(libengine_la_SOURCES)) >$@.new
	@mv $@.new $@
amalgamation/cantrip.h: include/cantrip.h
	@$(MKDIR_P) amalgamation
	$(AM_V_GEN)cat $(srcdir)/include/cantrip.h >$@

include rules/packs.am
include src/native/native.am
include src/learn/learn.am
include src/explore/explore.am
include src/present/present.am
include src/tools.am
include src/format/format.am
include src/mutate/mutate.am
include src/lsp/lsp.am
include src/cli/install.am
include src/terminal/terminal.am
include src/server/server.am
include src/web/web.am
include src/import/import.am
include tests/unit/unit.am
include tests/native/native.am
include tests/format/format.am
include tests/cli/cli.am
include tests/install/install.am
include tests/docs/docs.am
include tests/lsp/lsp.am
include tests/limits/limits.am
include tests/server/server.am
include tests/released/released.am
include tests/web/web.am
include editors/vscode/vscode.am
include bindings/csharp/csharp.am
include bindings/library/library.am
include bindings/python/python.am
include bench/bench.am
include tests/fuzz/fuzz.am
include bindings/javascript/javascript.am
