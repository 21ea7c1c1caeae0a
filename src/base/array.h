/* Growing arrays, and an index that finds their items by content. */
#ifndef SP_BASE_ARRAY_H
#define SP_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returns the array with room for item number `count`, zeroed, or NULL with the array intact.
 * The capacity is implied: the array must have grown through this function alone. */
void *sp_array_grow(void *items, size_t count, size_t item_size);
/* Grows the array in place, or returns from the calling function as SP_TRY does. */
#define SP_GROW(items, count, error)                                                               \
    do {                                                                                           \
        void *grown = sp_array_grow(items, count, sizeof *(items));                                \
        if (!grown)                                                                                \
            return sp_fail_memory(error);                                                          \
        (items) = grown;                                                                           \
    } while (0)

#define SP_HASH_START UINT64_C(14695981039346656037)
uint64_t sp_hash(uint64_t hash, const void *bytes, size_t size);

/* A hash index over an array that its user owns. An item's key is its first `key_size` bytes. */
typedef struct sp_index {
    size_t item_size, key_size;
    size_t *slots; /* position + 1, or 0 */
    size_t capacity, count;
} sp_index;

#define SP_ABSENT SIZE_MAX
size_t sp_index_find(const sp_index *index, const void *items, const void *key);
/* Adds the array's next item, number `index->count`. */
bool sp_index_add(sp_index *index, const void *items);
/* Finds the item with that key, or appends one that is zero after its key, and sets `*at` to its
 * position. Returns the array, which may have moved, or NULL with the array intact. */
void *sp_index_obtain(sp_index *index, void *items, const void *key, size_t *at);
void sp_index_free(sp_index *index);

/* Sorts the values. Returns 0 for none. */
double sp_median(double *values, size_t count);

#endif
