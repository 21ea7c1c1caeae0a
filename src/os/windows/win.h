/* What the files for Windows share. */
#ifndef SP_OS_WINDOWS_WIN_H
#define SP_OS_WINDOWS_WIN_H

#define WIN32_LEAN_AND_MEAN
#include "os/windows/pe.h"

typedef struct sp_wide {
    wchar_t text[PATH_MAX];
} sp_wide;

/* It is empty if the text does not fit. */
sp_wide sp_windows_widen(const char *text);
/* The caller frees these, which are NULL if memory runs out. */
wchar_t *sp_windows_widen_long(const char *text);
char *sp_windows_narrow_long(const wchar_t *text);
/* Gives a path '/' between its parts. */
bool sp_windows_narrow_path(const wchar_t *text, char path[PATH_MAX]);
/* Unless `done`, sets errno from the thread's last error. Returns `done`. */
bool sp_windows_check(bool done);

/* In windows/modules.c. */
/* The function that a loaded module other than this one exports under that name, or NULL. */
void *sp_windows_find_export(const char *name);
/* Has a suspended process load the library, after its own imports and before its own code. */
bool sp_windows_inject(const PROCESS_INFORMATION *process, const wchar_t *library);

#endif
