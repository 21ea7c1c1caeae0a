/* The parts of the library behind `run` and `record`. */
#ifndef SP_PRELOAD_PRELOAD_H
#define SP_PRELOAD_PRELOAD_H

#include "db/configuration.h"
#include "device/arguments.h"
#include "device/library.h"
#include "model/dispatch.h"
#include "os/binding.h"
#include "os/hook.h"

#include <clblast_c.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

/* In a hook, the function that it stands in for. */
#define PRELOAD_NEXT(hook, known, name)                                                            \
    (__extension__(__typeof__(hook) *) sp_os_bind(known, name, __builtin_return_address(0)))
#define PRELOAD_ADDRESS(function) (__extension__(const void *)(function))

/* copies.c: the program's CLBlast. A process can have several copies. We apply the database to one
 * of them, which we call the served copy. */
/* Whether the address is in a shared CLBlast, or in a copy that has been called. */
bool preload_is_clblast(const void *address);
/* Notes a call into the copy that has this address, and returns whether it is the served one. That
 * is the first copy whose parameters can be overridden. Any other is left alone, with a warning. */
bool preload_serves(const void *address);
/* Whether the address is in the served copy. */
bool preload_is_served(const void *address);
/* Whether a copy that is not served has been called. */
bool preload_has_other_copy(void);
/* The served copy's CLBlastOverrideParameters, which is also an address inside it. */
void *preload_clblast(void);
/* Tells the user that the module with this address has a copy that cannot be reached. */
void preload_warn_hidden(const void *address);

/* opencl.c: the OpenCL loader of the served copy. */
bool preload_queue_device(cl_command_queue queue, cl_device_id *id);
/* The function that the served copy would call by that name. */
#define PRELOAD_OF_CLBLAST(function, known)                                                        \
    (__extension__(__typeof__(function) *) sp_os_bind(known, #function, preload_clblast()))
/* The served copy's GEMV, and its loader's functions. */
const sp_gemv_functions *preload_gemv(void);

/* programs.c */
/* This thread is starting a steered call on that device, or with NULL has ended it. */
void preload_programs_for(cl_device_id device);
cl_program preload_program_create(__typeof__(clCreateProgramWithSource) *create, cl_context context,
                                  cl_uint count, const char **strings, const size_t *lengths,
                                  cl_int *code);

/* cache.c */
/* Loads what the database has on one device, as far as resolving needs it. After a failure `db` is
 * empty. */
sp_status preload_db_load(const char *path, const sp_device_key *device, sp_db *db,
                          sp_error *error);

/* messages.c */
/* Only the first warning is printed. Remarks are printed when the user asked for them. */
SP_PRINTF(1) void preload_warn(const char *format, ...);
SP_PRINTF(1) void preload_remark(const char *format, ...);

/* devices.c: applying the database, once for each device and precision. */
/* The paths were timed with these kernels' parameters. If the program sets one of them, we stop
 * choosing paths. */
enum { PRELOAD_STEERED_KERNELS = SP_GEMM_KERNEL_SET | 1 << SP_SWITCH_INDEX | 1 << SP_INVERT_INDEX };

typedef struct preload_lane {
    struct preload_lane *next;
    void *id; /* CLBlast takes it for the platform's */
    uint32_t threshold;
    bool on_fallback;
    unsigned called; /* the bit set of the routines that have run on it */
} preload_lane;

typedef struct preload_switch {
    /* Calls hold `lock` for reading, and an override holds it for writing. */
    pthread_rwlock_t lock;
    uint32_t in_force;
    bool on_fallback; /* which of the two Xgemm settings is in force, if there are two */
    atomic_bool active;
    bool has_lanes; /* otherwise calls are steered by overrides, as `dispatch` decides */
    preload_lane *lanes;
    unsigned called; /* as in a lane, for the real id. */
    pthread_mutex_t deciding;
    sp_dispatch dispatch;
    sp_configuration *configuration; /* NULL if the database has nothing for the precision */
} preload_switch;

typedef struct preload_device {
    struct preload_device *next;
    cl_device_id id;
    atomic_uint applied; /* the bit set of the precisions that are done */
    /* Both are read at the first call. `db` is the device's part, until all precisions are done. */
    sp_device_info info;
    sp_db db;
    char profile[SP_LABEL_SIZE];          /* the name of the one in `db`; empty if there is none */
    unsigned programs_own[SP_PRECISIONS]; /* bit sets of sp_kernels */
    preload_switch switches[SP_PRECISIONS];
} preload_device;

/* As preload_serves, for a call from outside our hooks. Copies that export their symbols can share
 * their parameters, so a call into another copy ends the steering. */
bool preload_admit(const void *address);
/* Whether there is a database to apply. `record` applies none unless one is named. */
bool preload_applies(void);
/* Returns the device with the database applied to it in a bit set of precisions, or NULL. An
 * override takes a millisecond, so a precision waits for the first call that may use it. */
preload_device *preload_device_ready(cl_device_id id, unsigned precisions);
enum { PRELOAD_EVERY_PRECISION = (1 << SP_PRECISIONS) - 1 };
/* Notes that the program has set this kernel itself. We leave it alone from now on. */
void preload_device_yield(cl_device_id id, const char *kernel, int precision);
/* After the program has set it, withdraws a T that would now expose a fault of CLBlast. */
void preload_device_review(cl_device_id id, const char *kernel, int precision);
/* Changes what differs from what is in force, with the lock held for writing. If CLBlast refuses,
 * steering ends. */
void preload_switch_set(preload_switch *s, cl_device_id id, uint32_t precision, uint32_t threshold,
                        bool on_fallback);
bool preload_override(cl_device_id id, uint32_t precision, const sp_parameters *parameters);
/* The best Xgemm parameters or the fallback; NULL if the library's stay and are not known. */
const sp_parameters *preload_xgemm(const sp_setup *setup, bool on_fallback);
/* Above zero inside one of our hooks, so that a C call that reaches the C++ one counts once. */
extern _Thread_local int preload_depth;

/* lanes.c */
/* `version` is that of the served CLBlast, or NULL if it is not known. */
bool preload_lanes_allowed(const char *version);
/* NULL if it has not been opened. */
preload_lane *preload_lane_find(const preload_switch *s, uint32_t threshold, bool on_fallback);
/* With the lock held for writing. A failure returns NULL, and ends the use of lanes. */
preload_lane *preload_lane_open(preload_switch *s, cl_device_id device, uint32_t precision,
                                uint32_t threshold, bool on_fallback);
/* Makes this thread's calls use the lane. NULL returns to the real platform id. */
void preload_lane_take(const preload_lane *lane);
/* Replaces the platform's id with the lane's, if the caller is CLBlast and this thread is on a
 * lane. */
void preload_lane_answer(const void *asker, cl_platform_id *platform);

/* calls.c: around each call of one of CLBlast's routines. */
typedef struct preload_call {
    sp_call_arguments given;

    bool done; /* entering has made the call, or it cannot be made */
    int status;
    preload_switch *held;
    /* While recording: the call as it was made, its entry, and what times it, if anything does. */
    bool recorded;
    sp_problem exact;
    size_t at;
    struct preload_stopwatch *watch;
} preload_call;

/* `next` is the function that will make the call, or NULL. */
void preload_enter(preload_call *call, const void *next);
int preload_leave(preload_call *call, int status);

/* advice.c */
/* Says what is untuned or stale, once in a `run`, with the command that tunes it. */
SP_PRINTF(1) void preload_advise(const char *format, ...);
/* Adds the program's profile, if it has one, to the device's part of the database. */
sp_status preload_enter_profile(preload_device *device, sp_error *error);

/* Creates a file in the folder of `run` or `record`. Returns NULL if there is no folder, or if
 * another process has made the file. */
FILE *preload_leave_word(const char *name);
/* Tells `run` and `record` that a call was seen. */
void preload_mark_seen(void);

/* recorder.c */
bool preload_is_recording(void);
/* `clblast` is an address in the CLBlast that is called. `device` is NULL if it is not known. */
void preload_record_start(preload_call *call, const void *clblast, const sp_device_info *device);
void preload_record_end(preload_call *call, bool succeeded);
/* The program has built one of its own OpenCL programs. */
void preload_record_build(double ms);
/* Whether this thread's call has built an OpenCL program. */
extern _Thread_local bool preload_compiled;

#endif
