/* The pipeline inside a caller's process: on its queue, with its callbacks, in the C locale. */
#ifndef SP_API_CALLER_H
#define SP_API_CALLER_H

#include "measure/device/device_timer.h"
#include "os/system.h"
#include "pipeline/pipeline.h"

/* The caller's callbacks run in the caller's locale. */
typedef struct sp_callbacks {
    void (*progress)(void *context, const char *doing, double fraction);
    int (*cancel)(void *context);
    void *context;
} sp_callbacks;

typedef struct sp_caller {
    sp_callbacks callbacks;
    void *locale;
    sp_error last_note;
    sp_listener listener;
    sp_device device;
    sp_device_timer timer;
    sp_pipeline pipeline;
    uint32_t precision;
    uint32_t previous; /* the T that the program had */
} sp_caller;

/* `precision` is CLBlast's number, or 0 for 32. Close the caller unless it is NULL. */
sp_status sp_caller_open(cl_command_queue queue, int precision, const char *database,
                         sp_callbacks callbacks, sp_caller **caller, sp_error *error);
/* Ends the measuring, and puts back every parameter that it overrode. Closing does so too. */
sp_status sp_caller_restore(sp_caller *caller, sp_error *error);
void sp_caller_close(sp_caller *caller);

#endif
