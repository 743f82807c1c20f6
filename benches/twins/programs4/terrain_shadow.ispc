#include "common.isph"

#define HIGHEST 24.0f

TWIN(OUT(float) image, IN(float) heights, INT h, INT w) {
  FOREACH_PIXEL(row, column, w) {
    float x0 = column, y0 = row, z0 = heights[row * w + column] + 0.1f, distance = 1.0f, light = 1.0f;
    while (light > 0.0f) {
      float px = x0 + 0.8f * distance, py = y0 + 0.52f * distance, pz = z0 + 0.3f * distance;
      int x = (int)px, y = (int)py;
      if (or(or(x + 1 >= w, y + 1 >= h), pz >= HIGHEST)) break;
      float u = px - x, v = py - y;
      int at = y * w + x;
      float near = lerp(heights[at], heights[at + 1], u), far = lerp((heights + w)[at], (heights + w)[at + 1], u);
      float clearance = pz - lerp(near, far, v);
      light = min(light, 8.0f * clearance / distance);
      distance += max(0.5f * clearance, 1.0f);
    }
    image[row * w + column] = max(light, 0.0f);
  }
}
