/* Works out means and their 95% confidence intervals, and tells them from chance. */
#include "cli/balance/estimate.h"

#include <math.h>
#include <stdlib.h>

#include "cli/bots/tally.h"

enum { FEWEST_FOR_A_MEAN = 5 };

static double mean_of(const Sample *sample) {
  return sample->count ? sample->sum / (double)sample->count : 0;
}

/* Welford's method, which stays exact where the values are large and close together. */
void cli_add_value(Sample *sample, double value) {
  if (isnan(value)) {
    return;
  }
  double before = sample->count ? mean_of(sample) : value;
  sample->least = sample->count ? fmin(sample->least, value) : value;
  sample->most = sample->count ? fmax(sample->most, value) : value;
  sample->count++;
  sample->sum += value;
  sample->squares += fabs((value - before) * (value - mean_of(sample)));
}

/* The 97.5th percentile of Student's t, by its series in the inverse of the degrees of freedom. */
static double students_t(double freedom) {
  return NORMAL_95 + (2.372272 + (2.822499 + (2.555850 + 1.589534 / freedom) / freedom) / freedom) / freedom;
}

/* Where only a few values differ from the rest, luck may have left out as many again. So the spread counts two more
 * values that are as far from the mean as the farthest. */
Estimate cli_estimate_mean(Sample sample) {
  double count = (double)sample.count;
  double mean = mean_of(&sample);
  double farthest = fmax(sample.most - mean, mean - sample.least);
  double squares = sample.squares + 2 * farthest * farthest;
  double reach = sample.count < FEWEST_FOR_A_MEAN ? NAN : students_t(count - 1) * sqrt(squares / (count + 1) / count);
  return (Estimate){sample.count, mean, mean - reach, mean + reach};
}

Estimate cli_estimate_share(Sample sample) {
  Interval interval = cli_wilson_interval((uint64_t)sample.sum, sample.count);
  return (Estimate){sample.count, mean_of(&sample), interval.low, interval.high};
}

/* The normal interval, after adding one value at each end. For differences of paired wins that is Bonett and Price's.
 * So a few values that happen to agree do not pass for certainty. */
Estimate cli_estimate_between(Sample sample, double least, double most) {
  Sample padded = sample;
  cli_add_value(&padded, least);
  cli_add_value(&padded, most);
  double centre = mean_of(&padded);
  double reach = NORMAL_95 * sqrt(padded.squares) / (double)padded.count;
  return (Estimate){sample.count, mean_of(&sample), fmax(centre - reach, least), fmin(centre + reach, most)};
}

/* ---- Many estimates at once ---- */

double cli_doubt_of(Estimate estimate, double truth) {
  double distance = fabs((estimate.low + estimate.high) / 2 - truth);
  double error = (estimate.high - estimate.low) / 2 / NORMAL_95;
  return error > 0 ? erfc(distance / error / sqrt(2)) : distance == 0;
}

static int compare_doubts(const void *first, const void *second) {
  double a = *(const double *)first;
  double b = *(const double *)second;
  return (a > b) - (a < b);
}

/* Benjamini and Hochberg's method. */
double cli_most_doubt(double *doubts, uint32_t count) {
  if (count) {
    qsort(doubts, count, sizeof *doubts, compare_doubts);
  }
  uint32_t rank = count;
  while (rank && doubts[rank - 1] > 0.05 * rank / count) {
    rank--;
  }
  return rank ? doubts[rank - 1] : 0;
}
