/* A timer turns a problem and a path into a checked sample. Timers stack:
 * guard -> store -> retry -> worker -> device, or a replayed table alone. */
#ifndef SP_MEASURE_TIMER_H
#define SP_MEASURE_TIMER_H

#include "clblast/device.h"
#include "clblast/path.h"

/* A call is out of reach if it would outlast the request's limit, if a watchdog ended it, or if an
 * optional request broke. That speaks against the size, and not against the path. */
typedef enum sp_outcome { SP_PASSED, SP_OUT_OF_REACH, SP_BROKE, SP_WRONG } sp_outcome;
extern const char *const sp_outcome_names[5];

/* Where a sample broke. Trouble on the host says nothing about the path. */
typedef enum sp_trouble { SP_IN_CALL, SP_IN_BUILD, SP_IN_HOST } sp_trouble;

enum { SP_CAUSE_SIZE = 2048 };
typedef struct sp_sample {
    sp_outcome outcome;
    double ms;          /* out of reach: the predicted time, or 0 if its length was not the cause */
    double warmup_ms;   /* of all the other calls that the sample made */
    double error_ratio; /* of the worst element, if it was checked */
    char cause[SP_CAUSE_SIZE];
    sp_trouble trouble;
    double waited_ms; /* the limit, if the call timed out or was not started because of it */
} sp_sample;

static inline bool sp_sample_is_too_long(const sp_sample *sample) {
    return sample->outcome == SP_OUT_OF_REACH && sample->ms > 0;
}

typedef enum sp_purpose { SP_TIME, SP_TIME_AND_CHECK, SP_CHECK } sp_purpose;

typedef struct sp_request {
    sp_problem problem;
    sp_path path;
    sp_purpose purpose;
    bool optional; /* the size lies past those that were asked for */
    bool alone;    /* no other call may be made for it, so that a failure is its own */
    /* The call is made as a user's program makes it: the driver places its own threads, and the
     * time is the mean of several calls in a row. */
    bool as_program;
    bool one_size;   /* the program makes no product of another size between two such calls */
    double limit_ms; /* a call that is predicted to take longer is not made; 0 for no limit */
} sp_request;

/* A path that fails gives SP_OK and a sample that says so. Any other status ends the work. */
typedef struct sp_timer sp_timer;
struct sp_timer {
    sp_status (*sample)(sp_timer *timer, const sp_request *request, sp_sample *sample,
                        sp_error *error);
    /* Optional: a chance to compile for these requests side by side, before any is timed. */
    sp_status (*prepare)(sp_timer *timer, const sp_request *requests, size_t count,
                         sp_error *error);
};

/* What a worker needs to dispatch a path's inner calls as a program will: GEMM's models of stock
 * CLBlast and of our kernels. It has no pointers, and a zeroed one leaves those calls to CLBlast.
 */
enum { SP_INNER_MODELS = 8 };
typedef struct sp_inner {
    size_t count;
    int paths[SP_INNER_MODELS];
    uint32_t values[SP_INNER_MODELS][SP_VALUES];
    sp_model models[SP_INNER_MODELS];
} sp_inner;

/* A device as the pipeline uses it, in a worker or in this process. */
typedef struct sp_backend sp_backend;
struct sp_backend {
    sp_timer timer;
    const sp_device_info *info;
    /* CLBlast's parameters before any override of ours. Kernels that cannot be read are left out.
     */
    sp_status (*read)(sp_backend *backend, uint32_t precision, sp_settings *stock_settings,
                      sp_error *error);
    /* Puts the path's kernels and T in force, and confirms that CLBlast switches there. */
    sp_status (*apply)(sp_backend *backend, uint32_t precision, const sp_path *path,
                       sp_error *error);
    bool compiles;                 /* its calls fill the driver's cache of compiled kernels */
    sp_inner inner[SP_PRECISIONS]; /* the caller sets these */
};

#endif
