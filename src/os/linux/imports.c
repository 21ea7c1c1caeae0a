/* An ELF module calls an import through a slot, which one of its relocations names. */
#include "os/linux/elf.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* glibc declares dl_iterate_phdr, and before 2.36 RTLD_NEXT, only with _GNU_SOURCE. */
typedef struct sp_elf_info {
    char *base;
    const char *path;
    const ElfW(Phdr) * parts;
    ElfW(Half) count;
} sp_elf_info;
extern int sp_elf_iterate(int (*visit)(sp_elf_info *, size_t, void *),
                          void *context) __asm__("dl_iterate_phdr");
#ifdef RTLD_NEXT
#define SP_ELF_NEXT RTLD_NEXT
#else
#define SP_ELF_NEXT ((void *)-1)
#endif

/* The references are weak, since before 2.34 glibc has these two in a library of their own. */
static __typeof__(dlopen) sp_elf_open __attribute__((weakref("dlopen")));
static __typeof__(dlsym) sp_elf_symbol __attribute__((weakref("dlsym")));

static const char sp_elf_here = 0;

static int sp_elf_visit(sp_elf_info *info, size_t size, void *context) {
    sp_elf *module = (sp_elf *)context;
    (void)size;
    module->base = info->base;
    module->path = info->path;
    module->parts = info->parts;
    module->count = info->count;
    return module->passed-- == 0;
}

/* The work on a module is done outside the iteration, which holds a lock of the dynamic linker. */
SP_LINKAGE bool sp_elf_nth(size_t index, sp_elf *module) {
    module->passed = index;
    return sp_elf_iterate(sp_elf_visit, module) != 0;
}

SP_LINKAGE const ElfW(Phdr) *
    sp_elf_part(const sp_elf *module, uint32_t type, const void *address) {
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

/* The dynamic linker has made one segment read-only. If that ends inside a page, Android's linker
 * locks the page and glibc's does not, since data follow. So that page is left writable. */
static void sp_elf_store(const sp_elf *module, void **slot, void *value) {
    uintptr_t size = (uintptr_t)sysconf(_SC_PAGESIZE);
    char *page = (char *)slot - (uintptr_t)slot % size;
    const ElfW(Phdr) *part = sp_elf_part(module, PT_GNU_RELRO, NULL);
    const char *start = part ? module->base + part->p_vaddr : NULL;
    bool touched = part && start < page + size && page < start + part->p_memsz;
    if (touched && mprotect(page, size, PROT_READ | PROT_WRITE) != 0)
        return;
    __atomic_store_n(slot, value, __ATOMIC_RELEASE);
    if (touched && page + size <= start + part->p_memsz)
        mprotect(page, size, PROT_READ);
}

SP_LINKAGE void sp_elf_patch(const sp_elf *module, sp_os_replacer *replace, void *context) {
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

SP_LINKAGE void sp_os_patch_imports(const void *address, sp_os_replacer *replace, void *context) {
    sp_elf module;
    for (size_t i = 0; sp_elf_nth(i, &module); i++) {
        if (i > 0 && sp_elf_open && sp_elf_part(&module, PT_LOAD, &sp_elf_here))
            sp_elf_open(module.path, RTLD_LAZY | RTLD_NOLOAD);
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

SP_LINKAGE bool sp_elf_imports(const sp_elf *module, const char *name) {
    sp_elf_patch(module, sp_elf_note, (void *)&name);
    return !name;
}

SP_LINKAGE bool sp_os_imports(const char *name) {
    sp_elf module;
    for (size_t i = 0; sp_elf_nth(i, &module); i++)
        if (sp_elf_part(&module, PT_LOAD, &sp_elf_here))
            return sp_elf_imports(&module, name);
    return false;
}

/* In a program that is not position-independent, an import's address is that of its stub. */
SP_LINKAGE void *sp_os_definition(const char *name, void *address) {
    sp_elf program;
    if (!sp_elf_nth(0, &program) || !sp_elf_part(&program, PT_LOAD, address) ||
        !sp_elf_imports(&program, name))
        return address;
    return sp_elf_symbol ? sp_elf_symbol(SP_ELF_NEXT, name) : NULL;
}
