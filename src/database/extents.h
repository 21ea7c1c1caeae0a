/* The m, n and k of a section's problem: selecting by them, and the shape that they measure. */
#ifndef SP_DATABASE_EXTENTS_H
#define SP_DATABASE_EXTENTS_H

#include "database/db.h"

enum { SP_EXTENTS = 3 };

/* A zeroed struct selects every section. */
typedef struct sp_extents {
    uint32_t values[SP_EXTENTS]; /* m, n and k; 0 stands for any */
    uint32_t square;             /* if not 0, every extent that the section has must be this */
} sp_extents;

bool sp_extents_given(const sp_extents *extents);
bool sp_extents_match(const sp_extents *extents, const sp_section *section);
/* Removes the sections that match both, and returns how many. The wrong results stay. */
size_t sp_db_remove_problem(sp_db *db, const sp_db_filter *filter, const sp_extents *extents);

/* Whether the section is the routine tuner's timing of one GEMM call on both paths. */
bool sp_section_is_single_size(const sp_section *section);
/* That call and its times, without a T. False for any other section. */
bool sp_section_single_size(const sp_section *section, sp_choice *choice);

#endif
