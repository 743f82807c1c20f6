#include "common.isph"

#define NODES 65
#define RATE 0.04f

TWIN(OUT(float) prices, uniform float puts[], INT steps) {
  FOREACH_GANG(first) {
    float spot, strike, years, volatility, payoffs[NODES], pivots[NODES], values[NODES], right[NODES];
    aos_to_soa4(puts + 4 * first, &spot, &strike, &years, &volatility);
    float dt = years / steps, variance = volatility * volatility;
    float dx = 8.0f * sqrt(variance * years) / (NODES - 1);
    float spread = 0.25f * dt * variance / (dx * dx), drift = 0.25f * dt * (RATE - 0.5f * variance) / dx;
    float below = spread - drift, above = spread + drift, own = 2.0f * spread + 0.5f * dt * RATE, pivot = 0.0f;
    for (uniform int i = 0; i < NODES; i++)
      values[i] = payoffs[i] = max(strike - spot * exp((i - NODES / 2) * dx), 0.0f);
    for (uniform int i = NODES - 2; i > 0; i--) pivots[i] = pivot = 1.0f / (1.0f + own - above * below * pivot);
    for (uniform int step = 0; step < steps; step++) {
      // Each round waits for one fused product of the last.
      float last = 0.0f;
      for (uniform int i = NODES - 2; i > 0; i--) {
        float known = (below * values[i - 1] + (1.0f - own) * values[i] + above * values[i + 1]) * pivots[i];
        right[i] = last = (above * pivots[i]) * last + known;
      }
      last = values[0];
      for (uniform int i = 1; i < NODES - 1; i++) values[i] = last = max(right[i] + (below * pivots[i]) * last, payoffs[i]);
    }
    prices[first + programIndex] = values[NODES / 2];
  }
}
