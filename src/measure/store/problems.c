/* Which kinds of call a stored run timed. */
#include "measure/store/history.h"

sp_status sp_history_problems(sp_store *store, sqlite3_int64 run, sp_problem_visitor *visit,
                              void *context, sp_error *error) {
    sqlite3_stmt *query =
        sp_store_query(store, "SELECT DISTINCT problem FROM samples WHERE run = ?", "i", run);
    sp_problem problem;
    while (sp_store_next(query))
        if (sp_problem_parse(sp_store_text(query, 0), &problem, NULL) == SP_OK)
            visit(context, &problem);
    return sp_store_end(store, query, error);
}
