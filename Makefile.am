WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wwrite-strings -Wcast-qual -Wformat=2 -Wvla -Wundef -Wno-missing-field-initializers
AM_CFLAGS = -std=c11 $(WARNINGS) $(WERROR)
AM_CPPFLAGS = -include config.h -I$(srcdir) -DDATA_DIR='"$(pkgdatadir)"' \
	$(FORMATS_CFLAGS) $(ELFUTILS_CFLAGS) $(CURSES_CFLAGS)
ARFLAGS = cr

bin_PROGRAMS = ncprof
ncprof_SOURCES = tui/cli/main.c
ncprof_LDADD = libncprof.a libproto.a $(NCPROF_LIBS)

noinst_LIBRARIES = libncprof.a libproto.a
libncprof_a_SOURCES = $(library_sources)
if HAVE_ELFUTILS
libncprof_a_SOURCES += $(elfutils_sources)
else
libncprof_a_SOURCES += $(no_elfutils_sources)
endif

# Generated code is built apart, since it is not held to our warnings.
nodist_libproto_a_SOURCES = formats/pprof/pprof.pb-c.c formats/pprof/pprof.pb-c.h
libproto_a_CFLAGS =
BUILT_SOURCES = $(nodist_libproto_a_SOURCES)
CLEANFILES = $(BUILT_SOURCES)

%.pb-c.c %.pb-c.h: %.proto
	$(AM_V_GEN)$(PROTOC_C) --proto_path=$(srcdir) --c_out=. $(srcdir)/$*.proto

if HAVE_CRITERION
check_PROGRAMS = tests/suites
TESTS = tests/suites
else
check-local:
	@echo "The tests need Criterion (libcriterion-dev); install it and run configure again." >&2; false
endif
tests_suites_SOURCES = $(test_sources)
tests_suites_CPPFLAGS = $(AM_CPPFLAGS) $(CRITERION_CFLAGS) -DSOURCE_DIR='"$(abs_srcdir)"' \
	-DBUILD_DIR='"$(abs_builddir)"'
tests_suites_CFLAGS = -std=c11 -Wall -Wextra -Wno-missing-field-initializers $(WERROR)
tests_suites_LDADD = libncprof.a libproto.a $(NCPROF_LIBS) $(CRITERION_LIBS)

# Built by tests/fuzz/run, which configures for them.
EXTRA_PROGRAMS = tests/fuzz/profile tests/fuzz/config tests/fuzz/keys
fuzz_sources = tests/fuzz/fuzz.c tests/fuzz/fuzz.h
LDADD = libncprof.a libproto.a $(NCPROF_LIBS)
tests_fuzz_profile_SOURCES = tests/fuzz/profile.c tests/support/exercise.c $(fuzz_sources)
tests_fuzz_config_SOURCES = tests/fuzz/config.c $(fuzz_sources)
tests_fuzz_keys_SOURCES = tests/fuzz/keys.c $(fuzz_sources)
tests_fuzz_keys_CPPFLAGS = $(AM_CPPFLAGS) -DSOURCE_DIR='"$(abs_srcdir)"'

fuzzers: $(BUILT_SOURCES)
	$(MAKE) $(AM_MAKEFLAGS) AM_LDFLAGS=-fsanitize=fuzzer $(EXTRA_PROGRAMS)

bench: all
	$(srcdir)/tests/bench/run ./ncprof bench-inputs $(BENCH_FLAGS)

.PHONY: fuzzers bench
CLEANFILES += $(EXTRA_PROGRAMS)

distclean-local:
	rm -rf bench-inputs

dist_man_MANS = docs/ncprof.1
dist_pkgdata_DATA = docs/statprof-folded.scm
dist_doc_DATA = $(call in_source,README.md CHANGELOG.md LICENSE docs/*.md)
examplesdir = $(docdir)/examples
dist_examples_DATA = $(call in_source,docs/examples/*)
in_source = $(patsubst $(srcdir)/%,%,$(wildcard $(addprefix $(srcdir)/,$1)))

bashdir = $(datadir)/bash-completion/completions
dist_bash_DATA = docs/completions/ncprof.bash
zshdir = $(datadir)/zsh/site-functions
dist_zsh_DATA = docs/completions/_ncprof
fishdir = $(datadir)/fish/vendor_completions.d
dist_fish_DATA = docs/completions/ncprof.fish

# The installed program, on an installed example, away from the source.
installcheck-local:
	cd / && '$(DESTDIR)$(bindir)/ncprof' '$(DESTDIR)$(examplesdir)/gc-bound.pb.gz' >/dev/null

EXTRA_DIST = autogen.sh quickstart formats/pprof/pprof.proto tests/bench tests/data tests/fuzz/run

dist-hook:
	find $(distdir) -name __pycache__ -prune -exec rm -rf {} +

# ---- Sources ----

library_sources = \
	core/summary/blame.c core/summary/blame.h core/summary/knowledge.c core/summary/knowledge.h \
	core/summary/runtimes.c core/summary/runtimes.h core/summary/summary.c core/summary/summary.h \
	core/summary/verdict.c core/summary/verdict.h core/table/cells.c core/table/cells.h \
	core/table/entry.c core/table/entry.h core/table/escape.c core/table/escape.h core/table/heading.c \
	core/table/heading.h core/table/number.c core/table/number.h core/table/search.c \
	core/table/search.h core/table/shorten.c core/table/shorten.h core/table/table.c core/table/table.h \
	core/table/tables.c core/table/tables.h core/util/alloc.c core/util/alloc.h core/util/buffer.c \
	core/util/buffer.h core/util/dictionary.c core/util/dictionary.h core/util/error.c \
	core/util/error.h core/util/hash_index.c core/util/hash_index.h core/util/id_map.c \
	core/util/id_map.h core/util/limits.h core/util/memory.c core/util/memory.h formats/input/compression.c formats/input/compression.h \
	formats/foreign.c formats/foreign.h formats/input/log_prefix.c formats/input/log_prefix.h \
	formats/log.c formats/log.h formats/log_cuts.c formats/log_cuts.h formats/preview.c formats/preview.h \
	formats/reader_lines.c formats/reading.c formats/reading.h formats/refusals.c formats/refusals.h \
	formats/survey.c formats/survey.h \
	core/util/memo.c core/util/memo.h core/util/parallel.c \
	core/util/parallel.h core/util/pattern.c core/util/pattern.h core/util/progress.h core/util/scan.c \
	core/util/scan.h core/util/sort.c core/util/sort.h core/util/sum_map.c core/util/sum_map.h \
	core/util/text.c core/util/text.h core/util/utf8.c core/util/utf8.h core/view/cycles.c \
	core/view/cycles.h core/view/filter.c core/view/filter.h core/view/flame.c core/view/flame.h \
	core/view/labels.c core/view/labels.h core/view/lines.c core/view/lines.h core/view/samples.h \
	core/view/trail.c core/view/trail.h core/view/tree.c core/view/tree.h core/view/tree_arcs.c \
	core/view/tree_bodies.h core/view/tree_stacks.c core/view/view.c core/view/view.h \
	formats/callgrind/callgrind.c formats/callgrind/graph.c formats/callgrind/graph.h \
	formats/callgrind/header.c formats/callgrind/header.h formats/callgrind/inclusive.c \
	formats/callgrind/inclusive.h formats/detect.c formats/detect.h formats/format.c formats/format.h \
	formats/format_table.c formats/go/dump.c formats/go/labels.c formats/go/labels.h \
	formats/go/record_line.c formats/go/record_line.h formats/go/record_metrics.c \
	formats/go/record_metrics.h formats/go/text.c formats/gperftools/cpu.c formats/input/fields.h \
	formats/input/files.c formats/input/files.h formats/input/input.c formats/input/input.h \
	formats/input/pasted.c formats/input/pasted.h formats/input/read_ahead.c formats/input/read_ahead.h \
	formats/input/stream.c formats/input/stream.h formats/json/speedscope.c formats/json/v8.c \
	formats/json/v8_document.c formats/json/v8_document.h formats/json/walk.c formats/json/walk.h \
	formats/load.c formats/load.h formats/metrics.c formats/metrics.h formats/names.c formats/names.h \
	formats/python/marshal.c formats/python/marshal.h formats/python/pstats.c formats/reader.c \
	formats/reader.h formats/reports/folded.c formats/reports/graph.c formats/reports/json.c \
	formats/reports/output.c formats/reports/output.h formats/reports/pprof.c formats/reports/report.c \
	formats/reports/report.h formats/reports/tables.c formats/reports/writers.h formats/source_file.c \
	formats/source_file.h formats/stacks/dtrace.c formats/stacks/eu_stack.c formats/stacks/folded.c \
	formats/stacks/gdb.c formats/stacks/jstack.c formats/stacks/numbered.c formats/stacks/numbered.h \
	formats/stacks/snapshots.c formats/stacks/snapshots.h formats/trees/ghc.c formats/trees/ghc_rows.c \
	formats/trees/ghc_rows.h formats/trees/macos.c formats/trees/macos.h formats/trees/macos_sample.c \
	formats/trees/spindump.c formats/trees/statprof.c formats/trees/statprof_rows.c \
	formats/trees/statprof_rows.h formats/trees/tree.c formats/trees/tree.h

test_sources = \
	tests/core/filter_test.c tests/core/propagate_test.c tests/core/summary_test.c \
	tests/core/table_test.c tests/core/walk_test.c tests/formats/backtraces_test.c \
	tests/formats/callgrind_test.c tests/formats/dtrace_test.c tests/formats/every_file_test.c \
	tests/formats/ghc_test.c tests/formats/go_dump_test.c tests/formats/go_text_test.c \
	tests/formats/gperftools_cpu_test.c tests/formats/input_test.c \
	tests/core/memory_test.c tests/formats/log_test.c tests/formats/refusals_test.c tests/formats/unread_test.c \
	 tests/formats/macos_sample_test.c \
	tests/formats/pstats_test.c tests/formats/speedscope_test.c tests/formats/spindump_test.c \
	tests/formats/statprof_test.c tests/formats/v8_test.c tests/support/exercise.c \
	tests/support/exercise.h tests/support/process.c tests/support/process.h tests/support/raw.c \
	tests/support/raw.h tests/support/support.c tests/support/support.h tests/support/views.c \
	tests/support/views.h

include $(srcdir)/core/model/sources.am
include $(srcdir)/formats/perf/sources.am
include $(srcdir)/formats/gprof/sources.am
include $(srcdir)/formats/pprof/sources.am
include $(srcdir)/tui/sources.am
