/* CLBlast and OpenCL are loaded when a device is first needed, so that all else works without them.
 * SP_LOADED of runtime/libraries.h calls their functions. */
#ifndef SP_CLBLAST_LIBRARY_LOADER_H
#define SP_CLBLAST_LIBRARY_LOADER_H

#include "base/error.h"
#include "runtime/call.h"

/* Names the CLBlast to load, in place of the one that the system finds. */
#define SP_ENV_CLBLAST "SWITCHPOINT_CLBLAST_LIBRARY"

/* Loads both once, and gives CLBlast the runtime's hooks. A process that has a CLBlast already
 * keeps to that one, unless one is named. */
sp_status sp_libraries_load(sp_error *error);
/* Fails if the code at that address calls another CLBlast than the one that was loaded, or has one
 * linked in. */
sp_status sp_libraries_serve(const void *caller, sp_error *error);
/* An address inside the CLBlast that was loaded. */
const void *sp_clblast_address(void);
/* That library's own definition of a function, or NULL. */
void *sp_clblast_symbol(const char *name);

/* A function of either library, or NULL. The preloaded library has its own version of this, which
 * finds the functions that the program's CLBlast would call. */
void *sp_library_find(const char *name);

/* One of CLBlast's imports from OpenCL, and what is to stand in for it. */
typedef struct sp_opencl_hook {
    const char *name;
    void (*hook)(void);
    void *next; /* receives the function that CLBlast called before */
} sp_opencl_hook;

#define SP_RUNTIME_HOOK(function, hook) {#function, (void (*)(void))(hook), NULL},

/* The list ends with an empty entry. Returns false if CLBlast's imports cannot be changed. */
bool sp_clblast_hook(sp_opencl_hook *hooks);

#endif
