/* Changes an import of a library whose read-only segment seems to end inside a page that is locked,
 * as on Android. The library's `ask` returns what its import `rand` does. */
#include "os/linux/elf.h"

#include <string.h>

int ask(void);

static int seven(void) {
    return 7;
}

static void *take(void *unused, const char *name, void *bound) {
    (void)unused, (void)bound;
    return strcmp(name, "rand") == 0 ? __extension__(void *) seven : NULL;
}

int main(void) {
    sp_elf module;
    for (size_t i = 0; sp_elf_nth(i, &module); i++) {
        if (!strstr(module.path, "libpart"))
            continue;
        ElfW(Phdr) parts[32];
        module.parts = memcpy(parts, module.parts, module.count * sizeof *parts);
        parts[sp_elf_part(&module, PT_GNU_RELRO, NULL) - parts].p_memsz--;
        sp_elf_patch(&module, take, NULL);
    }
    return ask() != 7;
}
