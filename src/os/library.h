/* Shared libraries. */
#ifndef SP_OS_LIBRARY_H
#define SP_OS_LIBRARY_H

#include <limits.h>
#include <stdbool.h>

/* Loads by the system's usual search, for good. After a failure, `sp_os_library_error` says why. */
void *sp_os_library_open(const char *file);
/* Loads one more instance, with its own state. Returns NULL where the system cannot. */
void *sp_os_library_open_private(const char *file);
/* A private instance has its own C library, which must hear of each thread that calls it. This
 * finds the function for that, and calls it. */
void *sp_os_library_thread_entry(void *library);
void sp_os_library_enter(void *entry);
const char *sp_os_library_error(void);

/* Where the system allows, this goes on to the library's dependencies. */
void *sp_os_library_symbol(void *library, const char *name);
/* The definition that the program itself would be bound to, or NULL. */
void *sp_os_global_symbol(const char *name);
/* The one after that of the caller's own module. */
void *sp_os_next_symbol(const char *name);
/* The loaded library that holds the address; NULL for the program itself. */
void *sp_os_library_at(const void *address);
bool sp_os_same_library(const void *a, const void *b);
bool sp_os_library_file(const void *address, char path[PATH_MAX]);
/* libstdc++'s operator delete as the library with that address would call it, or NULL. */
void (*sp_os_cxx_delete(const void *address))(void *memory);

/* Sends the library's own calls of that function to a hook of this program. Where programs export
 * their hooks, that has happened already. */
void sp_os_library_redirect(void *library, const char *name, void (*hook)(void));

#endif
