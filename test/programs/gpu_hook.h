/* How the simulated GPU stands in for a function, and reaches the one behind it. */
#ifndef GPU_HOOK_H
#define GPU_HOOK_H

#include <clblast_c.h>
#include <dlfcn.h>

#define EXPORTED __attribute__((visibility("default")))
#define REAL(name) (__extension__(__typeof__(name) *) dlsym(RTLD_NEXT, #name))

#endif
