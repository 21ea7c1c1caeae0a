/* Reports of stored runs. `runs` is an array as measure/store/history.h gives it; of results for
 * the same device and kind of call, only the latest is shown. */
#ifndef SP_REPORT_REPORT_H
#define SP_REPORT_REPORT_H

#include "base/formats/json.h"
#include "database/db.h"
#include "report/markup.h"

#include <stdio.h>

sp_status sp_report_write(FILE *out, sp_markup markup, const cJSON *runs, const sp_db *db,
                          sp_error *error);
/* The main chart of the latest sweep, as an SVG file. */
sp_status sp_report_svg(FILE *out, const cJSON *runs, sp_error *error);

#endif
