/* The simulated GPU's profiles, and the true time of a call at full clocks without noise. */
#ifndef GPU_MODEL_H
#define GPU_MODEL_H

#include <stdbool.h>
#include <stddef.h>

typedef struct gpu_kernel {
    double gflops;
    double half_side; /* A square C of this side fills half of the device. */
    size_t tile_m, tile_n, tile_k;
} gpu_kernel;

typedef struct gpu_clocks {
    double idle;             /* The lowest clock, as a share of the highest. */
    double rise_ms, fall_ms; /* The time constants of a continuous ramp. */
    double poll_ms;          /* If not 0, a governor moves the clock by a step at each poll. */
    int steps;
} gpu_clocks;

typedef struct gpu_model {
    const char *profile, *name, *vendor;
    double memory_gib;
    double launch_ms, temporary_ms, wait_ms; /* What the host spends, whatever the clock. */
    double allocation_ms; /* What it adds for a temporary buffer of a new size. */
    double least_kernel_ms, copy_gb_s;
    gpu_kernel direct, indirect;
    double direct_setup_ms, direct_step_ms; /* Per call and per unit of k; 0 unless solved for. */
    gpu_clocks clocks;
    double noise, outliers;
} gpu_model;

typedef struct gpu_cost {
    double host_ms, kernel_ms;
} gpu_cost;

/* Reads GPU_PROFILE, GPU_SLOWDOWN, GPU_ALLOCATION_MS and GPU_CROSSOVER. A bad value ends the
 * process. */
gpu_model gpu_model_read(void);

/* A variable's value, or the fallback if it is unset or empty. A bad value ends the process. */
double gpu_setting(const char *name, double fallback, double least, double most);

/* The host's part leaves out the wait for the result, and the allocation. */
gpu_cost gpu_model_cost(const gpu_model *model, size_t m, size_t n, size_t k, bool direct);

/* GEMV reads its matrix once, at the rate of the copies. */
gpu_cost gpu_model_gemv_cost(const gpu_model *model, size_t m, size_t n);

/* From the call to the end of the wait, for m = n = k, in a program whose sizes alternate. */
double gpu_model_cube_ms(const gpu_model *model, size_t size, bool direct);

#endif
