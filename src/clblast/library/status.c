#include "clblast/library/status.h"

#include <clblast_c.h>

static const char *status_name(int code) {
    static const struct {
        int code;
        const char *name;
    } names[] = {
        {CL_DEVICE_NOT_AVAILABLE, "the device is not available"},
        {CL_MEM_OBJECT_ALLOCATION_FAILURE, "a buffer could not be allocated"},
        {CL_OUT_OF_RESOURCES, "the device is out of resources"},
        {CL_OUT_OF_HOST_MEMORY, "the host is out of memory"},
        {CL_BUILD_PROGRAM_FAILURE, "the kernel did not compile"},
        {CL_INVALID_KERNEL_NAME, "the source has no kernel of that name"},
        {CL_INVALID_ARG_INDEX, "the kernel has too few arguments"},
        {CL_INVALID_KERNEL_ARGS, "the kernel has too many arguments"},
        {CL_INVALID_ARG_SIZE, "a kernel argument has the wrong type"},
        {CL_INVALID_WORK_GROUP_SIZE, "the work-group is too large"},
        {CL_INVALID_WORK_ITEM_SIZE, "the work-group is too large in one dimension"},
        {CL_INVALID_BUFFER_SIZE, "a buffer is too large"},
        {CLBlastNotImplemented, "CLBlast does not offer this on the device"},
        {CLBlastInvalidLocalMemUsage, "the kernel needs too much local memory"},
        {CLBlastMissingOverrideParameter, "a parameter of the kernel is missing"},
    };
    for (size_t i = 0; i < SP_COUNT(names); i++)
        if (names[i].code == code)
            return names[i].name;
    if (code == CLBlastInvalidDimension)
        return "a size is 0";
    if (code >= CLBlastInvalidLeadDimA && code <= CLBlastInvalidIncrementY)
        return "a leading dimension or an increment is too small";
    if (code >= CLBlastInsufficientMemoryA && code <= CLBlastInsufficientMemoryY)
        return "a buffer is too small for its operand";
    return "see CL/cl.h and clblast_c.h for its meaning";
}

sp_status sp_device_check(int code, const char *doing, sp_error *error) {
    if (code == CL_SUCCESS)
        return SP_OK;
    return sp_fail(error, SP_FAILED, "%s gave error %d: %s", doing, code, status_name(code));
}
