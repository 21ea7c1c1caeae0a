/* The parts of the library behind `run` and `record`. */
#ifndef SP_PRELOAD_PRELOAD_H
#define SP_PRELOAD_PRELOAD_H

#include "db/configuration.h"
#include "device/library.h"
#include "model/dispatch.h"

#include <clblast_c.h>
#include <pthread.h>
#include <stdatomic.h>

#define HOOK __attribute__((visibility("default")))

#define Z SP_MANGLED_SIZE

/* library.c: the real CLBlast, however it was loaded. */
/* Finds a symbol once and keeps it in `*cache`. NULL if there is none. */
void *preload_symbol(void *_Atomic *cache, const char *name);
bool preload_is_clblast(const void *address);
/* The device behind a queue, through the real OpenCL. */
cl_int preload_queue_info(cl_command_queue queue, cl_command_queue_info what, size_t size,
                          void *value, size_t *size_out);
/* Only the first warning is printed. Remarks are printed when the user asked for them. */
SP_PRINTF(1) void preload_warn(const char *format, ...);
SP_PRINTF(1) void preload_remark(const char *format, ...);

/* devices.c: applying the database, once for each device. */
typedef struct preload_switch {
    /* Calls hold `lock` for reading, and an override holds it for writing. */
    pthread_rwlock_t lock;
    uint32_t in_force;
    bool on_fallback; /* which of the two Xgemm settings is in force, if there are two */
    atomic_bool active;
    pthread_mutex_t deciding;
    sp_dispatch dispatch;
    sp_configuration *configuration; /* NULL if the database has nothing for the precision */
} preload_switch;

typedef struct preload_device {
    struct preload_device *next;
    cl_device_id id;
    atomic_bool applied;
    unsigned programs_own[SP_PRECISIONS]; /* bit sets of sp_kernels */
    preload_switch switches[SP_PRECISIONS];
} preload_device;

/* Returns the device with the database applied to it, or NULL. */
preload_device *preload_device_ready(cl_device_id id);
/* From now on, that kernel is the program's to set. */
void preload_device_yield(cl_device_id id, const char *kernel, int precision);
/* After the program has set it, withdraws a T that would now expose a fault of CLBlast. */
void preload_device_review(cl_device_id id, const char *kernel, int precision);
/* Changes what differs from what is in force, with the lock held for writing. If CLBlast refuses,
 * steering ends. */
void preload_switch_set(preload_switch *s, cl_device_id id, uint32_t precision, uint32_t threshold,
                        bool on_fallback);
/* Above zero inside one of our hooks, so that a C call that reaches the C++ one counts once. */
extern _Thread_local int preload_depth;

/* calls.c: around each call of a routine that GEMM's kernels reach. */
typedef struct preload_call {
    uint32_t routine, precision;
    int layout, transa, transb, side, uplo,
        diag; /* CLBlast's values; 0 where the routine has none */
    size_t m, n, k, batch;
    bool pinned;    /* the program's temporary buffer fits the tuned T alone */
    bool only_asks; /* nothing is computed */
    preload_switch *held;
} preload_call;

void preload_enter(preload_call *call, const cl_command_queue *queue);
int preload_leave(preload_call *call, int status);

/* recorder.c */
void preload_mark_seen(void);
bool preload_is_recording(void);
void preload_record(const sp_problem *problem);

#endif
