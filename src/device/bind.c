/* This is apart from loader.c because the preloaded library links this file with its own
 * sp_library_find. */
#include "device/loader.h"

#include <clblast_c.h>

static int missing(void) {
    return CLBlastNotImplemented;
}

void *sp_library_bind(void *_Atomic *known, const char *name) {
    void *function = *known;
    if (!function && (function = sp_library_find(NULL, name)))
        *known = function;
    return function ? function : __extension__(void *) missing;
}
