#include "base/folder.h"

#include "base/array.h"
#include "os/file.h"

#include <stdlib.h>
#include <string.h>

typedef struct listing {
    sp_names *list;
    bool whole;
} listing;

static bool add(void *context, const char *name) {
    listing *l = context;
    if (*name == '.')
        return true;
    char **grown = sp_array_grow(l->list->names, l->list->count, sizeof *grown);
    if (grown)
        l->list->names = grown;
    l->whole = grown && (grown[l->list->count] = strdup(name));
    l->list->count += l->whole;
    return l->whole;
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool sp_folder_list(const char *folder, sp_names *list) {
    listing l = {list, true};
    *list = (sp_names){0};
    bool listed = sp_os_list(folder, add, &l);
    if (list->count)
        qsort(list->names, list->count, sizeof *list->names, by_name);
    return listed && l.whole;
}

void sp_names_free(sp_names *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->names[i]);
    free(list->names);
    *list = (sp_names){0};
}
