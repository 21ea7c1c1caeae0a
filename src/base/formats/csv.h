/* Tables as spreadsheets save them and people type them: CSV with any of three separators,
 * Markdown, or columns between spaces. They may have a title above the header, any letter case and
 * order of columns, extra columns, empty rows, and other tables further down. */
#ifndef SP_BASE_FORMATS_CSV_H
#define SP_BASE_FORMATS_CSV_H

#include "base/file.h"
#include "base/formats/csv_reader.h"

enum { SP_CSV_ROWS_MAX = 2000000, SP_CSV_MEGABYTES = 128 };

/* A failure's message starts with the line. */
sp_status sp_csv_parse(const char *text, sp_csv_reader *reader, sp_error *error);

/* Writes a cell of outside text so that a spreadsheet cannot take it for a formula. */
void sp_csv_write_text(FILE *out, const char *text);

#endif
