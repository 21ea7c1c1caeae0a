/* A made-up device with known times and faults, behind the real pipeline, store and database. */
#ifndef SP_TEST_SUPPORT_RIG_H
#define SP_TEST_SUPPORT_RIG_H

#include "database/configuration.h"
#include "pipeline/pipeline.h"

enum { RIG_FAULTS = 8, RIG_SEEN = 4096, RIG_THRESHOLD = 448 };

#define RIG_DIRECT "KWID=1 MDIMAD=8 MDIMCD=8 NDIMBD=8 NDIMCD=8 PADA=1 PADB=1 VWMD=1 VWND=1 "

/* Strikes the calls on a path whose m is `from` to `to`. */
typedef struct rig_fault {
    sp_outcome outcome;
    int path;
    uint32_t from, to;
    sp_routine_set routines; /* 0 for all */
    uint32_t copy_wpt;       /* only with this COPY_WPT; 0 for any */
    int times;               /* how often it strikes; 0 for always */
    sp_trouble trouble;
    double waited_ms;
    double slowdown; /* of a call that passes */
    uint32_t tile;   /* only with this MWG; 0 for any */
} rig_fault;

typedef struct rig {
    sp_backend backend;
    sp_device_info info;
    sp_settings stock_settings;
    rig_fault faults[RIG_FAULTS];
    size_t fault_count, samples;
    double longest_ms[SP_ROUTINES]; /* of the samples on CLBlast's paths, before any fault */
    /* Every wrong result that an injected fault gave. */
    struct rig_seen {
        sp_problem problem;
        int path;
        uint64_t kernels;
    } seen[RIG_SEEN];
    size_t seen_count;
    bool no_save;
    const sp_profile_label *profile; /* that the commands tune; NULL for the device */
    sp_effort effort;                /* exhaustive, with one run, at first */
    /* With shaped times: the share by which a sample and the machine's speed vary, and whether
     * shapes other than cubes take times that no model fits. */
    bool shaped, erratic;
    bool has_cliff; /* it is fast, but its indirect path is six times slower on very large calls */
    double noise;
    size_t spell; /* this many samples of other shapes than cubes are slowed at random */
    uint64_t random;
    uint32_t precision; /* of the commands; single at first */
    char notes[4096];   /* of the last command, one to a line */
    sp_listener listener;
    char folder[PATH_MAX], database[PATH_MAX], store[PATH_MAX];
    sp_error error;
} rig;

/* Xgemm parameters that have no known fault, and faster than the library's, and faster still with
 * GEMMK = 1.
 */
extern const char RIG_FAULT_FREE_XGEMM[], RIG_ROTATED_XGEMM[];

rig *rig_create(void);
void rig_destroy(rig *r);
/* Replaces some of the library's parameters, as in "Copy: COPY_WPT=2". */
void rig_rebuild(rig *r, const char *settings);
/* Gives the device tiles, copies and a GEMV that is fast, and a library that lets it have a
 * surface. */
void rig_shape(rig *r);
/* The true time under the library's parameters. */
double rig_ms(const rig *r, const sp_problem *problem, int path);
void rig_inject(rig *r, rig_fault fault);

/* The commands. Each opens and closes the pipeline. The results that they give have no details. */
sp_status rig_sweep(rig *r, uint32_t from, uint32_t to, uint32_t step, sp_tune_request options,
                    sp_tuning *tuning);
sp_status rig_workload(rig *r, const char *csv, sp_tuning *tuning);
sp_status rig_plan(rig *r, const char *name, const char *json, sp_tuning *tuning);
/* As `tune --kernel`, with a bit set of kernels. */
sp_status rig_kernels(rig *r, unsigned kernels, sp_tuning *tuning);
/* Gives the number of checks that failed. */
size_t rig_validate(rig *r, sp_routine_set routines, const sp_problem *single);
/* The same with all that it found, which the caller frees. */
void rig_validation(rig *r, sp_routine_set routines, const sp_problem *single,
                    sp_validation *validation);
/* As `db add` of a tuner's file with these rows, the fastest first. The list ends with NULL. */
void rig_import(rig *r, const char *kernel, const char *const *rows);

/* What the saved database gives, to the runtime if `steered`, and otherwise as CLBlast's own rows.
 */
void rig_resolve(const rig *r, bool overridden, sp_configuration *configuration);

/* What becomes of one call under the saved database. */
typedef struct rig_call {
    int path;
    double ms;
    uint64_t kernels; /* identifies the parameters of those that it launches */
    bool miscomputed; /* by a known fault of CLBlast */
    /* The same without switchpoint. */
    int stock_path;
    uint64_t stock_kernels;
} rig_call;

rig_call rig_run(const rig *r, const sp_configuration *configuration, bool overridden,
                 const sp_problem *problem);
sp_problem rig_problem(const char *text);

#endif
