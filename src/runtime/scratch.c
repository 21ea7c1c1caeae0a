#include "runtime/scratch.h"

enum {
    SP_LOANS = 32,
    SP_LOANED_MOST = 40 << 20, /* bytes, before one more loan */
    SP_KEPT_MOST = 32 << 20,
    SP_KEPT_LEAST = 64 << 10,
    SP_JOINED_MOST = 4 << 20 /* smaller loans on one in-order queue share an entry */
};

static sp_loan sp_loans[SP_LOANS];
static size_t sp_loaned;

static bool sp_loan_seize(sp_loan *loan) {
    return !__atomic_test_and_set(&loan->taken, __ATOMIC_ACQUIRE);
}

static void sp_loan_leave(sp_loan *loan) {
    __atomic_clear(&loan->taken, __ATOMIC_RELEASE);
}

static bool sp_loan_is_over(const sp_loan *loan) {
    cl_int state = CL_COMPLETE;
    if (loan->event)
        SP_LOADED(clGetEventInfo)
    (loan->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state <= CL_COMPLETE;
}

static bool sp_loan_precedes(const sp_loan *loan, const sp_queue *queue) {
    return queue->in_order && loan->queue.id == queue->id && loan->queue.context == queue->context;
}

SP_LINKAGE void sp_loan_drop_buffer(sp_loan *loan) {
    if (loan->buffer)
        SP_LOADED(clReleaseMemObject)(loan->buffer);
    loan->buffer = NULL;
    loan->kept = false;
}

static void sp_loan_set_event(sp_loan *loan, cl_event event) {
    if (loan->event)
        SP_LOADED(clReleaseEvent)(loan->event);
    loan->event = event;
}

static void sp_loan_end(sp_loan *loan) {
    sp_loan_drop_buffer(loan);
    sp_loan_set_event(loan, NULL);
    __atomic_fetch_sub(&sp_loaned, loan->size, __ATOMIC_RELAXED);
    loan->size = 0;
}

static sp_loan *sp_loan_reuse(const sp_queue *queue, size_t bytes) {
    for (sp_loan *loan = sp_loans; loan < sp_loans + SP_LOANS; loan++) {
        if (!sp_loan_seize(loan))
            continue;
        bool next = loan->kept && sp_loan_precedes(loan, queue);
        if (loan->kept && loan->size >= bytes && loan->queue.context == queue->context &&
            (next || sp_loan_is_over(loan)))
            return loan;
        /* A larger buffer is about to take its place. */
        if (next)
            sp_loan_drop_buffer(loan);
        sp_loan_leave(loan);
    }
    return NULL;
}

/* Ends the loans that are over, and returns an entry for a new one. Buffers that are kept go only
 * with `all`. */
static sp_loan *sp_loan_find(const sp_queue *queue, bool joins, bool all) {
    sp_loan *found = NULL;
    for (sp_loan *loan = sp_loans; loan < sp_loans + SP_LOANS; loan++) {
        if (!sp_loan_seize(loan))
            continue;
        if ((all || !loan->kept) && sp_loan_is_over(loan))
            sp_loan_end(loan);
        if (!found && (!loan->size || (joins && !loan->kept && loan->size < SP_JOINED_MOST &&
                                       sp_loan_precedes(loan, queue))))
            found = loan;
        else
            sp_loan_leave(loan);
    }
    return found;
}

SP_LINKAGE sp_loan *sp_loan_take(const sp_queue *queue, size_t bytes, const void *data,
                                 size_t stock_bytes, bool keeps) {
    keeps = keeps && !data && bytes <= SP_KEPT_MOST;
    sp_loan *loan = keeps ? sp_loan_reuse(queue, bytes) : NULL;
    if (loan) {
        loan->queue = *queue;
        return loan;
    }
    size_t size = SP_KEPT_LEAST;
    while (keeps && size < bytes)
        size *= 2;
    size = keeps ? size : bytes;
    size_t counted = keeps ? size : size > stock_bytes ? size - stock_bytes : 0;
    for (int all = 0; all < 2 && !loan; all++) {
        loan = sp_loan_find(queue, !keeps, all);
        if (loan && counted && __atomic_load_n(&sp_loaned, __ATOMIC_RELAXED) > SP_LOANED_MOST) {
            sp_loan_leave(loan);
            loan = NULL;
        }
    }
    if (!loan)
        return NULL;
    loan->buffer = SP_LOADED(clCreateBuffer)(
        queue->context, CL_MEM_READ_WRITE | (data ? (cl_mem_flags)CL_MEM_COPY_HOST_PTR : 0), size,
        (void *)data, NULL);
    if (!loan->buffer) {
        sp_loan_leave(loan);
        return NULL;
    }
    loan->queue = *queue;
    loan->kept = keeps;
    loan->size += counted;
    __atomic_fetch_add(&sp_loaned, counted, __ATOMIC_RELAXED);
    return loan;
}

SP_LINKAGE void sp_loan_return(sp_loan *loan, cl_event event) {
    if (event)
        SP_LOADED(clRetainEvent)(event);
    else if (loan->size)
        SP_LOADED(clEnqueueMarkerWithWaitList)(loan->queue.id, 0, NULL, &event);
    sp_loan_set_event(loan, event);
    if (!event || !loan->size)
        sp_loan_end(loan);
    else if (!loan->kept)
        sp_loan_drop_buffer(loan);
    sp_loan_leave(loan);
}

SP_LINKAGE void sp_loans_clear(void) {
    for (sp_loan *loan = sp_loans; loan < sp_loans + SP_LOANS; loan++) {
        if (!sp_loan_seize(loan))
            continue;
        sp_loan_end(loan);
        sp_loan_leave(loan);
    }
}
