#include "measure/device/user_kernel.h"

#include "base/array.h"
#include "base/source_file.h"
#include "base/text.h"
#include "clblast/library/loader.h"
#include "clblast/user_kernels.h"

#include <stdlib.h>
#include <string.h>

static void read_log(cl_program program, cl_device_id device, char log[SP_CAUSE_SIZE]) {
    size_t size = 0;
    SP_LOADED(clGetProgramBuildInfo)(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *text = calloc(size + 1, 1);
    if (!text)
        return;
    SP_LOADED(clGetProgramBuildInfo)(program, device, CL_PROGRAM_BUILD_LOG, size, text, NULL);
    sp_text_copy(log, SP_CAUSE_SIZE, sp_text_trim(text));
    free(text);
}

static sp_status build(const sp_device *device, const sp_request *request,
                       const sp_parameters *defines, cl_kernel *kernel, char log[SP_CAUSE_SIZE],
                       sp_error *error) {
    char prelude[SP_PRELUDE_SIZE], *source;
    sp_user_kernel_prelude(defines, request->problem.precision, prelude);
    SP_TRY(sp_source_file_read(request->path.source, &source, error));
    bool unchanged = sp_hash(SP_HASH_START, source, strlen(source)) == request->path.source_hash;
    cl_int code;
    cl_program program =
        unchanged ? SP_LOADED(clCreateProgramWithSource)(
                        device->context, 2, (const char *[]){prelude, source}, NULL, &code)
                  : NULL;
    free(source);
    if (!unchanged)
        return sp_fail(error, SP_FAILED, "%s was edited during the run", request->path.source);
    SP_TRY(sp_device_check(code, "loading the kernel", error));
    code = SP_LOADED(clBuildProgram)(program, 1, &device->id, "", NULL, NULL);
    if (code == CL_SUCCESS)
        *kernel = SP_LOADED(clCreateKernel)(program, defines->kernel, &code);
    else
        read_log(program, device->id, log);
    SP_LOADED(clReleaseProgram)(program);
    return sp_device_check(code, "building the kernel", error);
}

sp_status sp_user_kernel_select(sp_user_kernels *kernels, const sp_device *device,
                                const sp_request *request, char log[SP_CAUSE_SIZE],
                                sp_error *error) {
    const sp_parameters *defines = &request->path.settings->kernels[0];
    uint64_t key = sp_hash(request->path.source_hash + request->problem.precision,
                           &(uint64_t){sp_parameters_hash(defines)}, sizeof key);
    key = sp_hash(key, defines->names, sizeof defines->names);
    for (size_t i = 0; i < SP_USER_KERNELS; i++) {
        kernels->current = &kernels->built[i];
        if (kernels->current->kernel && kernels->current->key == key)
            return SP_OK;
    }
    struct sp_user_kernel built = {
        .key = key,
        .group = {sp_parameters_get(defines, "GROUP_N"), sp_parameters_get(defines, "GROUP_M")},
        .work = {sp_parameters_get(defines, "WORK_N"), sp_parameters_get(defines, "WORK_M")},
    };
    SP_TRY(build(device, request, defines, &built.kernel, log, error));
    struct sp_user_kernel *slot = &kernels->built[kernels->count++ % SP_USER_KERNELS];
    if (slot->kernel)
        SP_LOADED(clReleaseKernel)(slot->kernel);
    *slot = built;
    kernels->current = slot;
    return SP_OK;
}

int sp_user_kernel_call(const sp_user_kernels *kernels, const sp_problem *problem,
                        const sp_buffers *buffers, cl_command_queue queue, cl_event *event) {
    const struct sp_user_kernel *current = kernels->current;
    const cl_uint sizes[] = {problem->m, problem->n, problem->k};
    cl_int code = CL_SUCCESS;
    for (cl_uint i = 0; i < 3 && code == CL_SUCCESS; i++) {
        code = SP_LOADED(clSetKernelArg)(current->kernel, i, sizeof(cl_int), &sizes[i]);
        if (code == CL_SUCCESS)
            code = SP_LOADED(clSetKernelArg)(current->kernel, 3 + i, sizeof(cl_mem),
                                             &buffers->inner[i]);
    }
    size_t global[2] = {problem->n, problem->m};
    for (int i = 0; i < 2; i++) {
        size_t tile = current->group[i] * current->work[i];
        global[i] = (global[i] + tile - 1) / tile * current->group[i];
    }
    return code ? code
                : SP_LOADED(clEnqueueNDRangeKernel)(queue, current->kernel, 2, NULL, global,
                                                    current->group, 0, NULL, event);
}

void sp_user_kernels_release(sp_user_kernels *kernels) {
    for (size_t i = 0; i < SP_USER_KERNELS; i++)
        if (kernels->built[i].kernel)
            SP_LOADED(clReleaseKernel)(kernels->built[i].kernel);
    memset(kernels, 0, sizeof *kernels);
}
