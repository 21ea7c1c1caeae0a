/* Another thread would do too, but could deadlock with a caller that holds the loader's lock. Only
 * glibc can switch stacks. */
#include "os/system.h"

#include <stdlib.h>

#ifdef __GLIBC__
#include <ucontext.h>

enum { STACK_BYTES = 2 << 20 };

static _Thread_local void (*due_work)(void *);
static _Thread_local void *due_context;

static void do_work(void) {
    due_work(due_context);
}

static size_t own_stack_bytes(void) {
    pthread_attr_t attributes;
    size_t bytes = STACK_BYTES;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstacksize(&attributes, &bytes);
        pthread_attr_destroy(&attributes);
    }
    return bytes;
}

void sp_os_with_large_stack(void (*work)(void *), void *context) {
    struct {
        ucontext_t caller, callee;
        char stack[STACK_BYTES];
    } *room = own_stack_bytes() < STACK_BYTES ? malloc(sizeof *room) : NULL;
    if (!room) {
        work(context);
        return;
    }
    due_work = work;
    due_context = context;
    getcontext(&room->callee);
    room->callee.uc_stack = (stack_t){.ss_sp = room->stack, .ss_size = STACK_BYTES};
    room->callee.uc_link = &room->caller;
    makecontext(&room->callee, do_work, 0);
    swapcontext(&room->caller, &room->callee);
    free(room);
}
#else
void sp_os_with_large_stack(void (*work)(void *), void *context) {
    work(context);
}
#endif
