/* libswitchpoint: look up, apply and tune CLBlast's parameters from inside a program.
 *
 * No function prints, exits or forks, or depends on the locale. Precisions are CLBlast's numbers:
 * 16, 32, 64, 3232 and 6464. CLBlast's overrides are not atomic against its routines, so call
 * sp_database_apply and sp_tune while no other thread calls CLBlast on that device. */
#ifndef SP_SWITCHPOINT_H
#define SP_SWITCHPOINT_H

#include <switchpoint/status.h>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SP_API __attribute__((visibility("default")))

/** The library's version, such as "1.0.0". */
SP_API const char *sp_version(void);

/** A loaded database. Any number of threads may read one. */
typedef struct sp_database sp_database;

/** Loads a database. NULL names the user's own, which is empty until something is tuned. */
SP_API sp_status sp_database_open(const char *path, sp_database **database, sp_error *error);
SP_API void sp_database_close(sp_database *database);

/** CLBlast's names for a device, as `switchpoint devices` prints them. */
typedef struct sp_device_names {
    char type[256], vendor[256], architecture[256], name[256];
} sp_device_names;

SP_API sp_status sp_device_identify(cl_device_id device, sp_device_names *names, sp_error *error);

/** The parameters of one kernel. */
typedef struct sp_lookup {
    const char *level; /**< "device", or the default of "architecture", "vendor" or "global". */
    size_t count;
    char names[24][40];
    size_t values[24];
} sp_lookup;

/** Looks a kernel, such as "GemmRoutine", up by CLBlast's fallback order. Gives SP_BAD_INPUT if the
 * database has nothing for it. */
SP_API sp_status sp_database_lookup(const sp_database *database, const sp_device_names *device,
                                    const char *kernel, int precision, sp_lookup *found,
                                    sp_error *error);

/** Overrides every kernel and precision that was measured on this device; defaults are not applied.
 * `applied` may be NULL, and receives the number of overrides. */
SP_API sp_status sp_database_apply(const sp_database *database, cl_device_id device,
                                   size_t *applied, sp_error *error);

/** What to tune. Every member that is zero or NULL has the default of `switchpoint tune`. */
typedef struct sp_tune_options {
    int precision;
    unsigned from, to, step, runs;
    const char *effort;    /**< "quick", "normal" or "exhaustive". */
    const char *objective; /**< "misclassified" or "regret". */
    /** If set, tuning uses this database's kernel parameters and saves its result there. */
    const char *database;
    /** Called before each pair of samples, with a fraction from 0 to 1. */
    void (*progress)(void *context, const char *doing, double fraction);
    /** Called before each sample. Anything but 0 ends the tuning with SP_INTERRUPTED. */
    int (*cancel)(void *context);
    void *context;
    void *reserved[8]; /**< Leave these NULL. */
} sp_tune_options;

typedef struct sp_tune_result {
    size_t value;     /**< The chosen T, or the best so far; 0 if there is none. */
    size_t previous;  /**< The T that was in force. */
    size_t low, high; /**< The values that the noise cannot tell from it. */
    char *json;       /**< The document of `tune --json`, or NULL. */
} sp_tune_result;

/** Tunes T for GEMM on the caller's queue and in the caller's process. On SP_OK the new T is in
 * force; otherwise the previous one is, and nothing is saved. `options` may be NULL. Whatever the
 * status, release the result with sp_tune_result_free. */
SP_API sp_status sp_tune(cl_command_queue queue, const sp_tune_options *options,
                         sp_tune_result *result, sp_error *error);
SP_API void sp_tune_result_free(sp_tune_result *result);

#ifdef __cplusplus
}
#endif

#endif
