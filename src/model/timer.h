/* A timer turns a problem and a path into a checked sample. Timers stack:
 * store -> worker -> device, or a replayed table alone. */
#ifndef SP_MODEL_TIMER_H
#define SP_MODEL_TIMER_H

#include "model/parameters.h"
#include "model/problem.h"

#include <limits.h>

typedef enum sp_engine { SP_ON_CLBLAST, SP_ON_HOST, SP_ON_OWN_KERNEL } sp_engine;

/* One way to compute a problem. Plain data, so that it can go to the worker. */
typedef struct sp_path {
    sp_engine engine;
    uint32_t threshold; /* 0 is the indirect path, SP_THRESHOLD_MAX the direct one */
    bool transfers;     /* time the copies to and from the device too */
    /* CLBlast's overridden kernels; for an own kernel, its name and its defines. */
    char settings[SP_SETTINGS_TEXT];
    char source[PATH_MAX]; /* an own kernel's main file */
    uint64_t source_hash;  /* of that file and those that it includes */
} sp_path;

enum { SP_DIRECT, SP_INDIRECT, SP_PATHS };
extern const char *const sp_path_names[SP_PATHS + 1];

sp_path sp_path_clblast(uint32_t threshold, const char *settings);
/* Fills in the direct and the indirect path. */
void sp_path_pair(sp_path paths[SP_PATHS], const char *settings);
/* "direct", "indirect", "T=128", "host" or "own", then "+transfers" where they are timed. */
enum { SP_PATH_NAME = 32 };
void sp_path_name(const sp_path *path, char name[SP_PATH_NAME]);

typedef enum sp_outcome { SP_PASSED, SP_BROKE, SP_WRONG } sp_outcome;
extern const char *const sp_outcome_names[4];

enum { SP_CAUSE_SIZE = 2048 };
typedef struct sp_sample {
    sp_outcome outcome;
    double ms;
    double warmup_ms;   /* of the untimed call before it, if there was one */
    double error_ratio; /* of the worst element, if it was checked */
    char cause[SP_CAUSE_SIZE];
} sp_sample;

typedef enum sp_purpose { SP_TIME, SP_TIME_AND_CHECK, SP_CHECK } sp_purpose;

typedef struct sp_request {
    sp_problem problem;
    sp_path path;
    sp_purpose purpose;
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

#endif
