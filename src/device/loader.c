#include "device/loader.h"

#include "os/library.h"
#include "os/platform.h"
#include "os/system.h"

#define LANDMARK "CLBlastClearCache"

static struct {
    void *clblast, *opencl;
    const void *address;
    bool named;
    sp_error failure;
} loaded;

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
    /* The loader must be the one that CLBlast uses, which is found through it if it can be. */
    if (loaded.address)
        loaded.opencl = sp_os_library_symbol(loaded.clblast, "clGetPlatformIDs")
                            ? loaded.clblast
                            : sp_os_library_open(SP_OS_OPENCL_FILE);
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

void *sp_clblast_library(void) {
    sp_libraries_load(NULL);
    return loaded.clblast;
}

/* A definition that the program would be bound to goes first, as it would if we were linked. */
void *sp_library_find(void *unused, const char *name) {
    (void)unused;
    sp_libraries_load(NULL);
    bool of_clblast = *name == 'C';
    void *global = of_clblast && loaded.named ? NULL : sp_os_global_symbol(name);
    return global ? global
                  : sp_os_library_symbol(of_clblast ? loaded.clblast : loaded.opencl, name);
}

void *sp_library_find_next(const char *name) {
    void *next = sp_os_next_symbol(name);
    sp_libraries_load(NULL);
    return next ? next : sp_os_library_symbol(loaded.opencl, name);
}
