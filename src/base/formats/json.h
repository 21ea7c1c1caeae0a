/* cJSON with errors that name the line and the cause, and access that tolerates absence. */
#ifndef SP_BASE_FORMATS_JSON_H
#define SP_BASE_FORMATS_JSON_H

#include "base/error.h"

#include <cjson/cJSON.h>
#include <stdint.h>
#include <stdio.h>

enum { SP_OUTPUT_FORMAT = 1 };

/* Receives one item of a long array, with the members of the document that came before it. */
typedef sp_status sp_json_visitor(void *context, const cJSON *head, const cJSON *item,
                                  sp_error *error);

/* Parses a document that is an object. If `visit` is given, the items of its array or object
 * `streamed` go there one at a time, so that they are never all in memory, and that member is left
 * an empty array. */
sp_status sp_json_parse(const char *text, const char *streamed, sp_json_visitor *visit,
                        void *context, cJSON **document, sp_error *error);

cJSON *sp_json_get(const cJSON *object, const char *key);
/* These give "", 0 and false for a member that is absent or of another type. */
const char *sp_json_text(const cJSON *object, const char *key);
double sp_json_number(const cJSON *object, const char *key);
bool sp_json_true(const cJSON *object, const char *key);
/* A whole number that fits, written as a number or as a string. */
bool sp_json_to_count(const cJSON *item, uint32_t *value);

/* Adds or replaces a member, keeping the keys sorted. Takes ownership of the item. */
void sp_json_put(cJSON *object, const char *key, cJSON *item);
SP_PRINTF(3) void sp_json_put_text(cJSON *object, const char *key, const char *format, ...);
/* Appends a new object to an array and returns it. */
cJSON *sp_json_append(cJSON *array);
/* Adds a number rounded to so many decimals. */
void sp_json_add_rounded(cJSON *object, const char *key, double value, int decimals);
/* Adds a number, or null for 0. */
void sp_json_add_count(cJSON *object, const char *key, uint32_t value);
/* Adds pairs of a key and a text. */
void sp_json_add_texts(cJSON *object, const char *const members[][2], size_t count);
/* A document of ours, which starts with its format's version. */
cJSON *sp_json_document(void);

/* All of the following give UTF-8, whatever bytes the texts have; see base/utf8.h. */
/* The item, indented. The caller frees the text, which is NULL if memory runs out. */
char *sp_json_format(const cJSON *item);
/* Writes the item on one line. */
sp_status sp_json_write(FILE *out, const cJSON *item, sp_error *error);
sp_status sp_json_write_text(FILE *out, const char *text, sp_error *error);
/* Writes "key": "text", and after `separator` the member for its bytes if it is not UTF-8. */
sp_status sp_json_write_member(FILE *out, const char *key, const char *text, const char *separator,
                               sp_error *error);
/* Writes an item indented, with a line end. */
sp_status sp_json_print(FILE *out, const cJSON *item, sp_error *error);

#endif
