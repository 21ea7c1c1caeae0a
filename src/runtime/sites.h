/* The devices that a process calls CLBlast on, and the tables at work on them. */
#ifndef SP_RUNTIME_SITES_H
#define SP_RUNTIME_SITES_H

#include "runtime/path.h"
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
    bool refused[SP_ROUTINES][SP_VARIANTS_MAX]; /* they have failed where another way did not */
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
/* 2 if the program's calls are dispatched, and 0 if they run as on stock CLBlast. Where lanes do
 * not work, it is 1 if the table has paths that need none. `site` may be NULL. */
SP_LINKAGE int sp_site_mode(sp_site *site);
/* A queue in a context of its own, or NULL. */
SP_LINKAGE cl_command_queue sp_make_queue(cl_device_id device);

#endif
