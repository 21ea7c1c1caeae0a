/* CLBlast's names for devices that this machine does not have. */
#include <CL/cl.h>
#include <stdio.h>
#include <string.h>

typedef struct fake {
    const char *vendor, *name, *extensions;
} fake;

static cl_int answer(cl_device_id device, cl_device_info what, size_t size, void *value,
                     const size_t *needed) {
    const fake *is = (const fake *)device;
    (void)needed;
    if (what == CL_DEVICE_TYPE)
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    else if (what == 0x4000 || what == 0x4001)
        *(cl_uint *)value = what == 0x4000 ? 8 : 6;
    else
        snprintf(value, size, "%s",
                 what == CL_DEVICE_VENDOR             ? is->vendor
                 : what == CL_DEVICE_NAME             ? is->name
                 : what == CL_DEVICE_EXTENSIONS       ? is->extensions
                 : what == CL_DEVICE_OPENCL_C_VERSION ? "OpenCL C 3.0 Adreno(TM) 730"
                                                      : "Board");
    return CL_SUCCESS;
}

#define SP_LOADED(function) answer
#include "runtime/identity.h"
#include "support/unit.h"

static void assert_named(fake device, const char *expected) {
    char text[sizeof(switchpoint_names)];
    switchpoint_names is = switchpoint_identify((cl_device_id)&device);
    snprintf(text, sizeof text, "%s|%s|%s", is.vendor, is.architecture, is.name);
    assert_string_equal(text, expected);
}

TEST(devices_have_clblasts_names) {
    assert_named((fake){"NVIDIA Corporation", "Card", "cl_nv_device_attribute_query"},
                 "NVIDIA|SM8.6|Card");
    assert_named((fake){"Advanced Micro Devices, Inc.", "gfx803", "cl_amd_device_attribute_query"},
                 "AMD|Fiji|Board");
    assert_named((fake){"QUALCOMM", "Adreno", ""}, "QUALCOMM|OpenCL C 3.0 Adreno(TM) 730|Adreno");
    assert_named((fake){"GenuineIntel", "pthread-cpu  x", ""}, "Intel||cpu  x");
}

TEST(a_device_gets_its_own_table_before_one_without_an_architecture) {
    static const switchpoint_table tables[] = {
        {32, 1, "GPU", "QUALCOMM", "default", .name = "Adreno"},
        {32, 2, "GPU", "QUALCOMM", "730", .name = "Adreno"},
        {64, 3, "GPU", "QUALCOMM", "740", .name = "Adreno"},
        {0}};
    assert_ptr_equal(sp_table_of(tables, "GPU", "QUALCOMM", "730", " Adreno ", 32), &tables[1]);
    assert_ptr_equal(sp_table_of(tables, "GPU", "QUALCOMM", "740", "Adreno", 32), &tables[0]);
    assert_null(sp_table_of(tables, "GPU", "QUALCOMM", "730", "Adreno", 64));
    assert_null(sp_table_of(tables, "GPU", "QUALCOMM", "730", "Adreno 2", 32));
    assert_null(sp_table_of(tables, "CPU", "QUALCOMM", "730", "Adreno", 32));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(devices_have_clblasts_names),
        cmocka_unit_test(a_device_gets_its_own_table_before_one_without_an_architecture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
