/* What a program asked of CLBlast in one run, and how long that took. */
#ifndef SP_WORKLOAD_RECORDING_H
#define SP_WORKLOAD_RECORDING_H

#include "workload/workload.h"

enum { SP_PLACEMENTS_KEPT = 4 };

/* The calls of one routine, shape and set of traits on one device. The recorded process keeps an
 * array of these in a mapped file, so it has no pointers. */
typedef struct sp_recorded {
    struct sp_recorded_key {
        sp_problem problem;
        char routine[24];  /* CLBlast's name; empty past the array's end */
        char device[64];   /* the start of its name; empty if that is not known */
        uint32_t platform; /* a hash of its name */
        uint32_t likeness;
    } key;
    uint64_t count, failed; /* the first includes the second */
    uint64_t refused;       /* for their arguments; they are not among those */
    int64_t status;         /* of the last that failed, or else of the last that was refused */
    /* Only some calls are timed. The first is kept apart, since a driver may compile in it. */
    uint64_t timed;
    double first_ms, later_ms;
    double compile_ms; /* spent inside the calls while CLBlast built a program */
    /* The first few ways in which the calls placed their operands. */
    uint64_t placement_count;
    sp_problem placements[SP_PLACEMENTS_KEPT];
} sp_recorded;

/* A zeroed struct is an empty recording. */
typedef struct sp_recording {
    sp_recorded *calls;
    size_t count;
    sp_index index;
    sp_program program;
    uint64_t refused;
    sp_recorded first_refused;
    double wall_ms;    /* of the whole program */
    double compile_ms; /* for its own kernels, and for calls that CLBlast refused */
} sp_recording;

/* Fills in the key's device and platform. */
void sp_recorded_name_device(struct sp_recorded_key *key, const sp_device_info *info);
/* Whether the calls were made on this device, or on one that is not known. */
bool sp_recorded_is_on(const sp_recorded *call, const sp_device_info *info);
/* The time of all the calls, without compiling. */
double sp_recorded_ms(const sp_recorded *call);
/* Why nothing can tune the calls, or NULL if something can. */
const char *sp_recorded_obstacle(const sp_recorded *call);

/* Adds the calls of one process to those of the others. */
sp_status sp_recording_add(sp_recording *recording, const sp_recorded *call, sp_error *error);
/* Puts the most time first. Nothing can be added afterwards. */
void sp_recording_sort(sp_recording *recording);
/* How many calls failed although their arguments were valid. */
uint64_t sp_recording_failed(const sp_recording *recording);
double sp_recording_ms(const sp_recording *recording);
/* The time that a later run would not spend, since the driver keeps what it has compiled. */
double sp_recording_compile_ms(const sp_recording *recording);
/* The calls that can be tuned, on one device or with NULL on any, the most time first. `exact` may
 * be NULL, and receives their placements. The caller must free both, even after a failure. */
sp_status sp_recording_workload(const sp_recording *recording, const sp_device_info *info,
                                sp_workload *workload, sp_workload *exact, sp_error *error);
void sp_recording_free(sp_recording *recording);

#endif
