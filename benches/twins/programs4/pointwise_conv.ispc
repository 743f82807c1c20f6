// The lanes are output channels, and four pixels share each vector of weights. Floats hold the sums exactly, and fuse
// their products. The range counts runs of 16 pixels, and the output channels must be a whole number of gangs.

#include "common.isph"

#define MOST_INPUTS 256

TWIN(OUT(uint8) output, IN(uint8) input, IN(int8) weights, IN(int) biases, IN(int) multipliers, INT inputs, INT outputs) {
  uniform float *uniform panels = uniform new uniform float[inputs * outputs];
  for (uniform int k = 0; k < inputs; k++)
    foreach (c = 0 ... outputs) panels[k * outputs + c] = (int)weights[c * inputs + k];
  for (uniform int pixel = 16 * start; pixel < 16 * end; pixel += 4) {
    uniform float levels[4 * MOST_INPUTS];
    foreach (k = 0 ... 4 * inputs) levels[k] = (int)input[pixel * inputs + k];
    for (uniform int first = 0; first < outputs; first += programCount) {
      float sums[4] = {0.0f, 0.0f, 0.0f, 0.0f};
      for (uniform int k = 0; k < inputs; k++) {
        float weight = (panels + k * outputs + first)[programIndex];
#pragma unroll
        for (uniform int p = 0; p < 4; p++) sums[p] += weight * levels[p * inputs + k];
      }
      int bias = (biases + first)[programIndex], multiplier = (multipliers + first)[programIndex];
#pragma unroll
      for (uniform int p = 0; p < 4; p++)
        (output + (pixel + p) * outputs + first)[programIndex] =
            clamp(((bias + (int)sums[p]) * multiplier + (1 << 15)) >> 16, 0, 255);
    }
  }
  delete panels;
}
