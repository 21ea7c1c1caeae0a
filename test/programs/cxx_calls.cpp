// The C++ side of cxx_calls.h. CLBlast's two interfaces give their enumerations the same values.
#include <clblast.h>

using clblast::Layout;
using clblast::StatusCode;
using clblast::Transpose;

extern "C" StatusCode cxx_Sgemm(Layout layout, Transpose transa, Transpose transb, size_t m,
                                size_t n, size_t k, float alpha, cl_mem a, size_t a_offset,
                                size_t a_ld, cl_mem b, size_t b_offset, size_t b_ld, float beta,
                                cl_mem c, size_t c_offset, size_t c_ld, cl_command_queue *queue,
                                cl_event *event) {
    return clblast::Gemm(layout, transa, transb, m, n, k, alpha, a, a_offset, a_ld, b, b_offset,
                         b_ld, beta, c, c_offset, c_ld, queue, event);
}

extern "C" StatusCode cxx_SGemmTempBufferSize(Layout layout, Transpose transa, Transpose transb,
                                              size_t m, size_t n, size_t k, size_t a_offset,
                                              size_t a_ld, size_t b_offset, size_t b_ld,
                                              size_t c_offset, size_t c_ld, cl_command_queue *queue,
                                              size_t *bytes) {
    return clblast::GemmTempBufferSize<float>(layout, transa, transb, m, n, k, a_offset, a_ld,
                                              b_offset, b_ld, c_offset, c_ld, queue, *bytes);
}

extern "C" StatusCode cxx_OverrideParameters(cl_device_id device, const char *kernel,
                                             clblast::Precision precision, size_t count,
                                             const char **names, const size_t *values) {
    std::unordered_map<std::string, size_t> parameters;
    for (size_t i = 0; i < count; i++)
        parameters[names[i]] = values[i];
    return clblast::OverrideParameters(device, kernel, precision, parameters);
}
