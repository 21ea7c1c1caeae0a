#include "preload/environment.h"
#include "preload/preload.h"

#include <dlfcn.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct module {
    const char *path;
    uintptr_t start, end;
} module;

static int find_clblast(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    module *found = context;
    const char *slash = strrchr(info->dlpi_name, '/');
    if (strncmp(slash ? slash + 1 : info->dlpi_name, "libclblast", strlen("libclblast")) != 0)
        return 0;
    *found = (module){info->dlpi_name, info->dlpi_addr, info->dlpi_addr};
    for (size_t i = 0; i < info->dlpi_phnum; i++)
        if (info->dlpi_phdr[i].p_type == PT_LOAD)
            found->end = info->dlpi_addr + info->dlpi_phdr[i].p_vaddr + info->dlpi_phdr[i].p_memsz;
    return 1;
}

void *preload_symbol(void *_Atomic *cache, const char *name) {
    void *symbol = *cache;
    if (symbol)
        return symbol;
    module found = {.path = "libclblast.so.1"};
    dl_iterate_phdr(find_clblast, &found);
    /* The handle is never closed: our overrides live in the library, so it must stay loaded. */
    void *handle = dlopen(found.path, RTLD_LAZY);
    symbol = dlsym(RTLD_NEXT, name);
    /* A library that the program opened itself is not in the global search order. */
    if (!symbol && handle)
        symbol = dlsym(handle, name);
    *cache = symbol;
    return symbol;
}

bool preload_is_clblast(const void *address) {
    static _Atomic uintptr_t start, end;
    if (!end) {
        module found = {0};
        dl_iterate_phdr(find_clblast, &found);
        start = found.start;
        end = found.end;
    }
    return (uintptr_t)address < end && (uintptr_t)address >= start;
}

cl_int preload_queue_info(cl_command_queue queue, cl_command_queue_info what, size_t size,
                          void *value, size_t *size_out) {
    static void *_Atomic real;
    if (!real)
        real = dlsym(RTLD_NEXT, "clGetCommandQueueInfo");
    return (__extension__(__typeof__(clGetCommandQueueInfo) *) real)(queue, what, size, value,
                                                                     size_out);
}

__attribute__((format(printf, 1, 0))) static void say(const char *format, va_list arguments) {
    char text[2048];
    vsnprintf(text, sizeof text, format, arguments);
    fprintf(stderr, "switchpoint: %s\n", text);
}

void preload_warn(const char *format, ...) {
    static atomic_bool warned;
    va_list arguments;
    va_start(arguments, format);
    if (!atomic_exchange(&warned, true))
        say(format, arguments);
    va_end(arguments);
}

void preload_remark(const char *format, ...) {
    const char *verbose = getenv(SP_ENV_VERBOSE);
    va_list arguments;
    va_start(arguments, format);
    if (verbose && *verbose && strcmp(verbose, "0") != 0)
        say(format, arguments);
    va_end(arguments);
}
