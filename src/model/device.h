/* What is known of a device, as plain data. */
#ifndef SP_MODEL_DEVICE_H
#define SP_MODEL_DEVICE_H

#include "model/precision.h"

enum { SP_LABEL_SIZE = 256, SP_DEVICES_MAX = 64 };

/* The names by which CLBlast and the database know a device. */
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
    uint32_t clock_mhz, compute_units;
    uint64_t memory, largest_buffer, local_memory;
    size_t work_group, work_items[16];
    bool supports[SP_PRECISIONS];
    /* Of the CLBlast that drives it. */
    char clblast[32];
    uint32_t threshold[SP_PRECISIONS]; /* the T in force */
} sp_device_info;

#endif
