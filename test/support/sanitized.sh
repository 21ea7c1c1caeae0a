# shellcheck shell=bash
# What the scripts in test/sanitized start with. To the tuner, a report in the worker is only a
# crashed sample, so reports go to files, and `exits` requires after each command that there is none.
reports=$PWD/reports
mkdir "$reports"
common="log_path='$reports/report':print_suppressions=0"
# Our preloaded libraries come before ASan's runtime, which is harmless as they replace no allocator.
# The leak check can crash when it guesses the extent of the driver's thread-local storage.
export ASAN_OPTIONS=$common:verify_asan_link_order=0:intercept_tls_get_addr=0
export LSAN_OPTIONS="$common:suppressions='$ROOT/test/sanitized/leaks.supp'"
export UBSAN_OPTIONS=$common:print_stacktrace=1
export TSAN_OPTIONS=$common

after_command() {
    local found=("$reports"/*)
    if [ -e "${found[0]}" ]; then
        head -n 80 "${found[@]}" >&2
        fail "a sanitizer made the report above"
    fi
    # Beside ASan, GCC's UBSan ignores log_path.
    ! grep -A 20 ': runtime error: ' "$reports/../err" >&2 || fail "UBSan made the report above"
}
