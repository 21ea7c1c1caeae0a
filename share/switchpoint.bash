# shellcheck shell=bash
# Bash completion for switchpoint. Commands and options come from its own --help.
_switchpoint() {
    local program=$1 current=$2 previous=$3 words command=("${COMP_WORDS[1]}")
    [ "${COMP_WORDS[1]}" = db ] && command+=("${COMP_WORDS[2]:-}")
    if [ "$COMP_CWORD" -eq 1 ]; then
        words="$("$program" --help | awk '/^  [a-z]/ && $1 != "switchpoint" { print $1 }' | uniq) --help --version"
    elif [ "$COMP_CWORD" -eq 2 ] && [ "$previous" = db ]; then
        words=$("$program" db --help | awk '/^  db / { print $2 }')
    elif [[ $current == -* ]]; then
        words=$("$program" "${command[@]}" --help 2>/dev/null | awk '/^  -/ { print $1 }')
    else
        case $previous in
        --precision) words="16 32 64 3232 6464 all" ;;
        --routine) words="gemm gemm-batched gemm-strided-batched symm hemm trmm trsm trsv syrk syr2k herk her2k gemv symv hemv trmv ger syr
            syr2 her her2 axpy axpy-batched copy scal swap had dot nrm2 asum amax omatcopy im2col col2im convgemm all" ;;
        --kernel) words="Xgemm XgemmDirect Copy Pad Transpose Padtranspose Xgemv XgemvFast XgemvFastRot Xger Xaxpy Xdot Invert
            Xconvgemm GemmRoutine TrsvRoutine all" ;;
        --effort) words="quick normal exhaustive" ;;
        --objective) words="misclassified regret" ;;
        --type) words="GPU CPU accelerator" ;;
        --vendor) words="AMD Apple ARM Intel NVIDIA QUALCOMM" ;;
        --layout) words="row col all" ;;
        *) return ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _switchpoint switchpoint
