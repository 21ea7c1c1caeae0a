#!/usr/bin/env bash
# With small tiles, CLBlast's indirect path ignores this call's offsets. No route sends it there, so that
# is no failure of the device.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# shellcheck source=test/support/differential.sh
. "$ROOT/test/support/differential.sh"
tuned_database 32 >db.json
ok switchpoint validate --db db.json --json \
    --case routine=gemm-strided-batched,precision=32,m=32,n=32,k=32,batch=2,beta=0,offset=10,guard=yes
json '.passed and [.results[] | [.path, .cases]] == [["direct", 1], ["indirect", 0]]'
