#include "gpu_model.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Every indirect call is charged for padding A, B and C, and for copying C back. CLBlast skips some
 * of these for matrices that fit the tiles and need no transposing. */
enum { COPIES = 4 };

/* Memory, clocks, noise, half sides and least kernel times are assumptions in every profile. */
static const gpu_model profiles[] = {
    /* From the files that CLBlast's tuners wrote on an Adreno 730 (CLBlast's repository, commit
     * ff6a5689): the tiles, Xgemm at 1024^3 in 6.23 ms, XgemmDirect at 256^3 in 1.52 ms, and Pad at
     * 1024^2 in 0.64 ms. The host's overheads are assumptions that agree with its T of 256. */
    {.profile = "phone",
     .name = "Simulated phone GPU",
     .vendor = "QUALCOMM",
     .memory_gib = 4,
     .launch_ms = 0.1,
     .temporary_ms = 0.25,
     .wait_ms = 0.15,
     .least_kernel_ms = 0.01,
     .copy_gb_s = 15.5,
     .direct = {28, 64, 32, 32, 1},
     .indirect = {365, 128, 64, 128, 32},
     .clocks = {.idle = 0.3, .poll_ms = 50, .steps = 4},
     .noise = 0.04,
     .outliers = 0.03},
    /* The rates and the sums of the overheads follow the timings of an Intel GPU from 64^3 to 512^3
     * in CLBlast's issue 215: 0.11 to 12.22 ms direct, and 0.27 to 3.27 ms indirect. The tiles, the
     * rate of copies and the split of the overheads are assumptions. */
    {.profile = "laptop",
     .name = "Simulated laptop GPU",
     .vendor = "Intel(R) Corporation",
     .memory_gib = 6,
     .launch_ms = 0.03,
     .temporary_ms = 0.03,
     .wait_ms = 0.05,
     .least_kernel_ms = 0.004,
     .copy_gb_s = 20,
     .direct = {22.6, 16, 32, 32, 1},
     .indirect = {104, 32, 64, 64, 32},
     .clocks = {.idle = 0.3, .poll_ms = 10, .steps = 7},
     .noise = 0.03,
     .outliers = 0.02},
    /* Xgemm's rate and tiles are those of the best configuration that Schoonhoven, van Werkhoven
     * and Batenburg timed on an A100: 4096^3 in 8.52 ms. All the rest is assumed. */
    {.profile = "datacentre",
     .name = "Simulated data-centre GPU",
     .vendor = "NVIDIA Corporation",
     .memory_gib = 40,
     .launch_ms = 0.005,
     .temporary_ms = 0.06,
     .wait_ms = 0.008,
     .least_kernel_ms = 0.002,
     .copy_gb_s = 1300,
     .direct = {7000, 450, 32, 32, 1},
     .indirect = {16600, 700, 64, 128, 32},
     .clocks = {.idle = 0.15, .rise_ms = 10, .fall_ms = 500},
     .noise = 0.01,
     .outliers = 0.01},
};

static _Noreturn void refuse(const char *name) {
    fprintf(stderr, "simulated GPU: %s cannot be '%s'\n", name, getenv(name));
    _exit(2);
}

static const char *text_setting(const char *name, const char *fallback) {
    const char *text = getenv(name);
    return text && *text ? text : fallback;
}

double gpu_setting(const char *name, double fallback, double least, double most) {
    const char *text = text_setting(name, NULL);
    if (!text)
        return fallback;
    char *end;
    double value = strtod(text, &end);
    if (*end || !(value >= least && value <= most))
        refuse(name);
    return value;
}

static double padded(size_t size, size_t tile) {
    return ceil((double)size / (double)tile) * (double)tile;
}

gpu_cost gpu_model_cost(const gpu_model *model, size_t m, size_t n, size_t k, bool direct) {
    const gpu_kernel *kernel = direct ? &model->direct : &model->indirect;
    double rows = padded(m, kernel->tile_m), columns = padded(n, kernel->tile_n),
           depth = padded(k, kernel->tile_k);
    double area = rows * columns + kernel->half_side * kernel->half_side;
    double product_ms = model->least_kernel_ms + 2 * area * depth / (kernel->gflops * 1e6);
    if (direct)
        return (gpu_cost){model->launch_ms,
                          product_ms + model->direct_setup_ms + depth * model->direct_step_ms};
    double bytes = 2 * sizeof(float) * (rows * depth + depth * columns + 2 * rows * columns);
    return (gpu_cost){(COPIES + 1) * model->launch_ms + model->temporary_ms,
                      product_ms + COPIES * model->least_kernel_ms +
                          bytes / (model->copy_gb_s * 1e6)};
}

gpu_cost gpu_model_gemv_cost(const gpu_model *model, size_t m, size_t n) {
    double bytes = sizeof(float) * (double)m * (double)n;
    return (gpu_cost){model->launch_ms, model->least_kernel_ms + bytes / (model->copy_gb_s * 1e6)};
}

double gpu_model_cube_ms(const gpu_model *model, size_t size, bool direct) {
    gpu_cost cost = gpu_model_cost(model, size, size, size, direct);
    return cost.host_ms + cost.kernel_ms + model->wait_ms + (direct ? 0 : model->allocation_ms);
}

/* Padding makes both curves saw-toothed, so they are compared over the sizes within a tenth. */
static bool direct_wins_near(const gpu_model *model, double size) {
    double sum = 0;
    for (size_t n = (size_t)lround(size * 0.9); n <= (size_t)lround(size * 1.1); n++)
        sum += log(gpu_model_cube_ms(model, n, true) / gpu_model_cube_ms(model, n, false));
    return sum < 0;
}

/* A later crossover comes from a direct kernel of a higher rate. An earlier one comes from latency
 * in its loop over k, which leaves the profile's rates at large sizes as they are. */
static void move_crossover(gpu_model *model, double size) {
    bool earlier = direct_wins_near(model, size);
    double *parameter = earlier ? &model->direct_step_ms : &model->direct.gflops;
    double wins = earlier ? 0 : 4 * model->indirect.gflops, loses = earlier ? 100 : *parameter;
    for (int i = 0; i < 40; i++) {
        *parameter = (wins + loses) / 2;
        *(direct_wins_near(model, size) ? &wins : &loses) = *parameter;
    }
}

gpu_model gpu_model_read(void) {
    size_t at = 0;
    while (strcmp(profiles[at].profile, text_setting("GPU_PROFILE", "laptop")) != 0)
        if (++at == sizeof profiles / sizeof *profiles)
            refuse("GPU_PROFILE");
    gpu_model model = profiles[at];
    double slowdown = gpu_setting("GPU_SLOWDOWN", 1, 0.01, 1e4);
    model.direct.gflops /= slowdown;
    model.indirect.gflops /= slowdown;
    model.copy_gb_s /= slowdown;
    /* CLBlast's issue 195 has this figure for a Titan X. */
    model.allocation_ms = gpu_setting("GPU_ALLOCATION_MS", 0.4, 0, 1e3);

    const char *crossover = text_setting("GPU_CROSSOVER", NULL);
    if (!crossover)
        return model;
    if (strcmp(crossover, "direct") == 0)
        model.direct.gflops = 1.1 * model.indirect.gflops;
    else if (strcmp(crossover, "indirect") == 0)
        model.direct_setup_ms = 1.5 * gpu_model_cube_ms(&model, 1, false);
    else
        move_crossover(&model, gpu_setting("GPU_CROSSOVER", 0, 24, 4000));
    return model;
}
