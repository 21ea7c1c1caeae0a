/* Headings, paragraphs and tables in HTML, Markdown or plain text. All text is escaped, and made
 * UTF-8. */
#ifndef SP_REPORT_MARKUP_H
#define SP_REPORT_MARKUP_H

#include "base/error.h"

#include <stdio.h>

typedef enum sp_markup { SP_HTML, SP_MARKDOWN, SP_PLAIN_TEXT } sp_markup;

typedef struct sp_page {
    FILE *out;
    sp_markup markup;
    size_t *widths; /* for plain text: room for those of a table's columns */
} sp_page;

void sp_page_text(const sp_page *page, const char *text);
/* Level 0 is a paragraph. */
SP_PRINTF(3) void sp_page_block(const sp_page *page, int level, const char *format, ...);
/* `columns` ends with NULL. In plain text a cell is as wide as its column's name, which may start
 * with spaces for that. In HTML, a table with a `folded` title starts closed. */
void sp_page_table(const sp_page *page, const char *folded, const char *const *columns);
void sp_page_row(const sp_page *page, const char *const *cells, size_t count);
void sp_page_table_end(const sp_page *page, bool folded);

#endif
