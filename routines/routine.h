/* A routine's two calls: CLBlast's on the device and CBLAS's on the host. Where CBLAS lacks it or
 * it is a single loop, the host computes it in double precision. */
#ifndef SP_ROUTINES_ROUTINE_H
#define SP_ROUTINES_ROUTINE_H

#include "blas/operands.h"
#include "clblast/library/loader.h"
#include "os/cblas.h"
#include "runtime/dispatch.h"

#include <clblast_c.h>

typedef struct sp_device_matrix {
    cl_mem buffer;
    size_t offset, ld, stride;
} sp_device_matrix;

typedef struct sp_device_arguments {
    uint32_t precision;
    CLBlastLayout layout;
    CLBlastTranspose transa, transb;
    CLBlastSide side;
    CLBlastTriangle uplo;
    CLBlastDiagonal diag;
    size_t m, n, k, batch;
    sp_scalar alpha, beta;
    sp_device_matrix a, b, c;
    cl_command_queue *queue;
    cl_event *event;
} sp_device_arguments;

/* One item of a batch. CBLAS has no half precision. */
typedef struct sp_host_arguments {
    uint32_t precision;
    enum CBLAS_ORDER layout;
    enum CBLAS_TRANSPOSE transa, transb;
    enum CBLAS_SIDE side;
    enum CBLAS_UPLO uplo;
    enum CBLAS_DIAG diag;
    int m, n, k, lda, ldb, ldc;
    sp_scalar alpha, beta;
    const void *a, *b;
    const void *first_b; /* of the whole batch */
    void *c;
} sp_host_arguments;

typedef CLBlastStatusCode sp_device_routine(const sp_device_arguments *x);
typedef void sp_host_routine(const sp_host_arguments *x);

sp_device_routine sp_gemm_device, sp_gemm_batched_device, sp_gemm_strided_device, sp_symm_device,
    sp_hemm_device, sp_trmm_device, sp_trsm_device, sp_trsv_device, sp_syrk_device, sp_syr2k_device,
    sp_herk_device, sp_her2k_device, sp_gemv_device, sp_symv_device, sp_hemv_device, sp_trmv_device,
    sp_ger_device, sp_syr_device, sp_syr2_device, sp_her_device, sp_her2_device, sp_axpy_device,
    sp_axpy_batched_device, sp_copy_device, sp_scal_device, sp_swap_device, sp_had_device,
    sp_dot_device, sp_nrm2_device, sp_asum_device, sp_amax_device, sp_omatcopy_device,
    sp_im2col_device, sp_col2im_device, sp_convgemm_device;
sp_host_routine sp_gemm_host, sp_symm_host, sp_hemm_host, sp_trmm_host, sp_trsm_host, sp_trsv_host,
    sp_syrk_host, sp_syr2k_host, sp_herk_host, sp_her2k_host, sp_axpy_host, sp_copy_host,
    sp_scal_host, sp_had_host, sp_dot_host, sp_nrm2_host, sp_asum_host, sp_amax_host,
    sp_omatcopy_host, sp_im2col_host, sp_col2im_host, sp_convgemm_host;

/* Enqueues the operands' problem on buffers that start after the guard zones. */
int sp_device_call(const sp_operands *operands, const cl_mem buffers[SP_OPERANDS],
                   cl_command_queue queue, cl_event *event);
/* The same on a variant, as the runtime makes it in that lane. */
int sp_device_call_on(sp_runner *runner, const sp_variant *variant, const sp_lane *lane,
                      const sp_operands *operands, const cl_mem buffers[SP_OPERANDS],
                      cl_command_queue queue, cl_event *event);
/* Computes it with `output`, laid out as C, in C's place. */
void sp_host_call(const sp_operands *operands, void *output);
/* Sets the number of threads, if the CBLAS is OpenBLAS, and returns the number before. */
int sp_host_threads(int threads);

#endif
