/* Elapsed time and the date. */
#ifndef SP_BASE_CLOCK_H
#define SP_BASE_CLOCK_H

#include <time.h>

enum { SP_DATE_SIZE = 32 };

double sp_clock_ms(void);
/* The processor time that all of this process's threads have used. */
double sp_clock_busy_ms(void);
void sp_clock_sleep(double ms);
/* UTC in ISO 8601 with milliseconds, so that dates sort as text. */
void sp_clock_format(const struct timespec *time, char date[SP_DATE_SIZE]);
void sp_clock_date(char date[SP_DATE_SIZE]);

#endif
