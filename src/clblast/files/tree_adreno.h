/* Where an Adreno's rows go in a CLBlast source tree. From 1.6 CLBlast looks under the generation
 * first. Before that it reads only the generic row, which all generations share. */
#ifndef SP_CLBLAST_FILES_TREE_ADRENO_H
#define SP_CLBLAST_FILES_TREE_ADRENO_H

#include "database/table.h"

typedef enum sp_placing {
    SP_PLACED,        /* under its own key, as every other device is */
    SP_PLACED_SHARED, /* in the generic row */
    SP_UNPLACED,      /* another row does its job */
    SP_NO_GENERATION, /* left out, since it would change every generation that lacks a row */
    SP_CONTESTED      /* left out, since several generations would need the generic row */
} sp_placing;

/* `generations` says whether the tree tells them apart. `key` gets the key of the tree's row. */
sp_placing sp_tree_place(const sp_db *db, const sp_table *ours, const sp_row *row, bool generations,
                         sp_device_key *key);
/* Tells what a placing means for a row whose values differ from the tree's. */
void sp_tree_note_placing(const sp_table *ours, const sp_row *row, sp_placing placing,
                          const sp_listener *listener);

#endif
