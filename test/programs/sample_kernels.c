/* Checks the paths that have kernels of ours on seeded values of their parameters, and on seeded
 * calls of odd sizes with offsets, padding and guard zones:
 *
 *     sample_kernels cpu|gpu PRECISION SEED VARIANTS CALLS VOLUME
 *
 * Each path that has a form for that kind of device gets so many variants, and each of those so
 * many calls of up to VOLUME multiplications. It prints each failure, and then each path's count of
 * calls. */
#include "base/random.h"
#include "clblast/variants.h"
#include "measure/device/device_timer.h"
#include "runtime/choose.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t seed;

/* One side in four may be long. */
static sp_problem draw_call(const sp_path_kind *path, uint32_t precision, double volume) {
    for (;;) {
        sp_problem p = {sp_random_below(&seed, SP_ROUTINES), precision, .guard = 1};
        for (sp_field field = SP_F_M; field <= SP_F_K; field++) {
            double most = sp_random_below(&seed, 4) ? 200 : 30000;
            sp_problem_set(&p, field, (uint32_t)exp(sp_random_between(&seed, 0, log(most))));
        }
        for (sp_field field = SP_F_LAYOUT; field <= SP_F_BETA; field++) {
            bool has_three = field == SP_F_TRANSA || field == SP_F_TRANSB || field >= SP_F_ALPHA;
            sp_problem_set(&p, field, sp_random_below(&seed, has_three ? 3 : 2));
        }
        p.batch = 1 + sp_random_below(&seed, 5);
        p.offset = sp_random_below(&seed, 4);
        p.pad = sp_random_below(&seed, 3);
        p.repeated = p.routine == SP_GEMM_STRIDED ? sp_random_below(&seed, 3) : 0;
        sp_problem_normalize(&p);
        sp_call_key key = sp_problem_shape(&p).key;
        if (path->routines & SP_ROUTINE(p.routine) && sp_problem_exists(&p) &&
            !sp_fault_unavoidable(&p) && sp_volume_of(&key) <= volume)
            return p;
    }
}

/* Returns how many calls the variant took, which is none if the device cannot launch it. */
static long check_variant(sp_timer *timer, const sp_variant *variant, const sp_stock *stock,
                          uint32_t precision, long calls, double volume) {
    long taken = 0;
    for (long tries = 0; tries < 20 * calls && taken < calls; tries++) {
        sp_settings settings;
        sp_request request = {draw_call(variant->path, precision, volume), .purpose = SP_CHECK};
        if (!sp_variant_takes(variant, &request.problem, stock))
            continue;
        request.path = sp_variant_path(variant, &request.problem, 0, &settings);
        sp_sample sample = {0};
        taken++;
        if (timer->sample(timer, &request, &sample, NULL) == SP_OK && sample.outcome == SP_PASSED)
            continue;
        char call[SP_PROBLEM_TEXT], values[SP_SETTINGS_TEXT];
        sp_problem_format(&request.problem, call);
        sp_settings_format(&settings, values);
        printf("FAILED %s with %s: %s\n", call, values, sample.cause);
    }
    return taken;
}

/* A made-up model by which the tiled path takes every inner call. */
static sp_inner inner_calls(const sp_processor *device) {
    const sp_model of_stock = {SP_ROUTINE(SP_GEMM),   .of_incumbent = true,
                               .least = {1, 1, 1, 1}, .most = {30000, 30000, 30000, 1},
                               .footprint = 1e12F,    .volume = 1e15F,
                               .weights = {1}};
    sp_inner inner = {3,
                      {SP_DIRECT, SP_INDIRECT, sp_path_number(&sp_tiled_path)},
                      {{0}},
                      {of_stock, of_stock, of_stock}};
    sp_path_start(&sp_tiled_path, device, 0, inner.values[2]);
    inner.models[1].variant = 1;
    inner.models[2].variant = 2;
    inner.models[2].of_incumbent = false;
    inner.models[2].margin = 1;
    inner.models[2].weights[0] = 0.1F;
    return inner;
}

int main(int argc, char **argv) {
    static sp_device device;
    static sp_device_timer timer;
    int precision = argc == 7 ? sp_precision_find((int)strtol(argv[2], NULL, 10)) : -1;
    if (precision < 0 || sp_device_open(&device, 0, 0, NULL) != SP_OK)
        return 2;
    seed = strtoul(argv[3], NULL, 10);
    sp_device_timer_open(&timer, &device);
    const sp_stock stock = {.offers = sp_offers_of(device.info.work_group, device.info.work_items,
                                                   device.info.local_memory)};
    const sp_processor processor = {!strcmp(argv[1], "cpu"), (uint32_t)precision, 3, stock.offers,
                                    32};
    timer.backend.inner[precision] = inner_calls(&processor);
    for (int path = 0; path < SP_PATH_KINDS; path++) {
        sp_variant variant = {sp_path_kinds[path], .kernels = "", .threshold = SP_STOCK_THRESHOLD};
        const sp_path_parameter *parameters = variant.path->parameters;
        long all = 0;
        if (variant.path->uses != SP_OUR_KERNELS || parameters->count == SP_ANY_VALUE ||
            !sp_path_start(variant.path, &processor, 0, variant.values))
            continue;
        for (long left = strtol(argv[4], NULL, 10), tries = 0; left > 0 && tries < 1000; tries++) {
            for (size_t i = 0; parameters[i].name; i++) {
                unsigned first = !parameters[i].choices[0];
                if (variant.values[i])
                    variant.values[i] =
                        parameters[i]
                            .choices[first + sp_random_below(&seed, parameters[i].count - first)];
            }
            long taken = check_variant(&timer.backend.timer, &variant, &stock, (uint32_t)precision,
                                       strtol(argv[5], NULL, 10), strtod(argv[6], NULL));
            left -= taken > 0;
            all += taken;
        }
        printf("%s %ld\n", variant.path->name, all);
    }
    sp_device_timer_close(&timer);
    return 0;
}
