/* What is known of a device, as plain data. */
#ifndef SP_CLBLAST_DEVICE_H
#define SP_CLBLAST_DEVICE_H

#include "base/clock.h"
#include "blas/problem.h"
#include "runtime/catalogue.h"

#define SP_UNKNOWN_VERSION "unknown"

enum { SP_LABEL_SIZE = 256, SP_DEVICES_MAX = 64 };

/* The names by which CLBlast and the database know a device. clblast/identity.h compares them. */
typedef struct sp_identity {
    char type[SP_LABEL_SIZE], vendor[SP_LABEL_SIZE], architecture[SP_LABEL_SIZE],
        name[SP_LABEL_SIZE];
} sp_identity;

typedef struct sp_device_info {
    uint32_t platform_index, device_index;
    sp_identity identity;
    /* As OpenCL reports them. */
    char name[SP_LABEL_SIZE], vendor[SP_LABEL_SIZE], driver[SP_LABEL_SIZE];
    char platform_name[SP_LABEL_SIZE], platform_vendor[SP_LABEL_SIZE],
        platform_version[SP_LABEL_SIZE];
    char extra[SP_LABEL_SIZE]; /* AMD's board name or NVIDIA's compute capability */
    uint32_t clock_mhz, compute_units, floats_in_vector;
    uint64_t memory, largest_buffer, local_memory;
    uint64_t host_memory; /* 0 if it is not known */
    size_t work_group, work_items[16];
    /* The type's bits name a GPU or an accelerator. Where they name CL_DEVICE_TYPE_DEFAULT as well,
     * CLBlast and so the identity call the type "default". */
    bool is_offload;
    bool supports[SP_PRECISIONS];
    bool half_truncates; /* half precision is not promised to round to nearest */
    /* Of the CLBlast that drives it. */
    char clblast[32];
    /* A hash of its file, and when that was put in place. Both are empty unless the device is open.
     */
    char clblast_build[32], clblast_installed[SP_DATE_SIZE];
    uint32_t threshold[SP_PRECISIONS]; /* the T in force */
} sp_device_info;

/* The device of a result that comes from a table. */
extern const sp_device_info sp_replayed_device;

/* Removes, in place, what CLBlast removes from a device's name, and the white space around it. */
void sp_device_name_clean(char *name);
/* All three. */
void sp_identity_map(sp_identity *identity);

/* "Name (vendor type, architecture)", by which the store knows a device. */
enum { SP_IDENTITY_TEXT = sizeof(sp_identity) + 16 };
void sp_identity_format(const sp_identity *identity, char text[SP_IDENTITY_TEXT]);
/* Whether the device is the host itself, which has no watchdog and does not idle while we work. */
bool sp_device_is_host(const sp_device_info *info);
/* Refuses a problem whose operands do not fit. */
sp_status sp_device_check_memory(const sp_device_info *info, const sp_problem *problem,
                                 sp_error *error);

#endif
