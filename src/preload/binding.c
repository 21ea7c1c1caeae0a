#include "preload/binding.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Wants the module that has `address`, or without an address the one of that `order`. */
typedef struct search {
    const void *address;
    size_t order;
    preload_module module;
} search;

static int visit(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    search *s = context;
    preload_module *module = &s->module;
    *module = (preload_module){info->dlpi_name, UINTPTR_MAX, 0, module->order};
    /* Segments are listed by ascending address. */
    for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
         part++) {
        if (part->p_type != PT_LOAD)
            continue;
        if (!module->end)
            module->start = info->dlpi_addr + part->p_vaddr;
        module->end = info->dlpi_addr + part->p_vaddr + part->p_memsz;
    }
    if (s->address ? preload_module_has(module, s->address) : module->order == s->order)
        return 1;
    module->order++;
    return 0;
}

preload_module preload_module_at(const void *address) {
    search s = {.address = address};
    return dl_iterate_phdr(visit, &s)
               ? s.module
               : (preload_module){"", (uintptr_t)address, (uintptr_t)address + 1, 0};
}

bool preload_module_has(const preload_module *module, const void *address) {
    return (uintptr_t)address >= module->start && (uintptr_t)address < module->end;
}

bool preload_module_keep(const void *address) {
    return dlopen(preload_module_at(address).path, RTLD_LAZY | RTLD_NOLOAD);
}

/* Searches the module and then its dependencies. */
static void *symbol_from(const preload_module *module, const char *name) {
    void *handle = *module->path ? dlopen(module->path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *symbol = handle ? dlsym(handle, name) : NULL;
    if (handle)
        dlclose(handle);
    return symbol;
}

void *preload_module_symbol(const preload_module *module, const char *name) {
    void *symbol = symbol_from(module, name);
    return preload_module_has(module, symbol) ? symbol : NULL;
}

static size_t order_of(const void *address) {
    return preload_module_at(address).order;
}

/* The dynamic linker takes the global search order first, and then the caller's dependencies.
 * A definition that was loaded before ours is another hook, which would call us again. */
static void *resolve(const char *name, const preload_module *caller, void *global) {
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
        found = preload_module_symbol(&s.module, name);
    return found;
}

static int read_unloads(struct dl_phdr_info *info, size_t size, void *unloads) {
    (void)size;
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
void *preload_bind(preload_bindings *known, const char *name, const void *caller) {
    const preload_binding *old = *known;
    while (old && !preload_module_has(&old->caller, caller))
        old = old->next;
    /* After an unload, the same addresses may belong to a module with other dependencies. */
    if (old && (old->lasting || old->unloads == count_unloads()))
        return old->function;
    int saved_errno = errno;
    unsigned long long unloads = count_unloads();
    preload_module module = preload_module_at(caller);
    void *global = dlsym(RTLD_NEXT, name), *function = resolve(name, &module, global);
    preload_binding *added = function ? malloc(sizeof *added) : NULL;
    if (added) {
        bool lasting = function == global && preload_module_keep(function);
        *added = (preload_binding){*known, function, module, lasting, unloads};
        while (!atomic_compare_exchange_weak(known, &added->next, added))
            continue;
    }
    /* The program must not take a search of ours for a failure of its own. */
    dlerror();
    errno = saved_errno;
    return function;
}
