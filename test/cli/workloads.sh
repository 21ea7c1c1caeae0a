#!/usr/bin/env bash
# Workloads as people and tools write them, seen through `tune --dry-run`.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
cases=$DATA/cases
mkdir no-drivers
export OCL_ICD_VENDORS=$PWD/no-drivers

dry() { ok switchpoint tune --workload "$@" --dry-run --json; }
rows() { printf '%s\n' "$@" >w.csv && dry w.csv; }
# calls MEMBERS EXPECTED
calls() { same "$(jq -r "[.calls[] | [$1] | join(\" \")] | join(\", \")" out)" "$2"; }
notes() { json --arg text "$1" "any(.notes[]; test(\$text))"; }
bad() {
    printf '%s\n' "${@:2}" >w.csv
    refuses "$1" switchpoint tune --workload w.csv --dry-run
}

echo damaged >db.json
dry "$cases/batch-column-B.csv" --db db.json --store store.sqlite --out results
json '.calls == [{routine: "gemm-strided-batched", precision: "32", m: 8, n: 48, k: 32, count: 1,
                  batch: 4, layout: "row", transa: "N", transb: "N"}]'
same "$(echo *)" 'db.json err no-drivers out'
ok switchpoint tune --shape 8x9x10 --routine trmm --uplo lower --dry-run
prints '^trmm +32 +8 +9 +8 .* uplo=lower'

dry "$cases/transpose-columns.csv"
calls .transa,.transb 'T N, N T'
notes "Ignored columns: 'Dense', 'Source'"
ok switchpoint tune --workload "$cases/transpose-columns.csv" --dry-run
prints '^gemm +32 +40 +16 +72 +1 +1 +row +T +N$'
prints "Ignored columns: 'Dense', 'Source'"

for name in Batch batch_count 'Batch Size' batch_num batches b; do
    rows "m,n,k,$name" 8,8,8,3 && calls .batch 3
done
for names in TransA,TransB trans_a,trans_b transpose_a,transpose_b TA,TB opA,opB A,B; do
    rows "m,n,k,$names" 8,8,8,T,N 8,8,8,False,True 8,8,8,CblasTrans,CUBLAS_OP_C 8,8,8,112.0,1.0
    calls .transa,.transb 'T N, N T, T C, T T'
done
for name in trans Transpose layout; do
    rows "m,n,k,$name" 8,8,8,TN 8,8,8,nt && calls .layout,.transa,.transb 'row T N, row N T'
done
for name in precision dtype 'Data Type' type; do
    rows "m,n,k,$name" 1,1,1,fp16 2,1,1,32.0 3,1,1,torch.float64 4,1,1,complex64 5,1,1,Z 6,1,1,f32_r
    calls .precision '16, 32, 64, 3232, 6464, 32'
done
rows m,n,k,order,function,calls '8,8,8,Column Major,dgemm,7' 8,8,8,CblasRowMajor,cblas_sgemm,2
calls .layout,.precision,.count 'col 64 7, row 32 2'
bad 'line 2: .*contradicts' m,n,k,routine,dtype 8,8,8,dgemm,fp32
bad "line 2: unknown transa 'maybe'" 'm,n,k,A Transpose' 8,8,8,maybe
bad "line 2: precision '32.5'" m,n,k,precision 8,8,8,32.5

# A name that means something else here is ignored, and so is the second of two for one thing.
rows Type,m,n,k,B,batch, conv,8,8,8,5,2,x
calls .precision,.batch '32 2'
notes "Ignored columns: 'Type', 'B', column 7"
rows "m,n,k,$(seq -s, -f 'a_rather_long_name_%g' 500)" 8,8,8
json '[.notes[] | scan("long_name")] | length == 500'

dry "$cases/client-abbreviated.txt"
calls .m,.n,.k,.layout,.transa '16 2048 24 row N'
client() {
    printf '\n* Options given/available:\n    -m 1024 \n    -precision %s \n\n' "$1"
    printf '%30s | <--       CLBlast       --> |\n' ''
    printf '%9s;' m n k layout transA transB lda batch_num alpha ms_1 && echo '  GFLOPS_1'
    printf '%9s;' 1K 1M 1000 102 112 113 1K "$2" 2.00+0.50i 0.40 && echo '     12.5'
}
{ client '3232 (complex-single)' 2K && client '64 (double)' 1; } >client.txt
dry client.txt
calls .precision,.m,.n,.k,.layout,.transa,.transb,.batch \
    '3232 1024 1048576 1000 col T C 2048, 64 1024 1048576 1000 col T C 1'

dry "$cases/sheet-two-tables.csv"
calls .m,.n,.k '40 16 72'
notes 'ends at line 2\..* starts at line 5'
for second in W,H,C n,m,k m,n,k,batch; do
    rows m,n,k 1,2,3 "$second" 4,5,6 && calls .m 1 && notes 'ends at line 2'
done
rows m,n,k 1,2,3 '' '2D layers,,' M,N,K 4,5,6 && calls .m '1, 4' && notes 'Line 4 .* skipped'
rows layer,m,n,k a,1,2,3 b,4,5,6 Total,5,7,9 && calls .m '1, 4' && notes 'Line 4 .* skipped'
bad "line 3: m 'n/a' is not a number" m,n,k 1,2,3 n/a,n/a,n/a 4,5,6
bad "line 4: n 'x' is not a number" m,n,k 1,2,3 '' 4,x,6
bad 'line 4: ' m,n,k 1,2,3 '' '4;5;6'

refuses 'no header.* line 1 the header transa,transb,m,n,k,other,other$' \
    switchpoint tune --workload "$cases/headerless.csv" --dry-run
{ grep -o 'transa.*' err && cat "$cases/headerless.csv"; } >mended.csv
dry mended.csv
calls .transa,.m,.n,.k 'N 48 75 300, T 96 32 200'
bad 'no header.* line 2 the header other;m;n;k$' Shapes 'fc1;8;16;32'
bad 'no column k' m,n,cublas_ms 1,2,3

rows m,n,k,dtype 1000,1000,100,fp32 200000000,1,1,fp32 1000,1000,100,bf16
calls .m 1000
json '.left_out_share == 0.75 and [.left_out[] | [.line, .share]] == [[3, 0.5], [4, 0.25]]'
notes 'Left out gemm 200000000x1x1 on line 3, with 50.0% .* too large'
notes "line 4, with 25.0% .* no precision 'bf16'"
rows m,n,k,count 8,8,8,1 1e300,1e300,1e300,1 8,8,8,1e13
json '(.left_out | length) == 2 and .left_out_share == 1'
bad 'line 2: m 5000000000 is too large.* no row is left' m,n,k 5000000000,1,1

for line in './rocblas-bench -f gemm -r f32_r --transposeA N -m 128 -n 64 -k 32' \
    'rocblas_sgemm,N,N,128,64,32,1,0x7f00,128' \
    '- { rocblas_function: "rocblas_sgemm", M: 128, N: 64, K: 32, call_count: 2 }' \
    'I! cuBLAS (v12.0) function cublasStatus_t cublasSgemm_v2(cublasHandle_t, int, int) called:' \
    'MKL_VERBOSE SGEMM(N,N,128,64,32,0x7ffc,0x7f3a,128) 1.2ms CNR:OFF'; do
    bad "log of .*switchpoint record.*columns m,n,k" "$line"
done

# A table may have just the sizes that BLAS gives its routine.
sizes() {
    printf '%b' "$1" >sizes.csv
    ok switchpoint tune --workload sizes.csv --dry-run --json "${@:3}"
    same "$(jq -r '.calls[] | "\(.routine) \(.m)x\(.n)x\(.k)"' out | sort | xargs)" "$2"
}
sizes 'm,n,side\n128,40,L\n128,30,R\n' 'trsm 128x30x30 trsm 128x40x128' --routine trsm
sizes 'routine,n,k\nssyrk,50,20\n' 'syrk 50x50x20' --kernel all
sizes 'routine;n\r\nsdot;5000\r\nstrsv;70\r\n' 'dot 1x5000x1 trsv 70x1x70' --kernel all
sizes 'routine,m,n,k\ngemm,4,5,6\ntrmm,7,8,\n' 'gemm 4x5x6 trmm 7x8x7'
sizes 'm;n;layout;transA;lda;incx;incy\n2K;1K;101;111;1K;1;1\n2K;512;101;112;512;1;1\n' 'gemv 2048x1x1024 gemv 512x1x2048' --kernel all
printf 'm,n\n128,40\n' >sizes.csv
refuses 'no column k, which gemm needs; --routine' switchpoint tune --workload sizes.csv --dry-run
printf 'm;n;kl;ku;layout;transA;incx\n64;64;2;2;101;111;1\n' >sizes.csv
refuses 'banded routine' switchpoint tune --workload sizes.csv --dry-run
printf 'Provider,gemm_kind,m,n,k,A,B,C\nCUTLASS,universal,64,64,64,f64:column,f64:row,f64:column\n' >sizes.csv
refuses 'a log of CUTLASS' switchpoint tune --workload sizes.csv --dry-run
