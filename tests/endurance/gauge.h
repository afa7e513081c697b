#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <ostream>
#include <string>
#include <vector>

namespace tenure::test {

// One quantity that is read at even intervals through a run, and must level off.
struct Gauge {
  std::string name;
  std::function<double()> read;
  // The quantile of a span's readings that stands for the span.
  double quantile = 0.5;
  // The late figure may be this many times the early one, plus `slack`.
  double factor = 1;
  double slack = 0;
  std::vector<double> readings = {};

  // The figure of the readings from the fraction `from` of the run up to the fraction `to`.
  double figure(double from, double to) const;
  // The first fifth of the run is warm-up, and these two share the rest.
  double early() const { return figure(0.2, 0.6); }
  double late() const { return figure(0.6, 1); }
  testing::AssertionResult is_level() const;
};

// A column for each gauge, with a row for each of `spans` equal spans, then the early and late
// rows.
void print_table(std::ostream& out, const std::vector<Gauge>& gauges, int spans);

}  // namespace tenure::test
