#include "os/library.h"

#include <dlfcn.h>
#include <stdlib.h>

void *sp_os_library_open(const char *file) {
    return dlopen(file, RTLD_LAZY | RTLD_LOCAL);
}

const char *sp_os_library_error(void) {
    const char *cause = dlerror();
    return cause ? cause : "";
}

void *sp_os_library_symbol(void *library, const char *name) {
    return library ? dlsym(library, name) : NULL;
}

void *sp_os_global_symbol(const char *name) {
    return dlsym(RTLD_DEFAULT, name);
}

void *sp_os_library_at(const void *address) {
    Dl_info found;
    return dladdr(address, &found) ? dlopen(found.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

bool sp_os_same_library(const void *a, const void *b) {
    Dl_info x, y;
    return dladdr(a, &x) && dladdr(b, &y) && x.dli_fbase == y.dli_fbase;
}

bool sp_os_library_file(const void *address, char path[PATH_MAX]) {
    Dl_info found;
    return dladdr(address, &found) && realpath(found.dli_fname, path);
}
