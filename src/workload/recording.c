#include "workload/recording.h"

#include "base/text.h"
#include "clblast/faults.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void sp_recorded_name_device(struct sp_recorded_key *key, const sp_device_info *info) {
    memset(key->device, 0, sizeof key->device);
    sp_text_copy(key->device, sizeof key->device, info->identity.name);
    key->platform =
        (uint32_t)sp_hash(SP_HASH_START, info->platform_name, strlen(info->platform_name));
}

bool sp_recorded_is_on(const sp_recorded *call, const sp_device_info *info) {
    struct sp_recorded_key key;
    sp_recorded_name_device(&key, info);
    return !*call->key.device ||
           (key.platform == call->key.platform && strcmp(key.device, call->key.device) == 0);
}

static double each_ms(const sp_recorded *call) {
    return call->timed > 1 ? call->later_ms / (double)(call->timed - 1) : call->first_ms;
}

double sp_recorded_ms(const sp_recorded *call) {
    return each_ms(call) * (double)call->count;
}

const char *sp_recorded_obstacle(const sp_recorded *call) {
    if (call->key.problem.routine == SP_AMAX)
        return SP_INDEX_STAYS;
    if (!call->key.problem.batch)
        return "their sizes are above the limit of 100000000";
    if (call->key.likeness == SP_UNLIKE)
        return "switchpoint can neither time nor check banded and packed routines";
    sp_fault fault = sp_fault_unavoidable(&call->key.problem);
    return fault ? sp_fault_texts[fault] : NULL;
}

static void merge(sp_recorded *into, const sp_recorded *call) {
    into->count += call->count;
    into->failed += call->failed;
    into->status = call->failed ? call->status : into->status;
    into->compile_ms += call->compile_ms;
    into->later_ms += call->later_ms;
    /* Each process has a first call of its own. */
    if (into->timed && call->timed)
        into->later_ms += each_ms(call);
    else
        into->first_ms += call->first_ms;
    into->timed += call->timed;
    for (size_t i = 0; i < call->placement_count && into->placement_count < SP_PLACEMENTS_KEPT; i++)
        into->placements[into->placement_count++] = call->placements[i];
}

sp_status sp_recording_add(sp_recording *recording, const sp_recorded *call, sp_error *error) {
    if (call->refused && !recording->refused)
        recording->first_refused = *call;
    recording->refused += call->refused;
    if (call->count == 0) {
        recording->compile_ms += call->compile_ms;
        return SP_OK;
    }
    recording->index.item_size = sizeof *call;
    recording->index.key_size = sizeof call->key;
    size_t at;
    sp_recorded *grown = sp_index_obtain(&recording->index, recording->calls, &call->key, &at);
    if (!grown)
        return sp_fail_memory(error);
    recording->calls = grown;
    recording->count = recording->index.count;
    merge(&grown[at], call);
    return SP_OK;
}

static int longest_first(const void *a, const void *b) {
    const sp_recorded *p = a, *q = b;
    double x = sp_recorded_ms(p), y = sp_recorded_ms(q);
    if (x == y) {
        x = sp_problem_flops(&p->key.problem) * (double)p->count;
        y = sp_problem_flops(&q->key.problem) * (double)q->count;
    }
    return x != y ? (x < y) - (x > y) : memcmp(a, b, sizeof(struct sp_recorded_key));
}

void sp_recording_sort(sp_recording *recording) {
    sp_index_free(&recording->index);
    if (recording->count)
        qsort(recording->calls, recording->count, sizeof *recording->calls, longest_first);
}

uint64_t sp_recording_failed(const sp_recording *recording) {
    uint64_t failed = 0;
    for (size_t i = 0; i < recording->count; i++)
        failed += recording->calls[i].failed;
    return failed;
}

double sp_recording_ms(const sp_recording *recording) {
    double ms = 0;
    for (size_t i = 0; i < recording->count; i++)
        ms += sp_recorded_ms(&recording->calls[i]);
    return ms;
}

double sp_recording_compile_ms(const sp_recording *recording) {
    double ms = recording->compile_ms;
    for (size_t i = 0; i < recording->count; i++) {
        const sp_recorded *call = &recording->calls[i];
        ms += call->compile_ms + fmax(call->first_ms - each_ms(call), 0);
    }
    return ms;
}

sp_status sp_recording_workload(const sp_recording *recording, const sp_device_info *info,
                                sp_workload *workload, sp_workload *exact, sp_error *error) {
    for (size_t i = 0; i < recording->count && workload->count < SP_WORKLOAD_MAX; i++) {
        const sp_recorded *call = &recording->calls[i];
        if (call->key.likeness == SP_UNLIKE || (info && !sp_recorded_is_on(call, info)))
            continue;
        size_t before = workload->count;
        SP_TRY(sp_workload_add(workload, &call->key.problem, call->count, error));
        if (workload->count > before && call->timed > 1)
            workload->calls[before].ms = each_ms(call);
        for (size_t v = 0; exact && v < call->placement_count && exact->count < SP_WORKLOAD_MAX;
             v++)
            SP_TRY(sp_workload_add(exact, &call->placements[v], 1, error));
    }
    return SP_OK;
}

void sp_recording_free(sp_recording *recording) {
    sp_index_free(&recording->index);
    free(recording->calls);
    *recording = (sp_recording){0};
}
