#include "gauge.h"

#include <algorithm>
#include <iomanip>

namespace tenure::test {
namespace {

void print_row(std::ostream& out, const std::string& label, const std::vector<Gauge>& gauges,
               const std::function<double(const Gauge&)>& figure) {
  out << std::setw(5) << label << std::fixed << std::setprecision(0);
  for (const Gauge& gauge : gauges) {
    out << std::setw(static_cast<int>(gauge.name.size()) + 2) << figure(gauge);
  }
  out << '\n';
}

}  // namespace

double Gauge::figure(double from, double to) const {
  const auto at = [](const std::vector<double>& values, double fraction) {
    return values.begin() + static_cast<ptrdiff_t>(fraction * static_cast<double>(values.size()));
  };
  std::vector<double> span(at(readings, from), at(readings, to));
  if (span.empty()) return 0;
  std::ranges::sort(span);
  return *std::min(at(span, quantile), span.cend() - 1);
}

testing::AssertionResult Gauge::is_level() const {
  if (late() <= (factor * early()) + slack) return testing::AssertionSuccess();
  return testing::AssertionFailure() << name << " grew from " << early() << " to " << late();
}

void print_table(std::ostream& out, const std::vector<Gauge>& gauges, int spans) {
  out << " span";
  for (const Gauge& gauge : gauges) out << "  " << gauge.name;
  out << '\n';
  for (int span = 0; span < spans; ++span) {
    print_row(out, std::to_string(span + 1), gauges, [&](const Gauge& gauge) {
      return gauge.figure(1.0 * span / spans, (span + 1.0) / spans);
    });
  }
  print_row(out, "early", gauges, &Gauge::early);
  print_row(out, "late", gauges, &Gauge::late);
}

}  // namespace tenure::test
