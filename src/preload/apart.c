/* A CLBlast that we load ourselves must use the program's OpenCL, and not a loader of its own. */
#include "clblast/library/loader.h"
#include "os/library.h"
#include "preload/preload.h"
#include "runtime/programs.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void *preload_bind_for(const void *user, const char *name) {
    sp_os_bindings known = NULL;
    void *found = sp_os_bind(&known, name, user);
    free((void *)known);
    return found;
}

static void *take_opencl(void *user, const char *name, void *bound) {
    static const sp_opencl_hook hooks[] = {SP_EACH_HOOK(SP_RUNTIME_HOOK)};
    (void)bound;
    for (size_t i = 0; i < SP_COUNT(hooks); i++)
        if (strcmp(name, hooks[i].name) == 0)
            return __extension__(void *) hooks[i].hook;
    if (strncmp(name, "cl", 2) != 0 || !isupper((unsigned char)name[2]))
        return NULL;
    /* The executable, or a library that the user preloads, can define the function before us. */
    void *first = sp_os_global_symbol(name);
    return first && sp_os_module_at(first).order < sp_os_module_at(hooks).order
               ? first
               : preload_bind_for(user, name);
}

void *preload_open_apart(const char *file, const void *user) {
    return sp_os_library_open_apart(file, take_opencl, (void *)user);
}
