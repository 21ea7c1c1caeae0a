#include "os/system.h"

#include "os/posix/posix.h"

#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/utsname.h>
#include <unistd.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

char *sp_posix_first_argument;

void sp_os_start(int *argc, char ***argv) {
    (void)argc;
    sp_posix_first_argument = **argv;
}

const char *sp_os_variable(const char *name) {
    return getenv(name);
}

void sp_os_set_variable(const char *name, const char *value) {
    if (value)
        setenv(name, value, 1);
    else
        unsetenv(name);
}

bool sp_os_own_executable(char path[PATH_MAX]) {
    char self[PATH_MAX];
    return realpath(sp_posix_self(self), path) != NULL;
}

long sp_os_process_id(void) {
    return getpid();
}

void sp_os_describe(char *text, size_t size) {
    struct utsname system = {0};
    uname(&system);
    snprintf(text, size, "%s %s %s", system.sysname, system.release, system.machine);
}

unsigned sp_os_cores(void) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 0 ? (unsigned)cores : 1;
}

uint64_t sp_os_memory_bytes(void) {
    long pages = sysconf(_SC_PHYS_PAGES);
    return pages > 0 ? (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
}

bool sp_os_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

unsigned sp_os_terminal_width(void) {
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    return window.ws_col;
}

static void catch_signal(int number, void (*handler)(int)) {
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

void sp_os_catch_interrupts(void (*handler)(int)) {
    catch_signal(SIGINT, handler);
    catch_signal(SIGTERM, handler);
}

void sp_os_catch_resumes(void (*handler)(int)) {
    catch_signal(SIGCONT, handler);
}

bool sp_os_start_thread(pthread_t *thread, void *(*run)(void *), void *context) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(thread, NULL, run, context) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

void sp_os_after_fork(void (*function)(void)) {
    pthread_atfork(NULL, NULL, function);
}

void *sp_os_locale_enter(void) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : NULL;
}

void *sp_os_locale_switch(void *locale) {
    return uselocale(locale);
}

void sp_os_locale_leave(void *before) {
    if (before)
        freelocale(uselocale(before));
}
