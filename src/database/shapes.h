/* CLBlast's own tables hold one T and no switch surface. This works out what that costs. */
#ifndef SP_DATABASE_SHAPES_H
#define SP_DATABASE_SHAPES_H

#include "database/db.h"

/* Tells the listener what each device's T is predicted to lose on arbitrary shapes. With `for_all`,
 * the T that loses least on those takes its place. */
void sp_db_weigh_thresholds(sp_db *db, bool for_all, const sp_listener *listener);

#endif
