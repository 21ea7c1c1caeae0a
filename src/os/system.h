/* The machine, this process, and its terminal. */
#ifndef SP_OS_SYSTEM_H
#define SP_OS_SYSTEM_H

#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* A program of ours calls this first. Its arguments and its output are then UTF-8. */
void sp_os_start(int *argc, char ***argv);
/* The value is UTF-8, and NULL if the variable is not set. Setting it to NULL removes it. */
const char *sp_os_variable(const char *name);
void sp_os_set_variable(const char *name, const char *value);
bool sp_os_own_executable(char path[PATH_MAX]);
long sp_os_process_id(void);

/* The system's name, its release and the processor's architecture. */
void sp_os_describe(char *text, size_t size);
unsigned sp_os_cores(void);
bool sp_os_may_use_all_cores(void); /* false if the process is confined to some of them */
uint64_t sp_os_memory_bytes(void);  /* 0 if that is not known */
/* A clock that goes on while the machine sleeps. */
double sp_os_waking_ms(void);

bool sp_os_is_terminal(FILE *stream);
unsigned sp_os_terminal_width(void); /* of standard error; 0 if it is not known */
/* Ctrl-C and a request to end then call the handler, at any moment and maybe on another thread. */
void sp_os_catch_interrupts(void (*handler)(int));
/* Likewise when the process goes on after it was stopped. */
void sp_os_catch_resumes(void (*handler)(int));

/* The thread takes none of the program's signals. */
bool sp_os_start_thread(pthread_t *thread, void *(*run)(void *), void *context);
/* Does the work on this thread, and on a stack of megabytes where the system can change stacks. */
void sp_os_with_large_stack(void (*work)(void *), void *context);
/* Has the function called in the child after a fork. */
void sp_os_after_fork(void (*function)(void));

/* Code that runs inside other programs reads and writes numbers as C does, whatever their locale.
 * Entering switches this thread alone, and gives what leaving needs. In between, a callback of the
 * program can be given its own locale: switch to that value, and then to what switching gave. */
void *sp_os_locale_enter(void);
void *sp_os_locale_switch(void *locale);
void sp_os_locale_leave(void *before);

#endif
