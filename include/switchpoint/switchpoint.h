/* libswitchpoint: look up, apply, tune and validate CLBlast's parameters from inside a program.
 *
 * libswitchpoint-runtime has all but sp_tune, sp_validate and the functions that free their
 * results. No function prints, exits or forks, or depends on the locale. Precisions are CLBlast's
 * numbers: 16, 32, 64, 3232 and 6464. Call sp_database_apply, sp_tune and sp_validate while no
 * other thread calls CLBlast on that device. */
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

/** The library's version, such as "1.3.0". */
SP_API const char *sp_version(void);

/** A loaded database. Any number of threads may read one. */
typedef struct sp_database sp_database;

/** Loads a database. NULL names the one that the commands use: that of SWITCHPOINT_DB, or else
 * the user's own. That one is empty until something is tuned. */
SP_API sp_status sp_database_open(const char *path, sp_database **database, sp_error *error);
/** The same with a program's profile over the device's results, in all that is then looked up,
 * applied or dispatched. Gives SP_BAD_INPUT if the database has no profile of that name. */
SP_API sp_status sp_database_open_profile(const char *path, const char *profile,
                                          sp_database **database, sp_error *error);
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
 * database has nothing for it. It passes over parameters with which CLBlast is known to compute any
 * routine wrongly, and takes the best of the others. Where CLBlast's own Xgemm has such a fault and
 * the database has no other, it gives no T below CLBlast's.
 *
 * Parameters that you give to CLBlast apply to every call, and a lower T then sends more strided
 * batched GEMMs to a fault of CLBlast. sp_database_apply keeps those calls from it. */
SP_API sp_status sp_database_lookup(const sp_database *database, const sp_device_names *device,
                                    const char *kernel, int precision, sp_lookup *found,
                                    sp_error *error);

/** From now on, the program's own CLBlast calls on this device are dispatched as under
 * `switchpoint run`, with all that was measured there and no defaults. A call that is right on
 * stock CLBlast stays right, and the parameters that CLBlast reports stay its own. `applied` may be
 * NULL, and receives the number of tuned kernels, counting each T as one. If that is 0, the status
 * is SP_OK and `error` names the device and the command that tunes it. The database may be closed
 * afterwards.
 *
 * It gives SP_FAILED if the program has CLBlast linked in statically. */
SP_API sp_status sp_database_apply(const sp_database *database, cl_device_id device,
                                   size_t *applied, sp_error *error);

/** What a program's CLBlast calls get. */
typedef enum sp_device_mode {
    SP_MODE_STOCK,   /**< Nothing was applied, or calls cannot be dispatched. */
    SP_MODE_KERNELS, /**< No device has this mode. */
    SP_MODE_DISPATCHED
} sp_device_mode;

SP_API sp_device_mode sp_device_mode_of(cl_device_id device, int precision);

/** 1 if the device has results in that precision, and they were not verified on its present driver.
 * sp_database_apply applies them all the same, so a program that wants none asks this first. */
SP_API int sp_driver_differs(const sp_database *database, cl_device_id device, int precision);

/** After sp_database_apply, has the driver compile the variants of GEMM, GEMV and the routines that
 * were measured, for the queue's context. It makes small calls on buffers of its own, waits for
 * them, and returns CLBlast's status. It may run on any thread. */
SP_API int sp_compile_variants(cl_command_queue queue, int precision);

/** Sends each GEMM call of a device down its fastest path, as `switchpoint run` does. Any number of
 * threads may use one. */
typedef struct sp_dispatcher sp_dispatcher;

/** The arguments of CLBlast's GEMM. The layout and the transposes have CLBlast's values. */
typedef struct sp_gemm_arguments {
    int precision, layout, transa, transb;
    size_t m, n, k;
    const void *alpha; /**< It points to one number of the precision, and so does `beta`. */
    cl_mem a;
    size_t a_offset, a_ld;
    cl_mem b;
    size_t b_offset, b_ld;
    const void *beta;
    cl_mem c;
    size_t c_offset, c_ld;
} sp_gemm_arguments;

/** A dispatcher affects only the calls that are made through it, and holds no OpenCL object. The
 * database may be closed afterwards. */
SP_API sp_status sp_dispatcher_open(const sp_database *database, cl_device_id device,
                                    sp_dispatcher **dispatcher, sp_error *error);
SP_API void sp_dispatcher_close(sp_dispatcher *dispatcher);

/** What sp_compile_variants does, for the dispatcher's variants. */
SP_API int sp_dispatcher_compile(const sp_dispatcher *dispatcher, cl_command_queue queue,
                                 int precision);

/** The name of the call's path, such as "direct", "indirect" or "tiled". It reads no buffer. Gives
 * NULL if the precision is not one of CLBlast's, or a scalar is NULL. */
SP_API const char *sp_dispatcher_path(const sp_dispatcher *dispatcher,
                                      const sp_gemm_arguments *arguments);

/** Makes the call. Its status, its event and its result are those of CLBlast's GEMM. A queue of
 * another device, or a precision that was not tuned, gets the caller's CLBlast as it is. */
SP_API int sp_dispatcher_gemm(const sp_dispatcher *dispatcher, const sp_gemm_arguments *arguments,
                              cl_command_queue *queue, cl_event *event);

/** What to tune. Every member that is zero or NULL has the default of `switchpoint tune`. */
typedef struct sp_tune_options {
    int precision;
    /** With `from`, `to` and `step` all zero, T may lie off the grid and past its ends. */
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
    /** If set, a CSV file of calls, of which those in `precision` are tuned in place of a sweep. */
    const char *workload;
    /** If set, "quick", "thorough" or a plan's file, which tunes kernel parameters too. */
    const char *plan;
    /** If set, the sample store that keeps every sample, and from which tuning resumes. */
    const char *store;
    /** No call that is predicted to take longer is timed, as with `--call-limit`. */
    size_t call_limit_ms;
    /** If set, the result is saved as that profile, and the device's results stay as they are.
     * With a workload and a plan, which needs a profile, the plan runs on the workload's calls. */
    const char *profile;
    void *reserved[3]; /**< Leave these NULL. */
} sp_tune_options;

typedef struct sp_tune_result {
    size_t value;     /**< The chosen T, or the best so far; 0 if there is none. */
    size_t previous;  /**< The T that was in force. */
    size_t low, high; /**< The values that the noise cannot tell from it. */
    char *json;       /**< The document of `tune --json`, or NULL. */
} sp_tune_result;

/** Tunes on the caller's queue and in the caller's process. On SP_OK the result has been verified
 * and is applied as by sp_database_apply. Where that function fails, so does this one, after
 * saving. After any other failure all parameters are as they were, and only wrong results are
 * saved. `options` may be NULL. Whatever the status, release the result with sp_tune_result_free.
 */
SP_API sp_status sp_tune(cl_command_queue queue, const sp_tune_options *options,
                         sp_tune_result *result, sp_error *error);
SP_API void sp_tune_result_free(sp_tune_result *result);

/** What to validate. Every member that is zero or NULL has the default of `switchpoint validate`.
 */
typedef struct sp_validate_options {
    int precision;
    const char *routines; /**< Names between commas, such as "gemm,syrk", or "all". */
    unsigned max_size, seed;
    /** If set, this database's parameters are checked as sp_database_apply would set them, and
     * wrong results are put on record there. Otherwise the parameters in force are checked. */
    const char *database;
    /** As in sp_tune_options. */
    void (*progress)(void *context, const char *doing, double fraction);
    int (*cancel)(void *context);
    void *context;
    void *reserved[8]; /**< Leave these NULL. */
} sp_validate_options;

typedef struct sp_validate_result {
    size_t checks; /**< One for each case and path. */
    size_t wrong;  /**< Checks that gave a wrong result. */
    size_t failed; /**< Checks that gave none. */
    char *json;    /**< The document of `validate --json`, or NULL. */
} sp_validate_result;

/** Checks CLBlast against the CPU, and gives SP_WRONG_RESULT if any check fails. It leaves all
 * parameters as they were. `options` may be NULL. Whatever the status, release the result. */
SP_API sp_status sp_validate(cl_command_queue queue, const sp_validate_options *options,
                             sp_validate_result *result, sp_error *error);
SP_API void sp_validate_result_free(sp_validate_result *result);

#ifdef __cplusplus
}
#endif

#endif
