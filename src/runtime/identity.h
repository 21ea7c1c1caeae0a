/* The names by which CLBlast knows a device. */
#ifndef SP_RUNTIME_IDENTITY_H
#define SP_RUNTIME_IDENTITY_H

#include "runtime/catalogue.h"
#include "runtime/libraries.h"

#include <stdio.h>

typedef struct switchpoint_names {
    char type[256], vendor[256], architecture[256], name[256];
} switchpoint_names;

/* The queries of cl_nv_device_attribute_query and cl_amd_device_attribute_query. */
enum { SP_NVIDIA_MAJOR = 0x4000, SP_NVIDIA_MINOR = 0x4001, SP_AMD_BOARD_NAME = 0x4038 };

SP_SMALL static inline void sp_ask_device(cl_device_id device, cl_device_info what, size_t size,
                                          void *value) {
    SP_LOADED(clGetDeviceInfo)(device, what, size, value, NULL);
}

SP_SMALL static inline switchpoint_names switchpoint_identify(cl_device_id device) {
    switchpoint_names is;
    char extensions[16384];
    memset(&is, 0, sizeof is);
    *extensions = '\0';
    cl_device_type type = 0;
    sp_ask_device(device, CL_DEVICE_TYPE, sizeof type, &type);
    sp_ask_device(device, CL_DEVICE_VENDOR, sizeof is.vendor, is.vendor);
    sp_ask_device(device, CL_DEVICE_NAME, sizeof is.name, is.name);
    sp_ask_device(device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions);
    snprintf(is.type, sizeof is.type, "%s",
             type == CL_DEVICE_TYPE_GPU           ? "GPU"
             : type == CL_DEVICE_TYPE_CPU         ? "CPU"
             : type == CL_DEVICE_TYPE_ACCELERATOR ? "accelerator"
                                                  : "default");
    if (strstr(extensions, "cl_nv_device_attribute_query")) {
        cl_uint capability[2] = {0, 0};
        sp_ask_device(device, SP_NVIDIA_MAJOR, sizeof(cl_uint), &capability[0]);
        sp_ask_device(device, SP_NVIDIA_MINOR, sizeof(cl_uint), &capability[1]);
        snprintf(is.architecture, sizeof is.architecture, "SM%u.%u", capability[0], capability[1]);
    } else if (strstr(extensions, "cl_amd_device_attribute_query")) {
        memcpy(is.architecture, is.name, sizeof is.name);
        sp_ask_device(device, SP_AMD_BOARD_NAME, sizeof is.name, is.name);
    } else if (type == CL_DEVICE_TYPE_GPU && strcmp(is.vendor, "QUALCOMM") == 0) {
        /* CLBlast takes this for the architecture from 1.6 on. We do so under 1.5 too, since
         * nothing else tells the generations apart. */
        sp_ask_device(device, CL_DEVICE_OPENCL_C_VERSION, sizeof is.architecture, is.architecture);
    }
    const char *vendor = sp_vendor_name(is.vendor),
               *architecture = sp_architecture_name(is.architecture);
    memmove(is.vendor, vendor, strlen(vendor) + 1);
    memmove(is.architecture, architecture, strlen(architecture) + 1);
    sp_drop_name_noise(is.name);
    return is;
}

/* Whether the device's driver is another than the one on which the table was verified. A table of
 * NULL gives false. */
SP_SMALL static inline bool sp_driver_differs_from(const sp_dispatch_table *table,
                                                   cl_device_id device) {
    char driver[256] = "";
    sp_ask_device(device, CL_DRIVER_VERSION, sizeof driver, driver);
    return table && (!*table->driver || strcmp(table->driver, driver) != 0);
}

SP_SMALL static inline const switchpoint_table *sp_table_for(const switchpoint_table *tables,
                                                             cl_device_id device, int precision) {
    switchpoint_names is = switchpoint_identify(device);
    return sp_table_of(tables, is.type, is.vendor, is.architecture, is.name, precision);
}

#endif
