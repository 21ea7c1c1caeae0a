#include "os/binding.h"

#include "os/linux/elf.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Wants the module that has `address`, or without an address the one of that `order`. */
typedef struct search {
    const void *address;
    size_t order;
    sp_os_module module;
} search;

static int visit(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    search *s = context;
    sp_os_module *module = &s->module;
    *module = (sp_os_module){info->dlpi_name, UINTPTR_MAX, 0, module->order};
    /* Segments are listed by ascending address. */
    for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
         part++) {
        if (part->p_type != PT_LOAD)
            continue;
        if (!module->end)
            module->start = info->dlpi_addr + part->p_vaddr;
        module->end = info->dlpi_addr + part->p_vaddr + part->p_memsz;
    }
    if (s->address ? sp_os_module_has(module, s->address) : module->order == s->order)
        return 1;
    module->order++;
    return 0;
}

sp_os_module sp_os_module_at(const void *address) {
    search s = {.address = address};
    return dl_iterate_phdr(visit, &s)
               ? s.module
               : (sp_os_module){"", (uintptr_t)address, (uintptr_t)address + 1, 0};
}

bool sp_os_module_keep(const void *address) {
    return dlopen(sp_os_module_at(address).path, RTLD_LAZY | RTLD_NOLOAD);
}

static size_t modules_at_start;

static int count_module(struct dl_phdr_info *info, size_t size, void *count) {
    (void)info, (void)size;
    ++*(size_t *)count;
    return 0;
}

__attribute__((constructor)) static void count_modules(void) {
    dl_iterate_phdr(count_module, &modules_at_start);
}

bool sp_os_module_came_at_start(const void *address) {
    search s = {.address = address};
    return dl_iterate_phdr(visit, &s) && s.module.order < modules_at_start;
}

void *sp_os_library_open_apart(const char *file, sp_os_replacer *replace, void *context) {
#ifdef LM_ID_NEWLM
    /* dl_iterate_phdr lists the caller's namespace alone, so the segments come from the header. */
    void *library = dlmopen(LM_ID_NEWLM, file, RTLD_NOW | RTLD_LOCAL);
    struct link_map *map;
    Dl_info found;
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) != 0 ||
        !dladdr(map->l_ld, &found))
        return NULL;
    char *base = found.dli_fbase;
    const ElfW(Ehdr) *header = found.dli_fbase;
    sp_elf module = {
        .base = base, .parts = (const void *)(base + header->e_phoff), .count = header->e_phnum};
    sp_elf_patch(&module, replace, context);
    return library;
#else
    (void)file, (void)replace, (void)context;
    return NULL;
#endif
}

/* Searches the module and then its dependencies. */
static void *symbol_from(const sp_os_module *module, const char *name) {
    void *handle = *module->path ? dlopen(module->path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *symbol = handle ? dlsym(handle, name) : NULL;
    if (handle)
        dlclose(handle);
    return symbol;
}

void *sp_os_module_symbol(const sp_os_module *module, const char *name) {
    void *symbol = symbol_from(module, name);
    return sp_os_module_has(module, symbol) ? symbol : NULL;
}

static size_t order_of(const void *address) {
    return sp_os_module_at(address).order;
}

/* The dynamic linker takes the global search order first, and then the caller's dependencies.
 * A definition that was loaded before ours is another hook, which would call us again. */
static void *resolve(const char *name, const sp_os_module *caller, void *global) {
    static const char here;
    size_t ours = order_of(&here);
    void *local = symbol_from(caller, name);
    if (local && order_of(local) <= ours)
        local = NULL;
    /* The caller was linked before a library that became global later. */
    if (global && local && order_of(global) > order_of(local) && order_of(global) > caller->order)
        return local;
    void *found = global ? global : local;
    /* After a tail call, or a call through a pointer, the return address is in some other module.
     */
    for (search s = {.order = ours + 1}; !found && dl_iterate_phdr(visit, &s);
         s = (search){.order = s.order + 1})
        found = sp_os_module_symbol(&s.module, name);
    return found;
}

static int read_unloads(struct dl_phdr_info *info, size_t size, void *unloads) {
    if (size >= offsetof(struct dl_phdr_info, dlpi_subs) + sizeof info->dlpi_subs)
        *(unsigned long long *)unloads = info->dlpi_subs;
    return 1;
}

static unsigned long long count_unloads(void) {
    unsigned long long unloads = 0;
    dl_iterate_phdr(read_unloads, &unloads);
    return unloads;
}

/* This holds no lock of ours, since a library's constructor can call a hook while it holds the
 * dynamic linker's. So the list only grows, and two threads may both add the same binding. */
void *sp_os_bind(sp_os_bindings *known, const char *name, const void *caller) {
    const sp_os_binding *old = *known;
    while (old && !sp_os_module_has(&old->caller, caller))
        old = old->next;
    /* After an unload, the same addresses may belong to a module with other dependencies. */
    if (old && (old->lasting || old->unloads == count_unloads()))
        return old->function;
    int saved_errno = errno;
    unsigned long long unloads = count_unloads();
    sp_os_module module = sp_os_module_at(caller);
    void *global = dlsym(RTLD_NEXT, name), *function = resolve(name, &module, global);
    sp_os_binding *added = function ? malloc(sizeof *added) : NULL;
    if (added) {
        bool lasting = function == global && sp_os_module_keep(function);
        *added = (sp_os_binding){*known, function, module, lasting, unloads};
        while (!atomic_compare_exchange_weak(known, &added->next, added))
            continue;
    }
    /* The program must not take a search of ours for a failure of its own. */
    dlerror();
    errno = saved_errno;
    return function;
}
