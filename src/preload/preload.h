/* The parts of the library behind `run` and `record`. */
#ifndef SP_PRELOAD_PRELOAD_H
#define SP_PRELOAD_PRELOAD_H

#include "clblast/library/hook.h"
#include "database/configuration.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

/* copies.c: the program's CLBlast. A process can have several copies. We apply the database to one
 * of them, which we call the served copy. */
/* Notes a call into the copy that has this address, and says what becomes of its calls. The first
 * copy whose parameters can be overridden is served. If the first has no such function, we load one
 * that stands in for it. Any other is left alone, with a warning. */
typedef enum preload_service {
    PRELOAD_LEFT_ALONE,
    PRELOAD_SERVED,
    PRELOAD_STOOD_IN
} preload_service;
preload_service preload_serve(const void *address);
/* Whether the address is in the served copy. */
bool preload_is_served(const void *address);
/* An address inside the served copy, and that copy's own definition of a function. */
const void *preload_clblast(void);
void *preload_clblast_symbol(const char *name);
/* An address inside the program's code whose OpenCL the served copy uses. */
const void *preload_opencl_user(void);
/* Tells the user that the CLBlast at this address has been called without our seeing it. */
void preload_warn_unseen(const void *address);

/* opencl.c. Has the served copy ask the runtime for its platform id. */
void preload_take_question(void);

/* apart.c. The definition that the module at `user` would get without us. */
void *preload_bind_for(const void *user, const char *name);
/* Loads a CLBlast apart, with the runtime's hooks and the OpenCL of the module at `user`. */
void *preload_open_apart(const char *file, const void *user);

/* identity.c. `caller` has made the process's first call. */
void preload_identify(const void *caller);
/* NULL if the program has none. */
sp_profile *preload_own_profile(const sp_db *db);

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
typedef struct preload_device {
    struct preload_device *next;
    cl_device_id id;
    atomic_uint applied; /* the bit set of the precisions that are done */
    /* Both are read at the first call. `db` is the device's part. */
    sp_device_info info;
    sp_db db;
    char profile[SP_LABEL_SIZE]; /* the name of the one in `db`; empty if there is none */
} preload_device;

/* advice.c */
/* Says what is untuned or stale, with the command that tunes it. */
SP_PRINTF(1) void preload_advise(const char *format, ...);
/* Adds the program's profile, if it has one, to the device's part of the database. */
sp_status preload_enter_profile(preload_device *device, sp_error *error);

/* marks.c */
/* Creates a file in the folder of `run` or `record`. Returns NULL if there is no folder, or if
 * another process has made the file. */
FILE *preload_leave_word(const char *name);
/* Tells `run` and `record` that a call was seen. */
void preload_mark_seen(void);
/* Tells `record` that calls were lost. */
void preload_mark_loss(void);

/* recorder.c */
bool preload_is_recording(void);
/* Whether there is a database to apply. `record` applies none unless one is named. */
bool preload_applies(void);
/* `clblast` is an address in the CLBlast that is called. `device` is NULL if it is not known. */
void preload_record_start(sp_hooked_call *call, const void *clblast, const sp_device_info *device);
void preload_record_end(sp_hooked_call *call);
/* The program has built one of its own OpenCL programs. */
void preload_record_build(double ms);
/* Whether this thread's call has built an OpenCL program. */
extern _Thread_local bool preload_compiled;

#endif
