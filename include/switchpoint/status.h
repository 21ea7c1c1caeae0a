/* How a switchpoint function ends. */
#ifndef SP_STATUS_H
#define SP_STATUS_H

/** The outcome of a call. The values are also the exit statuses of the `switchpoint` program. */
typedef enum sp_status {
    SP_OK = 0,
    SP_FAILED = 1,       /**< The device or a file operation failed. */
    SP_BAD_INPUT = 2,    /**< An argument or the contents of a file are not valid. */
    SP_WRONG_RESULT = 3, /**< A path computed a wrong result. */
    SP_SLOWER = 4,       /**< `switchpoint compare` found a slowdown. No function returns it. */
    SP_INTERRUPTED = 130 /**< The caller cancelled the work. */
} sp_status;

/** Receives the cause of any status other than SP_OK. Every function also accepts NULL. */
typedef struct sp_error {
    char message[1024];
} sp_error;

#endif
