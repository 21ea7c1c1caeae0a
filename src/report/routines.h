/* The table by routine and precision, with which `tune`, `record` and `report` begin. Its rows are
 * the array "routines" of docs/formats.md. */
#ifndef SP_REPORT_ROUTINES_H
#define SP_REPORT_ROUTINES_H

#include "report/markup.h"
#include "search/result.h"

#include <cjson/cJSON.h>

/* Adds the calls to the row of that routine and precision, which is appended if it is new. */
cJSON *sp_routines_add(cJSON *rows, const char *routine, uint32_t precision, sp_total total);
/* The row with the same routine and precision as `like`, or NULL. */
cJSON *sp_routines_find(const cJSON *rows, const cJSON *like);
/* Gives each row its share and speed-up. With `by_share`, the largest share comes first. */
void sp_routines_finish(cJSON *rows, bool by_share);
/* A row without a tuned time counts as it does on stock. The host's time is 0 unless it is known
 * for most of the calls, which then stand for the others. */
sp_total sp_routines_sum(const cJSON *rows);
void sp_routines_write(const sp_page *page, const cJSON *rows);
/* Draws the speed of the tuned device and of the host, against stock CLBlast's. */
void sp_routines_chart(FILE *out, const cJSON *rows);

#endif
