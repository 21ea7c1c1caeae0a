#include "base/map.h"

#include "base/array.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

char *sp_map_find(const sp_map *map, const char *key) {
    for (size_t i = 0; i < map->count; i++)
        if (strcasecmp(map->entries[i].key, key) == 0)
            return map->entries[i].value;
    return NULL;
}

const char *sp_map_text(const sp_map *map, const char *key) {
    const char *value = sp_map_find(map, key);
    return value ? value : "";
}

/* Takes ownership of the value if it succeeds. */
static bool insert(sp_map *map, const char *key, char *value) {
    size_t at = 0;
    while (at < map->count && strcmp(map->entries[at].key, key) < 0)
        at++;
    if (at < map->count && strcmp(map->entries[at].key, key) == 0) {
        free(map->entries[at].value);
        map->entries[at].value = value;
        return true;
    }
    char *copy = strdup(key);
    struct sp_map_entry *grown =
        copy ? sp_array_grow(map->entries, map->count, sizeof *grown) : NULL;
    if (!grown) {
        free(copy);
        return false;
    }
    map->entries = grown;
    memmove(&grown[at + 1], &grown[at], (map->count++ - at) * sizeof *grown);
    grown[at] = (struct sp_map_entry){copy, value};
    return true;
}

void sp_map_put(sp_map *map, const char *key, const char *format, ...) {
    char *value;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&value, format, arguments);
    va_end(arguments);
    if (length >= 0 && insert(map, key, value))
        return;
    if (length >= 0)
        free(value);
    map->incomplete = true;
}

void sp_map_remove(sp_map *map, const char *key) {
    for (size_t i = 0; i < map->count; i++) {
        if (strcmp(map->entries[i].key, key) != 0)
            continue;
        free(map->entries[i].key);
        free(map->entries[i].value);
        memmove(&map->entries[i], &map->entries[i + 1], (--map->count - i) * sizeof *map->entries);
        return;
    }
}

sp_map sp_map_copy(const sp_map *map) {
    sp_map copy = {.incomplete = map->incomplete};
    for (size_t i = 0; i < map->count; i++)
        sp_map_put(&copy, map->entries[i].key, "%s", map->entries[i].value);
    return copy;
}

int sp_map_compare(const sp_map *a, const sp_map *b) {
    int order = 0;
    for (size_t i = 0; !order && i < a->count && i < b->count; i++) {
        order = strcmp(a->entries[i].key, b->entries[i].key);
        if (!order)
            order = strcmp(a->entries[i].value, b->entries[i].value);
    }
    return order ? order : (a->count > b->count) - (a->count < b->count);
}

void sp_map_free(sp_map *map) {
    for (size_t i = 0; i < map->count; i++) {
        free(map->entries[i].key);
        free(map->entries[i].value);
    }
    free(map->entries);
    *map = (sp_map){0};
}
