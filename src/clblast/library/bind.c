/* This is apart from loader.c because the preloaded library links this file with its own
 * sp_library_find. */
#include "clblast/library/loader.h"

static int missing(void) {
    return CLBlastNotImplemented;
}

void *sp_library_bind(void **known, const char *name) {
    void *function = sp_library_find(name);
    __atomic_store_n(known, function, __ATOMIC_RELEASE);
    return function ? function : __extension__(void *) missing;
}
