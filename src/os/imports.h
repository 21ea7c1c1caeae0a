/* The tables through which a loaded module calls the functions of others. On macOS nothing is found
 * and nothing is changed. */
#ifndef SP_OS_IMPORTS_H
#define SP_OS_IMPORTS_H

#include <stdbool.h>

/* Gives what is to take an import's place, or NULL. `bound` is NULL until the import's first call,
 * where it is bound lazily. */
typedef void *sp_os_replacer(void *context, const char *name, void *bound);

/* Calls `replace` with each import of the module that has the address, or with NULL of every
 * module. The caller's own module then stays loaded, since its hooks must. */
void sp_os_patch_imports(const void *address, sp_os_replacer *replace, void *context);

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
