#include "device/query.h"

#include "base/text.h"
#include "device/library.h"
#include "device/loader.h"
#include "model/identity.h"
#include "os/system.h"

#include <CL/cl_ext.h>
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
    {false, CL_DEVICE_GLOBAL_MEM_SIZE, MEMBER(memory)},
    {false, CL_DEVICE_MAX_MEM_ALLOC_SIZE, MEMBER(largest_buffer)},
    {false, CL_DEVICE_LOCAL_MEM_SIZE, MEMBER(local_memory)},
    {false, CL_DEVICE_MAX_WORK_GROUP_SIZE, MEMBER(work_group)},
    {false, CL_DEVICE_MAX_WORK_ITEM_SIZES, MEMBER(work_items)},
    {true, CL_PLATFORM_NAME, MEMBER(platform_name)},
    {true, CL_PLATFORM_VENDOR, MEMBER(platform_vendor)},
    {true, CL_PLATFORM_VERSION, MEMBER(platform_version)},
};

void sp_device_name(sp_device_info *info, const sp_device_traits *traits) {
    sp_identity *identity = &info->identity;
    bool amd = strstr(traits->extensions, "cl_amd_device_attribute_query");
    bool gpu = traits->type == CL_DEVICE_TYPE_GPU;
    sp_text_copy(identity->type, SP_LABEL_SIZE,
                 gpu                                          ? "GPU"
                 : traits->type == CL_DEVICE_TYPE_CPU         ? "CPU"
                 : traits->type == CL_DEVICE_TYPE_ACCELERATOR ? "accelerator"
                                                              : "default");
    sp_text_copy(identity->vendor, SP_LABEL_SIZE, info->vendor);
    if (strstr(traits->extensions, "cl_nv_device_attribute_query")) {
        sp_text_format(info->extra, SP_LABEL_SIZE, "SM%u.%u", traits->capability[0],
                       traits->capability[1]);
        sp_text_copy(identity->architecture, SP_LABEL_SIZE, info->extra);
    } else if (amd) {
        sp_text_copy(info->extra, SP_LABEL_SIZE, traits->board_name);
        sp_text_copy(identity->architecture, SP_LABEL_SIZE, info->name);
    } else if (sp_is_adreno(info->vendor, identity->type)) {
        /* CLBlast uses this string as the architecture from 1.6 on. We do so under 1.5 too, since
         * nothing else tells the generations apart. */
        sp_text_copy(identity->architecture, SP_LABEL_SIZE, traits->language_version);
    }
    sp_text_copy(identity->name, SP_LABEL_SIZE, amd ? traits->board_name : info->name);
    sp_identity_map(identity);
}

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

    char extensions[16384] = "", board[SP_LABEL_SIZE] = "", language[SP_LABEL_SIZE] = "";
    sp_device_traits traits = {
        .extensions = extensions, .board_name = board, .language_version = language};
    SP_LOADED(clGetDeviceInfo)(device, CL_DEVICE_TYPE, sizeof traits.type, &traits.type, NULL);
    SP_LOADED(clGetDeviceInfo)(device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL);
    SP_LOADED(clGetDeviceInfo)(device, CL_DEVICE_OPENCL_C_VERSION, sizeof language, language, NULL);
    if (strstr(extensions, "cl_amd_device_attribute_query"))
        SP_LOADED(clGetDeviceInfo)(device, CL_DEVICE_BOARD_NAME_AMD, sizeof board, board, NULL);
    if (strstr(extensions, "cl_nv_device_attribute_query")) {
        SP_LOADED(clGetDeviceInfo)
        (device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof(cl_uint), &traits.capability[0],
         NULL);
        SP_LOADED(clGetDeviceInfo)
        (device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, sizeof(cl_uint), &traits.capability[1],
         NULL);
    }
    sp_device_name(info, &traits);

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
