/* Building and launching a user's GEMM kernel. Its signature is in docs/plans.md. */
#ifndef SP_MEASURE_DEVICE_USER_KERNEL_H
#define SP_MEASURE_DEVICE_USER_KERNEL_H

#include "measure/device/buffers.h"

enum { SP_USER_KERNELS = 16 };

/* The last few kernels built. */
typedef struct sp_user_kernels {
    struct sp_user_kernel {
        uint64_t key;
        cl_kernel kernel;
        size_t group[2], work[2]; /* along n, then m */
    } built[SP_USER_KERNELS];
    size_t count;
    const struct sp_user_kernel *current;
} sp_user_kernels;

/* Makes the path's kernel current. A compile error leaves the driver's log in `log`. */
sp_status sp_user_kernel_select(sp_user_kernels *kernels, const sp_device *device,
                                const sp_request *request, char log[SP_CAUSE_SIZE],
                                sp_error *error);
int sp_user_kernel_call(const sp_user_kernels *kernels, const sp_problem *problem,
                        const sp_buffers *buffers, cl_command_queue queue, cl_event *event);
void sp_user_kernels_release(sp_user_kernels *kernels);

#endif
