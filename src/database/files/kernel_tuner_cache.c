/* Kernel Tuner writes the head, appends a line "values": {...}, for each configuration, and closes
 * the two braces only when the run ends. A configuration that failed has an "__error__", or a word
 * such as "InvalidConfig" for its time. */
#include "database/files/kernel_tuner_cache.h"

#include "base/formats/json.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* A time from here on stands for a failure, not for a measurement. */
static const double FAILED_MS = 1e20;

typedef struct cache {
    sp_given *given;
    const cJSON *head, *keys;
    const sp_kernel *kernel; /* NULL if CLBlast has none of that name */
    uint32_t precision;      /* of the entries that have none */
    sp_section sections[SP_PRECISIONS];
    size_t failed;
} cache;

bool sp_is_kernel_tuner_cache(const char *text) {
    return strstr(text, "\"tune_params_keys\"") != NULL;
}

/* Blanks Python's NaN and Infinity, which JSON lacks. Returns the end of the last whole entry. */
static char *tidy(char *text) {
    static const char *const words[] = {"NaN", "Infinity", "-Infinity"};
    char *last = NULL;
    bool quoted = false;
    long depth = 0;
    for (char *at = text; *at; at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (*at == '"')
            quoted = !quoted;
        else if (!quoted && *at == '{')
            depth++;
        else if (!quoted && *at == '}' && --depth == 2)
            last = at + 1;
        for (size_t i = 0; !quoted && i < SP_COUNT(words); i++) {
            if (*at != *words[i] || strncmp(at, words[i], strlen(words[i])) != 0)
                continue;
            memset(at, ' ', strlen(words[i]));
            at[0] = '[';
            at[1] = ']';
        }
    }
    return depth > 0 ? last : NULL;
}

/* Whether what follows the last whole entry is only the start of another. */
static bool is_cut_off(char *rest) {
    const char *stop = rest += strspn(rest, " \t\r\n");
    if (*rest == ',') {
        *rest = '{';
        cJSON_Delete(cJSON_ParseWithOpts(rest, &stop, false));
        *rest = ',';
    }
    return !strchr(stop, '"') || !strpbrk(stop, "]}");
}

static const sp_kernel *find_kernel(const char *name) {
    static const char *const direct[] = {"XgemmDirectNN", "XgemmDirectNT", "XgemmDirectTT", NULL};
    for (size_t i = 0; i < SP_KERNELS; i++)
        if (strcmp(name, sp_kernels[i]->tuned) == 0)
            return sp_kernels[i];
    return sp_kernel_find(sp_words_find(direct, name) >= 0 ? "XgemmDirect" : name);
}

static bool is_kept(const cache *c, const char *parameter) {
    bool kept = !c->kernel;
    for (size_t i = 0; !kept && sp_kernel_parameter(c->kernel, i); i++)
        kept = strcasecmp(sp_kernel_parameter(c->kernel, i), parameter) == 0;
    return kept;
}

/* The problem's size is a number or a list. It can also be a Python expression, which is no use. */
static void put_size(sp_map *head, const cJSON *size) {
    static const char *const keys[] = {"arg_m", "arg_n", "arg_k"};
    size_t count = cJSON_IsArray(size) ? (size_t)cJSON_GetArraySize(size) : 1;
    const cJSON *item = cJSON_IsArray(size) ? size->child : size;
    uint32_t extent;
    for (size_t i = 0; i < count && i < SP_COUNT(keys); i++, item = item ? item->next : NULL)
        if (sp_json_to_count(item, &extent))
            sp_map_put(head, keys[count == 1 ? 1 : i], "%u", extent);
}

static sp_status start_section(cache *c, uint32_t precision, sp_error *error) {
    sp_map *head = &c->sections[precision].head;
    const char *kernel = sp_json_text(c->head, "kernel_name");
    sp_map_put(head, "device", "%s", sp_json_text(c->head, "device_name"));
    sp_map_put(head, "clblast_device_type", "%s", sp_given_take(c->given, SP_GIVEN_TYPE, "GPU"));
    sp_map_put(head, "kernel", "%s", c->kernel ? c->kernel->tuned : kernel);
    sp_map_put(head, "kernel_family", "%s", c->kernel ? c->kernel->family : kernel);
    sp_map_put(head, "precision", "%s", sp_precision_names[precision]);
    put_size(head, sp_json_get(c->head, "problem_size"));
    sp_head_name_device(head, c->given);
    return sp_section_seal(&c->sections[precision], error);
}

/* An entry has its values as members, and again between the commas of its own name. */
static sp_status read_value(const cJSON *entry, const char *name, const char **listed,
                            uint32_t *value, bool wanted, sp_error *error) {
    char word[64];
    size_t length = strcspn(*listed, ",");
    sp_text_copy(word, length < sizeof word ? length + 1 : sizeof word, *listed);
    *listed += length + ((*listed)[length] == ',');
    int truth = sp_words_find((const char *[]){"False", "True", NULL}, sp_text_trim(word));
    *value = truth > 0;
    if (!wanted || sp_json_to_count(cJSON_GetObjectItemCaseSensitive(entry, name), value) ||
        truth >= 0 || sp_text_to_count(word, value))
        return SP_OK;
    return sp_fail(error, SP_BAD_INPUT, "\"%.60s\" is missing or is not a whole number", name);
}

static sp_status read_entry(cache *c, const cJSON *entry, sp_error *error) {
    const cJSON *time = sp_json_get(entry, "time"), *item;
    cJSON_ArrayForEach(item, entry) {
        if (sp_json_get(item, "time"))
            return sp_fail(error, SP_BAD_INPUT, "its closing } is missing");
    }
    if (!cJSON_IsNumber(time) || time->valuedouble < 0 || time->valuedouble >= FAILED_MS ||
        sp_json_get(entry, "__error__")) {
        c->failed++;
        return SP_OK;
    }
    sp_parameters row = {0};
    int precision = (int)c->precision;
    const char *listed = entry->string ? entry->string : "";
    cJSON_ArrayForEach(item, c->keys) {
        const char *name = item->valuestring;
        bool is_precision = strcmp(name, "PRECISION") == 0;
        uint32_t value;
        SP_TRY(read_value(entry, name, &listed, &value, is_precision || is_kept(c, name), error));
        if (is_precision && (precision = sp_precision_find((int)value)) < 0)
            return sp_fail(error, SP_BAD_INPUT,
                           "\"PRECISION\" is %u; CLBlast has 16, 32, 64, 3232 and 6464", value);
        if (!is_precision && is_kept(c, name))
            SP_TRY(sp_parameters_set(&row, name, value, error));
    }
    sp_text_copy(row.kernel, SP_NAME_SIZE, c->kernel ? c->kernel->name : "");
    sp_parameters_upgrade(&row);
    if (!c->sections[precision].head.count)
        SP_TRY(start_section(c, (uint32_t)precision, error));
    return sp_section_add(&c->sections[precision], &row, time->valuedouble, error);
}

static sp_status visit_entry(void *context, const cJSON *head, const cJSON *entry,
                             sp_error *error) {
    (void)head;
    sp_status status = context ? read_entry(context, entry, error) : SP_OK;
    if (status != SP_OK)
        sp_error_prefix(error, "cache[\"%.100s\"]", entry->string ? entry->string : "");
    return status;
}

static sp_status read_head(cache *c, const sp_listener *listener, sp_error *error) {
    const char *kernel = sp_json_text(c->head, "kernel_name");
    c->keys = sp_json_get(c->head, "tune_params_keys");
    c->kernel = find_kernel(kernel);
    if (!*kernel || !cJSON_IsArray(c->keys) ||
        !sp_given_take(c->given, SP_GIVEN_NAME,
                       cJSON_GetStringValue(sp_json_get(c->head, "device_name"))))
        return sp_fail(error, SP_BAD_INPUT,
                       "a cache of Kernel Tuner needs \"device_name\", \"kernel_name\" and the "
                       "list \"tune_params_keys\"");
    if (!*sp_given_take(c->given, SP_GIVEN_VENDOR, ""))
        return sp_fail(error, SP_BAD_INPUT,
                       "a cache of Kernel Tuner does not name the vendor of '%.100s'; give it with "
                       "--vendor, such as --vendor NVIDIA",
                       sp_json_text(c->head, "device_name"));
    char foreign[512] = "";
    bool has_precision = false;
    const cJSON *key;
    cJSON_ArrayForEach(key, c->keys) {
        if (!cJSON_IsString(key))
            return sp_fail(error, SP_BAD_INPUT, "\"tune_params_keys\" must be a list of names");
        if (strcmp(key->valuestring, "PRECISION") == 0)
            has_precision = true;
        else if (!is_kept(c, key->valuestring))
            sp_text_append(foreign, sizeof foreign, "%s%s", *foreign ? ", " : "", key->valuestring);
    }
    if (*foreign)
        sp_note(listener, "left out the parameters %s, which CLBlast's %s does not have", foreign,
                kernel);
    const char *precision =
        has_precision ? NULL : sp_given_take(c->given, SP_GIVEN_PRECISION, NULL);
    if (!has_precision && !precision)
        sp_note(listener, "it has no PRECISION, so it is taken as 32; --precision gives another");
    return sp_words_parse(sp_precision_names, "precision", precision ? precision : "32",
                          &c->precision, error);
}

static void note_gaps(const cache *c, const sp_section *section, const sp_listener *listener) {
    sp_parameters row = sp_section_row(section, 0);
    const char *missing = c->kernel ? sp_kernel_missing(c->kernel, &row) : NULL;
    if (c->failed)
        sp_note(listener, "left out %zu configuration%s that failed", c->failed,
                sp_plural(c->failed));
    if (missing)
        sp_note(listener,
                "it lacks %s, and CLBlast takes only a whole set of parameters; 'db add-parameter' "
                "gives the value that the kernel was built with",
                missing);
    if (!strcmp(section->device.vendor, "NVIDIA") && !*section->device.architecture)
        sp_note(listener, "'run' applies these results only if --architecture gives the device's, "
                          "such as SM8.6; 'switchpoint devices' shows it");
}

/* The head may follow the entries, which are too many to hold. So the text is parsed twice. */
static sp_status read_closed(const char *text, cache *c, const sp_listener *listener, sp_db *db,
                             sp_error *error) {
    cJSON *head, *again = NULL;
    SP_TRY(sp_json_parse(text, "cache", visit_entry, NULL, &head, error));
    c->head = head;
    sp_status status = read_head(c, listener, error);
    if (status == SP_OK)
        status = sp_json_parse(text, "cache", visit_entry, c, &again, error);
    for (size_t i = 0; i < SP_PRECISIONS; i++) {
        if (status == SP_OK && c->sections[i].count && !db->count)
            note_gaps(c, &c->sections[i], listener);
        if (status == SP_OK && c->sections[i].count)
            status = sp_db_add(db, &c->sections[i], error);
        sp_section_free(&c->sections[i]);
    }
    cJSON_Delete(head);
    cJSON_Delete(again);
    if (status == SP_OK && !db->count)
        return sp_fail(error, SP_BAD_INPUT,
                       "none of the %zu configurations in \"cache\" has a time", c->failed);
    return status;
}

sp_status sp_kernel_tuner_cache_parse(char *text, sp_given *given, const sp_listener *listener,
                                      sp_db *db, sp_error *error) {
    char *end = tidy(text), *closed = NULL;
    if (end && is_cut_off(end)) {
        if (asprintf(&closed, "%.*s}}", (int)(end - text), text) < 0)
            return sp_fail_memory(error);
        sp_note(listener,
                "it is not closed, as after an interrupted run; reading its whole entries");
    }
    sp_status status =
        read_closed(closed ? closed : text, &(cache){.given = given}, listener, db, error);
    free(closed);
    return status;
}
