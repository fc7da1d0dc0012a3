AC_INIT([ncprof], [0.1.0])

# After each check Autoconf runs "rm -f core ...", meaning a core dump. Here core is a folder, so in the
# source tree rm would complain, and the last clean-up would stop halfway.
rm() {
    AS_IF([test "$1 $2" = "-f core" && test -d core], [shift 2; set -- -f "$@"])
    command rm "$@"
}

AC_CONFIG_SRCDIR([tui/cli/main.c])
AC_CONFIG_AUX_DIR([.aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects serial-tests tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_ARG_ENABLE([standalone],
    [AS_HELP_STRING([--enable-standalone], [link every library but libc into the program])])
AS_IF([test "$enable_standalone" = yes], [PKG_CONFIG="$PKG_CONFIG --static"])

PKG_CHECK_MODULES([CURSES], [ncursesw])
PKG_CHECK_MODULES([FORMATS], [libprotobuf-c zlib libzstd yajl expat])
AC_CHECK_HEADER([xxhash.h], [], [AC_MSG_ERROR([xxHash is needed (libxxhash-dev)])])
AC_CHECK_LIB([iberty], [rust_demangle_callback], [FORMATS_LIBS="$FORMATS_LIBS -liberty"],
    [AC_MSG_ERROR([libiberty is needed (libiberty-dev)])])
AC_CHECK_DECLS([basename], [], [], [[#include <string.h>]])
AC_SEARCH_LIBS([pow], [m])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([iconv_open], [iconv])
AC_CHECK_PROGS([PROTOC_C], [protoc-c])
AS_IF([test -z "$PROTOC_C"], [AC_MSG_ERROR([protoc-c is needed (protobuf-c-compiler)])])

AC_ARG_WITH([elfutils],
    [AS_HELP_STRING([--without-elfutils], [build without reading symbols from executables])])
AS_IF([test "$with_elfutils" != no],
    [PKG_CHECK_MODULES([ELFUTILS], [libdw libelf liblzma], [with_elfutils=yes],
        [AS_IF([test "$with_elfutils" = yes], [AC_MSG_ERROR([elfutils is missing (libdw-dev)])])
         AC_MSG_WARN([without elfutils (libdw-dev), ncprof cannot read symbols from executables])])])
AS_IF([test "$with_elfutils" = yes], [AC_DEFINE([HAVE_ELFUTILS], [1], [Symbols can be read from executables.])])
AM_CONDITIONAL([HAVE_ELFUTILS], [test "$with_elfutils" = yes])

AC_ARG_WITH([capstone], [AS_HELP_STRING([--without-capstone], [build without showing assembly])])
AS_IF([test "$with_capstone" != no],
    [PKG_CHECK_MODULES([CAPSTONE], [capstone >= 4], [with_capstone=yes],
        [AS_IF([test "$with_capstone" = yes], [AC_MSG_ERROR([Capstone is missing (libcapstone-dev)])])
         AC_MSG_WARN([without Capstone (libcapstone-dev), ncprof cannot show assembly])])])
AS_IF([test "$with_capstone" = yes], [AC_DEFINE([HAVE_CAPSTONE], [1], [Assembly can be shown.])])
# Its flags name the folder of its headers, which are included from the one above, as a system's are.
CAPSTONE_CFLAGS=$(echo "$CAPSTONE_CFLAGS" | sed 's|-I\([[^ ]]*\)|-idirafter \1/..|g')
AM_CONDITIONAL([HAVE_CAPSTONE], [test "$with_capstone" = yes])

AC_CHECK_DECL([PERF_RECORD_MISC_MMAP_BUILD_ID], [have_recorder=yes],
    [AC_MSG_WARN([without the headers of Linux 5.12 or later, ncprof cannot record])], [[#include <linux/perf_event.h>]])
AM_CONDITIONAL([HAVE_RECORDER], [test "$have_recorder" = yes])

PKG_CHECK_MODULES([CRITERION], [criterion], [have_criterion=yes], [have_criterion=no])
AM_CONDITIONAL([HAVE_CRITERION], [test "$have_criterion" = yes])

NCPROF_LIBS="$FORMATS_LIBS $ELFUTILS_LIBS $CAPSTONE_LIBS $CURSES_LIBS"
AS_IF([test "$enable_standalone" = yes], [
    archives=
    for flag in $NCPROF_LIBS; do
        AS_CASE([$flag],
            [-lm|-ldl|-lpthread|-pthread], [LIBS="$LIBS $flag"],
            [-lyajl], [archives="$archives -lyajl_s"], dnl yajl's own name for its archive
            [archives="$archives $flag"])
    done
    NCPROF_LIBS="-Wl,-Bstatic $archives -Wl,-Bdynamic"])
AC_SUBST([NCPROF_LIBS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
