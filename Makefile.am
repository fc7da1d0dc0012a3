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
libncprof_a_SOURCES = $(core_sources) $(formats_sources) $(keymaps_sources) $(tui_sources)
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
tests_suites_LDADD = $(ncprof_LDADD) $(CRITERION_LIBS)

EXTRA_DIST = LICENSE autogen.sh formats/pprof/pprof.proto tests/data

# ---- Sources ----

core_sources = \
	core/model/builder.c core/model/builder.h core/model/builder_arcs.c core/model/builder_parts.h \
	core/model/builder_rewrite.c core/model/builder_stacks.c core/model/category.h core/model/cost.h \
	core/model/finish.c core/model/finish.h core/model/profile.c core/model/profile.h core/model/tally.c \
	core/model/tally.h core/model/totals.c core/model/totals.h \
	core/summary/runtimes.c core/summary/runtimes.h \
	core/table/escape.c core/table/escape.h core/table/number.c core/table/number.h core/table/shorten.c \
	core/table/shorten.h \
	core/util/alloc.c core/util/alloc.h core/util/buffer.c core/util/buffer.h core/util/dictionary.c \
	core/util/dictionary.h core/util/error.c core/util/error.h core/util/hash_index.c \
	core/util/hash_index.h core/util/id_map.c core/util/id_map.h core/util/limits.h core/util/parallel.c \
	core/util/parallel.h core/util/pattern.c core/util/pattern.h core/util/progress.h core/util/sort.c \
	core/util/sort.h core/util/text.c core/util/text.h \
	core/view/filter.c core/view/filter.h core/view/samples.h core/view/view.c core/view/view.h

formats_sources = \
	formats/detect.c formats/detect.h formats/format.c formats/format.h formats/format_table.c \
	formats/load.c formats/load.h formats/metrics.c formats/metrics.h formats/names.c formats/names.h \
	formats/reader.c formats/reader.h \
	formats/input/input.c formats/input/input.h formats/input/pasted.c formats/input/pasted.h \
	formats/input/read_ahead.c formats/input/read_ahead.h formats/input/scan.c formats/input/scan.h \
	formats/input/stream.c formats/input/stream.h \
	formats/pprof/pprof.c formats/pprof/tables.c formats/pprof/tables.h formats/pprof/wire.c \
	formats/pprof/wire.h \
	formats/reports/json.c formats/reports/report.c formats/reports/report.h formats/reports/writers.h \
	formats/stacks/folded.c

elfutils_sources =

no_elfutils_sources =

keymaps_sources =

tui_sources =

test_sources = \
	tests/formats/folded_test.c \
	tests/support/support.c tests/support/support.h
