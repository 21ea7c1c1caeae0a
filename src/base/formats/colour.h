/* Text that was copied or piped from a terminal. */
#ifndef SP_BASE_FORMATS_COLOUR_H
#define SP_BASE_FORMATS_COLOUR_H

/* A copy without the codes that colour it. The caller frees it. It is NULL if memory runs out. */
char *sp_without_colour(const char *text);

#endif
