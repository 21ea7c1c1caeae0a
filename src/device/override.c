#include "device/override.h"

#include "device/loader.h"
#include "device/status.h"
#include "model/problem.h"

#include <clblast_c.h>

sp_status sp_override_parameters(cl_device_id device, uint32_t precision,
                                 const sp_parameters *parameters, sp_error *error) {
    const char *names[SP_PARAMETERS_MAX];
    size_t values[SP_PARAMETERS_MAX];
    sp_parameters_unpack(parameters, names, values);
    int code = SP_LOADED(CLBlastOverrideParameters)(device, parameters->kernel,
                                                    (CLBlastPrecision)sp_precisions[precision].code,
                                                    parameters->count, names, values);
    sp_status status = sp_device_check(code, "the override", error);
    if (status != SP_OK)
        sp_error_prefix(error, "%s", parameters->kernel);
    return status;
}

sp_status sp_override_threshold(cl_device_id device, uint32_t precision, uint32_t threshold,
                                sp_error *error) {
    sp_parameters parameters = sp_parameters_threshold(threshold);
    return sp_override_parameters(device, precision, &parameters, error);
}

/* With offsets, an indirect call always needs a temporary buffer, and a direct one never does. */
sp_status sp_threshold_in_force(cl_command_queue queue, uint32_t precision, uint32_t *threshold,
                                sp_error *error) {
    __typeof__(CLBlastSGemmTempBufferSize) *const buffer_size[SP_PRECISIONS] = {
        SP_LOADED(CLBlastHGemmTempBufferSize), SP_LOADED(CLBlastSGemmTempBufferSize),
        SP_LOADED(CLBlastDGemmTempBufferSize), SP_LOADED(CLBlastCGemmTempBufferSize),
        SP_LOADED(CLBlastZGemmTempBufferSize)};
    uint32_t low = 1, high = SP_THRESHOLD_MAX;
    while (low < high) {
        size_t size = low + (high - low) / 2, bytes = 0;
        int code =
            buffer_size[precision](CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo,
                                   size, size, size, 1, size, 1, size, 1, size, &queue, &bytes);
        SP_TRY(sp_device_check(code, "asking CLBlast for its switch point", error));
        if (bytes == 0)
            low = (uint32_t)size + 1;
        else
            high = (uint32_t)size;
    }
    *threshold = low;
    return SP_OK;
}
