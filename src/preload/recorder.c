/* Counting and timing the program's calls for `record`. Each process keeps them in a mapped file,
 * so that they survive however it ends.
 *
 * A call only enqueues its kernels, and waiting for them would change how the program runs. So a
 * call is timed by a marker before it and one after it, whose callbacks read the clock. That costs
 * tens of microseconds, and so of the short calls only some are timed. */
#include "base/clock.h"
#include "base/text.h"
#include "os/file.h"
#include "os/system.h"
#include "preload/environment.h"
#include "preload/preload.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ALWAYS_TIMED = 3 };
/* After those, one call of a kind is timed in this much of their time. */
static const double TIMED_EVERY_MS = 5;

static struct {
    pthread_mutex_t lock;
    char folder[PATH_MAX], path[PATH_MAX];
    sp_recorded *calls;
    size_t capacity;
    sp_index index;
} recorder = {
    .lock = PTHREAD_MUTEX_INITIALIZER,
    .index = {.item_size = sizeof(sp_recorded), .key_size = sizeof(struct sp_recorded_key)}};

/* The two callbacks share it, and the later one frees it. */
typedef struct preload_stopwatch {
    size_t at;
    atomic_int waiting;
    const void *clblast;
    double entered_ms, earliest_ms, started_ms, ended_ms;
    bool failed;
} stopwatch;

_Thread_local bool preload_compiled;

/* A child must not count in its parent's file. */
static void start_again(void) {
    pthread_mutex_init(&recorder.lock, NULL);
    recorder.calls = NULL;
    recorder.capacity = recorder.index.capacity = recorder.index.count = 0;
}

__attribute__((constructor)) static void start(void) {
    const char *folder = sp_os_variable(SP_ENV_RECORD);
    if (!folder)
        return;
    sp_text_copy(recorder.folder, PATH_MAX, folder);
    sp_os_after_fork(start_again);
}

bool preload_is_recording(void) {
    return *recorder.folder;
}

bool preload_applies(void) {
    return !preload_is_recording() || sp_os_variable(SP_ENV_DB);
}

static bool give_up(int cause) {
    if (cause != ENOENT)
        preload_mark_loss();
    if (cause == ENOENT)
        preload_warn("calls of process %ld are not recorded, because 'record' has ended; make the "
                     "recorded program wait for it",
                     sp_os_process_id());
    else
        preload_warn("some calls are not recorded: cannot write in %s: %s", recorder.folder,
                     strerror(cause));
    return false;
}

/* A process that replaced another has its id, and needs another name. */
static bool create_file(void) {
    for (unsigned number = 0;; number++) {
        sp_text_format(recorder.path, PATH_MAX, "%s/" SP_CALLS_FILE "%ld-%u", recorder.folder,
                       sp_os_process_id(), number);
        FILE *file = sp_os_open(recorder.path, SP_OS_CREATE_NEW);
        if (file || errno != EEXIST)
            return file && fclose(file) == 0;
    }
}

static bool grow(void) {
    size_t capacity = recorder.capacity ? 2 * recorder.capacity : 256;
    void *mapped = recorder.calls || create_file()
                       ? sp_os_map(recorder.path, capacity * sizeof(sp_recorded))
                       : NULL;
    if (!mapped)
        return give_up(errno);
    if (recorder.calls)
        sp_os_unmap(recorder.calls, recorder.capacity * sizeof(sp_recorded));
    recorder.calls = mapped;
    recorder.capacity = capacity;
    return true;
}

/* With the lock held. */
static size_t find_or_add(const struct sp_recorded_key *key) {
    size_t at = sp_index_find(&recorder.index, recorder.calls, key), count = recorder.index.count;
    if (at != SP_ABSENT)
        return at;
    if (count == SP_WORKLOAD_MAX)
        preload_warn("some calls are not recorded: there are more than %d distinct ones",
                     SP_WORKLOAD_MAX);
    if (count == SP_WORKLOAD_MAX || (count == recorder.capacity && !grow()))
        return SP_ABSENT;
    recorder.calls[count].key = *key;
    return sp_index_add(&recorder.index, recorder.calls) || give_up(ENOMEM) ? count : SP_ABSENT;
}

/* Until a time is known, the calls may all be waiting in the queue. */
static bool is_due(const sp_recorded *call) {
    if (call->count < ALWAYS_TIMED)
        return true;
    if (call->timed < 2)
        return (call->count & (call->count - 1)) == 0;
    double each_ms = fmax(sp_recorded_ms(call) / (double)call->count, 1e-3);
    return call->count % (uint64_t)ceil(TIMED_EVERY_MS / each_ms) == 0;
}

static void let_go(stopwatch *watch) {
    if (--watch->waiting > 0)
        return;
    double ms = fmax(watch->ended_ms - fmax(watch->started_ms, watch->earliest_ms), 0);
    pthread_mutex_lock(&recorder.lock);
    if (!watch->failed && watch->started_ms > 0 && watch->ended_ms > 0) {
        sp_recorded *call = &recorder.calls[watch->at];
        *(call->timed++ ? &call->later_ms : &call->first_ms) += ms;
    }
    pthread_mutex_unlock(&recorder.lock);
    free(watch);
}

static void CL_CALLBACK on_start(cl_event event, cl_int status, void *watch) {
    (void)event;
    ((stopwatch *)watch)->started_ms = status == CL_COMPLETE ? sp_clock_ms() : 0;
    let_go(watch);
}

static void CL_CALLBACK on_end(cl_event event, cl_int status, void *watch) {
    (void)event;
    ((stopwatch *)watch)->ended_ms = status == CL_COMPLETE ? sp_clock_ms() : 0;
    let_go(watch);
}

#define BOUND(function, known)                                                                     \
    (__extension__(__typeof__(function) *) sp_os_bind(known, #function, watch->clblast))

/* Has the callback called when the queue has done all that it holds now. Rusticl signals all events
 * between two flushes together, so each marker must end such a batch. */
static void mark(stopwatch *watch, cl_command_queue queue,
                 void(CL_CALLBACK *callback)(cl_event, cl_int, void *)) {
    static sp_os_bindings known[4];
    __typeof__(clEnqueueMarkerWithWaitList) *enqueue = BOUND(clEnqueueMarkerWithWaitList, known);
    __typeof__(clSetEventCallback) *set = BOUND(clSetEventCallback, &known[1]);
    __typeof__(clReleaseEvent) *release = BOUND(clReleaseEvent, &known[2]);
    __typeof__(clFlush) *flush = BOUND(clFlush, &known[3]);
    cl_event marker = NULL;
    if (!enqueue || !set || !release || enqueue(queue, 0, NULL, &marker) != CL_SUCCESS ||
        set(marker, CL_COMPLETE, callback, watch) != CL_SUCCESS)
        let_go(watch);
    if (marker && flush)
        flush(queue);
    if (marker)
        release(marker);
}

void preload_record_start(sp_hooked_call *call, const void *clblast, const sp_device_info *device) {
    const sp_call_arguments *given = &call->given;
    cl_command_queue *queue = given->gemm.queue;
    if (given->answer || !queue || !*queue)
        return;
    /* A call whose sizes no problem can hold is known by its routine alone. */
    struct sp_recorded_key key = {.problem = {given->routine, .precision = given->gemm.precision},
                                  .likeness = SP_UNLIKE};
    if (sp_call_exact(given, &call->exact))
        key = (struct sp_recorded_key){.problem = sp_problem_kind(&call->exact),
                                       .likeness = given->likeness};
    sp_text_copy(key.routine, sizeof key.routine,
                 given->likeness == SP_SAME ? sp_routine_names[given->routine] : call->name);
    if (device)
        sp_recorded_name_device(&key, device);
    int saved_errno = errno;
    pthread_mutex_lock(&recorder.lock);
    call->at = find_or_add(&key);
    call->recorded = call->at != SP_ABSENT;
    bool timed = call->recorded && is_due(&recorder.calls[call->at]);
    pthread_mutex_unlock(&recorder.lock);
    preload_compiled = false;
    if (timed && (call->watch = malloc(sizeof *call->watch))) {
        *call->watch = (stopwatch){call->at, 2, clblast, .entered_ms = sp_clock_ms()};
        mark(call->watch, *queue, on_start);
    }
    errno = saved_errno;
}

void preload_record_build(double ms) {
    pthread_mutex_lock(&recorder.lock);
    size_t at = find_or_add(&(struct sp_recorded_key){.routine = "clBuildProgram"});
    if (at != SP_ABSENT)
        recorder.calls[at].compile_ms += ms;
    pthread_mutex_unlock(&recorder.lock);
}

static void keep_placement(sp_recorded *call, const sp_problem *exact) {
    for (size_t i = 0; i < call->placement_count; i++)
        if (memcmp(&call->placements[i], exact, sizeof *exact) == 0)
            return;
    call->placements[call->placement_count++] = *exact;
}

/* A call with valid arguments that failed is kept, since other parameters may make it work. */
void preload_record_end(sp_hooked_call *call) {
    int status = call->dispatch.status;
    bool succeeded = status == CLBlastSuccess,
         failed = sp_blames_variant(status) && status != CLBlastNoHalfPrecision &&
                  status != CLBlastNoDoublePrecision && status != CLBlastInvalidMemObject;
    stopwatch *watch = call->watch;
    if (watch && preload_compiled)
        watch->earliest_ms = sp_clock_ms();
    pthread_mutex_lock(&recorder.lock);
    sp_recorded *entry = &recorder.calls[call->at];
    entry->count += succeeded || failed;
    entry->failed += failed;
    entry->refused += !succeeded && !failed;
    entry->status = failed || (!succeeded && !entry->failed) ? status : entry->status;
    if ((succeeded || failed) && entry->placement_count < SP_PLACEMENTS_KEPT)
        keep_placement(entry, &call->exact);
    if (watch && preload_compiled)
        entry->compile_ms += watch->earliest_ms - watch->entered_ms;
    pthread_mutex_unlock(&recorder.lock);
    if (!watch)
        return;
    watch->failed = !succeeded;
    if (succeeded)
        mark(watch, *call->given.gemm.queue, on_end);
    else
        let_go(watch);
}
