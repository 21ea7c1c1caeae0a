#include "base/array.h"

#include <stdlib.h>
#include <string.h>

void *sp_array_grow(void *items, size_t count, size_t item_size) {
    char *grown = items;
    bool full = (count & (count - 1)) == 0;
    if (full)
        grown = count > SIZE_MAX / 2 / item_size
                    ? NULL
                    : realloc(items, (count ? 2 * count : 1) * item_size);
    if (grown)
        memset(grown + count * item_size, 0, item_size);
    return grown;
}

uint64_t sp_hash(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(1099511628211);
    return hash;
}

/* The slot that holds the key, or the free one where it belongs. */
static size_t *slot_of(const sp_index *index, const char *items, const void *key) {
    uint64_t hash = sp_hash(SP_HASH_START, key, index->key_size);
    for (size_t at = (size_t)(hash ^ hash >> 32);; at++) {
        size_t *slot = &index->slots[at & (index->capacity - 1)];
        if (!*slot || !memcmp(items + (*slot - 1) * index->item_size, key, index->key_size))
            return slot;
    }
}

size_t sp_index_find(const sp_index *index, const void *items, const void *key) {
    return index->count ? *slot_of(index, items, key) - 1 : SP_ABSENT;
}

static bool reserve(sp_index *index, const char *items) {
    if (2 * (index->count + 1) <= index->capacity)
        return true;
    size_t capacity = index->capacity ? 4 * index->capacity : 64;
    size_t *slots = calloc(capacity, sizeof *slots);
    if (!slots)
        return false;
    free(index->slots);
    index->slots = slots;
    index->capacity = capacity;
    for (size_t i = 0; i < index->count; i++)
        *slot_of(index, items, items + i * index->item_size) = i + 1;
    return true;
}

bool sp_index_add(sp_index *index, const void *items) {
    if (!reserve(index, items))
        return false;
    size_t at = index->count++;
    *slot_of(index, items, (const char *)items + at * index->item_size) = at + 1;
    return true;
}

void *sp_index_obtain(sp_index *index, void *items, const void *key, size_t *at) {
    *at = sp_index_find(index, items, key);
    if (*at != SP_ABSENT)
        return items;
    *at = index->count;
    char *grown = reserve(index, items) ? sp_array_grow(items, *at, index->item_size) : NULL;
    if (grown) {
        memcpy(grown + *at * index->item_size, key, index->key_size);
        sp_index_add(index, grown);
    }
    return grown;
}

void sp_index_free(sp_index *index) {
    free(index->slots);
    index->slots = NULL;
    index->capacity = index->count = 0;
}

static int compare_reals(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double sp_median(double *values, size_t count) {
    if (count == 0)
        return 0;
    qsort(values, count, sizeof *values, compare_reals);
    return (values[count / 2] + values[(count - 1) / 2]) / 2;
}
