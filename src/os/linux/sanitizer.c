/* Lets a program that was built with ASan start behind the preloaded library. */
#include "os/hook.h"
#include "os/posix/posix.h"

/* ASan calls this before it has started, so it must not be instrumented. */
// NOLINTBEGIN(bugprone-reserved-identifier)
SP_OS_EXPORT const char *__asan_default_options(void);
__attribute__((no_sanitize_address)) const char *__asan_default_options(void) {
    return SP_ASAN_OPTIONS;
}
// NOLINTEND(bugprone-reserved-identifier)
