#include "base/clock.h"

#include "base/text.h"

static double read_ms(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double sp_clock_ms(void) {
    return read_ms(CLOCK_MONOTONIC);
}

double sp_clock_busy_ms(void) {
    return read_ms(CLOCK_PROCESS_CPUTIME_ID);
}

void sp_clock_sleep(double ms) {
    time_t seconds = (time_t)(ms / 1e3);
    struct timespec span = {seconds, (long)((ms - (double)seconds * 1e3) * 1e6)};
    nanosleep(&span, NULL);
}

void sp_clock_format(const struct timespec *time, char date[SP_DATE_SIZE]) {
    struct tm parts;
    strftime(date, SP_DATE_SIZE, "%Y-%m-%dT%H:%M:%S", gmtime_r(&time->tv_sec, &parts));
    sp_text_append(date, SP_DATE_SIZE, ".%03ldZ", time->tv_nsec / 1000000);
}

void sp_clock_date(char date[SP_DATE_SIZE]) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    sp_clock_format(&now, date);
}
