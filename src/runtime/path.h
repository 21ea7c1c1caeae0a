/* A path is a way to compute a call. It is one file of runtime/paths, and one row of
 * runtime/paths/list.h. It says for itself which calls it can take, what its time depends on, and
 * how it makes a call. Nothing else in the runtime or the tuner needs to know it. */
#ifndef SP_RUNTIME_PATH_H
#define SP_RUNTIME_PATH_H

#include "runtime/arguments.h"
#include "runtime/table.h"

/* What only a running program knows of a call. Zeros restrict nothing. */
typedef struct sp_call_limits {
    const sp_stock *stock;
    uint64_t refused; /* the bit set of the variants that cannot be used */
    bool has_scratch; /* the caller has brought the temporary buffer */
    size_t scratch_bytes;
    bool write_only; /* the kernels may not read C */
    bool huge;       /* an operand ends past the reach of a 32-bit index */
} sp_call_limits;

/* Why a variant is not valid for a call. */
typedef enum sp_obstacle {
    SP_NO_OBSTACLE,
    SP_UNSUITED,
    SP_LEFT_TO_STOCK,
    SP_UNKNOWN_TILES,
    SP_KNOWN_FAULT,
    SP_FAILED_BEFORE,
    SP_NO_ROOM,
    SP_CANNOT_LAUNCH,
    SP_READS_OUTPUT
} sp_obstacle;

/* A call that is being made. CLBlast would accept it, and its output overlaps nothing. */
typedef struct sp_live_call {
    const sp_call_arguments *given;
    sp_call_shape shape;
    sp_view views[SP_OPERANDS];
    sp_call_limits limits;
} sp_live_call;

/* An argument without a value is local memory. */
typedef struct sp_kernel_argument {
    size_t size; /* 0 after the last */
    const void *value;
} sp_kernel_argument;

/* One launch of a kernel of ours. The first `defined` of the path's parameters are macros in its
 * source, and so are PRECISION and its NAME. */
enum { SP_KERNEL_ARGUMENTS = 8 };
typedef struct sp_kernel_call {
    const char *const *source; /* its pieces, up to a NULL */
    const char *name;
    unsigned defined;
    size_t groups[3], group[3]; /* the work-groups, and the work-items of one */
    bool writes_output;
    sp_kernel_argument arguments[SP_KERNEL_ARGUMENTS];
} sp_kernel_call;

static inline sp_kernel_call sp_kernel_named(const char *name, const char *const *source,
                                             unsigned defined) {
    sp_kernel_call call = {source, name, defined, {1, 1, 1}, {1, 1, 1}, true, {{0, NULL}}};
    return call;
}

/* The status of a call whose buffer could not be had. It is none of CLBlast's. */
enum { SP_NO_LOAN = -3000 };

/* The launcher is a path's only way to the device. Its steps run in the order in which they are
 * asked for, on any kind of queue, and the call's event is that of the last. After a step has
 * failed, the later ones do nothing. So a path need not test for errors. */
typedef struct sp_launcher sp_launcher;
struct sp_launcher {
    /* Lends a buffer of so many bytes for the length of the call, with a copy of `data` unless that
     * is NULL. Stock CLBlast would have allocated `stock_bytes` for the call. If the buffer cannot
     * be had, the call goes to another variant. A call can borrow once, before its first step. */
    sp_buffer (*borrow)(sp_launcher *launcher, size_t bytes, const void *data, size_t stock_bytes);
    /* Calls CLBlast with the variant's parameters. The launcher fills in the queue and event. */
    void (*clblast)(sp_launcher *launcher, const sp_call_arguments *call);
    /* Makes an inner call, which is dispatched like any other. */
    void (*inner)(sp_launcher *launcher, const sp_call_arguments *call);
    void (*launch)(sp_launcher *launcher, const sp_kernel_call *call);
    /* Sets a matrix to zero. */
    void (*clear)(sp_launcher *launcher, const sp_view *matrix);
    int status;
    bool changed; /* a step has overwritten something that the call reads */
};

/* What became of a call. With SP_FORWARDED, the program's own call is to go on to CLBlast, with the
 * variant's parameters. Any buffer that was borrowed then only stands for one that CLBlast will
 * allocate. */
typedef enum sp_made {
    SP_DONE,
    SP_FORWARDED,
    SP_FAILED_UNTOUCHED,
    SP_FAILED_AFTER_WRITING
} sp_made;

static inline sp_made sp_made_by(const sp_launcher *launcher) {
    return !launcher->status   ? SP_DONE
           : launcher->changed ? SP_FAILED_AFTER_WRITING
                               : SP_FAILED_UNTOUCHED;
}

/* A parameter of a path, with the values that tuning may give it. One that has none is a parameter
 * of CLBlast's kernels, which the path only reads for its cost. A path may have one form for CPUs
 * and another for GPUs. A parameter is then 0 in the form that lacks it, and that is its first
 * choice. */
enum { SP_CHOICES = 21, SP_ANY_VALUE };
typedef struct sp_path_parameter {
    const char *name;
    unsigned count; /* of its choices, or SP_ANY_VALUE */
    uint32_t choices[SP_CHOICES];
} sp_path_parameter;

/* What a path knows of the device when it chooses its starts. */
typedef struct sp_processor {
    bool is_cpu;
    uint32_t precision, cores;
    sp_resources offers;
    uint32_t vector_bytes; /* 16, 32 or 64 */
} sp_processor;

typedef struct sp_path_kind {
    const char *name;  /* its key in the store, the database and --json */
    uint64_t routines; /* that it can compute */
    int uses;          /* one of CLBlast's paths, SP_BY_THRESHOLD or SP_OUR_KERNELS */
    const sp_path_parameter *parameters; /* up to one without a name */
    /* Fills in the values of the variants that tuning starts from, and returns false after the
     * last. They begin as each parameter's first choice, and end as its nearest. NULL gives that
     * one variant. */
    bool (*start)(const sp_processor *device, unsigned index, uint32_t *values);
    /* The calls on which its parameters are searched, up to one with m = 0. A CPU keeps only the
     * fastest variant. With NULL there is no search, and every start is kept. */
    const sp_call_key *typical;
    /* May be NULL. */
    sp_obstacle (*obstacle)(const sp_variant *variant, const sp_call_shape *call,
                            const sp_call_limits *limits);
    /* Fills in up to SP_PATH_TERMS counts of the things that take time, and may call sp_wave_terms.
     * They begin as zeros. */
    void (*terms)(const sp_variant *variant, const sp_call_shape *call, double *terms);
    /* Gives small calls that together launch all of its kernels, and returns false after the last.
     * The key begins as the routine's call of odd sizes. They are verified, and compiled ahead. */
    bool (*example)(unsigned index, sp_call_key *key);
    sp_made (*run)(const sp_variant *variant, const sp_live_call *call, sp_launcher *launcher);
} sp_path_kind;

/* A size rounded up to whole tiles. */
SP_SMALL static inline double sp_padded(uint32_t size, uint64_t tile) {
    uint64_t tiles = tile ? (size + tile - 1) / tile : 0;
    return tile ? (double)(tiles * tile) : size;
}

/* Of so many elements, those that a cache of a few megabytes does not hold. */
static inline double sp_beyond_caches(double elements) {
    return elements > 5e5 ? elements - 5e5 : 0;
}

/* Notes that a call's main launch has so many work-groups, and that each runs for so long in any
 * unit. A GPU's cores take them in waves, and a wave that is half empty lasts as long as a full
 * one. */
static inline void sp_wave_terms(double groups, double length, double *terms) {
    terms[SP_GROUPS_TERM] = groups;
    terms[SP_WAVES_TERM] = length;
}

/* Whether a matrix of a product is stored by rows once it has been transposed. */
static inline bool sp_by_rows(const sp_call_key *key, uint32_t transpose) {
    return (key->layout == SP_ROW_MAJOR) == (transpose == SP_PLAIN);
}

/* The arguments of C = alpha A B + beta C, with the scalars of `call`. BLAS conjugates only a
 * matrix that it transposes, so a conjugated one must lie the other way than C. */
SP_SMALL static inline sp_call_arguments sp_gemm_of(const sp_live_call *call, sp_view a, sp_view b,
                                                    sp_view c) {
    const sp_view *views[SP_OPERANDS] = {&a, &b, &c};
    sp_call_arguments x;
    memset(&x, 0, sizeof x);
    sp_gemm_matrix *matrices[SP_OPERANDS] = {&x.gemm.a, &x.gemm.b, &x.gemm.c};
    for (int i = 0; i < SP_OPERANDS; i++) {
        matrices[i]->buffer = views[i]->buffer;
        matrices[i]->offset = views[i]->offset;
        matrices[i]->ld = views[i]->ld;
    }
    x.batch = 1;
    x.gemm.precision = call->shape.precision;
    x.gemm.layout = SP_LAYOUTS + !c.by_rows;
    x.gemm.transa = SP_TRANSPOSES + (a.by_rows != c.by_rows) + a.conjugated;
    x.gemm.transb = SP_TRANSPOSES + (b.by_rows != c.by_rows) + b.conjugated;
    x.gemm.m = c.rows;
    x.gemm.n = c.columns;
    x.gemm.k = a.columns;
    x.gemm.alpha = call->given->gemm.alpha;
    x.gemm.beta = call->given->gemm.beta;
    return x;
}

#endif
