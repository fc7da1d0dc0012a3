# bash completion for ncprof. It works with or without the bash-completion package.

_ncprof() {
    local options=(
        --report= --output= --function= --metric= --focus= --ignore= --hide= --label= --my-code --mine=
        --no-inline --by= --base= --format= --exe= --perf-map= --source-path= --syntax= --keymap=
        --time= --against-rest --pid= --run --duration= --frequency= --waits --save= --help --version
    )
    local reports=(flat graph tree summary source assembly folded json pprof)
    local formats=(
        gprof gmon pprof pprof-text go-dump go-text perf-data perf-script perf-report bpftrace bcc
        gperftools-cpu gperftools-heap contention jemalloc heaptrack macos-sample spindump statprof
        dtrace gdb eu-stack jstack jfr callgrind massif v8 trace-event firefox speedscope pstats
        cprofile-table py-spy-dump stackprof stackprof-json ghc svg folded
    )
    local keymaps=(vi emacs)

    # bash makes three words of --report=flat.
    local word=$2 option=$3 words=()
    if [[ ${COMP_WORDS[COMP_CWORD]} == = ]]; then
        option=${COMP_WORDS[COMP_CWORD - 1]}
    elif [[ $option == = ]]; then
        option=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    # With no reply, bash offers files.
    COMPREPLY=()
    case $option in
    --report) words=("${reports[@]}") ;;
    --format) words=("${formats[@]}") ;;
    --keymap) words=("${keymaps[@]}") ;;
    --by) words=(package file module function) ;;
    --syntax) words=(att intel) ;;
    --function | --metric | --focus | --ignore | --hide | --label | --time | --mine) ;;
    --duration | --frequency) ;;
    --pid | -p) words=(/proc/[0-9]*) && words=("${words[@]#/proc/}") ;;
    --run) mapfile -t words < <(compgen -c -- "$word") && ((${#words[@]})) || return 0 ;;
    --source-path) compopt -o dirnames ;;
    *)
        [[ $word == -* ]] || return 0
        words=("${options[@]}")
        ;;
    esac
    compopt +o default
    mapfile -t COMPREPLY < <(compgen -W "${words[*]}" -- "$word")
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
}

complete -o default -F _ncprof ncprof
