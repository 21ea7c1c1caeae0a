/* Two more instances of CLBlast, of which one always goes direct and the other indirect. Each has
 * parameters of its own, so choosing between them takes no override, and the caller's CLBlast is
 * left as it is. They share the caller's devices, queues and buffers. */
#ifndef SP_API_INSTANCES_H
#define SP_API_INSTANCES_H

#include "device/gemv.h"
#include "model/setup.h"

typedef struct sp_instance {
    void (*gemm[SP_PRECISIONS])(void); /* CLBlastHgemm and the like, cast */
    sp_gemv_functions gemv;
    __typeof__(CLBlastOverrideParameters) *override;
    void *thread_entry; /* NULL in the caller's own */
} sp_instance;

/* The instance that the caller is linked with. */
const sp_instance *sp_instance_linked(void);
/* One for each path, loaded at the first call and kept. NULL if they cannot be had. */
const sp_instance *sp_instances_private(void);
/* Gives a private instance the path's T, and the setup's parameters for GEMM and GEMV. */
bool sp_instance_configure(const sp_instance *instance, cl_device_id device, uint32_t precision,
                           const sp_setup *setup, int path);
/* As sp_gemm_as_gemv. */
bool sp_instance_gemv(const sp_instance *instance, const sp_gemm_call *call,
                      CLBlastStatusCode *code);
CLBlastStatusCode sp_instance_gemm(const sp_instance *instance, const sp_gemm_call *call);

#endif
