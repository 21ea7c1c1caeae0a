/* Failing with a message, and telling the caller about work in progress. */
#ifndef SP_BASE_ERROR_H
#define SP_BASE_ERROR_H

#include "os/platform.h"

#include <stdbool.h>
#include <switchpoint/status.h>

#define SP_PRINTF(index) __attribute__((format(SP_OS_PRINTF, index, (index) + 1)))
#define SP_COUNT(array) (sizeof(array) / sizeof((array)[0]))

SP_PRINTF(2) void sp_error_set(sp_error *error, const char *format, ...);
/* Puts "context: " before the message. */
SP_PRINTF(2) void sp_error_prefix(sp_error *error, const char *format, ...);

/* Macros, so that static analysis sees which status comes back. */
#define sp_fail(error, status, ...) (sp_error_set(error, __VA_ARGS__), (sp_status)(status))
#define sp_fail_memory(error) sp_fail(error, SP_FAILED, "out of memory")

/* Passes a failure up. Only for functions that hold nothing to release. */
#define SP_TRY(call)                                                                               \
    do {                                                                                           \
        sp_status tried = (call);                                                                  \
        if (tried != SP_OK)                                                                        \
            return tried;                                                                          \
    } while (0)

/* Library code never prints; it talks to a listener. Any member, or the listener, may be NULL. */
typedef struct sp_listener {
    void (*note)(void *context, const char *text);
    void (*progress)(void *context, const char *doing, double fraction);
    /* SP_OK to go on, SP_INTERRUPTED to stop. */
    sp_status (*poll)(void *context);
    /* Forgets the stop that was asked for, so that what was found so far can be verified. The
     * time limit moves to `until_ms`, and with 0 there is none. */
    void (*resume)(void *context, double until_ms);
    void *context;
} sp_listener;

SP_PRINTF(2) void sp_note(const sp_listener *listener, const char *format, ...);
void sp_progress(const sp_listener *listener, const char *doing, double fraction);
sp_status sp_poll(const sp_listener *listener, sp_error *error);

#endif
