// The CUDA C twins of five of the benchmark's kernels: the same algorithms and group shapes, with
// no bounds checks. The sum and the scan use CUB, as the kernels use Precast's collectives.
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#define KERNEL extern "C" __global__ void
#define IN(T) const T *__restrict__
#define OUT(T) T *__restrict__

KERNEL saxpy(OUT(float) y, IN(float) x, float a) {
  size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  y[i] += a * x[i];
}

// On the interior of an array of m^3.
KERNEL __launch_bounds__(64) stencil7(OUT(float) r, IN(float) x, int m) {
  size_t row = m, plane = row * row;
  size_t c = (blockIdx.z + 1) * plane + (blockIdx.y + 1) * row + blockIdx.x * 64 + threadIdx.x + 1;
  r[c] = x[c - 1] + x[c + 1] + x[c - row] + x[c + row] + x[c - plane] + x[c + plane] - 6.0f * x[c];
}

KERNEL __launch_bounds__(256) reduce_builtin(OUT(double) sums, IN(double) x) {
  using Reduce = cub::BlockReduce<double, 256>;
  __shared__ Reduce::TempStorage storage;
  double sum = Reduce(storage).Sum(x[size_t(blockIdx.x) * 256 + threadIdx.x]);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

KERNEL __launch_bounds__(256) scan_builtin(OUT(int) out, IN(int) x) {
  using Scan = cub::BlockScan<int, 256, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  size_t i = size_t(blockIdx.x) * 256 + threadIdx.x;
  int sum;
  Scan(storage).InclusiveSum(x[i], sum);
  out[i] = sum;
}

KERNEL __launch_bounds__(256) matmul_tiled(OUT(float) c, IN(float) a, IN(float) b, int n) {
  __shared__ float a_tile[16][16], b_tile[16][16];
  int x = threadIdx.x, y = threadIdx.y, col = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
  float sum = 0.0f;
  for (int start = 0; start < n; start += 16) {
    a_tile[y][x] = a[row * n + start + x];
    b_tile[y][x] = b[(start + y) * n + col];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 16; k++) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  c[row * n + col] = sum;
}
