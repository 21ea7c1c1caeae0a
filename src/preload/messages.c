#include "os/system.h"
#include "preload/environment.h"
#include "preload/preload.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((format(SP_OS_PRINTF, 1, 0))) static void say(const char *format, va_list arguments) {
    char text[2048];
    vsnprintf(text, sizeof text, format, arguments);
    fprintf(stderr, "switchpoint: %s\n", text);
}

void preload_warn(const char *format, ...) {
    static atomic_bool warned;
    va_list arguments;
    va_start(arguments, format);
    if (!atomic_exchange(&warned, true))
        say(format, arguments);
    va_end(arguments);
}

void preload_remark(const char *format, ...) {
    const char *verbose = sp_os_variable(SP_ENV_VERBOSE);
    va_list arguments;
    va_start(arguments, format);
    if (verbose && *verbose && strcmp(verbose, "0") != 0)
        say(format, arguments);
    va_end(arguments);
}
