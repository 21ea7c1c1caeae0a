/* Records the requests of a `normal` search, then serves each in turn through the store and worker,
 * and in this process with neither. Device time is subtracted, since it is the noise. */
#include "base/clock.h"
#include "measure/device/device_timer.h"
#include "measure/device/supervisor.h"
#include "measure/store/run.h"
#include "search/threshold/search.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 2000, REPEATS = 400 };

typedef struct tape {
    sp_timer timer, *inner;
    sp_request requests[MOST];
    size_t count;
} tape;

static void must(sp_status status) {
    if (status != SP_OK)
        abort();
}

static sp_status record(sp_timer *timer, const sp_request *request, sp_sample *sample,
                        sp_error *error) {
    tape *t = (tape *)timer;
    if (t->count < MOST)
        t->requests[t->count++] = *request;
    return t->inner->sample(t->inner, request, sample, error);
}

/* Adds the call's wall time to `*wall`, and returns the part that was not on the clock. */
static double serve(sp_timer *timer, const sp_request *request, double *wall, double *ms) {
    sp_sample sample;
    double start = sp_clock_ms();
    must(timer->sample(timer, request, &sample, NULL));
    double taken = sp_clock_ms() - start;
    *wall += taken;
    *ms = sample.ms;
    return taken - sample.ms - sample.warmup_ms;
}

int main(int argc, char **argv) {
    static tape t;
    if (argc == 2 && strcmp(argv[1], SP_WORKER_ARGUMENT) == 0)
        sp_worker_serve();
    static sp_device_timer plain;
    sp_supervisor supervisor;
    sp_store store;
    sp_run run;
    sp_device device;
    sp_sweep sweep = {.pattern.precision = SP_SINGLE};
    if (argc != 2)
        return 2;
    double start = sp_clock_ms();
    must(sp_supervisor_open(&supervisor, 0, 0, 0, NULL, NULL));
    double worker_ms = sp_clock_ms() - start;
    start = sp_clock_ms();
    must(sp_store_open(&store, argv[1], true, NULL));
    must(sp_run_start(&run, &store, "bench", "bench", "{}", &supervisor.backend.timer, NULL));
    double added = sp_clock_ms() - start + worker_ms;
    start = sp_clock_ms();
    must(sp_device_open(&device, 0, 0, NULL));
    added -= sp_clock_ms() - start;
    sp_device_timer_open(&plain, &device);

    t = (tape){.timer.sample = record, .inner = &plain.backend.timer};
    sp_path paths[SP_PATHS];
    sp_path_pair(paths, &sp_no_settings);
    must(sp_sweep_grid(&sweep, 64, 2048, 64, NULL));
    must(sp_search_run(&sweep, paths, &(sp_search_options){.effort = SP_NORMAL},
                       &(sp_sampler){.timer = &t.timer}, &(sp_search_report){0}, NULL));

    double wall = 0, ignored = 0, ms[2][REPEATS];
    for (size_t i = 0; i < t.count; i++)
        added += serve(&run.timer, &t.requests[i], &ignored, ms[0]) -
                 serve(&plain.backend.timer, &t.requests[i], &wall, ms[1]);
    printf("%zu samples take %.0f ms; the store and worker add %.0f ms, %.1f%%\n", t.count, wall,
           added, 100 * added / wall);
    sp_request small = {sp_problem_square(&sweep.pattern, 128), paths[SP_INDIRECT],
                        .purpose = SP_TIME};
    for (size_t i = 0; i < REPEATS; i++) {
        serve(&run.timer, &small, &ignored, &ms[0][i]);
        serve(&plain.backend.timer, &small, &ignored, &ms[1][i]);
    }
    double with = sp_median(ms[0], REPEATS), without = sp_median(ms[1], REPEATS);
    printf("a sample at 128, median of %d: %.3f ms with them, %.3f ms without; quartiles without "
           "%.3f to %.3f\n",
           REPEATS, with, without, ms[1][REPEATS / 4], ms[1][3 * REPEATS / 4]);
    sp_supervisor_close(&supervisor);
    return 0;
}
