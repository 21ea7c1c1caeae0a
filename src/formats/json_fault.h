/* Why a text is not JSON. cJSON only says where it stopped, so the text is read once more. */
#ifndef SP_FORMATS_JSON_FAULT_H
#define SP_FORMATS_JSON_FAULT_H

#include "base/error.h"

enum { SP_JSON_DEPTH_MAX = 32 };

/* Fails with the line, the field and the cause of the first fault in an object or a list. */
sp_status sp_json_check(const char *text, sp_error *error);
/* The same for a text that cJSON could not read as an object. It always fails. */
sp_status sp_json_explain(const char *text, sp_error *error);
/* Whether the text's only fault is that it ends too early. */
bool sp_json_is_cut_off(const char *text);

#endif
