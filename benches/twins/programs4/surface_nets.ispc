// A row of cells must be a whole number of gangs.

#include "common.isph"

TWIN(uniform float vertices[], IN(float) field, INT side) {
  INT pitch = side + 1;
  for (uniform int z = start; z < end; z++) {
    for (uniform int y = 0; y < side; y++) {
      for (uniform int first = 0; first < side; first += programCount) {
        float values[8], sums[3] = {0.0f, 0.0f, 0.0f}, crossings = 0.0f, x = 0.0f, v = 0.0f, w = 0.0f;
        int either = 0, both = -1;
#pragma unroll
        for (uniform int c = 0; c < 8; c++) {
          values[c] = (field + ((z + c / 4) * pitch + y + c / 2 % 2) * pitch + first + c % 2)[programIndex];
          either |= intbits(values[c]), both &= intbits(values[c]);
        }
        bool is_cut = (either ^ both) < 0;
        if (any(is_cut)) {
#pragma unroll
          for (uniform int edge = 0; edge < 24; edge++) {
            INT from = edge / 3, axis = edge % 3;
            INT to = from | 1 << axis;
            if (to == from) continue;
            bool crosses = (int)(intbits(values[from]) ^ intbits(values[to])) < 0;
            float one = select(crosses, 1.0f, 0.0f);
            sums[axis] += select(crosses, values[from] / (values[from] - values[to]), 0.0f);
            if (from & 1) sums[0] += one;
            if (from & 2) sums[1] += one;
            if (from & 4) sums[2] += one;
            crossings += one;
          }
          float inverse = 1.0f / crossings;
          x = select(is_cut, first + programIndex + sums[0] * inverse, 0.0f);
          v = select(is_cut, y + sums[1] * inverse, 0.0f);
          w = select(is_cut, z + sums[2] * inverse, 0.0f);
        }
        soa_to_aos3(x, v, w, vertices + 3 * ((z * side + y) * side + first));
      }
    }
  }
}
