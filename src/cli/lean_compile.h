/* Making CLBlast compile less in the worker. */
#ifndef SP_CLI_LEAN_COMPILE_H
#define SP_CLI_LEAN_COMPILE_H

/* On systems where a program's own definitions do not take precedence over a library's, this makes
 * CLBlast call them. */
void lean_compile_start(void);

#endif
