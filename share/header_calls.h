/* The rest needs CLBlast. Its headers can be included here once the version of OpenCL is settled.
 */
#ifdef __cplusplus
extern "C++" {
#endif
/* Code that precedes this header may call CLBlast's C interface, as a header-only library does. */
#if defined CLBLAST_CLBLAST_C_H_ && !defined SWITCHPOINT_DB_CALLS_H && defined __ELF__ &&          \
    defined __GNUC__
#define SP_COMES_LATE
#ifdef __cplusplus
#include <clblast.h>
#include <complex>
#endif
#endif
#if defined SWITCHPOINT_IMPLEMENTATION && !defined CLBLAST_CLBLAST_C_H_
#include <clblast_c.h>
#endif
#if defined CL_TARGET_OPENCL_VERSION && defined __has_include
#if !defined CLBLAST_CLBLAST_C_H_ && __has_include(<clblast_c.h>)
#include <clblast_c.h>
#endif
#if defined __cplusplus && !defined CLBLAST_CLBLAST_H_ && __has_include(<clblast.h>)
#include <clblast.h>
#endif
#endif

#if defined CLBLAST_CLBLAST_C_H_ && !defined SWITCHPOINT_DB_CALLS_H
#define SWITCHPOINT_DB_CALLS_H

#define SP_LOADED(function) function
#define SP_NEXT(function) (sp_next_##function ? sp_next_##function : function)

#include "runtime/identity.h"
#include "runtime/wrappers.h"

#include <stdlib.h>

/* Every file defines these, and the linker keeps one of each. So a program without the
 * implementation still links. The first is that of the program or library which this file is part
 * of. The second serves the libraries that have none, and has a name that no other version of the
 * runtime uses. */
#if defined __GNUC__ && defined _WIN32
__attribute__((selectany)) const sp_entries *sp_local_entries = NULL;
__attribute__((selectany)) const sp_entries *sp_shared_entries_RELEASE = NULL;
#elif defined __GNUC__
__attribute__((weak, visibility("hidden"))) const sp_entries *sp_local_entries = NULL;
__attribute__((weak, visibility("default"))) const sp_entries *sp_shared_entries_RELEASE = NULL;
#endif

static inline const sp_entries *sp_entries_linked(void) {
#ifdef __GNUC__
    return sp_local_entries ? sp_local_entries : SP_READ(sp_shared_entries_RELEASE);
#else
    return NULL;
#endif
}

static inline const sp_entries *sp_entries_for_call(void) {
    const sp_entries *entries = sp_entries_linked();
    return entries && !entries->is_nested() ? entries : NULL;
}

/* The table of a device that has none of its own. */
typedef struct sp_defaults {
    switchpoint_table found;
    sp_variant variants[3];
    char parameters[4096];
} sp_defaults;

/* Gives every variant the kernels that have a default row at `level` or nearer. Xgemm and T stay
 * CLBlast's. Nothing says that the device can launch those kernels, so the routines that could not
 * be repeated stay on stock. Returns NULL if there is no such row, or if the device has a table. */
SP_SMALL static inline const switchpoint_table *sp_table_of_defaults(cl_device_id device,
                                                                     int precision, int level) {
    switchpoint_names is = switchpoint_identify(device);
    sp_defaults *made = sp_table_for(switchpoint_tables, device, precision)
                            ? NULL
                            : (sp_defaults *)calloc(1, sizeof *made);
    if (!made)
        return NULL;
    char *text = made->parameters;
    for (const switchpoint_row *last = switchpoint_rows; last->kernel; last++) {
        if (last->level != SWITCHPOINT_GLOBAL || last->precision != precision ||
            !strcmp(last->kernel, "Xgemm") || !strcmp(last->kernel, SP_SWITCH_KERNEL))
            continue;
        const switchpoint_row *row = switchpoint_lookup(is.type, is.vendor, is.architecture,
                                                        is.name, last->kernel, precision);
        if (row->level > level || !row->overridable)
            continue;
        for (size_t i = 0; i < row->count; i++) {
            size_t used = strlen(text);
            snprintf(text + used, sizeof made->parameters - used, "%s%s%s %s=%lu",
                     i || !used ? "" : "; ", i ? "" : row->kernel, i ? "" : ":", row->names[i],
                     (unsigned long)row->values[i]);
        }
        made->found.tuned++;
    }
    sp_dispatch_table *table = &made->found.table;
    made->variants->path = &sp_stock_path;
    made->variants->kernels = text;
    made->variants->threshold = SP_STOCK_THRESHOLD;
    made->variants->default_for = SP_EVERY_ROUTINE & ~SP_SWITCHING;
    made->variants[1] = made->variants[2] = made->variants[0];
    made->variants[1].path = &sp_direct_path;
    made->variants[2].path = &sp_indirect_path;
    made->variants[1].default_for = made->variants[2].default_for = SP_SWITCHING;
    table->variants = made->variants;
    table->variant_count = sizeof made->variants / sizeof *made->variants;
    table->high = table->safe_high = SP_THRESHOLD_MAX;
    for (uint32_t routine = 0; routine < SP_ROUTINES; routine++)
        table->on_stock |= (uint64_t)sp_writes_in_steps(routine) << routine;
    if (made->found.tuned)
        return &made->found;
    free(made);
    return NULL;
}

/* From now on, the calls on this device are dispatched as under `switchpoint run`. Where that
 * cannot be done, as without SWITCHPOINT_IMPLEMENTATION, they stay on stock CLBlast. Pass
 * SWITCHPOINT_DEVICE, unless the defaults for other devices rest on more results than CLBlast's
 * own. Returns the number of kernels, counting each T as one. */
SP_SMALL static inline int switchpoint_apply(cl_device_id device, int level) {
    const sp_entries *entries = sp_entries_linked();
    int applied = 0;
    for (uint32_t i = 0; entries && i < SP_PRECISIONS; i++) {
        int precision = sp_precision_code(i);
        applied += entries->apply(
            device, precision,
            level > SWITCHPOINT_DEVICE ? sp_table_of_defaults(device, precision, level) : NULL);
    }
    return applied;
}

enum { SWITCHPOINT_STOCK, SWITCHPOINT_KERNELS, SWITCHPOINT_DISPATCHED };

static inline bool sp_reaches_earlier_calls(void);

/* What this file's calls in that precision get. SWITCHPOINT_KERNELS means that only switchpoint's
 * own kernels take calls, since CLBlast cannot be given other parameters. */
static inline int switchpoint_mode(cl_device_id device, int precision) {
    const sp_entries *entries = sp_reaches_earlier_calls() ? sp_entries_linked() : NULL;
    return entries ? entries->mode(device, precision) : (int)SWITCHPOINT_STOCK;
}

/* 1 if the device has results in that precision, and they were not verified on its present driver.
 * switchpoint_apply applies them all the same, so an application that wants none asks this first.
 */
static inline int switchpoint_driver_differs(cl_device_id device, int precision) {
    const switchpoint_table *found = sp_table_for(switchpoint_tables, device, precision);
    return sp_driver_differs_from(found ? &found->table : NULL, device);
}

/* After switchpoint_apply, has the driver compile the variants for the queue's context. It makes
 * small calls on buffers of its own, waits for them, and returns CLBlast's status. */
static inline int switchpoint_compile(cl_command_queue queue, int precision) {
    const sp_entries *entries = sp_entries_linked();
    return entries ? entries->compile(queue, precision) : (int)CLBlastSuccess;
}

#include "header_wrappers.h"
#endif

#if defined SWITCHPOINT_IMPLEMENTATION && defined __GNUC__ && !defined SWITCHPOINT_DB_IMPLEMENTED
#define SWITCHPOINT_DB_IMPLEMENTED
/* The runtime's own calls go straight to CLBlast. */
#undef SP_CALLED
#define SP_CALLED(name) name
#include "header_implementation.h"
#undef SP_CALLED
#define SP_CALLED(name) SP_WRAPPER(name)
#endif
#ifdef __cplusplus
}
#endif
