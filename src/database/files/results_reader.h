/* Reads results in any of their JSON forms: a CLBlast tuner's file, CLBlast's database.json with
 * rows as strings or as objects, and our own database. */
#ifndef SP_DATABASE_FILES_RESULTS_READER_H
#define SP_DATABASE_FILES_RESULTS_READER_H

#include "clblast/device_names.h"
#include "database/db.h"

enum { SP_DB_FORMAT = 1, SP_DB_MEGABYTES = 512 };

typedef enum sp_results_form {
    SP_TUNER_FILE,
    SP_CLBLAST_DATABASE,
    SP_OWN_DATABASE
} sp_results_form;

/* `db` starts empty and is not merged. After a failure it is empty again. */
sp_status sp_results_parse(const char *text, sp_db *db, sp_results_form *form, sp_error *error);
sp_status sp_results_read(const char *path, sp_db *db, sp_results_form *form, sp_error *error);
/* The same for `db add`, which takes Kernel Tuner's caches too. What is given applies to files of
 * one device. The text may be overwritten. */
sp_status sp_results_import(char *text, sp_given *given, const sp_listener *listener, sp_db *db,
                            sp_error *error);

#endif
