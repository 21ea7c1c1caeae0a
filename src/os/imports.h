/* The tables through which a loaded module calls the functions of others. On macOS nothing is
 * changed. */
#ifndef SP_OS_IMPORTS_H
#define SP_OS_IMPORTS_H

#include <stdbool.h>

/* The generated header makes the functions that it holds static. */
#ifndef SP_LINKAGE
#define SP_LINKAGE
#endif

/* Gives what is to take an import's place, or NULL. `bound` is NULL until the import's first call,
 * where it is bound lazily. */
typedef void *sp_os_replacer(void *context, const char *name, void *bound);

/* Calls `replace` with each import of the module that has the address, or with NULL of every
 * module. The caller's own module then stays loaded, since its hooks must. */
SP_LINKAGE void sp_os_patch_imports(const void *address, sp_os_replacer *replace, void *context);
/* Whether the caller's own module imports that function. */
SP_LINKAGE bool sp_os_imports(const char *name);
/* The function behind an address that the caller has taken, which may be that of a stub that jumps
 * through an import. Returns NULL if it cannot be found. */
SP_LINKAGE void *sp_os_definition(const char *name, void *address);

#endif
