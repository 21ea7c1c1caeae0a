/* Finding CLBlast among the loaded modules. On macOS nothing is found. */
#ifndef SP_OS_MODULES_H
#define SP_OS_MODULES_H

#include <stdbool.h>

/* An address in the next module that imports that function and holds that text, or NULL. Start with
 * an `after` of NULL. */
const void *sp_os_module_with(const char *import, const char *text, const void *after);

#ifdef _WIN32
/* Gives the C routine that takes the same arguments as a C++ routine of CLBlast, in the mangling of
 * MSVC or of MinGW. `exists` tells which names CLBlast has. */
bool sp_os_c_name(const char *mangled, bool (*exists)(const char *name), char name[64]);
#else
#define sp_os_c_name(mangled, exists, name) false
#endif

#endif
