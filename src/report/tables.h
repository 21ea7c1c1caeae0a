/* The timings of one result, for the terminal and for reports. A result is the JSON that `tune`
 * prints and stores. */
#ifndef SP_REPORT_TABLES_H
#define SP_REPORT_TABLES_H

#include "report/markup.h"

#include <cjson/cJSON.h>

enum { SP_TABLE_COLUMNS = 8 };

/* The result is a sweep, a workload or TRSV's block size. */
void sp_tables_write(const sp_page *page, const cJSON *result);
/* In report/comparison.c: a document of `compare --json`. */
void sp_tables_comparison(const sp_page *page, const cJSON *document);

#endif
