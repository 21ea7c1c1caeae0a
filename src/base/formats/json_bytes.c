#include "base/formats/json_bytes.h"

#include "base/utf8.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789abcdef";

static sp_status add_bytes(cJSON *object, const cJSON *member, sp_error *error) {
    const unsigned char *bytes = (const unsigned char *)member->valuestring;
    size_t length = strlen(member->valuestring);
    char *key, *hex = calloc(2 * length + 1, 1);
    for (size_t i = 0; hex && i < length; i++) {
        hex[2 * i] = digits[bytes[i] >> 4];
        hex[2 * i + 1] = digits[bytes[i] & 15];
    }
    const cJSON *added = NULL;
    if (hex && asprintf(&key, "%s" SP_BYTES_SUFFIX, member->string) >= 0) {
        added = cJSON_AddStringToObject(object, key, hex);
        free(key);
    }
    free(hex);
    if (!added)
        return sp_fail_memory(error);
    /* The members between the two move behind the new one, in their order. */
    while (member->next != added)
        cJSON_AddItemToArray(object, cJSON_DetachItemViaPointer(object, member->next));
    return SP_OK;
}

sp_status sp_json_keep_bytes(cJSON *item, sp_error *error) {
    for (cJSON *member = item->child; member; member = member->next) {
        SP_TRY(sp_json_keep_bytes(member, error));
        if (cJSON_IsObject(item) && cJSON_IsString(member) &&
            !sp_utf8_is_valid(member->valuestring))
            SP_TRY(add_bytes(item, member, error));
    }
    return SP_OK;
}

/* Decodes in place. */
static bool from_hex(char *text) {
    size_t length = strlen(text);
    if (length % 2 || strspn(text, digits) != length)
        return false;
    for (size_t i = 0; i < length; i += 2)
        text[i / 2] = (char)((strchr(digits, text[i]) - digits) << 4 |
                             (strchr(digits, text[i + 1]) - digits));
    text[length / 2] = '\0';
    return true;
}

sp_status sp_json_restore_bytes(cJSON *item, sp_error *error) {
    for (cJSON *member = item->child, *next; member; member = next) {
        next = member->next;
        SP_TRY(sp_json_restore_bytes(member, error));
        char *suffix = cJSON_IsObject(item) ? strrchr(member->string, '#') : NULL;
        if (!suffix || strcmp(suffix, SP_BYTES_SUFFIX) != 0)
            continue;
        *suffix = '\0';
        cJSON *shown = cJSON_GetObjectItemCaseSensitive(
            item, cJSON_DetachItemViaPointer(item, member)->string);
        bool current = cJSON_IsString(shown) && cJSON_IsString(member) &&
                       from_hex(member->valuestring) &&
                       sp_utf8_same(shown->valuestring, member->valuestring);
        bool failed = current && !cJSON_SetValuestring(shown, member->valuestring);
        cJSON_Delete(member);
        if (failed)
            return sp_fail_memory(error);
    }
    return SP_OK;
}
