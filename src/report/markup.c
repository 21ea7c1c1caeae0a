#include "report/markup.h"

#include "base/utf8.h"

#include <stdarg.h>
#include <string.h>

/* A cell up to this long, such as a date, is not broken over lines. */
enum { SHORT_CELL = 24 };

void sp_page_text(const sp_page *page, const char *text) {
    for (uint32_t c; (c = sp_utf8_next(&text));) {
        /* Neither control characters nor these two may stand in a page. */
        if (c < ' ' || (c >= 0x7F && c < 0xA0) || c == 0xFFFE || c == 0xFFFF)
            fputc(' ', page->out);
        else if (c < 0x7F && page->markup != SP_PLAIN_TEXT &&
                 strchr(page->markup == SP_HTML ? "<>&\"'" : "<>&", (int)c))
            fprintf(page->out, "&#%u;", c);
        else if (c < 0x7F && page->markup == SP_MARKDOWN && strchr("\\`*_[]|~@#", (int)c))
            fprintf(page->out, "\\%c", (int)c);
        else
            sp_utf8_put(page->out, c);
    }
}

void sp_page_block(const sp_page *page, int level, const char *format, ...) {
    static const char *const tags[] = {"p", "h1", "h2", "h3"};
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (page->markup == SP_HTML)
        fprintf(page->out, "<%s>", tags[level]);
    else
        fprintf(page->out, "%.*s%s", level, "###", level ? " " : "");
    sp_page_text(page, text);
    if (page->markup == SP_HTML)
        fprintf(page->out, "</%s>\n", tags[level]);
    else
        fputs(page->markup == SP_MARKDOWN ? "\n\n" : "\n", page->out);
}

static void write_row(const sp_page *page, const char *tag, const char *const *cells,
                      size_t count) {
    for (size_t i = 0; page->markup == SP_PLAIN_TEXT && i < count; i++) {
        /* The last column is text, and the others are aligned as numbers are. */
        int room = i + 1 < count ? (int)page->widths[i] - (int)strlen(cells[i]) : 0;
        fprintf(page->out, "%*s", *cells[i] || room ? 1 + (room > 0 ? room : 0) : 0, "");
        sp_page_text(page, cells[i]);
    }
    if (page->markup == SP_PLAIN_TEXT) {
        fputc('\n', page->out);
        return;
    }
    fputs(page->markup == SP_HTML ? "<tr>" : "|", page->out);
    for (size_t i = 0; i < count; i++) {
        if (page->markup == SP_HTML)
            fprintf(page->out, "<%s%s>", tag,
                    strlen(cells[i]) <= SHORT_CELL ? " class=\"short\"" : "");
        else
            fputc(' ', page->out);
        sp_page_text(page, cells[i] + strspn(cells[i], " "));
        if (page->markup == SP_HTML)
            fprintf(page->out, "</%s>", tag);
        else
            fputs(" |", page->out);
    }
    fputs(page->markup == SP_HTML ? "</tr>\n" : "\n", page->out);
}

void sp_page_table(const sp_page *page, const char *folded, const char *const *columns) {
    size_t count = 0;
    for (; columns[count]; count++)
        if (page->widths)
            page->widths[count] = strlen(columns[count]);
    if (page->markup == SP_HTML && folded)
        fprintf(page->out, "<details><summary>%s</summary>", folded);
    if (page->markup == SP_HTML)
        fputs("<div class=\"scroll\"><table>\n", page->out);
    write_row(page, "th", columns, count);
    for (size_t i = 0; page->markup == SP_MARKDOWN && i < count; i++)
        fputs(i + 1 < count ? "|---" : "|---|\n", page->out);
}

void sp_page_row(const sp_page *page, const char *const *cells, size_t count) {
    write_row(page, "td", cells, count);
}

void sp_page_table_end(const sp_page *page, bool folded) {
    fputs(page->markup != SP_HTML ? "\n"
          : folded                ? "</table></div></details>\n"
                                  : "</table></div>\n",
          page->out);
}
