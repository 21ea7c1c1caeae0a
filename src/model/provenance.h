/* The circumstances of a measurement, as a JSON object of strings. */
#ifndef SP_MODEL_PROVENANCE_H
#define SP_MODEL_PROVENANCE_H

#include "base/error.h"
#include "model/device.h"

#include <cjson/cJSON.h>

cJSON *sp_provenance_create(const sp_device_info *info, const char *settings);
/* Describes what differs among the things that decide a timing; returns whether any does. */
bool sp_provenance_changed(const cJSON *then, const cJSON *now, char *text, size_t size);

#endif
