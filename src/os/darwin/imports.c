#include "os/imports.h"

#include "os/modules.h"

#include <stddef.h>

void sp_os_patch_imports(const void *address, sp_os_replacer *replace, void *context) {
    (void)address;
    (void)replace;
    (void)context;
}

const void *sp_os_module_with(const char *import, const char *text, const void *after) {
    (void)import;
    (void)text;
    (void)after;
    return NULL;
}
