/* A large database takes a second to read, and a program needs one device's part of it. That part
 * is kept in the user's cache folder, in a file for each database and device. The file is a line
 * with a checksum, and then a database. The checksum covers that text, the device, and the stamp of
 * the file that it came from, so one comparison refuses both a stale and a damaged cache. */
#include "base/array.h"
#include "base/file.h"
#include "base/text.h"
#include "database/devices.h"
#include "database/files/db_file.h"
#include "database/files/results_reader.h"
#include "preload/preload.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A smaller database is read in a few milliseconds. */
enum { LEAST_BYTES = 64 << 10, CHECKSUM_LINE = 17 };

static uint64_t hash_text(uint64_t hash, const char *text) {
    return sp_hash(hash, text, strlen(text) + 1);
}

/* A file's times advance in steps of up to 10 ms, or of whole seconds on some file systems. A
 * second write within the same step would go unnoticed, so a file that has only just changed is not
 * cached. */
static bool has_settled(const struct timespec *changed) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    double age =
        difftime(now.tv_sec, changed->tv_sec) + (double)(now.tv_nsec - changed->tv_nsec) / 1e9;
    return fabs(age) > (changed->tv_nsec ? 0.02 : 2.02);
}

/* Adds to `*stamp` what changes with any write or replacement: no program can set a file's ctime
 * back. False if the file is not one to cache. */
static bool add_stamp(const char *path, uint64_t *stamp) {
    sp_os_about about;
    if (!sp_os_inspect(path, &about) || !about.regular || about.size < LEAST_BYTES)
        return false;
    /* Opening proves that we may read it, and makes a network file system ask its server. */
    FILE *file = sp_os_open(path, SP_OS_READ);
    if (!file)
        return false;
    bool known = sp_os_inspect_stream(file, &about);
    fclose(file);
    const int64_t facts[] = {(int64_t)about.volume, (int64_t)about.number,  (int64_t)about.size,
                             about.modified.tv_sec, about.modified.tv_nsec, about.changed.tv_sec,
                             about.changed.tv_nsec};
    *stamp = sp_hash(hash_text(*stamp, SP_VERSION), facts, sizeof facts);
    return known && has_settled(&about.changed);
}

static uint64_t hash_source(const char *path, const sp_device_key *device) {
    char real[PATH_MAX], name[SP_NAME_COMPARED + 1];
    sp_text_copy(name, sizeof name, device->name);
    const char *const parts[] = {sp_os_real_path(path, real) ? real : path, device->vendor,
                                 device->type, device->architecture, name};
    uint64_t hash = SP_HASH_START;
    for (size_t i = 0; i < SP_COUNT(parts); i++)
        hash = hash_text(hash, parts[i]);
    return hash;
}

static bool name_cache(uint64_t source, char cache[PATH_MAX]) {
    char folder[PATH_MAX];
    return sp_os_user_folder(SP_OS_CACHE, folder) &&
           sp_text_format(cache, PATH_MAX, "%s/switchpoint/%016" PRIx64, folder, source);
}

static void format_checksum(uint64_t stamp, const char *text, char line[CHECKSUM_LINE + 1]) {
    sp_text_format(line, CHECKSUM_LINE + 1, "%016" PRIx64 "\n", hash_text(stamp, text));
}

static bool read_cache(const char *cache, uint64_t stamp, sp_db *db) {
    sp_os_about about;
    char *text, line[CHECKSUM_LINE + 1];
    sp_error error;
    if (!sp_os_inspect(cache, &about) || !about.regular || !about.own ||
        sp_file_read(cache, SP_MEGABYTES(SP_DB_MEGABYTES), &text, &error) != SP_OK)
        return false;
    const char *body = text + strnlen(text, CHECKSUM_LINE);
    format_checksum(stamp, body, line);
    sp_results_form form;
    bool read = strncmp(text, line, CHECKSUM_LINE) == 0 &&
                sp_results_parse(body, db, &form, &error) == SP_OK &&
                sp_db_merge(db, &error) == SP_OK;
    free(text);
    if (!read)
        sp_db_free(db);
    return read;
}

static sp_status write_text(const char *cache, uint64_t stamp, const char *text, sp_error *error) {
    /* Passing this limit would kill the program. */
    if (!sp_os_may_write_bytes(CHECKSUM_LINE + strlen(text)))
        return sp_fail(error, SP_FAILED, "%s would pass the limit on the size of files", cache);
    char folder[PATH_MAX], line[CHECKSUM_LINE + 1];
    sp_folder_of(cache, folder);
    SP_TRY(sp_folder_prepare(folder, error));
    /* A link or a pipe in its place must be replaced, and not written through. */
    sp_os_about about;
    bool other = sp_os_read_link(cache, folder) || (sp_os_inspect(cache, &about) && !about.regular);
    if (other && !sp_os_remove(cache))
        return sp_fail(error, SP_FAILED, "%s is not a file; remove it", cache);
    sp_output output;
    SP_TRY(sp_output_open(&output, cache, error));
    sp_os_set_permissions(output.stream, 0600);
    format_checksum(stamp, text, line);
    fprintf(output.stream, "%s%s", line, text);
    return sp_output_close(&output, SP_OK, error);
}

static sp_status write_cache(const char *cache, uint64_t stamp, const sp_db *db, sp_error *error) {
    sp_os_memory memory;
    FILE *out = sp_os_memory_open(&memory);
    sp_status status = out ? sp_db_write(out, db, true, error) : SP_OK;
    char *text = sp_os_memory_close(&memory);
    if (!text && status == SP_OK)
        status = sp_fail_memory(error);
    if (status == SP_OK)
        status = write_text(cache, stamp, text, error);
    free(text);
    return status;
}

/* Resolving reads only a section's best row, and its best row without a known fault. */
static sp_status read_database(const char *path, const sp_device_key *device, sp_db *db,
                               sp_error *error) {
    sp_db whole;
    SP_TRY(sp_db_load(path, &whole, error));
    sp_status status = sp_db_select_device(&whole, device, -1, db, error);
    db->profiles = whole.profiles;
    whole.profiles = NULL;
    sp_db_free(&whole);
    if (status != SP_OK)
        sp_db_free(db);
    for (size_t i = 0; i < db->count; i++)
        sp_section_prune(&db->sections[i], 0);
    return status;
}

sp_status preload_db_load(const char *path, const sp_device_key *device, sp_db *db,
                          sp_error *error) {
    *db = (sp_db){0};
    char cache[PATH_MAX];
    uint64_t source = hash_source(path, device), before = source, after = source;
    bool cached = add_stamp(path, &before) && name_cache(source, cache);
    if (cached && read_cache(cache, before, db)) {
        preload_remark("read this device's part of %s from %s", path, cache);
        return SP_OK;
    }
    SP_TRY(read_database(path, device, db, error));
    /* The database may have changed while it was being read. */
    if (cached && add_stamp(path, &after) && after == before &&
        write_cache(cache, before, db, error) != SP_OK)
        preload_remark("%s; without that cache, every start reads the whole database",
                       error->message);
    return SP_OK;
}
