#!/usr/bin/env bash
# Every option has its effect, or the user hears that it has none.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# shellcheck source=test/support/released.sh
. "$ROOT/test/support/released.sh"

listed() {
    ok switchpoint history --store samples.sqlite --json "$@"
    jq -r '[.runs[].id] | join(" ")' out
}
same "$(listed --precision 32)" "1 2 3 4 5 6 7 8 9"
same "$(listed --precision 64)" ""
same "$(listed --precision 64,32 --routine symm,trsv)" "2 4"
same "$(listed --routine trsm --side left)" 3
same "$(listed --side left)" "2 3"
same "$(listed --routine hemm)" ""

refuses "precision" switchpoint history --precision 46
refuses 'run 1 is in precision 32, not 64' switchpoint history --store samples.sqlite --export 1 --precision 64
ok switchpoint history --store samples.sqlite --precision 16
prints 'No run timed such calls'

ok switchpoint tune --replay crossover.csv --db unused.json --fresh
warns '--db has no effect with --replay'
warns '--fresh has no effect with --replay'
CLBLAST_DEVICE=0 ok switchpoint tune --replay crossover.csv --effort quick --effort quick
same "$(grep -c "no effect" err)" 0
ok switchpoint score crossover.csv --precision 32 --precision 64
warns '--precision 32 has no effect, since --precision 64 follows it'
ok switchpoint db list --db database.json --kernel Copy --family xgemm
warns '--family has no effect with --kernel'
