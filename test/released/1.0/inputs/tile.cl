#define TILE_M (GROUP_M * WORK_M)
#define TILE_N (GROUP_N * WORK_N)

/* The work-group copies a block of a matrix to local memory, with zeros past the matrix's edges. */
void load_slice(__local REAL *slice, const int height, const int width, __global const REAL *matrix,
                const int rows, const int columns, const int top, const int left) {
    for (int i = get_local_id(1); i < height; i += GROUP_M)
        for (int j = get_local_id(0); j < width; j += GROUP_N)
            slice[i * width + j] =
                top + i < rows && left + j < columns ? matrix[(top + i) * columns + left + j] : 0;
}
