/* The documents of `validate --json` and `compare --json` as JUnit XML, for a CI server. */
#ifndef SP_REPORT_JUNIT_H
#define SP_REPORT_JUNIT_H

#include <cjson/cJSON.h>
#include <stdio.h>

void sp_junit_validation(FILE *out, const cJSON *document);
void sp_junit_comparison(FILE *out, const cJSON *document);

#endif
