/* Watching what reaches the driver. Our runtime takes its functions straight from the OpenCL
 * loader, so a program cannot stand in for them by name. It changes the driver's table instead. */
#ifndef SP_TEST_PROGRAMS_DRIVER_HOOKS_H
#define SP_TEST_PROGRAMS_DRIVER_HOOKS_H

#include <CL/cl_icd.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The driver's own functions. */
static cl_icd_dispatch driver;

/* Returns the table of the device's driver, whose entries may then be replaced. */
static inline cl_icd_dispatch *open_driver(cl_device_id device) {
    cl_icd_dispatch *table = *(cl_icd_dispatch **)device;
    size_t before = (uintptr_t)table % (size_t)getpagesize();
    mprotect((char *)table - before, before + offsetof(cl_icd_dispatch, clEnqueueTask),
             PROT_READ | PROT_WRITE);
    if (!driver.clEnqueueNDRangeKernel)
        memcpy(&driver, table, offsetof(cl_icd_dispatch, clEnqueueTask));
    return table;
}

#define LAUNCH_PARAMETERS                                                                          \
    cl_command_queue on, cl_kernel kernel, cl_uint dimensions, const size_t *start,                \
        const size_t *items, const size_t *group, cl_uint waits, const cl_event *wait_list,        \
        cl_event *event
#define LAUNCH                                                                                     \
    driver.clEnqueueNDRangeKernel(on, kernel, dimensions, start, items, group, waits, wait_list,   \
                                  event)

enum { KERNEL_NAME = 40 };

/* Our kernels have their path's name, which is one word in lower case. CLBlast has none like that.
 * `name` gets the kernel's in any case. */
static inline bool is_ours(cl_kernel kernel, char name[KERNEL_NAME]) {
    *name = '\0';
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, KERNEL_NAME, name, NULL);
    return *name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz")];
}

#endif
