/* Results as text. They are printed from their JSON, so that --json lacks nothing. */
#ifndef SP_CLI_PRINT_H
#define SP_CLI_PRINT_H

#include <cjson/cJSON.h>
#include <stdbool.h>

/* Without `verbose`, the timings and the counts of candidates are left out. */
void print_result(const cJSON *result, bool verbose);
void print_joint(const cJSON *joint);
/* In cli/chart.c: how much faster the faster path is, over the sizes of a sweep. */
void print_chart(const cJSON *result);
/* The list may be NULL. */
void print_comparison(const cJSON *rows);

#endif
