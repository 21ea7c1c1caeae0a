/* A sweep's charts as SVG. Series differ by marker and dash as well as by colour. */
#ifndef SP_REPORT_CHARTS_H
#define SP_REPORT_CHARTS_H

#include <cjson/cJSON.h>
#include <stdio.h>

/* With a device's name, the chart is a file of its own, with its style and that name in it. */
void sp_chart_speed(FILE *out, const cJSON *result, const char *device);
/* The speed of the first sweep under CLBlast's own T against that of the second under `value`. */
void sp_chart_gain(FILE *out, const cJSON *stock, const cJSON *tuned, double value);
void sp_chart_ratio(FILE *out, const cJSON *result);
void sp_chart_score(FILE *out, const cJSON *result);

#endif
