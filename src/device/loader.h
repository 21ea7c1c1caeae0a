/* CLBlast and OpenCL are loaded when a device is first needed, so that all else works without them.
 */
#ifndef SP_DEVICE_LOADER_H
#define SP_DEVICE_LOADER_H

#include "base/error.h"

#include <stdatomic.h>

/* Names the CLBlast to load, in place of the one that the system finds. */
#define SP_ENV_CLBLAST "SWITCHPOINT_CLBLAST_LIBRARY"
/* With the value "overrides", paths are switched by overriding T, and in no other way. */
#define SP_ENV_SWITCHING "SWITCHPOINT_SWITCHING"

/* Loads both once. A process that has a CLBlast already keeps to that one, unless one is named. */
sp_status sp_libraries_load(sp_error *error);
/* An address inside the CLBlast that was loaded. */
const void *sp_clblast_address(void);
void *sp_clblast_library(void);

/* A function of either library, or NULL. The first argument is unused. The preloaded library has
 * its own version of this, which finds the functions that the program's CLBlast would call. */
void *sp_library_find(void *unused, const char *name);
/* The same as its library has it, whatever this program defines under that name. */
void *sp_library_find_next(const char *name);
/* Remembers the answer. In place of a missing function it gives one that returns an error. */
void *sp_library_bind(void *_Atomic *known, const char *name);

/* SP_LOADED(clFinish)(queue) calls that function. */
#define SP_LOADED(function) SP_LOADED_AS(function)
#define SP_LOADED_AS(function)                                                                     \
    (__extension__({                                                                               \
        static void *_Atomic known_function;                                                       \
        (__typeof__(function) *)sp_library_bind(&known_function, #function);                       \
    }))

#endif
