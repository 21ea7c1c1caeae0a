/* A small map from text to text, sorted by key. */
#ifndef SP_BASE_MAP_H
#define SP_BASE_MAP_H

#include "base/error.h"

#include <stddef.h>

/* A zeroed struct is an empty map. */
typedef struct sp_map {
    struct sp_map_entry {
        char *key, *value;
    } * entries;
    size_t count;
    bool incomplete; /* memory ran out while something was put */
} sp_map;

/* Ignores the key's letter case. Returns NULL if the key is absent. */
char *sp_map_find(const sp_map *map, const char *key);
/* The same, but gives "" if it is absent. */
const char *sp_map_text(const sp_map *map, const char *key);
/* Adds or replaces an entry. */
SP_PRINTF(3) void sp_map_put(sp_map *map, const char *key, const char *format, ...);
void sp_map_remove(sp_map *map, const char *key);
sp_map sp_map_copy(const sp_map *map);
int sp_map_compare(const sp_map *a, const sp_map *b);
void sp_map_free(sp_map *map);

#endif
