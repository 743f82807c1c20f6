// A lane takes a block. It loads two samples at a time and stores eight codes, so a block's length must be a multiple of 8.

#include "common.isph"

static inline int code_of(int sample, IN(int) steps, int &prediction, int &level) {
  int error = sample - prediction, step = steps[level];
  int left = abs(error), code = 0, change = step >> 3;
#pragma unroll
  for (uniform int bit = 4; bit > 0; bit >>= 1) {
    int taken = select(left >= step, step, 0);
    code |= select(left >= step, (varying int)bit, 0);
    left -= taken, change += taken, step >>= 1;
  }
  prediction = clamp(prediction + select(error < 0, -change, change), -32768, 32767);
  level = clamp(level + select(code < 4, -1, 2 * code - 6), 0, 87);
  return code | (error >> 31 & 8);
}

TWIN(OUT(int) codes, IN(int) pairs, IN(int) steps, INT length) {
  FOREACH_GANG(first) {
    int block = first + programIndex, prediction = 0, level = 0;
    for (uniform int k = 0; k < length / 8; k++) {
      int word = 0;
#pragma unroll
      for (uniform int i = 0; i < 4; i++) {
        int pair = (pairs + 4 * k + i)[block * (length / 2)];
        word |= code_of(pair << 16 >> 16, steps, prediction, level) << 8 * i;
        word |= code_of(pair >> 16, steps, prediction, level) << 8 * i + 4;
      }
      (codes + k)[block * (length / 8)] = word;
    }
  }
}
