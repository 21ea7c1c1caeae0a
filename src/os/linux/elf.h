/* The loaded ELF modules. The generated header holds this file and imports.c, so they are C99 that
 * also compiles as C++, without _GNU_SOURCE. */
#ifndef SP_OS_LINUX_ELF_H
#define SP_OS_LINUX_ELF_H

#include "os/imports.h"

#include <link.h>
#include <stdint.h>

typedef struct sp_elf {
    size_t passed; /* how many modules come before it */
    char *base;
    const char *path;
    const ElfW(Phdr) * parts;
    size_t count;
} sp_elf;

/* Returns false past the last module. The program is the first. */
SP_LINKAGE bool sp_elf_nth(size_t index, sp_elf *module);
/* The segment of that type that holds the address, or with NULL the first. */
SP_LINKAGE const ElfW(Phdr) * sp_elf_part(const sp_elf *module, uint32_t type, const void *address);
SP_LINKAGE void sp_elf_patch(const sp_elf *module, sp_os_replacer *replace, void *context);
SP_LINKAGE bool sp_elf_imports(const sp_elf *module, const char *name);

#endif
