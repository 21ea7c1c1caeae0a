/* JSON is UTF-8, but a device is matched by the bytes of its name, which may be Latin-1. In the
 * files that we read back, such a member "key" is followed by "key#bytes", which has the original
 * in hexadecimal. */
#ifndef SP_BASE_FORMATS_JSON_BYTES_H
#define SP_BASE_FORMATS_JSON_BYTES_H

#include "base/error.h"

#include <cjson/cJSON.h>

#define SP_BYTES_SUFFIX "#bytes"

/* Adds those members, at any depth. */
sp_status sp_json_keep_bytes(cJSON *item, sp_error *error);
/* Takes them out again and puts the bytes back. A text that was edited since stays as it is. */
sp_status sp_json_restore_bytes(cJSON *item, sp_error *error);

#endif
