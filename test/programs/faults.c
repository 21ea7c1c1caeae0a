/* Preloaded around the real worker, it makes CLBlast's SGEMM or DGEMM misbehave:
 *
 *     FAULT="KIND PATH FROM TO[,KIND PATH FROM TO...]"
 *
 * for calls on PATH (direct, indirect or any) whose m is FROM to TO. The kinds are crash, hang,
 * error, reboot (kills the tuner too), slow, wrong, nan, float (rounds the result to single
 * precision), padding, guard and input. FAULT_DRIVER, FAULT_NAME, FAULT_VENDOR and FAULT_C_VERSION
 * replace what OpenCL reports, and FAULT_GPU makes the device a GPU.
 * With FAULT_ONCE, an error strikes only while the file of that name exists, and removes it.
 * The kind stuck hangs, and leaves a copy of the worker that no kill of it reaches, as if the
 * driver did not let go. The copy makes the folder FAULT_STUCK, and lasts until that is removed.
 * With FAULT_STOP="N MS", the kind stop stops the process for MS in the N-th call that it strikes.
 * FAULT_LOG names a file that gets a line for each call. */
#include <clblast_c.h>
#include <dlfcn.h>
#include <math.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))
#define REAL(name) (__extension__(__typeof__(name) *) dlsym(RTLD_NEXT, #name))

typedef struct call {
    size_t m, n, k, size, line_length, offset, ld;
    cl_mem a, c;
    cl_command_queue *queue;
} call;

static bool strikes(const char *kind, const call *c) {
    char faults[256], *rest;
    snprintf(faults, sizeof faults, "%s", getenv("FAULT") ? getenv("FAULT") : "");
    for (char *name = strtok_r(faults, " ,", &rest); name; name = strtok_r(NULL, " ,", &rest)) {
        const char *path = strtok_r(NULL, " ,", &rest);
        size_t from = strtoul(strtok_r(NULL, " ,", &rest), NULL, 10),
               to = strtoul(strtok_r(NULL, " ,", &rest), NULL, 10), bytes = 0;
        if (strcmp(name, kind) != 0 || c->m < from || c->m > to)
            continue;
        (c->size == sizeof(float) ? CLBlastSGemmTempBufferSize : CLBlastDGemmTempBufferSize)(
            CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, c->m, c->n, c->k, 1,
            c->k, 1, c->n, 1, c->n, c->queue, &bytes);
        if (strcmp(path, bytes ? "direct" : "indirect") != 0)
            return true;
    }
    return false;
}

static void poke(const call *c, cl_mem buffer, size_t at, double value) {
    float single = (float)value;
    clEnqueueWriteBuffer(*c->queue, buffer, CL_TRUE, at * c->size, c->size,
                         c->size == sizeof single ? (void *)&single : &value, 0, NULL, NULL);
}

static void stop_for_a_while(void) {
    static long struck;
    char *rest;
    const char *text = getenv("FAULT_STOP");
    if (!text || ++struck != strtol(text, &rest, 10))
        return;
    pid_t stopped = getpid();
    if (fork() == 0) {
        usleep((useconds_t)strtol(rest, NULL, 10) * 1000);
        kill(stopped, SIGCONT);
        _exit(0);
    }
    raise(SIGSTOP);
}

static CLBlastStatusCode before(const call *c) {
    FILE *log = getenv("FAULT_LOG") ? fopen(getenv("FAULT_LOG"), "a") : NULL;
    if (log) {
        fprintf(log, "%zu\n", c->m);
        fclose(log);
    }
    if (strikes("reboot", c))
        kill(getppid(), SIGKILL);
    /* A driver's handler may swallow a signal that no instruction raises again. */
    if (strikes("crash", c) && signal(SIGSEGV, SIG_DFL) != SIG_ERR)
        raise(SIGSEGV);
    if (strikes("slow", c))
        usleep(20000);
    if (strikes("stop", c))
        stop_for_a_while();
    const char *stuck = getenv("FAULT_STUCK");
    if (stuck && strikes("stuck", c) && fork() == 0) {
        mkdir(stuck, 0700);
        while (access(stuck, F_OK) == 0)
            usleep(50000);
        _exit(0);
    }
    if (strikes("hang", c) || strikes("stuck", c) || strikes("reboot", c))
        sleep(1000);
    const char *once = getenv("FAULT_ONCE");
    return strikes("error", c) && (!once || unlink(once) == 0) ? CLBlastTempBufferAllocFailure
                                                               : CLBlastSuccess;
}

static CLBlastStatusCode after(const call *c, CLBlastStatusCode code) {
    clFinish(*c->queue);
    if (strikes("wrong", c))
        poke(c, c->c, c->offset + (c->m > 2 && c->n > 2 ? c->ld + 2 : 0), 1000);
    if (strikes("nan", c))
        poke(c, c->c, c->offset, (double)NAN);
    if (strikes("padding", c) && c->ld > c->line_length)
        poke(c, c->c, c->offset + c->line_length, 1);
    if (strikes("input", c))
        poke(c, c->a, 0, 9);
    cl_mem whole = NULL;
    clGetMemObjectInfo(c->c, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &whole, NULL);
    if (strikes("guard", c) && whole)
        poke(c, whole, 3, 1);
    for (size_t at = c->offset;
         at < c->offset + c->line_length && c->size == sizeof(double) && strikes("float", c);
         at++) {
        double value;
        clEnqueueReadBuffer(*c->queue, c->c, CL_TRUE, at * c->size, c->size, &value, 0, NULL, NULL);
        poke(c, c->c, at, (double)(float)value);
    }
    return code;
}

EXPORTED CLBlastStatusCode CLBlastSgemm(CLBlastLayout layout, CLBlastTranspose a_transpose,
                                        CLBlastTranspose b_transpose, size_t m, size_t n, size_t k,
                                        float alpha, cl_mem a_buffer, size_t a_offset, size_t a_ld,
                                        cl_mem b_buffer, size_t b_offset, size_t b_ld, float beta,
                                        cl_mem c_buffer, size_t c_offset, size_t c_ld,
                                        cl_command_queue *queue, cl_event *event) {
    call c = {m,        n,    k,        sizeof alpha, layout == CLBlastLayoutRowMajor ? n : m,
              c_offset, c_ld, a_buffer, c_buffer,     queue};
    CLBlastStatusCode code = before(&c);
    return code ? code
                : after(&c, REAL(CLBlastSgemm)(layout, a_transpose, b_transpose, m, n, k, alpha,
                                               a_buffer, a_offset, a_ld, b_buffer, b_offset, b_ld,
                                               beta, c_buffer, c_offset, c_ld, queue, event));
}

/* A variant makes its calls through this one, which can only hang. */
EXPORTED CLBlastStatusCode CLBlastSgemmWithTempBuffer(
    CLBlastLayout layout, CLBlastTranspose a_transpose, CLBlastTranspose b_transpose, size_t m,
    size_t n, size_t k, float alpha, cl_mem a_buffer, size_t a_offset, size_t a_ld, cl_mem b_buffer,
    size_t b_offset, size_t b_ld, float beta, cl_mem c_buffer, size_t c_offset, size_t c_ld,
    cl_command_queue *queue, cl_event *event, cl_mem temp_buffer) {
    if (strikes("hang", &(call){m, n, k, sizeof alpha, .queue = queue}))
        sleep(1000);
    return REAL(CLBlastSgemmWithTempBuffer)(
        layout, a_transpose, b_transpose, m, n, k, alpha, a_buffer, a_offset, a_ld, b_buffer,
        b_offset, b_ld, beta, c_buffer, c_offset, c_ld, queue, event, temp_buffer);
}

EXPORTED CLBlastStatusCode CLBlastDgemm(CLBlastLayout layout, CLBlastTranspose a_transpose,
                                        CLBlastTranspose b_transpose, size_t m, size_t n, size_t k,
                                        double alpha, cl_mem a_buffer, size_t a_offset, size_t a_ld,
                                        cl_mem b_buffer, size_t b_offset, size_t b_ld, double beta,
                                        cl_mem c_buffer, size_t c_offset, size_t c_ld,
                                        cl_command_queue *queue, cl_event *event) {
    call c = {m,        n,    k,        sizeof alpha, layout == CLBlastLayoutRowMajor ? n : m,
              c_offset, c_ld, a_buffer, c_buffer,     queue};
    return after(&c, REAL(CLBlastDgemm)(layout, a_transpose, b_transpose, m, n, k, alpha, a_buffer,
                                        a_offset, a_ld, b_buffer, b_offset, b_ld, beta, c_buffer,
                                        c_offset, c_ld, queue, event));
}

EXPORTED cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name,
                                size_t param_value_size, void *param_value,
                                size_t *param_value_size_ret) {
    const char *text = param_name == CL_DRIVER_VERSION            ? getenv("FAULT_DRIVER")
                       : param_name == CL_DEVICE_NAME             ? getenv("FAULT_NAME")
                       : param_name == CL_DEVICE_VENDOR           ? getenv("FAULT_VENDOR")
                       : param_name == CL_DEVICE_OPENCL_C_VERSION ? getenv("FAULT_C_VERSION")
                                                                  : NULL;
    if (param_name == CL_DEVICE_TYPE && param_value && getenv("FAULT_GPU")) {
        *(cl_device_type *)param_value = CL_DEVICE_TYPE_GPU;
        return CL_SUCCESS;
    }
    if (!text)
        return REAL(clGetDeviceInfo)(device, param_name, param_value_size, param_value,
                                     param_value_size_ret);
    if (param_value)
        snprintf(param_value, param_value_size, "%s", text);
    if (param_value_size_ret)
        *param_value_size_ret = strlen(text) + 1;
    return CL_SUCCESS;
}
