/* C = A B for row-major matrices of real numbers. A work-group computes a tile of C from slices of
 * A and B in local memory, DEPTH deep; a work-item computes WORK_M by WORK_N elements of it. */
#include "tile.cl"

__kernel void tiled_gemm(const int m, const int n, const int k, __global const REAL *a,
                         __global const REAL *b, __global REAL *c) {
    __local REAL a_slice[TILE_M * DEPTH], b_slice[DEPTH * TILE_N];
    const int tile_row = get_group_id(1) * TILE_M, tile_column = get_group_id(0) * TILE_N;
    const int row = get_local_id(1) * WORK_M, column = get_local_id(0) * WORK_N;
    REAL sums[WORK_M][WORK_N] = {{0}};

    for (int depth = 0; depth < k; depth += DEPTH) {
        load_slice(a_slice, TILE_M, DEPTH, a, m, k, tile_row, depth);
        load_slice(b_slice, DEPTH, TILE_N, b, k, n, depth, tile_column);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int d = 0; d < DEPTH; d++)
            for (int i = 0; i < WORK_M; i++)
                for (int j = 0; j < WORK_N; j++)
                    sums[i][j] += a_slice[(row + i) * DEPTH + d] * b_slice[d * TILE_N + column + j];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (int i = 0; i < WORK_M; i++)
        for (int j = 0; j < WORK_N; j++)
            if (tile_row + row + i < m && tile_column + column + j < n)
                c[(tile_row + row + i) * n + tile_column + column + j] = sums[i][j];
}
