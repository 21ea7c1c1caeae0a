#include "os/modules.h"

#include "os/linux/elf.h"

#include <string.h>

const void *sp_os_module_with(const char *import, const char *text, const void *after) {
    sp_elf module;
    for (size_t i = 0; sp_elf_nth(i, &module); i++) {
        bool imports = !after && sp_elf_imports(&module, import);
        if (after && sp_elf_part(&module, PT_LOAD, after))
            after = NULL;
        for (size_t p = 0; imports && p < module.count; p++) {
            const ElfW(Phdr) *part = &module.parts[p];
            const void *found =
                part->p_type == PT_LOAD && (part->p_flags & (PF_R | PF_W)) == PF_R
                    ? memmem(module.base + part->p_vaddr, part->p_filesz, text, strlen(text))
                    : NULL;
            if (found)
                return found;
        }
    }
    return NULL;
}
