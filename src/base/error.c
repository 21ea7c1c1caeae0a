#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void sp_error_set(sp_error *error, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void sp_error_prefix(sp_error *error, const char *format, ...) {
    if (!error)
        return;
    sp_error cause = *error;
    char context[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    sp_error_set(error, "%s: %s", context, cause.message);
}

void sp_note(const sp_listener *listener, const char *format, ...) {
    if (!listener || !listener->note)
        return;
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    listener->note(listener->context, text);
}

void sp_progress(const sp_listener *listener, const char *doing, double fraction) {
    if (listener && listener->progress)
        listener->progress(listener->context, doing, fraction);
}

sp_status sp_poll(const sp_listener *listener, sp_error *error) {
    if (listener && listener->poll && listener->poll(listener->context) != SP_OK)
        return sp_fail(error, SP_INTERRUPTED, "interrupted");
    return SP_OK;
}
