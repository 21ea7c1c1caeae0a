/* Shared libraries. */
#ifndef SP_OS_LIBRARY_H
#define SP_OS_LIBRARY_H

#include <limits.h>
#include <stdbool.h>

/* Loads by the system's usual search, for good. After a failure, `sp_os_library_error` says why. */
void *sp_os_library_open(const char *file);
const char *sp_os_library_error(void);

/* Where the system allows, this goes on to the library's dependencies. */
void *sp_os_library_symbol(void *library, const char *name);
/* The definition that the program itself would be bound to, or NULL. */
void *sp_os_global_symbol(const char *name);
/* The loaded library that holds the address; NULL for the program itself. */
void *sp_os_library_at(const void *address);
bool sp_os_same_library(const void *a, const void *b);
bool sp_os_library_file(const void *address, char path[PATH_MAX]);

#endif
