/* One of the tables in a CLBlast source tree, kept as its lines so that an edit changes no other
 * byte. */
#ifndef SP_CLBLAST_FILES_TREE_TABLE_H
#define SP_CLBLAST_FILES_TREE_TABLE_H

#include "clblast/identity.h"
#include "database/table.h"

enum { SP_TREE_NAME = SP_NAME_COMPARED, SP_TREE_VALUES = 16 };

typedef enum sp_line_kind {
    SP_LINE_OTHER,
    SP_LINE_VENDOR,
    SP_LINE_ARCHITECTURE,
    SP_LINE_ROW
} sp_line_kind;

typedef struct sp_tree_line {
    char *text;   /* with its line end */
    char *before; /* what a changed line was */
    bool added;
    sp_line_kind kind;
    char label[SP_LABEL_SIZE], type[16]; /* the vendor, architecture or name; a vendor's type */
    uint32_t values[SP_TREE_VALUES];
} sp_tree_line;

typedef struct sp_tree_table {
    sp_tree_line *lines;
    size_t count, changes;
    sp_parameters names;
    const char *line_end;
} sp_tree_table;

/* The caller frees the table, even after a failure. */
sp_status sp_tree_table_parse(const char *text, sp_tree_table *table, sp_error *error);
void sp_tree_table_free(sp_tree_table *table);

/* A name as the table holds it: its first 50 bytes, without trailing spaces. */
void sp_tree_name(const char *name, char cut[SP_TREE_NAME + 1]);
/* Whether the table has a row of exactly that key. */
bool sp_tree_table_has(const sp_tree_table *table, const sp_device_key *key);
/* What the library built from the table would give the device. */
sp_parameters sp_tree_table_lookup(const sp_tree_table *table, const sp_device_key *device);
/* Changes or adds the row, and adds the vendor and architecture that it needs. */
sp_status sp_tree_table_put(sp_tree_table *table, const sp_device_key *key, const uint32_t *values,
                            sp_error *error);

#endif
