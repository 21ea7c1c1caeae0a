/* Making a call on its variant. A route wraps each of CLBlast's routines like this:
 *
 *     sp_dispatch d;
 *     if (sp_dispatch_begin(&d, runner, &arguments))
 *         do
 *             d.status = the_routine(...);
 *         while (sp_dispatch_again(&d));
 *     return d.status;
 *
 * Nothing here takes a lock. */
#ifndef SP_RUNTIME_DISPATCH_H
#define SP_RUNTIME_DISPATCH_H

#include "runtime/probe.h"

/* What the process knows of one device and precision. It is never freed. */
typedef struct sp_site {
    struct sp_site *next;
    cl_device_id device;
    uint32_t precision;
    const sp_probed *probed;  /* NULL until the first call */
    struct sp_runner *runner; /* that takes the program's calls; NULL if none does */
    unsigned own_groups;      /* the bit set of the groups that the program has overridden */
    bool looked_up;           /* a rebuilt CLBlast has looked for its table */
} sp_site;

/* A table at work on a device. */
typedef struct sp_runner {
    sp_site *site;
    const sp_dispatch_table *table;
    const sp_lane *lanes[SP_VARIANTS_MAX];
    uint32_t refused[SP_ROUTINES]; /* bit sets of the variants that failed where stock did not */
} sp_runner;

/* Finds or adds the site. Returns NULL if memory runs out. */
SP_LINKAGE sp_site *sp_site_of(cl_device_id device, uint32_t precision);
/* The same for the device of a call's queue. Returns NULL for a queue that is not valid. */
SP_LINKAGE sp_site *sp_site_of_call(const sp_gemm_call *call);
/* The same for a precision by CLBlast's number, of the device or else of the queue's. Returns NULL
 * if either is not valid. */
SP_LINKAGE sp_site *sp_site_named(cl_device_id device, cl_command_queue queue, int precision_code);
/* Probes the site once. Without a queue it makes one, and returns NULL if it cannot. */
SP_LINKAGE const sp_probed *sp_site_probe(sp_site *site, cl_command_queue queue);
/* Notes that CLBlast has accepted the program's own override of a kernel, or with NULL of an
 * unknown one. The routines that have this kernel run on the real id from now on. */
SP_LINKAGE void sp_site_yield(cl_device_id device, int precision_code, const char *kernel);

/* Gives the site a runner for a table that stays, unless it has one. Returns the site's runner. */
SP_LINKAGE sp_runner *sp_site_attach(sp_site *site, const sp_dispatch_table *table);
/* 2 if the program's calls are dispatched. It is 0 if they run as on stock CLBlast, which they do
 * wherever lanes do not work. `site` may be NULL. */
SP_LINKAGE int sp_site_mode(sp_site *site);
/* The choice for a call that is made now. */
SP_LINKAGE sp_decision sp_runner_choose(sp_runner *runner, const sp_call_arguments *arguments,
                                        uint32_t refused);

/* Whether a call that reaches a route now is ours, or one that the route has seen already. Such a
 * call goes straight to CLBlast. */
SP_LINKAGE bool sp_dispatch_is_nested(void);
/* Enters the variant's lane. `runner` may be NULL. Returns false if the call has been made. */
SP_LINKAGE bool sp_dispatch_begin(sp_dispatch *dispatch, sp_runner *runner,
                                  const sp_call_arguments *arguments);
/* Leaves the lane. Returns true if the variant has failed before it changed the output, and stock
 * CLBlast is to make the call. */
SP_LINKAGE bool sp_dispatch_again(sp_dispatch *dispatch);

#endif
