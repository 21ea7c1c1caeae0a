/* The sentences that explain a result. Each goes to the listener as a note. */
#ifndef SP_REPORT_RESULT_NOTES_H
#define SP_REPORT_RESULT_NOTES_H

#include "search/outcome.h"

void sp_result_explain(const sp_result *result, const sp_listener *out);
/* What follows from the tuning as a whole. */
void sp_tuning_explain(const sp_tuning *tuning, const sp_listener *out);
void sp_changes_explain(const sp_changes *changes, const sp_listener *out);

#endif
