/* An ELF module calls an import through a slot, which one of its relocations names. */
#include "os/imports.h"

#include <dlfcn.h>
#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct sp_elf {
    size_t passed; /* how many modules come before it */
    char *base;
    const char *path;
    const ElfW(Phdr) * parts;
    size_t count;
} sp_elf;

static int sp_elf_visit(struct dl_phdr_info *info, size_t size, void *context) {
    sp_elf *module = (sp_elf *)context;
    (void)size;
    module->base = (char *)info->dlpi_addr; // NOLINT(performance-no-int-to-ptr)
    module->path = info->dlpi_name;
    module->parts = info->dlpi_phdr;
    module->count = info->dlpi_phnum;
    return module->passed-- == 0;
}

/* The work on a module is done outside the iteration, which holds a lock of the dynamic linker. */
static bool sp_elf_nth(size_t index, sp_elf *module) {
    module->passed = index;
    return dl_iterate_phdr(sp_elf_visit, module) != 0;
}

/* The segment of that type that holds the address, or with NULL the first. */
static const ElfW(Phdr) * sp_elf_part(const sp_elf *module, uint32_t type, const void *address) {
    for (const ElfW(Phdr) *part = module->parts; part < module->parts + module->count; part++)
        if (part->p_type == type &&
            (!address ||
             (uintptr_t)address - (uintptr_t)module->base - part->p_vaddr < part->p_memsz))
            return part;
    return NULL;
}

static uintptr_t sp_elf_value(const sp_elf *module, long tag) {
    const ElfW(Phdr) *part = sp_elf_part(module, PT_DYNAMIC, NULL);
    const ElfW(Dyn) *entry =
        part ? (const ElfW(Dyn) *)(void *)(module->base + part->p_vaddr) : NULL;
    while (entry && entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry && entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/* glibc adds the module's base to these addresses, and other C libraries do not. */
static const void *sp_elf_table(const sp_elf *module, long tag) {
    uintptr_t at = sp_elf_value(module, tag), base = (uintptr_t)module->base;
    return module->base + (at >= base ? at - base : at);
}

/* The dynamic linker has made the whole pages of one segment read-only. */
static void sp_elf_store(const sp_elf *module, void **slot, void *value) {
    uintptr_t size = (uintptr_t)sysconf(_SC_PAGESIZE);
    char *page = (char *)slot - (uintptr_t)slot % size;
    bool locked = sp_elf_part(module, PT_GNU_RELRO, page + size - 1) != NULL;
    if (locked && mprotect(page, size, PROT_READ | PROT_WRITE) != 0)
        return;
    __atomic_store_n(slot, value, __ATOMIC_RELEASE);
    if (locked)
        mprotect(page, size, PROT_READ);
}

static void sp_elf_patch(const sp_elf *module, sp_os_replacer *replace, void *context) {
    static const long tags[3][2] = {
        {DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}, {DT_REL, DT_RELSZ}};
    const ElfW(Sym) *symbols = (const ElfW(Sym) *)sp_elf_table(module, DT_SYMTAB);
    const char *names = (const char *)sp_elf_table(module, DT_STRTAB);
    for (size_t t = 0; t < 3; t++) {
        bool has_addends = t ? t == 1 : sp_elf_value(module, DT_PLTREL) == DT_RELA;
        const char *at = (const char *)sp_elf_table(module, tags[t][0]),
                   *end = at + sp_elf_value(module, tags[t][1]);
        for (; at < end; at += has_addends ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel))) {
            const ElfW(Rel) *entry = (const ElfW(Rel) *)(const void *)at;
            const ElfW(Sym) *symbol = &symbols[(uint64_t)entry->r_info >> (sizeof at > 4 ? 32 : 8)];
            void **slot = (void **)(void *)(module->base + entry->r_offset);
            const ElfW(Phdr) *part = symbol->st_name ? sp_elf_part(module, PT_LOAD, slot) : NULL;
            if (!part || !(part->p_flags & PF_W) || (symbol->st_info & 15) > STT_FUNC ||
                (symbol->st_info & 15) == STT_OBJECT || (uintptr_t)slot % sizeof *slot || !*slot)
                continue;
            /* A lazy slot leads back into its own module. */
            bool lazy = t == 0 && sp_elf_part(module, PT_LOAD, *slot) &&
                        !(symbol->st_shndx && *slot == module->base + symbol->st_value);
            void *hook = replace(context, names + symbol->st_name, lazy ? NULL : *slot);
            if (hook)
                sp_elf_store(module, slot, hook);
        }
    }
}

void sp_os_patch_imports(const void *address, sp_os_replacer *replace, void *context) {
    static const char here = 0;
    sp_elf module;
    for (size_t i = 0; sp_elf_nth(i, &module); i++) {
        if (i > 0 && sp_elf_part(&module, PT_LOAD, &here))
            dlopen(module.path, RTLD_LAZY | RTLD_NOLOAD);
        if (!address || sp_elf_part(&module, PT_LOAD, address))
            sp_elf_patch(&module, replace, context);
    }
}

/* Sets the name that is sought to NULL once it has been seen. */
static void *sp_elf_note(void *context, const char *name, void *bound) {
    const char **sought = (const char **)context;
    (void)bound;
    if (*sought && strcmp(name, *sought) == 0)
        *sought = NULL;
    return NULL;
}

const void *sp_os_module_with(const char *import, const char *text, const void *after) {
    sp_elf module;
    for (size_t i = 0; sp_elf_nth(i, &module); i++) {
        const char *sought = import;
        if (!after)
            sp_elf_patch(&module, sp_elf_note, (void *)&sought);
        else if (sp_elf_part(&module, PT_LOAD, after))
            after = NULL;
        for (size_t p = 0; !sought && p < module.count; p++) {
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
