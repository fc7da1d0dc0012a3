# fish completion for ncprof.

set -l reports flat graph tree summary source assembly folded json pprof
set -l formats \
    gprof gmon pprof pprof-text go-dump go-text perf-data perf-script perf-report bpftrace bcc \
    gperftools-cpu gperftools-heap contention jemalloc heaptrack macos-sample spindump statprof \
    dtrace gdb eu-stack jstack jfr callgrind massif v8 trace-event firefox speedscope pstats \
    cprofile-table py-spy-dump stackprof stackprof-json ghc svg folded
set -l keymaps vi emacs

function __ncprof_folders
    __fish_complete_directories (commandline -ct | string replace -r -- '^--[^=]*=' '')
end

complete -c ncprof -l pid -s p -x -a '(__fish_complete_pids)' -d 'record this running process, and watch it'
complete -c ncprof -l run -d 'run the rest of the line as a command, and record it'
complete -c ncprof -l duration -x -d 'stop recording after this long'
complete -c ncprof -l frequency -x -d 'take so many samples a second'
complete -c ncprof -l waits -d 'record the waits even where that slows the process'
complete -c ncprof -l save -r -d 'keep the recording in FILE'
complete -c ncprof -l report -x -a "$reports" -d 'print a report instead of browsing'
complete -c ncprof -l output -r -d 'write the report to FILE'
complete -c ncprof -l function -x -d 'report the source or assembly of these functions'
complete -c ncprof -l metric -x -d 'start with this metric'
complete -c ncprof -l focus -x -d 'keep only samples with a matching function'
complete -c ncprof -l ignore -x -d 'drop samples with a matching function'
complete -c ncprof -l hide -x -d 'hide matching functions; their callers get the cost'
complete -c ncprof -l label -x -d 'keep only samples with this label'
complete -c ncprof -l time -x -d 'keep only this range, in seconds from the start'
complete -c ncprof -l against-rest -d 'compare that range with the rest of the run'
complete -c ncprof -l my-code -d 'hide runtimes and libraries'
complete -c ncprof -l mine -x -d 'say which code is yours, and hide the rest'
complete -c ncprof -l no-inline -d 'fold inlined functions into those that hold them'
complete -c ncprof -l by -x -a 'package file module function' -d 'group by package, file or module'
complete -c ncprof -l base -r -d 'compare with this earlier profile'
complete -c ncprof -l format -x -a "$formats" -d 'read as this format, whatever the content suggests'
complete -c ncprof -l exe -r -d 'take symbols from this executable'
complete -c ncprof -l perf-map -r -d 'take names of JIT code from this map'
complete -c ncprof -l source-path -x -a '(__ncprof_folders)' -d 'look for source files under DIR'
complete -c ncprof -l syntax -x -a 'att intel' -d 'write x86 assembly in this syntax'
complete -c ncprof -l keymap -x -a "$keymaps" -d 'use these keys'
complete -c ncprof -l help -s h -d 'show this help'
complete -c ncprof -l version -d 'show the version'
