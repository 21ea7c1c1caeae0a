/* The interposed functions that do not depend on a precision. */
#include "device/shared_source.h"
#include "preload/preload.h"

#include <string.h>

/* The address from which this thread last asked for a queue's device, if it lay outside every
 * CLBlast that we know. */
static _Thread_local const void *unknown_asker;

/* Every CLBlast routine asks for its queue's device before it reads its parameters. So this hook
 * applies the database for callers that bypass our CLBlast symbols. */
SP_OS_HOOK(cl_int, queue_info, "clGetCommandQueueInfo",
           (cl_command_queue command_queue, cl_command_queue_info param_name,
            size_t param_value_size, void *param_value, size_t *param_value_size_ret)) {
    static sp_os_bindings real;
    __typeof__(clGetCommandQueueInfo) *next =
        PRELOAD_NEXT(clGetCommandQueueInfo, &real, "clGetCommandQueueInfo");
    cl_int code =
        next ? next(command_queue, param_name, param_value_size, param_value, param_value_size_ret)
             : CL_INVALID_COMMAND_QUEUE;
    if (code != CL_SUCCESS || param_name != CL_QUEUE_DEVICE || !param_value || preload_depth > 0)
        return code;
    const void *asker = __builtin_return_address(0);
    unknown_asker = preload_is_clblast(asker) ? NULL : asker;
    if (!unknown_asker && preload_admit(asker))
        preload_device_ready(*(cl_device_id *)param_value, PRELOAD_EVERY_PRECISION);
    return code;
}

/* A CLBlast whose symbols are hidden shows only in the source that it compiles. */
SP_OS_HOOK(cl_program, create_program, "clCreateProgramWithSource",
           (cl_context context, cl_uint count, const char **strings, const size_t *lengths,
            cl_int *errcode_ret)) {
    static sp_os_bindings real;
    __typeof__(clCreateProgramWithSource) *next =
        PRELOAD_NEXT(clCreateProgramWithSource, &real, "clCreateProgramWithSource");
    if (!next) {
        if (errcode_ret)
            *errcode_ret = CL_INVALID_CONTEXT;
        return NULL;
    }
    if (preload_depth == 0 && unknown_asker && count == 1 && strings && strings[0] && lengths &&
        memmem(strings[0], lengths[0], SP_SWITCH_DEFINE, strlen(SP_SWITCH_DEFINE)))
        preload_warn_hidden(unknown_asker);
    return preload_program_create(next, context, count, strings, lengths, errcode_ret);
}

SP_OS_HOOK(CLBlastStatusCode, override_from_c, "CLBlastOverrideParameters",
           (cl_device_id device, const char *kernel_name, CLBlastPrecision precision,
            size_t num_parameters, const char **parameters_names,
            const size_t *parameters_values)) {
    static sp_os_bindings real;
    __typeof__(CLBlastOverrideParameters) *next =
        PRELOAD_NEXT(CLBlastOverrideParameters, &real, "CLBlastOverrideParameters");
    if (preload_depth == 0)
        preload_device_yield(device, kernel_name, (int)precision);
    CLBlastStatusCode code = CLBlastNotImplemented;
    /* The C interface may reach the C++ one through our hook. */
    preload_depth++;
    if (next)
        code = next(device, kernel_name, precision, num_parameters, parameters_names,
                    parameters_values);
    if (--preload_depth == 0)
        preload_device_review(device, kernel_name, (int)precision);
    return code;
}

/* The symbol names libstdc++'s std::string, whose first member points to its characters. */
#define Z SP_MANGLED_SIZE
#define NAME_OVERRIDE                                                                              \
    "_ZN7clblast18OverrideParametersEP13_cl_device_idRKNSt7__cxx1112basic_stringIcSt11char_"       \
    "traitsIcESaIcEEENS_9PrecisionERKSt13unordered_mapIS7_" Z                                      \
    "St4hashIS7_ESt8equal_toIS7_ESaISt4pairIS8_" Z "EEE"

SP_OS_HOOK(int, override_from_cxx, NAME_OVERRIDE,
           (cl_device_id device, const char *const *kernel, int precision,
            const void *parameters)) {
    static sp_os_bindings real;
    __typeof__(override_from_cxx) *next = PRELOAD_NEXT(override_from_cxx, &real, NAME_OVERRIDE);
    if (preload_depth == 0)
        preload_device_yield(device, *kernel, precision);
    int code = next ? next(device, kernel, precision, parameters) : CLBlastNotImplemented;
    if (preload_depth == 0)
        preload_device_review(device, *kernel, precision);
    return code;
}
