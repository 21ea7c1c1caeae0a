#include "runtime/programs.h"

/* What CLBlast called before the runtime's hooks. */
#define SP_DEFINE_NEXT(function, hook) static __typeof__(function) *sp_next_##function;
SP_EACH_HOOK(SP_DEFINE_NEXT)

#include "device_runtime.h"

#if defined _WIN32 || defined __linux__
#include "os/imports.h"
#ifdef _WIN32
#include "os/windows/imports.c"
#else
#include "os/linux/imports.c"
#endif

#define SP_ADDRESS(function) (__extension__(void *)(function))

SP_SMALL static void *sp_take_import(void *unused, const char *name, void *bound) {
    (void)unused;
#define SP_TAKE(function, hook)                                                                    \
    if (strcmp(name, #function) == 0) {                                                            \
        void *next = sp_os_definition(name, bound ? bound : SP_ADDRESS(function));                 \
        if (!sp_next_##function)                                                                   \
            memcpy((void *)&sp_next_##function, (const void *)&next, sizeof next);                 \
        return sp_next_##function ? SP_ADDRESS(hook) : NULL;                                       \
    }
    SP_EACH_HOOK(SP_TAKE)
    return NULL;
}

/* Points CLBlast's imports from OpenCL at the runtime, once. With a static CLBlast those are our
 * own. Returns false if `run` or `record` takes the calls instead, since they must see them as they
 * were made. */
SP_SMALL static bool sp_hook_clblast(cl_device_id device) {
    enum { SP_UNHOOKED, SP_HOOKING, SP_HOOKED };
    static int state = SP_UNHOOKED;
    const char *landmark = "CLBlastSrotg";
    void *clblast = sp_os_definition(landmark, SP_ADDRESS(CLBlastSrotg));
    if (sp_os_imports(landmark) && sp_ask_others(device) & SP_OTHER_IS_PRELOADED)
        return false;
    int before = SP_UNHOOKED;
    if (clblast && __atomic_compare_exchange_n(&state, &before, SP_HOOKING, false, __ATOMIC_ACQ_REL,
                                               __ATOMIC_ACQUIRE)) {
        sp_os_patch_imports(clblast, sp_take_import, NULL);
        if (!SP_READ(sp_shared_entries_RELEASE))
            SP_WRITE(sp_shared_entries_RELEASE, sp_local_entries);
        SP_WRITE(state, SP_HOOKED);
    }
    while (SP_READ(state) == SP_HOOKING)
        continue;
    return true;
}
#else
SP_SMALL static bool sp_hook_clblast(cl_device_id device) {
    (void)device;
    return false;
}
#endif

/* Where CLBlast has our hooks, the probe waits for the first call, which brings a queue. */
SP_SMALL static int sp_entry_apply(cl_device_id device, int precision,
                                   const switchpoint_table *defaults) {
    const switchpoint_table *found = sp_table_for(switchpoint_tables, device, precision);
    found = found ? found : defaults;
    sp_site *site =
        found && sp_hook_clblast(device) ? sp_site_named(device, NULL, precision) : NULL;
    return site && sp_site_attach(site, &found->table) && sp_next_clGetDeviceInfo ? found->tuned
                                                                                  : 0;
}

SP_SMALL static bool sp_entry_begin(sp_dispatch *dispatch, const sp_call_arguments *arguments) {
    const sp_site *site = sp_site_of_call(&arguments->gemm);
    return sp_dispatch_begin(dispatch, site ? SP_READ(site->runner) : NULL, arguments);
}

SP_SMALL static void sp_entry_fill(cl_device_id device, uint32_t precision) {
    sp_site_fill_cache(sp_site_of(device, precision));
}

SP_SMALL static int sp_entry_mode(cl_device_id device, int precision) {
    return sp_site_mode(sp_site_named(device, NULL, precision));
}

SP_SMALL static int sp_entry_compile(cl_command_queue queue, int precision) {
    return sp_site_compile(sp_site_named(NULL, queue, precision), queue);
}

/* This runs before the program's own constructors, which may call CLBlast. */
__attribute__((constructor(101))) static void sp_publish_entries(void) {
    static const sp_entries entries = {sp_dispatch_is_nested, sp_entry_begin,  sp_dispatch_again,
                                       sp_site_yield,         sp_clear_caches, sp_entry_fill,
                                       sp_entry_apply,        sp_entry_mode,   sp_entry_compile};
    sp_local_entries = &entries;
}

#ifdef __cplusplus
/* A library that comes after the header declares the wrappers' names again, with C linkage. */
#define SP_EXPORT_AS(name, T, R, PARAMETERS)                                                       \
    CLBlastStatusCode sp_exported_##name(SP_DECLARED(PARAMETERS, T, R)) __asm__(                   \
        SP_QUOTED(sp_cxx_##name)) SP_EXPORTED;                                                     \
    SP_SMALL CLBlastStatusCode sp_exported_##name(SP_DECLARED(PARAMETERS, T, R)) {                 \
        return SP_WRAPPER(name)(SP_PASSED(PARAMETERS, T, R));                                      \
    }
#define SP_QUOTED(name) #name
#ifdef __ELF__
#define SP_EXPORTED __attribute__((weak, visibility("hidden")))
#else
#define SP_EXPORTED
#endif
#define SP_EXPORT(P, T, R, prefix, name, Name, PARAMETERS, ...)                                    \
    SP_EXPORT_AS(prefix##name, T, R, PARAMETERS)
SP_ALL_C_ROUTINES(SP_EXPORT)
#endif
