/* Files that the build compiles in, so that the program works from anywhere. */
#ifndef SP_BASE_EMBEDDED_H
#define SP_BASE_EMBEDDED_H

extern const char sp_embedded_header_template[];
extern const char sp_embedded_tree_runtime[], sp_embedded_tree_interface[],
    sp_embedded_tree_cmake[];
extern const char sp_embedded_report_style[];
extern const char sp_embedded_winners[];
extern const char sp_embedded_plan_quick[];
extern const char sp_embedded_plan_thorough[];

#endif
