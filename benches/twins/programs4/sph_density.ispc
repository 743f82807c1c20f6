// The gang takes a cell's particles, which share their neighbours. The range counts planes of cells.

#include "common.isph"

TWIN(OUT(float) densities, IN(float) positions, IN(int) starts, INT side) {
  for (uniform int cell = start * side * side; cell < end * side * side; cell++) {
    foreach (i = starts[cell] ... starts[cell + 1]) {
      float x = positions[3 * i], y = positions[3 * i + 1], z = positions[3 * i + 2], sum = 0.0f;
      for (uniform int row = 0; row < 9; row++) {
        INT middle = cell + (row / 3 - 1) * side * side + (row % 3 - 1) * side;
        for (uniform int j = starts[middle - 1]; j < starts[middle + 2]; j++) {
          unmasked {
            float dx = x - positions[3 * j], dy = y - positions[3 * j + 1], dz = z - positions[3 * j + 2];
            float overlap = max(1.0f - dx * dx - dy * dy - dz * dz, 0.0f);
            sum += overlap * overlap * overlap;
          }
        }
      }
      densities[i] = sum;
    }
  }
}
