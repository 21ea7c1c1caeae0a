/* The memory that calls borrow.
 *
 * OpenCL keeps a buffer until the commands that use it have run. So a program that queues many
 * calls holds a temporary buffer for each, however early it was released. A loan therefore lasts
 * until the event of its call is complete, and all loans together have a bound. A call past that
 * bound gets none, and takes a path that needs none. Nothing waits.
 *
 * A small buffer is kept. The next call on an in-order queue can use it at once, since that call
 * runs after the last. Any other queue of the context can use it once that event is complete. */
#ifndef SP_RUNTIME_SCRATCH_H
#define SP_RUNTIME_SCRATCH_H

#include "runtime/libraries.h"

typedef struct sp_queue {
    cl_command_queue id;
    cl_context context;
    cl_device_id device;
    bool in_order;
} sp_queue;

typedef struct sp_loan {
    bool taken; /* by a thread, which alone may touch the rest */
    bool kept;
    sp_queue queue;
    cl_mem buffer;
    size_t size; /* the bytes that count towards the bound */
    cl_event event;
} sp_loan;

/* As the launcher's `borrow`, for a buffer that is to be kept if `keeps` is set. Returns NULL if
 * the buffer cannot be had. */
SP_LINKAGE sp_loan *sp_loan_take(const sp_queue *queue, size_t bytes, const void *data,
                                 size_t stock_bytes, bool keeps);
/* Releases the buffer, whose bytes still count. */
SP_LINKAGE void sp_loan_drop_buffer(sp_loan *loan);
/* Ends the call. Without its event, the loan lasts until all that is on the queue has run. */
SP_LINKAGE void sp_loan_return(sp_loan *loan, cl_event event);
SP_LINKAGE void sp_loans_clear(void);

#endif
