/* The opening of the report. */
#ifndef SP_REPORT_SUMMARY_H
#define SP_REPORT_SUMMARY_H

#include "database/db.h"
#include "report/markup.h"

#include <cjson/cJSON.h>

/* `in_force` has a mark for each section of the database. */
void sp_summary_in_force(const sp_page *page, const sp_db *db, const bool *in_force);
/* Whether the T that a sweep or workload of that run chose is the one in force. */
bool sp_summary_applies(const sp_db *db, const bool *in_force, const cJSON *run,
                        const cJSON *result);
/* The table by routine, for each device and each profile. */
void sp_summary_routines(const sp_page *page, const cJSON *runs);
/* The gains of the runs that have no such table, as those of T alone. */
void sp_summary_gains(const sp_page *page, const cJSON *runs);

#endif
