/* The part of an application that knows only CLBlast. The three projects beside it share this. */
#ifndef PRODUCT_H
#define PRODUCT_H

#include <clblast_c.h>

/* A queue on the first device. It ends the program if there is none. */
cl_command_queue open_queue(cl_device_id *device);
/* Multiplies two matrices, prints the time, and returns 0 if the result is right. */
int multiply(cl_command_queue queue);

#endif
