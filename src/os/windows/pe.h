/* The loaded modules. The generated header holds this file and imports.c, so they are C99 that also
 * compiles as C++. */
#ifndef SP_OS_WINDOWS_PE_H
#define SP_OS_WINDOWS_PE_H

#include "os/imports.h"

#include <windows.h>

enum { SP_WINDOWS_MODULES_MAX = 1024 };
SP_LINKAGE size_t sp_windows_modules(HMODULE modules[SP_WINDOWS_MODULES_MAX]);
SP_LINKAGE HMODULE sp_windows_module_at(const void *address);
/* Calls `replace` with each function that the module imports by name. What it gives, unless that is
 * NULL, takes the import's place. */
SP_LINKAGE void sp_windows_patch_imports(HMODULE module, sp_os_replacer *replace, void *context);
/* The function that the module imports under that name, or NULL. */
SP_LINKAGE void *sp_windows_import(HMODULE module, const char *name);

#endif
