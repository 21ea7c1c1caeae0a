/* Results as text. They are printed from their JSON, so that --json lacks nothing. */
#ifndef SP_CLI_PRINT_H
#define SP_CLI_PRINT_H

#include <cjson/cJSON.h>

void print_result(const cJSON *result);
void print_joint(const cJSON *joint);
/* In cli/chart.c: how much faster the faster path is, over the sizes of a sweep. */
void print_chart(const cJSON *result);
/* The list may be NULL. */
void print_comparison(const cJSON *rows);

#endif
