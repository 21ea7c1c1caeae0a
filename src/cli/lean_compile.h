/* Making CLBlast compile less in the worker. */
#ifndef SP_CLI_LEAN_COMPILE_H
#define SP_CLI_LEAN_COMPILE_H

/* Where the program's own definitions are not bound by themselves, this binds them. */
void lean_compile_start(void);

#endif
