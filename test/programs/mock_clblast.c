/* A copy of CLBlast that is not the system's. Its SGEMM asks for the device and compiles as the
 * real one does, and then prints the name of the file that it is in, and its PAD_DIMX. That is 7,
 * or 100 once the runtime has probed this copy. It has no lanes, so the runtime must override
 * nothing. */
#include <clblast_c.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t width = 7;

CLBlastStatusCode CLBlastOverrideParameters(cl_device_id device, const char *kernel_name,
                                            CLBlastPrecision precision, size_t num_parameters,
                                            const char **parameters_names,
                                            const size_t *parameters_values) {
    (void)device, (void)precision, (void)num_parameters, (void)parameters_names;
    if (strcmp(kernel_name, "Pad") != 0)
        abort();
    width = parameters_values[0];
    return CLBlastSuccess;
}

CLBlastStatusCode CLBlastSGemmTempBufferSize(CLBlastLayout layout, CLBlastTranspose a_transpose,
                                             CLBlastTranspose b_transpose, size_t m, size_t n,
                                             size_t k, size_t a_offset, size_t a_ld,
                                             size_t b_offset, size_t b_ld, size_t c_offset,
                                             size_t c_ld, cl_command_queue *queue,
                                             size_t *temp_buffer_size) {
    (void)layout, (void)a_transpose, (void)b_transpose, (void)m, (void)n, (void)k, (void)a_offset;
    (void)a_ld, (void)b_offset, (void)b_ld, (void)c_offset, (void)c_ld, (void)queue;
    width = width == 7 ? 100 : width;
    *temp_buffer_size = 0;
    return CLBlastSuccess;
}

CLBlastStatusCode CLBlastSgemm(CLBlastLayout layout, CLBlastTranspose a_transpose,
                               CLBlastTranspose b_transpose, size_t m, size_t n, size_t k,
                               float alpha, cl_mem a_buffer, size_t a_offset, size_t a_ld,
                               cl_mem b_buffer, size_t b_offset, size_t b_ld, float beta,
                               cl_mem c_buffer, size_t c_offset, size_t c_ld,
                               cl_command_queue *queue, cl_event *event) {
    (void)layout, (void)a_transpose, (void)b_transpose, (void)m, (void)n, (void)k, (void)alpha;
    (void)a_buffer, (void)a_offset, (void)a_ld, (void)b_buffer, (void)b_offset, (void)b_ld;
    (void)beta, (void)c_buffer, (void)c_offset, (void)c_ld, (void)event;
    const char *source = "#define XGEMM_MIN_INDIRECT_SIZE 7\n";
    cl_device_id device;
    cl_int code =
        clGetCommandQueueInfo(*queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    if (code == CL_SUCCESS)
        clCreateProgramWithSource(NULL, 1, &source, &(size_t){strlen(source)}, &code);
    Dl_info own;
    if (code == CL_SUCCESS && dladdr(&width, &own))
        printf("%s:%zu\n", basename(own.dli_fname), width);
    return (CLBlastStatusCode)code;
}
