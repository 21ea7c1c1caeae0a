/* What a thread holds while it makes a call, and how threads share the rest without a lock. */
#ifndef SP_RUNTIME_THREADS_H
#define SP_RUNTIME_THREADS_H

#include "runtime/libraries.h"

typedef struct sp_thread {
    const struct sp_lane *lane;
    /* While this is above 0, the CLBlast calls on this thread are our own. */
    int nested_calls;
    /* Above 0 while `run` or `record` has a call of the program in hand. */
    int watched_calls;
    /* A call has been passed to CLBlast, which has not begun it. So the next that we see is the
     * same call, on its way from the C interface to the C++ one. */
    bool forwarding;
    bool asked;        /* CLBlast has asked for the id */
    bool unbuilt;      /* a program did not build */
    bool fills_cache;  /* the program is in CLBlastFillCache, where compiling may take long */
    uint64_t building; /* the hash of the source that it is compiling */
} sp_thread;

/* One call on its way through runtime/dispatch.h. */
typedef struct sp_dispatch {
    int status;
    struct sp_runner *runner;
    const sp_call_arguments *arguments;
    int variant;     /* the index in the table of the one that CLBlast is running, or -1 */
    uint64_t failed; /* the bit set of those that have failed on this call */
    struct sp_loan *loan;
    sp_thread before;
} sp_dispatch;

/* Puts an item at the head of a list that only grows, and that threads read without a lock. */
#define SP_PUSH(head, item)                                                                        \
    while (!__atomic_compare_exchange_n(head, &(item)->next, item, true, __ATOMIC_RELEASE,         \
                                        __ATOMIC_RELAXED))                                         \
    continue
#define SP_READ(shared) __atomic_load_n(&(shared), __ATOMIC_ACQUIRE)
#define SP_WRITE(shared, value) __atomic_store_n(&(shared), value, __ATOMIC_RELEASE)

#endif
