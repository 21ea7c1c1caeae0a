#include "base/formats/json.h"

#include "base/formats/json_bytes.h"
#include "base/text.h"
#include "base/utf8.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { DEPTH_MAX = 32 };

typedef struct cursor {
    const char *text, *at, *end;
    bool has_bytes; /* see base/formats/json_bytes.h */
} cursor;

static bool accept(cursor *c, char wanted) {
    c->at += strspn(c->at, " \t\r\n");
    if (*c->at != wanted)
        return false;
    c->at += wanted != '\0';
    return true;
}

/* The cause of a fault, from the text at which parsing stopped and the last character before it. */
static const char *cause_at(const char *at, char before) {
    static const char *const signs[][2] = {
        {"/#", "JSON has no comments"},
        {"'", "text needs double quotes, not single ones"},
        {"\\", "a backslash in text must be doubled"},
        {"\xC2\xE2\xEF", "a typographic quote or an invisible character is out of place"},
        {"<", "it is a web page, or has a merge conflict"},
        {"0123456789", "a number has a decimal comma, or a closing double quote is missing"},
        {"[{]}", "there is a bracket too many or too few"}};
    if (!strpbrk(at, "]}"))
        return before ? "the file was cut off, or a closing bracket is missing" : "it is empty";
    if (strchr(",:", before) && strchr(",]}", *at))
        return before == ':' ? "a value is missing" : "there is a comma too many";
    if (!strchr(",:[{", before) && strchr("\"[{", *at))
        return "a comma is missing, or a closing double quote or a bracket";
    for (size_t i = 0; i < SP_COUNT(signs); i++)
        if (strchr(signs[i][0], *at))
            return signs[i][1];
    return "expected text in double quotes, a plain number, true, false or null, or a colon";
}

static sp_status refuse(const cursor *c, sp_error *error) {
    const char *at = c->at + strspn(c->at, " \t\r\n"), *before = at;
    while (before > c->text && strchr(" \t\r\n", before[-1]))
        before--;
    const char *cause = cause_at(at, *(before > c->text ? before - 1 : ""));
    /* A comma belongs to the line of the value before it. */
    const char *fault = !*at || strstr(cause, "a comma") ? before : at;
    size_t line = 1, length = strcspn(at, "\r\n");
    for (const char *p = c->text; p < fault; p++)
        line += *p == '\n' || (*p == '\r' && p[1] != '\n');
    return sp_fail(error, SP_BAD_INPUT, "line %zu: not valid JSON at '%.*s': %s", line,
                   length < 30 ? (int)length : 30, at, cause);
}

static bool too_deep(const cJSON *item, int depth) {
    for (const cJSON *child = item->child; child; child = child->next)
        if (depth == DEPTH_MAX || too_deep(child, depth + 1))
            return true;
    return false;
}

static sp_status parse_value(cursor *c, cJSON **value, sp_error *error) {
    const char *start = c->at + strspn(c->at, " \t\r\n");
    errno = 0;
    *value = cJSON_ParseWithLengthOpts(c->at, (size_t)(c->end - c->at) + 1, &c->at, false);
    if (*value && !too_deep(*value, 1))
        return SP_OK;
    if (!*value && errno == ENOMEM)
        return sp_fail_memory(error);
    bool deep = *value != NULL || strspn(start, "[") > DEPTH_MAX;
    /* Where a name or a text is bad, cJSON stops one character into it. */
    const char *before = c->at - (c->at > start);
    while (before > start && strchr(" \t\r\n", before[-1]))
        before--;
    c->at -= before > start && strchr(",:{", before[-1]) && !strchr(" \t\r\n", c->at[-1]);
    cJSON_Delete(*value);
    *value = NULL;
    return deep ? sp_fail(error, SP_BAD_INPUT, "nested deeper than the limit of %d levels",
                          DEPTH_MAX)
                : refuse(c, error);
}

/* The name of a member, with its colon. */
static sp_status parse_key(cursor *c, cJSON **key, sp_error *error) {
    const char *start = c->at;
    SP_TRY(parse_value(c, key, error));
    if (cJSON_IsString(*key) && accept(c, ':'))
        return SP_OK;
    c->at = cJSON_IsString(*key) ? c->at : start;
    cJSON_Delete(*key);
    *key = NULL;
    return refuse(c, error);
}

/* The opening bracket, of an array or an object, has just been read. */
static sp_status stream_items(cursor *c, sp_json_visitor *visit, void *context, const cJSON *head,
                              sp_error *error) {
    char closing = c->at[-1] == '{' ? '}' : ']';
    if (accept(c, closing))
        return SP_OK;
    do {
        cJSON *key = NULL, *item = NULL;
        if (closing == '}')
            SP_TRY(parse_key(c, &key, error));
        sp_status status = parse_value(c, &item, error);
        if (item && key) {
            item->string = key->valuestring;
            key->valuestring = NULL;
        }
        if (item && c->has_bytes)
            status = sp_json_restore_bytes(item, error);
        if (status == SP_OK)
            status = visit(context, head, item, error);
        cJSON_Delete(key);
        cJSON_Delete(item);
        SP_TRY(status);
    } while (accept(c, ','));
    return accept(c, closing) ? SP_OK : refuse(c, error);
}

static sp_status parse_members(cursor *c, const char *streamed, sp_json_visitor *visit,
                               void *context, cJSON *document, sp_error *error) {
    if (accept(c, '['))
        return sp_fail(error, SP_BAD_INPUT, "it is a list; it must be an object, starting with {");
    if (!accept(c, '{'))
        return refuse(c, error);
    if (accept(c, '}'))
        return SP_OK;
    do {
        cJSON *key, *value = NULL;
        SP_TRY(parse_key(c, &key, error));
        sp_status status;
        if (visit && key && strcmp(key->valuestring, streamed) == 0 &&
            (accept(c, '[') || accept(c, '{'))) {
            status = stream_items(c, visit, context, document, error);
            value = cJSON_CreateArray();
        } else {
            status = parse_value(c, &value, error);
        }
        if (value && key && !cJSON_AddItemToObject(document, key->valuestring, value))
            cJSON_Delete(value);
        cJSON_Delete(key);
        SP_TRY(status);
    } while (accept(c, ','));
    return accept(c, '}') ? SP_OK : refuse(c, error);
}

sp_status sp_json_parse(const char *text, const char *streamed, sp_json_visitor *visit,
                        void *context, cJSON **document, sp_error *error) {
    cursor c = {text, text, text + strlen(text), strstr(text, SP_BYTES_SUFFIX) != NULL};
    if (!(*document = cJSON_CreateObject()))
        return sp_fail_memory(error);
    sp_status status = parse_members(&c, streamed, visit, context, *document, error);
    if (status == SP_OK && !accept(&c, '\0'))
        status = refuse(&c, error);
    if (status == SP_OK && c.has_bytes)
        status = sp_json_restore_bytes(*document, error);
    if (status != SP_OK) {
        cJSON_Delete(*document);
        *document = NULL;
    }
    return status;
}

cJSON *sp_json_get(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItem(object, key) : NULL;
}

const char *sp_json_text(const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(sp_json_get(object, key));
    return text ? text : "";
}

double sp_json_number(const cJSON *object, const char *key) {
    const cJSON *item = sp_json_get(object, key);
    return cJSON_IsNumber(item) ? item->valuedouble : 0;
}

bool sp_json_true(const cJSON *object, const char *key) {
    return cJSON_IsTrue(sp_json_get(object, key));
}

bool sp_json_to_count(const cJSON *item, uint32_t *value) {
    if (cJSON_IsString(item))
        return sp_text_to_count(item->valuestring, value);
    if (!cJSON_IsNumber(item) || !(item->valuedouble >= 0 && item->valuedouble <= UINT32_MAX))
        return false;
    *value = (uint32_t)item->valuedouble;
    return *value == item->valuedouble;
}

void sp_json_put(cJSON *object, const char *key, cJSON *item) {
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    if (!cJSON_AddItemToObject(object, key, item)) {
        cJSON_Delete(item);
        return;
    }
    /* The members that sort after the new one move behind it, in their order. */
    for (cJSON *member = object->child, *next; member != item; member = next) {
        next = member->next;
        if (strcmp(member->string, key) > 0)
            cJSON_AddItemToArray(object, cJSON_DetachItemViaPointer(object, member));
    }
}

void sp_json_put_text(cJSON *object, const char *key, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return;
    sp_json_put(object, key, cJSON_CreateString(text));
    free(text);
}

cJSON *sp_json_append(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    if (cJSON_AddItemToArray(array, object))
        return object;
    cJSON_Delete(object);
    return NULL;
}

void sp_json_add_rounded(cJSON *object, const char *key, double value, int decimals) {
    cJSON_AddNumberToObject(object, key, sp_text_round(value, decimals));
}

void sp_json_add_count(cJSON *object, const char *key, uint32_t value) {
    cJSON_AddItemToObject(object, key, value ? cJSON_CreateNumber(value) : cJSON_CreateNull());
}

void sp_json_add_texts(cJSON *object, const char *const members[][2], size_t count) {
    for (size_t i = 0; i < count; i++)
        cJSON_AddStringToObject(object, members[i][0], members[i][1]);
}

cJSON *sp_json_document(void) {
    cJSON *document = cJSON_CreateObject();
    cJSON_AddNumberToObject(document, "format", SP_OUTPUT_FORMAT);
    return document;
}

/* Takes ownership of the text. */
static char *as_utf8(char *text) {
    if (!text || sp_utf8_is_valid(text))
        return text;
    char *copy = sp_utf8_copy(text);
    free(text);
    return copy;
}

char *sp_json_format(const cJSON *item) {
    return as_utf8(cJSON_Print(item));
}

static sp_status put(FILE *out, char *text, const char *ending, sp_error *error) {
    if (!text)
        return sp_fail_memory(error);
    fprintf(out, "%s%s", text, ending);
    free(text);
    return SP_OK;
}

sp_status sp_json_write(FILE *out, const cJSON *item, sp_error *error) {
    return put(out, as_utf8(cJSON_PrintUnformatted(item)), "", error);
}

sp_status sp_json_write_text(FILE *out, const char *text, sp_error *error) {
    cJSON *item = cJSON_CreateStringReference(text);
    sp_status status = sp_json_write(out, item, error);
    cJSON_Delete(item);
    return status;
}

sp_status sp_json_write_member(FILE *out, const char *key, const char *text, const char *separator,
                               sp_error *error) {
    cJSON *object = cJSON_CreateObject();
    sp_status status = cJSON_AddStringToObject(object, key, text)
                           ? sp_json_keep_bytes(object, error)
                           : sp_fail_memory(error);
    for (const cJSON *member = status == SP_OK ? object->child : NULL; member && status == SP_OK;
         member = member->next) {
        fputs(member == object->child ? "" : separator, out);
        status = sp_json_write_text(out, member->string, error);
        fputs(": ", out);
        if (status == SP_OK)
            status = sp_json_write(out, member, error);
    }
    cJSON_Delete(object);
    return status;
}

sp_status sp_json_print(FILE *out, const cJSON *item, sp_error *error) {
    return put(out, sp_json_format(item), "\n", error);
}
