WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wwrite-strings -Wcast-qual -Wformat=2 -Wvla -Wundef -Wno-missing-field-initializers
AM_CFLAGS = -std=c11 $(WARNINGS) $(WERROR)
AM_CPPFLAGS = -include config.h -I$(srcdir) -DDATA_DIR='"$(pkgdatadir)"' \
	$(FORMATS_CFLAGS) $(ELFUTILS_CFLAGS) $(CAPSTONE_CFLAGS) $(CURSES_CFLAGS)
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
if HAVE_CAPSTONE
libncprof_a_SOURCES += formats/symbols/capstone.c
else
libncprof_a_SOURCES += formats/symbols/without_capstone.c
endif
if HAVE_RECORDER
libncprof_a_SOURCES += $(recorder_sources)
else
libncprof_a_SOURCES += formats/record/without_linux.c
endif

# Generated code is built apart, since it is not held to our warnings.
nodist_libproto_a_SOURCES = formats/read/pprof/pprof.pb-c.c formats/read/pprof/pprof.pb-c.h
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
EXTRA_PROGRAMS = tests/fuzz/profile tests/fuzz/recording tests/fuzz/config tests/fuzz/keys tests/fuzz/unwind
fuzz_sources = tests/fuzz/fuzz.c tests/fuzz/fuzz.h
LDADD = libncprof.a libproto.a $(NCPROF_LIBS)
tests_fuzz_profile_SOURCES = tests/fuzz/profile.c tests/support/exercise.c $(fuzz_sources)
tests_fuzz_recording_SOURCES = tests/fuzz/recording.c tests/support/exercise.c $(fuzz_sources)
tests_fuzz_config_SOURCES = tests/fuzz/config.c $(fuzz_sources)
tests_fuzz_unwind_SOURCES = tests/fuzz/unwind.c $(fuzz_sources)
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
dist_doc_DATA = $(call in_source,README.md CHANGELOG.md LICENSE docs/*.md docs/screen.svg)
formatsdocdir = $(docdir)/formats
dist_formatsdoc_DATA = $(call in_source,docs/formats/*.md)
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

EXTRA_DIST = autogen.sh quickstart docs/make-pictures \
	formats/read/pprof/pprof.proto tests/bench tests/data tests/fuzz/run

dist-hook:
	find $(distdir) -name __pycache__ -prune -exec rm -rf {} +

include $(srcdir)/sources.am
