#include "clblast/library/override.h"

#include "base/text.h"
#include "clblast/library/status.h"
#include "runtime/probe.h"

sp_status sp_override_parameters(cl_device_id device, uint32_t precision,
                                 const sp_parameters *parameters, sp_error *error) {
    char values[SP_PARAMETERS_TEXT], text[SP_NAME_SIZE + sizeof values + 2];
    sp_parameters_format(parameters, values);
    sp_text_format(text, sizeof text, "%s: %s", parameters->kernel, values);
    int code = sp_override_first(device, precision, text);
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

sp_status sp_threshold_in_force(cl_command_queue queue, uint32_t precision, uint32_t *threshold,
                                sp_error *error) {
    int code;
    *threshold = sp_probe_threshold(queue, precision, &code);
    return sp_device_check(code, "asking CLBlast for its switch point", error);
}
