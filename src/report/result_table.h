/* The samples behind a result as CSV: a timing table for a sweep, and the candidates of a step. */
#ifndef SP_REPORT_RESULT_TABLE_H
#define SP_REPORT_RESULT_TABLE_H

#include "search/result.h"

#include <stdio.h>

enum { SP_TABLE_NAME = SP_PROBLEM_TEXT + 8 };

/* Returns false if the result has no table. `all` are the results that it is one of. */
bool sp_result_table_name(const sp_result *result, const sp_results *all, char name[SP_TABLE_NAME]);
/* Whether a text starts as those tables do. */
bool sp_result_table_is_ours(const char *text);
void sp_result_table_write(FILE *out, const sp_result *result);

#endif
