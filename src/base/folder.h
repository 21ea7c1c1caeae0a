/* The names in a folder. */
#ifndef SP_BASE_FOLDER_H
#define SP_BASE_FOLDER_H

#include <stdbool.h>
#include <stddef.h>

typedef struct sp_names {
    char **names;
    size_t count;
} sp_names;

/* Sorted, and without those that start with a dot. A failure leaves its cause in errno. Free the
 * names either way. */
bool sp_folder_list(const char *folder, sp_names *list);
void sp_names_free(sp_names *list);

#endif
