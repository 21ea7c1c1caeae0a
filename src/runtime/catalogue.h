/* The tables that are compiled into an application or into CLBlast, and finding one by its device.
 */
#ifndef SP_RUNTIME_CATALOGUE_H
#define SP_RUNTIME_CATALOGUE_H

#include "runtime/table.h"

/* What was tuned on one device in one precision. A list of these ends with one that has no name. */
typedef struct switchpoint_table {
    int precision;
    int tuned; /* the number of tuned kernels, counting T as one */
    const char *type, *vendor, *architecture, *name;
    sp_stock stock; /* CLBlast as it was then */
    sp_dispatch_table table;
} switchpoint_table;

/* These three turn what OpenCL reports into CLBlast's names. */
static inline const char *sp_vendor_name(const char *reported) {
    static const char *const names[][2] = {{"Intel(R) Corporation", "Intel"},
                                           {"GenuineIntel", "Intel"},
                                           {"Advanced Micro Devices, Inc.", "AMD"},
                                           {"NVIDIA Corporation", "NVIDIA"}};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(reported, names[i][0]) == 0)
            return names[i][1];
    return reported;
}

static inline const char *sp_architecture_name(const char *reported) {
    if (strcmp(reported, "gfx803") == 0)
        return "Fiji";
    return strcmp(reported, "gfx900") == 0 ? "Vega" : reported;
}

static inline void sp_drop_name_noise(char *name) {
    char *at = strstr(name, "pthread-");
    if (at)
        memmove(at, at + strlen("pthread-"), strlen(at + strlen("pthread-")) + 1);
}

/* Compares a stored name with one that may have white space around it. */
static inline int switchpoint_same(const char *stored, const char *given) {
    const char *spaces = " \t\r\n\f\v";
    size_t length = strlen(stored);
    given += strspn(given, spaces);
    return strncmp(stored, given, length) == 0 && !given[length + strspn(given + length, spaces)];
}

/* CLBlast compares the first 50 bytes of a device's name. Mesa's go on with the kernel's version.
 */
static inline int switchpoint_same_name(const char *stored, const char *given) {
    size_t compared = 50;
    if (strlen(stored) < compared)
        return switchpoint_same(stored, given);
    return strncmp(stored, given + strspn(given, " \t\r\n\f\v"), compared) == 0;
}

/* The device's table, or else that of its name without an architecture, or NULL. */
static inline const switchpoint_table *sp_table_of(const switchpoint_table *tables,
                                                   const char *type, const char *vendor,
                                                   const char *architecture, const char *name,
                                                   int precision) {
    const switchpoint_table *generic = NULL;
    for (const switchpoint_table *t = tables; t->name; t++) {
        if (t->precision != precision || !switchpoint_same_name(t->name, name) ||
            !switchpoint_same(t->vendor, vendor) || !switchpoint_same(t->type, type))
            continue;
        if (switchpoint_same(t->architecture, architecture))
            return t;
        if (strcmp(t->architecture, "default") == 0)
            generic = t;
    }
    return generic;
}

#endif
