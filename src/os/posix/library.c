#include "os/library.h"

#include <dlfcn.h>
#include <locale.h>
#include <stdlib.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

void *sp_os_library_open(const char *file) {
    return dlopen(file, RTLD_LAZY | RTLD_LOCAL);
}

void *sp_os_library_open_private(const char *file) {
#ifdef __GLIBC__
    return dlmopen(LM_ID_NEWLM, file, RTLD_NOW | RTLD_LOCAL);
#else
    (void)file;
    return NULL;
#endif
}

void *sp_os_library_thread_entry(void *library) {
    return dlsym(library, "uselocale");
}

/* This sets up the thread's character tables there. */
void sp_os_library_enter(void *entry) {
    (__extension__(__typeof__(uselocale) *) entry)(LC_GLOBAL_LOCALE);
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

void *sp_os_next_symbol(const char *name) {
    /* dlsym knows its caller by the return address, so this must not be a tail call. */
    void *volatile symbol = dlsym(RTLD_NEXT, name);
    return symbol;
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

/* The program's own goes first, if it has one. */
void (*sp_os_cxx_delete(const void *address))(void *memory) {
    static const char name[] = "_ZdlPv";
    void *global = dlsym(RTLD_DEFAULT, name);
    return __extension__(void (*)(void *))(
        global ? global : sp_os_library_symbol(sp_os_library_at(address), name));
}

void sp_os_library_redirect(void *library, const char *name, void (*hook)(void)) {
    (void)library;
    (void)name;
    (void)hook;
}
