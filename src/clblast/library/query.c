#include "clblast/library/query.h"

#include "base/text.h"
#include "clblast/library/library.h"
#include "clblast/library/loader.h"
#include "os/system.h"
#include "runtime/identity.h"

#include <stddef.h>
#include <string.h>

#define MEMBER(name) offsetof(sp_device_info, name), sizeof(((sp_device_info *)0)->name)
static const struct {
    bool of_platform;
    cl_uint what;
    size_t offset, size;
} queries[] = {
    {false, CL_DEVICE_NAME, MEMBER(name)},
    {false, CL_DEVICE_VENDOR, MEMBER(vendor)},
    {false, CL_DRIVER_VERSION, MEMBER(driver)},
    {false, CL_DEVICE_MAX_CLOCK_FREQUENCY, MEMBER(clock_mhz)},
    {false, CL_DEVICE_MAX_COMPUTE_UNITS, MEMBER(compute_units)},
    {false, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, MEMBER(floats_in_vector)},
    {false, CL_DEVICE_GLOBAL_MEM_SIZE, MEMBER(memory)},
    {false, CL_DEVICE_MAX_MEM_ALLOC_SIZE, MEMBER(largest_buffer)},
    {false, CL_DEVICE_LOCAL_MEM_SIZE, MEMBER(local_memory)},
    {false, CL_DEVICE_MAX_WORK_GROUP_SIZE, MEMBER(work_group)},
    {false, CL_DEVICE_MAX_WORK_ITEM_SIZES, MEMBER(work_items)},
    {true, CL_PLATFORM_NAME, MEMBER(platform_name)},
    {true, CL_PLATFORM_VENDOR, MEMBER(platform_vendor)},
    {true, CL_PLATFORM_VERSION, MEMBER(platform_version)},
};

void sp_device_query(cl_device_id device, const void *library, sp_device_info *info) {
    memset(info, 0, sizeof *info);
    cl_platform_id platform = NULL;
    SP_LOADED(clGetDeviceInfo)(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    for (size_t i = 0; i < SP_COUNT(queries); i++) {
        void *member = (char *)info + queries[i].offset;
        if (queries[i].of_platform)
            SP_LOADED(clGetPlatformInfo)(platform, queries[i].what, queries[i].size, member, NULL);
        else
            SP_LOADED(clGetDeviceInfo)(device, queries[i].what, queries[i].size, member, NULL);
    }
    info->host_memory = sp_os_memory_bytes();
    sp_clblast_version(library, info->clblast, sizeof info->clblast);

    cl_device_type type = 0;
    sp_ask_device(device, CL_DEVICE_TYPE, sizeof type, &type);
    info->is_offload = type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR);
    char extensions[16384] = "";
    sp_ask_device(device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions);
    switchpoint_names is = switchpoint_identify(device);
    _Static_assert(sizeof is == sizeof info->identity, "one is copied into the other");
    memcpy(&info->identity, &is, sizeof is);
    sp_identity_map(&info->identity);
    sp_text_copy(info->extra, SP_LABEL_SIZE,
                 strstr(extensions, "cl_nv_device_attribute_query")    ? is.architecture
                 : strstr(extensions, "cl_amd_device_attribute_query") ? is.name
                                                                       : "");

    info->supports[SP_SINGLE] = info->supports[SP_COMPLEX_SINGLE] = true;
    info->supports[SP_DOUBLE] = info->supports[SP_COMPLEX_DOUBLE] =
        strstr(extensions, "cl_khr_fp64");
    /* This device has half precision without listing the extension. CLBlast makes the same
     * exception. */
    info->supports[SP_HALF] =
        strstr(extensions, "cl_khr_fp16") || strcmp(info->name, "Mali-T628") == 0;
    cl_device_fp_config half = 0;
    if (info->supports[SP_HALF])
        SP_LOADED(clGetDeviceInfo)(device, CL_DEVICE_HALF_FP_CONFIG, sizeof half, &half, NULL);
    info->half_truncates = !(half & CL_FP_ROUND_TO_NEAREST);
}
