/* dyld has bound each hook's original already, in the pairs of os/hook.h. */
#include "os/binding.h"

#include "os/library.h"

#include <dlfcn.h>
#include <mach-o/dyld.h>
#include <mach-o/loader.h>
#include <stdlib.h>

extern void *const first_pair[] __asm__("section$start$__DATA$__interpose");
extern void *const end_of_pairs[] __asm__("section$end$__DATA$__interpose");

/* The module is its code: the segment that starts with the file's header. */
sp_os_module sp_os_module_at(const void *address) {
    Dl_info found;
    const struct mach_header_64 *header = dladdr(address, &found) ? found.dli_fbase : NULL;
    const char *at = header ? (const char *)(header + 1) : NULL;
    for (uint32_t i = 0; header && i < header->ncmds; i++) {
        const struct segment_command_64 *segment = (const void *)at;
        if (segment->cmd == LC_SEGMENT_64 && segment->fileoff == 0 && segment->filesize)
            return (sp_os_module){found.dli_fname, (uintptr_t)header,
                                  (uintptr_t)header + segment->vmsize, 0};
        at += segment->cmdsize;
    }
    return (sp_os_module){"", (uintptr_t)address, (uintptr_t)address + 1, 0};
}

bool sp_os_module_keep(const void *address) {
    return sp_os_library_at(address) != NULL;
}

static uint32_t images_at_start;

__attribute__((constructor)) static void count_images(void) {
    images_at_start = _dyld_image_count();
}

bool sp_os_module_came_at_start(const void *address) {
    uintptr_t start = sp_os_module_at(address).start;
    for (uint32_t i = 0; i < images_at_start; i++)
        if ((uintptr_t)_dyld_get_image_header(i) == start)
            return true;
    return false;
}

void *sp_os_library_open_apart(const char *file, sp_os_replacer *replace, void *context) {
    (void)file, (void)replace, (void)context;
    return NULL;
}

/* dlsym answers with the hook, if there is one. */
static void *original_of(void *symbol) {
    for (void *const *pair = first_pair; pair < end_of_pairs; pair += 2)
        if (pair[0] == symbol)
            return pair[1];
    return symbol;
}

void *sp_os_module_symbol(const sp_os_module *module, const char *name) {
    void *symbol = original_of(sp_os_library_symbol(sp_os_library_at((void *)module->start), name));
    return sp_os_module_has(module, symbol) ? symbol : NULL;
}

void *sp_os_bind(sp_os_bindings *known, const char *name, const void *caller) {
    const sp_os_binding *old = *known;
    if (old)
        return old->function;
    void *function = original_of(dlsym(RTLD_DEFAULT, name));
    function =
        function ? function : original_of(sp_os_library_symbol(sp_os_library_at(caller), name));
    sp_os_binding *added = function ? calloc(1, sizeof *added) : NULL;
    if (added) {
        added->function = function;
        *known = added;
    }
    return function;
}
