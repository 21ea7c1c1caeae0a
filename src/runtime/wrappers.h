/* The wrappers of CLBlast's routines for the two routes that are compiled in: the generated header
 * and the exported tree. Each of them defines sp_entries_for_call. */
#ifndef SP_RUNTIME_WRAPPERS_H
#define SP_RUNTIME_WRAPPERS_H

#include "runtime/catalogue.h"
#include "runtime/interface.h"
#include "runtime/signatures.h"
#include "runtime/threads.h"

/* An application has the runtime in one of its files, and the others reach it through this. */
typedef struct sp_entries {
    bool (*is_nested)(void);
    bool (*begin)(sp_dispatch *dispatch, const sp_call_arguments *arguments);
    bool (*again)(sp_dispatch *dispatch);
    void (*yield)(cl_device_id device, int precision, const char *kernel);
    void (*clear)(void);
    void (*fill)(cl_device_id device, uint32_t precision);
    int (*apply)(cl_device_id device, int precision, const switchpoint_table *defaults);
    int (*mode)(cl_device_id device, int precision);
    int (*compile)(cl_command_queue queue, int precision);
} sp_entries;

/* NULL if the call is to go straight to CLBlast. */
static inline const sp_entries *sp_entries_for_call(void);

#define SP_WRAPPER_BODY(Status, function, P, T, R, PARAMETERS, ours, how_alike)                    \
    {                                                                                              \
        const sp_entries *entries = sp_entries_for_call();                                         \
        sp_call_arguments given;                                                                   \
        sp_dispatch dispatch;                                                                      \
        memset(&given, 0, sizeof given);                                                           \
        given.routine = (ours);                                                                    \
        given.likeness = (how_alike);                                                              \
        given.batch = 1;                                                                           \
        given.gemm.precision = (P);                                                                \
        PARAMETERS(SP_STORE, SP_STORE, T, R)                                                       \
        if (!entries || entries->begin(&dispatch, &given))                                         \
            do                                                                                     \
                dispatch.status = (int)function(PARAMETERS(SP_PASS, SP_PASS_LAST, T, R));          \
            while (entries && entries->again(&dispatch));                                          \
        return (Status)dispatch.status;                                                            \
    }

/* Takes the status of the program's own override. */
static inline void sp_note_override(int code, cl_device_id device, int precision,
                                    const char *kernel) {
    const sp_entries *entries = sp_entries_for_call();
    if (entries && code == CLBlastSuccess)
        entries->yield(device, precision, kernel);
}

static inline void sp_note_clearing(void) {
    const sp_entries *entries = sp_entries_for_call();
    if (entries)
        entries->clear();
}

/* Takes the status of the program's call to fill CLBlast's cache, which leaves half precision out.
 */
static inline void sp_note_filling(int code, cl_device_id device) {
    const sp_entries *entries = code == CLBlastSuccess ? sp_entries_for_call() : NULL;
    for (uint32_t precision = SP_SINGLE; entries && precision < SP_PRECISIONS; precision++)
        entries->fill(device, precision);
}

#if defined __cplusplus && defined CLBLAST_CLBLAST_H_
#include <type_traits>

namespace clblast {
typedef Layout sp_layout_type;
typedef Transpose sp_transpose_type;
typedef Side sp_side_type;
typedef Triangle sp_uplo_type;
typedef Diagonal sp_diag_type;
typedef KernelMode sp_mode_type;
typedef size_t &sp_answer_type;

static inline size_t *sp_answer_address(size_t &answer) {
    return &answer;
}

template <typename sp_type> static constexpr uint32_t sp_precision_of() {
    return std::is_floating_point<sp_type>::value ? (sizeof(sp_type) == 4 ? SP_SINGLE : SP_DOUBLE)
           : sizeof(sp_type) == 2                 ? SP_HALF
           : sizeof(sp_type) == 8                 ? SP_COMPLEX_SINGLE
                                                  : SP_COMPLEX_DOUBLE;
}
} // namespace clblast

/* Calls E for each of the C++ interface's templates. In place of the prefix, E gets a macro that
 * applies its argument to each of the template's parameters. */
#define SP_ONE_TYPE(before) before sp_type
#define SP_TWO_TYPES(before) before sp_type, before sp_real_type
#define SP_TEMPLATES_IN(LIST, E, ...) LIST(E, sp_precision_of<sp_type>(), sp_type, __VA_ARGS__)
#define SP_ALL_TEMPLATES(E)                                                                        \
    SP_TEMPLATES_IN(SP_IN_ALL, E, sp_type, SP_ONE_TYPE, SP_ONE_TYPE, SP_ONE_TYPE)                  \
    SP_TEMPLATES_IN(SP_IN_ALL_BUT_HALF, E, sp_type, SP_ONE_TYPE)                                   \
    SP_TEMPLATES_IN(SP_IN_REAL, E, sp_type, SP_ONE_TYPE)                                           \
    SP_TEMPLATES_IN(SP_IN_COMPLEX, E, sp_type, SP_ONE_TYPE)                                        \
    SP_TEMPLATES_IN(SP_BY_BOTH_TYPES, E, sp_real_type, SP_TWO_TYPES)                               \
    SP_BY_REAL_TYPE(E, sizeof(sp_type) == 4 ? SP_COMPLEX_SINGLE : SP_COMPLEX_DOUBLE, sp_type,      \
                    sp_type, SP_ONE_TYPE)
#endif

#endif
