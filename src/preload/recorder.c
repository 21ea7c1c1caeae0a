/* Each process counts its calls in a mapped file, so that they survive however it ends. */
#include "base/text.h"
#include "model/workload.h"
#include "preload/environment.h"
#include "preload/preload.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static struct {
    pthread_mutex_t lock;
    char folder[PATH_MAX], path[PATH_MAX];
    sp_call *calls;
    size_t capacity;
    sp_index index;
} recorder = {.lock = PTHREAD_MUTEX_INITIALIZER,
              .index = {.item_size = sizeof(sp_call), .key_size = sizeof(sp_problem)}};

/* A child must not count in its parent's file. */
static void start_again(void) {
    pthread_mutex_init(&recorder.lock, NULL);
    recorder.calls = NULL;
    recorder.capacity = recorder.index.capacity = recorder.index.count = 0;
}

__attribute__((constructor)) static void start(void) {
    const char *folder = getenv(SP_ENV_RECORD);
    if (!folder)
        return;
    sp_text_copy(recorder.folder, PATH_MAX, folder);
    pthread_atfork(NULL, NULL, start_again);
}

bool preload_is_recording(void) {
    return *recorder.folder;
}

void preload_mark_seen(void) {
    const char *folder = getenv(SP_ENV_SEEN);
    char path[PATH_MAX];
    int file = folder && sp_text_format(path, sizeof path, "%s/" SP_SEEN_FILE, folder)
                   ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600)
                   : -1;
    if (file >= 0)
        close(file);
}

/* The file is opened anew each time: the program may close descriptors that it does not know. */
static bool grow(void) {
    size_t capacity = recorder.capacity ? 2 * recorder.capacity : 256,
           bytes = capacity * sizeof(sp_call);
    if (!recorder.calls)
        sp_text_format(recorder.path, PATH_MAX, "%s/" SP_CALLS_FILE "XXXXXX", recorder.folder);
    int file = recorder.calls ? open(recorder.path, O_RDWR | O_CLOEXEC)
                              : mkostemp(recorder.path, O_CLOEXEC);
    if (file < 0)
        return false;
    void *mapped = posix_fallocate(file, 0, (off_t)bytes) == 0
                       ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    close(file);
    if (mapped == MAP_FAILED)
        return false;
    if (recorder.calls)
        munmap(recorder.calls, recorder.capacity * sizeof(sp_call));
    recorder.calls = mapped;
    recorder.capacity = capacity;
    return true;
}

void preload_record(const sp_problem *problem) {
    pthread_mutex_lock(&recorder.lock);
    size_t at = sp_index_find(&recorder.index, recorder.calls, problem),
           count = recorder.index.count;
    if (at == SP_ABSENT && count < SP_WORKLOAD_MAX && (count < recorder.capacity || grow())) {
        recorder.calls[count].problem = *problem;
        if (sp_index_add(&recorder.index, recorder.calls))
            at = count;
    }
    if (at != SP_ABSENT)
        recorder.calls[at].count++;
    else
        preload_warn(
            "some calls are not recorded: %s is full, or there are more than %d distinct ones",
            recorder.folder, SP_WORKLOAD_MAX);
    pthread_mutex_unlock(&recorder.lock);
}
