#include "measure/device/device_timer.h"

#include "base/clock.h"
#include "base/text.h"
#include "clblast/library/override.h"
#include "clblast/variants.h"
#include "measure/device/device_calls.h"
#include "measure/inner.h"
#include "measure/watchdog.h"
#include "routine.h"
#include "runtime/lanes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A process that is paused this often in a row is slow, and noise only ever adds to a time. */
enum { MOST_RETAKES = 5 };

static void unload(sp_device_timer *t) {
    sp_buffers_release(&t->buffers);
    sp_reference_free(&t->reference);
    sp_operands_free(&t->operands);
    free(t->scratch);
    t->scratch = NULL;
    t->loaded = false;
}

static sp_status load(sp_device_timer *t, const sp_request *request, sp_error *error) {
    bool same =
        t->loaded && !memcmp(&t->operands.problem, &request->problem, sizeof request->problem);
    if (!same) {
        /* The host's memory is kept from one problem to the next. */
        t->loaded = false;
        sp_buffers_release(&t->buffers);
        sp_reference_free(&t->reference);
        SP_TRY(sp_operands_renew(&t->operands, &request->problem, error));
    }
    sp_reference_terms terms = {request->purpose == SP_CHECK, t->device->info.half_truncates};
    if (terms.full && !t->reference.terms.full)
        sp_reference_free(&t->reference);
    if (request->purpose != SP_TIME && !t->reference.expected)
        SP_TRY(sp_reference_create(&t->reference, &t->operands, terms, error));
    if (same)
        return SP_OK;
    size_t largest = 1;
    for (int i = 0; i < SP_OPERANDS; i++)
        if (t->operands.matrices[i].capacity > largest)
            largest = t->operands.matrices[i].capacity;
    void *scratch = realloc(t->scratch, largest);
    if (!scratch)
        return sp_fail_memory(error);
    t->scratch = scratch;
    SP_TRY(sp_buffers_create(&t->buffers, t->device, &t->operands, error));
    t->loaded = true;
    return SP_OK;
}

/* Without lanes the runtime cannot find CLBlast's own tiles, so the variant brings them. */
static void select_variant(sp_device_timer *t, const sp_path *path, uint32_t precision) {
    const sp_settings *stock_settings =
        sp_overrides_stock(&t->overrides[precision], t->device, precision);
    t->variant = sp_variant_of(path->kind, path->settings, stock_settings, precision, t->kernels);
    t->variant.tiling =
        sp_tiling_of(sp_settings_overlay(path->settings, stock_settings, SP_XGEMM), NULL);
    t->sites[precision].device = t->device->id;
    t->sites[precision].precision = precision;
    t->runner.site = &t->sites[precision];
    t->inner_table = sp_inner_table(&t->backend.inner[precision], t->inner_variants);
    t->runner.table = &t->inner_table;
    memset(t->runner.refused, 0, sizeof t->runner.refused);
}

static sp_status select_path(sp_device_timer *t, const sp_request *request, sp_sample *sample,
                             sp_error *error) {
    const sp_path *path = &request->path;
    uint32_t precision = request->problem.precision;
    if (path->engine == SP_ON_HOST)
        return SP_OK;
    if (path->engine == SP_ON_VARIANT)
        select_variant(t, path, precision);
    if (sp_path_ships(path))
        return sp_overrides_select(&t->overrides[precision], t->device, precision, path, error);
    sp_status status = sp_user_kernel_select(&t->own, t->device, request, sample->cause, error);
    if (status != SP_OK)
        sample->trouble = SP_IN_BUILD;
    return status;
}

/* OpenBLAS's threads spin for a while after their work. Waits until the process is idle. */
static void let_host_rest(void) {
    for (int naps = 0; naps < 100; naps++) {
        double before = sp_clock_busy_ms();
        sp_clock_sleep(10);
        if (sp_clock_busy_ms() - before < 1)
            return;
    }
}

/* Drivers compile a kernel at its first launch, and which kernels a call launches depends on the
 * powers of two that divide its sizes. */
static bool first_of_its_kind(sp_device_timer *t, const sp_request *request) {
    sp_problem kind = request->problem;
    for (sp_field field = SP_F_M; field <= SP_F_K; field++)
        sp_problem_set(&kind, field, (uint32_t)__builtin_ctz(sp_problem_get(&kind, field) | 256));
    uint64_t key = sp_hash(sp_path_program(&request->path, &kind), &kind, sizeof kind);
    size_t at, known = t->warmed_index.count;
    uint64_t *grown = sp_index_obtain(&t->warmed_index, t->warmed, &key, &at);
    if (grown)
        t->warmed = grown;
    return at == known;
}

/* Times that a pause touched are taken again, and the pace forgets them. */
static sp_status time_calls(sp_device_timer *t, const sp_request *request, sp_sample *sample,
                            sp_error *error) {
    bool timed = request->purpose != SP_CHECK, first = timed && first_of_its_kind(t, request);
    sp_pace on_host = {0}, *pace = request->path.engine == SP_ON_HOST ? &on_host : &t->pace;
    t->pace.idles = !sp_device_is_host(&t->device->info);
    const sp_pace before = *pace;
    for (int retakes = 0;; retakes++) {
        sp_device_calls calls = sp_device_calls_for(t, request);
        unsigned pauses = sp_pauses_count(&t->pauses);
        SP_TRY(sp_pace_sample(pace, &calls.calls, request, first, sample, error));
        if (sample->outcome == SP_PASSED)
            sample->warmup_ms = fmax(calls.total_ms - sample->ms, 0);
        if (!timed || retakes == MOST_RETAKES || sp_pauses_count(&t->pauses) == pauses)
            return SP_OK;
        *pace = before;
        *sample = (sp_sample){0};
    }
}

static sp_status measure(sp_device_timer *t, const sp_request *request, sp_sample *sample,
                         sp_error *error) {
    /* The operands and the reference are the same for every path. */
    sample->trouble = SP_IN_HOST;
    SP_TRY(load(t, request, error));
    sample->trouble = SP_IN_CALL;
    SP_TRY(select_path(t, request, sample, error));
    if (t->host_was_timed && request->path.engine != SP_ON_HOST)
        let_host_rest();
    t->host_was_timed = request->path.engine == SP_ON_HOST;
    SP_TRY(time_calls(t, request, sample, error));
    if (request->path.engine == SP_ON_HOST || sample->outcome == SP_OUT_OF_REACH)
        return SP_OK;
    for (int operand = SP_C; request->purpose != SP_TIME && operand >= SP_A; operand--) {
        if (!t->buffers.whole[operand])
            continue;
        if (operand != SP_C)
            SP_TRY(
                sp_buffers_read(&t->buffers, t->device, &t->operands, operand, t->scratch, error));
        sp_check_operand(&t->operands, &t->reference, operand, t->scratch, sample);
    }
    return SP_OK;
}

static sp_status take_sample(sp_timer *timer, const sp_request *request, sp_sample *sample,
                             sp_error *error) {
    sp_device_timer *t = (sp_device_timer *)timer;
    sp_error cause;
    memset(sample, 0, sizeof *sample);
    t->last_code = CL_SUCCESS;
    t->failed_after_ms = 0;
    /* The calls stay on the real id, and compile the same programs as they will in a lane. */
    const sp_lane lane = {.device = t->device->id,
                          .stock_threshold = t->device->info.threshold[request->problem.precision],
                          .on_pocl = sp_is_pocl(t->device->id),
                          .is_real = true};
    sp_thread *thread = sp_this_thread(), before = *thread;
    *thread = (sp_thread){.lane = &lane, .nested_calls = 1};
    sp_status status = measure(t, request, sample, &cause);
    *thread = before;
    if (status != SP_OK) {
        sp_sample failed = {.outcome = SP_BROKE,
                            .trouble = t->last_code == CL_OUT_OF_HOST_MEMORY ? SP_IN_HOST
                                                                             : sample->trouble};
        sp_text_format(failed.cause, sizeof failed.cause, "%s%s%s", cause.message,
                       *sample->cause ? "\n" : "", sample->cause);
        sp_watchdog_judge_error(&failed, t->pace.expected_ms, t->failed_after_ms);
        *sample = failed;
    }
    /* A bad call may have damaged the inputs, and the next path must not inherit that. */
    if (sample->outcome != SP_PASSED)
        unload(t);
    /* Where the build log cannot be read, CLBlast returns that error in place of the build's. */
    bool unbuilt = t->last_code == CL_BUILD_PROGRAM_FAILURE || t->last_code == CL_INVALID_PROGRAM ||
                   t->last_code == CL_INVALID_BUILD_OPTIONS ||
                   t->last_code == CL_COMPILER_NOT_AVAILABLE;
    return unbuilt ? sp_device_check_compiler(t->device, error) : SP_OK;
}

static sp_status read_stock(sp_backend *backend, uint32_t precision, sp_settings *stock_settings,
                            sp_error *error) {
    (void)error;
    sp_device_timer *t = (sp_device_timer *)backend;
    *stock_settings = *sp_overrides_stock(&t->overrides[precision], t->device, precision);
    return SP_OK;
}

static sp_status apply(sp_backend *backend, uint32_t precision, const sp_path *path,
                       sp_error *error) {
    sp_device_timer *t = (sp_device_timer *)backend;
    uint32_t found;
    SP_TRY(sp_overrides_select(&t->overrides[precision], t->device, precision, path, error));
    SP_TRY(sp_threshold_in_force(t->device->queue, precision, &found, error));
    if (found != (path->threshold ? path->threshold : 1))
        return sp_fail(error, SP_FAILED, "after an override to %u, CLBlast switches at %u",
                       path->threshold, found);
    return SP_OK;
}

void sp_device_timer_open(sp_device_timer *timer, const sp_device *device) {
    memset(timer, 0, sizeof *timer);
    timer->backend =
        (sp_backend){{take_sample, NULL}, &device->info, read_stock, apply, .compiles = true};
    timer->device = device;
    timer->warmed_index = (sp_index){.item_size = sizeof(uint64_t), .key_size = sizeof(uint64_t)};
}

void sp_device_timer_close(sp_device_timer *timer) {
    unload(timer);
    sp_user_kernels_release(&timer->own);
    sp_pauses_close(&timer->pauses);
    sp_buffers_release(&timer->spare);
    sp_index_free(&timer->warmed_index);
    free(timer->warmed);
    for (size_t i = 0; i < SP_PRECISIONS; i++)
        free((void *)timer->sites[i].probed);
    sp_clear_caches();
}
