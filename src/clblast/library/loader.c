#include "clblast/library/loader.h"

#include "os/imports.h"
#include "os/library.h"
#include "os/modules.h"
#include "os/platform.h"
#include "os/system.h"
#include "runtime/programs.h"

#include <string.h>

/* CLBlast does not implement this routine, so nothing hooks it. */
#define LANDMARK "CLBlastSrotg"

static struct {
    void *clblast, *opencl;
    const void *address;
    bool named, by_us;
    sp_error failure;
} loaded;

static sp_opencl_hook runtime_hooks[] = {SP_EACH_HOOK(SP_RUNTIME_HOOK){0}};

/* A copy of CLBlast shows by the text of its kernels, even where its symbols are hidden. */
static const void *next_copy(const void *after) {
    /* A program that links us statically must not hold that text because of us. */
    static volatile char first = '#';
    char text[] = " ifndef USE_STAGGERED_INDICES";
    text[0] = first;
    return sp_os_module_with("clCreateProgramWithSource", text, after);
}

/* A definition that the program would be bound to goes first, as it would if we were linked. */
static void *find(const char *name) {
    bool of_clblast = *name == 'C';
    void *global = of_clblast && loaded.named ? NULL : sp_os_global_symbol(name);
    return global ? global
                  : sp_os_library_symbol(of_clblast ? loaded.clblast : loaded.opencl, name);
}

static void *take_import(void *hooks, const char *name, void *bound) {
    sp_opencl_hook *entry = hooks;
    while (entry->name && strcmp(entry->name, name) != 0)
        entry++;
    if (entry->name && !entry->next)
        entry->next = bound ? bound : find(name);
    return entry->next ? __extension__(void *) entry->hook : NULL;
}

bool sp_clblast_hook(sp_opencl_hook *hooks) {
    sp_os_patch_imports(loaded.address, take_import, hooks);
    while (hooks->name && hooks->next)
        hooks++;
    return !hooks->name;
}

static void open_named(const char *file) {
    if (!(loaded.clblast = sp_os_library_open(file)))
        sp_error_set(&loaded.failure, "cannot load CLBlast from %.500s: %s", file,
                     sp_os_library_error());
    else if (!(loaded.address = sp_os_library_symbol(loaded.clblast, LANDMARK)))
        sp_error_set(&loaded.failure, "%.500s is not CLBlast, or lacks its C interface", file);
}

static void open_usual(void) {
    static const char *const files[] = {SP_OS_CLBLAST_FILES};
    if ((loaded.address = sp_os_global_symbol(LANDMARK)))
        loaded.clblast = sp_os_library_at(loaded.address);
    for (const void *copy = NULL; !loaded.address && (copy = next_copy(copy));)
        loaded.address = sp_os_library_symbol(loaded.clblast = sp_os_library_at(copy), LANDMARK);
    loaded.by_us = !loaded.address;
    for (size_t i = 0; i < SP_COUNT(files) && !loaded.address; i++) {
        loaded.clblast = sp_os_library_open(files[i]);
        if (!loaded.clblast && i == 0)
            sp_error_set(&loaded.failure,
                         "cannot load CLBlast as %s: %s; install it and an OpenCL driver, or name "
                         "its file with --clblast-library",
                         files[i], sp_os_library_error());
        loaded.address = sp_os_library_symbol(loaded.clblast, LANDMARK);
    }
}

static void load(void) {
    const char *named = sp_os_variable(SP_ENV_CLBLAST);
    loaded.named = named && *named;
    if (loaded.named)
        open_named(named);
    else
        open_usual();
    if (!loaded.address)
        return;
    /* The loader must be the one that CLBlast uses, which is found through it if it can be. */
    loaded.opencl = sp_os_library_symbol(loaded.clblast, "clGetPlatformIDs")
                        ? loaded.clblast
                        : sp_os_library_open(SP_OS_OPENCL_FILE);
    sp_clblast_hook(runtime_hooks);
}

sp_status sp_libraries_load(sp_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (loaded.address)
        return SP_OK;
    return sp_fail(error, loaded.named ? SP_BAD_INPUT : SP_FAILED, "%s", loaded.failure.message);
}

const void *sp_clblast_address(void) {
    sp_libraries_load(NULL);
    return loaded.address;
}

sp_status sp_libraries_serve(const void *caller, sp_error *error) {
    sp_status status = sp_libraries_load(error);
    for (const void *copy = NULL; (copy = next_copy(copy));) {
        char path[PATH_MAX] = "the program";
        sp_os_library_file(copy, path);
        if (sp_os_same_library(copy, caller) ||
            ((loaded.by_us || loaded.named) && !sp_os_same_library(copy, loaded.address)))
            return sp_fail(error, SP_FAILED,
                           "%.500s has its own copy of CLBlast, whose calls this library cannot "
                           "reach; link CLBlast as a shared library, or use the generated header",
                           path);
    }
    return status;
}

void *sp_clblast_symbol(const char *name) {
    return sp_os_library_symbol(loaded.clblast, name);
}

/* The runtime's hooks go on to what CLBlast called before them, which can be another hook. */
void *sp_library_find(const char *name) {
    sp_libraries_load(NULL);
    for (const sp_opencl_hook *entry = runtime_hooks; entry->name; entry++)
        if (entry->next && strcmp(entry->name, name) == 0)
            return entry->next;
    return find(name);
}
