/* A header-only library declares CLBlast's routine again in its own namespace, and calls it there.
 * With -DEARLY the generated header precedes the library, and otherwise it follows. This file takes
 * the place of cxx_Sgemm in caller.c's program. */
#include <clblast_c.h>
#ifdef EARLY
#include "switchpoint_db.h"
#endif
#include <cstdio>

namespace matrices {
// NOLINTNEXTLINE(readability-redundant-declaration)
extern "C" CLBlastStatusCode CLBlastSgemm(CLBlastLayout, CLBlastTranspose, CLBlastTranspose, size_t,
                                          size_t, size_t, float, cl_mem, size_t, size_t, cl_mem,
                                          size_t, size_t, float, cl_mem, size_t, size_t,
                                          cl_command_queue *, cl_event *);

template <typename... Arguments> CLBlastStatusCode multiply(Arguments... arguments) {
    return CLBlastSgemm(arguments...);
}
} // namespace matrices

#include "switchpoint_db.h"

extern "C" {
#include "cxx_calls.h"

/* It also reports what switchpoint_mode claims for these calls. */
CLBlastStatusCode cxx_Sgemm(CLBlastLayout layout, CLBlastTranspose transa, CLBlastTranspose transb,
                            size_t m, size_t n, size_t k, float alpha, cl_mem a, size_t a_offset,
                            size_t a_ld, cl_mem b, size_t b_offset, size_t b_ld, float beta,
                            cl_mem c, size_t c_offset, size_t c_ld, cl_command_queue *queue,
                            cl_event *event) {
    CLBlastStatusCode code =
        matrices::multiply(layout, transa, transb, m, n, k, alpha, a, a_offset, a_ld, b, b_offset,
                           b_ld, beta, c, c_offset, c_ld, queue, event);
    cl_device_id device = nullptr;
    clGetCommandQueueInfo(*queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, nullptr);
    std::fprintf(stderr, "mode %d\n", switchpoint_mode(device, 32));
    return code;
}
}
