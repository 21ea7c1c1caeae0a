/* What the library tells `run` and `record`: that a call was seen, that the program is ending, and
 * the calls. Each process counts those in a mapped file, so that they survive however it ends. */
#include "base/text.h"
#include "model/workload.h"
#include "preload/environment.h"
#include "preload/preload.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct {
    pthread_mutex_t lock;
    char folder[PATH_MAX], path[PATH_MAX];
    sp_call *calls;
    size_t capacity;
    sp_index index;
} recorder = {.lock = PTHREAD_MUTEX_INITIALIZER,
              .index = {.item_size = sizeof(sp_call), .key_size = sizeof(sp_problem)}};

static struct {
    pid_t process;
    char pipe[PATH_MAX];
    void (*real_exit)(int);
} ending;

/* ASan calls this before it has started, so it must not be instrumented. */
// NOLINTBEGIN(bugprone-reserved-identifier)
HOOK const char *__asan_default_options(void);
__attribute__((no_sanitize_address)) const char *__asan_default_options(void) {
    return SP_ASAN_OPTIONS;
}
// NOLINTEND(bugprone-reserved-identifier)

__attribute__((constructor)) static void prepare_ending(void) {
    const char *folder = getenv(SP_ENV_SEEN);
    ending.real_exit = __extension__(void (*)(int)) dlsym(RTLD_NEXT, "_exit");
    if (folder &&
        sp_text_format(ending.pipe, PATH_MAX, "%s/" SP_ENDING_PIPE "%ld", folder, (long)getpid()))
        ending.process = getpid();
}

/* Lets the watcher of `run` speak before whoever waits for the program goes on. This may run in a
 * signal handler. */
__attribute__((destructor)) static void announce_ending(void) {
    enum { PATIENCE_MS = 2000 };
    int pipe =
        getpid() == ending.process ? open(ending.pipe, O_WRONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    if (pipe < 0)
        return;
    if (write(pipe, "", 1) == 1)
        poll(&(struct pollfd){.fd = pipe}, 1, PATIENCE_MS);
    close(pipe);
}

/* Shells end in this way, which runs no destructor. */
HOOK void _exit(int status) {
    announce_ending();
    if (ending.real_exit)
        ending.real_exit(status);
    for (;;)
        syscall(SYS_exit_group, status);
}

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

static bool give_up(int cause) {
    if (cause == ENOENT)
        preload_warn("calls of process %ld are not recorded, because 'record' has ended; make the "
                     "recorded program wait for it",
                     (long)getpid());
    else
        preload_warn("some calls are not recorded: cannot write in %s: %s", recorder.folder,
                     strerror(cause));
    return false;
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
        return give_up(errno);
    int cause = posix_fallocate(file, 0, (off_t)bytes);
    void *mapped =
        cause ? MAP_FAILED : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapped == MAP_FAILED)
        give_up(cause ? cause : errno);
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
        else
            give_up(ENOMEM);
    }
    if (at != SP_ABSENT)
        recorder.calls[at].count++;
    else if (count == SP_WORKLOAD_MAX)
        preload_warn("some calls are not recorded: there are more than %d distinct ones",
                     SP_WORKLOAD_MAX);
    pthread_mutex_unlock(&recorder.lock);
}
