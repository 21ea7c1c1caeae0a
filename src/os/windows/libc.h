/* What the C library of Windows lacks. The build includes this before every file. */
#ifndef SP_OS_WINDOWS_LIBC_H
#define SP_OS_WINDOWS_LIBC_H

#include <limits.h>
#include <stdlib.h>

/* Windows counts 260 wide characters, and UTF-8 takes more bytes. */
#undef PATH_MAX
#define PATH_MAX 4096

char *strsep(char **rest, const char *separators);
char *strndup(const char *text, size_t most);
char *stpcpy(char *to, const char *from);
void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size);

#endif
