#include "cli/terminal.h"

#include "base/clock.h"
#include "base/formats/json.h"
#include "base/text.h"
#include "base/utf8.h"
#include "os/system.h"

#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { BAR_WIDTH = 24, BAR_EVERY_MS = 100, LINE_EVERY_MS = 2000 };

static volatile sig_atomic_t signalled, stop_asked;
static double deadline_ms;
static struct {
    bool on_screen;
    double started_ms, first, last, shown_ms;
} bar;

static bool is_terminal(FILE *stream) {
    const char *kind = sp_os_variable("TERM");
    return sp_os_is_terminal(stream) && !(kind && strcmp(kind, "dumb") == 0);
}

static void erase_bar(void) {
    if (bar.on_screen)
        fputs("\r\033[K", stderr);
    fflush(stderr);
    bar.on_screen = false;
}

void terminal_end_progress(void) {
    erase_bar();
    bar.started_ms = 0;
}

static void put(FILE *out, const char *text) {
    for (uint32_t c; (c = sp_utf8_next(&text));) {
        bool control = (c < ' ' && c != '\n' && c != '\t') || (c >= 0x7F && c < 0xA0);
        sp_utf8_put(out, control ? '?' : c);
    }
}

void terminal_print(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return;
    put(stdout, text);
    free(text);
}

static void note(void *context, const char *text) {
    (void)context;
    erase_bar();
    put(stderr, text);
    fputc('\n', stderr);
    fflush(stderr);
}

static void progress(void *context, const char *doing, double fraction) {
    (void)context;
    double now = sp_clock_ms();
    /* When the fraction drops, a new piece of work has begun. */
    if (bar.started_ms == 0 || fraction < bar.last / 2) {
        bar.started_ms = now;
        bar.first = fraction;
    }
    bar.last = fraction;
    bool live = is_terminal(stderr);
    if (now - bar.shown_ms < (live ? BAR_EVERY_MS : LINE_EVERY_MS))
        return;
    bar.shown_ms = now;
    char line[256] = "", left[48] = "";
    double done = fraction - bar.first,
           seconds = (now - bar.started_ms) / 1e3 * (1 - fraction) / fmax(done, 1e-9);
    if (done > 0.02)
        sp_text_format(left, sizeof left,
                       seconds < 100 ? ", about %.0f s left" : ", about %.0f min left",
                       ceil(seconds < 100 ? seconds : seconds / 60));
    for (int i = 0; live && i < BAR_WIDTH; i++)
        sp_text_append(line, sizeof line, "%c", i < fraction * BAR_WIDTH ? '#' : '.');
    sp_text_append(line, sizeof line, " %3.0f%%%s: %s", fmin(100 * fraction, 99), left, doing);
    int width = (int)sp_os_terminal_width();
    if (live)
        fprintf(stderr, "\r%.*s\033[K", width > 1 ? width - 1 : 79, line);
    else
        fprintf(stderr, "%s\n", line);
    fflush(stderr);
    bar.on_screen = live;
}

static sp_status poll_stop(void *context) {
    (void)context;
    return stop_asked || (deadline_ms > 0 && sp_clock_ms() > deadline_ms) ? SP_INTERRUPTED : SP_OK;
}

/* Another Ctrl-C stops the work again. */
static void resume(void *context, double until_ms) {
    (void)context;
    stop_asked = 0;
    deadline_ms = until_ms;
}

const sp_listener terminal = {note, progress, poll_stop, resume, NULL};

static void on_signal(int number) {
    signalled = stop_asked = number;
}

void terminal_stop_at(double ms) {
    deadline_ms = ms;
}

void terminal_watch(double limit_s) {
    terminal_stop_at(limit_s > 0 ? sp_clock_ms() + limit_s * 1e3 : 0);
    sp_os_catch_interrupts(on_signal);
}

bool terminal_signalled(void) {
    return signalled != 0;
}

bool terminal_has_colour(void) {
    const char *refused = sp_os_variable("NO_COLOR");
    return is_terminal(stdout) && !(refused && *refused);
}

sp_status document_print(cJSON *document, sp_error *error) {
    sp_status status = sp_json_print(stdout, document, error);
    cJSON_Delete(document);
    return status;
}
