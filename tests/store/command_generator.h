#pragma once

#include <tenure/clock.h>
#include <tenure/command.h>

#include <random>
#include <string>
#include <vector>

namespace tenure::test {

struct RandomCommand {
  Op op;
  std::vector<std::string> args;
};

// Makes seeded random commands on a few keys: mostly valid, some for the wrong type or malformed.
// Deadlines are either past or whole multiples of `deadline_spacing` ahead, so that real time does
// not decide any answer.
class CommandGenerator {
 public:
  static constexpr std::chrono::seconds deadline_spacing{1000};

  // `scale` is about how many elements a collection can reach.
  CommandGenerator(uint64_t seed, size_t scale, TimePoint start)
      : random_(seed), scale_(scale), start_(start) {}

  RandomCommand next();
  // A command's name and arguments, from its name and a rule as in the generator's own grammar.
  std::vector<std::string> request(std::string_view rule);
  std::string any_key();
  size_t below(size_t bound) { return random_() % bound; }

 private:
  std::vector<std::string> arguments(std::string_view rule);
  void expand(std::string_view term, std::vector<std::string>& args);
  void damage(std::vector<std::string>& args);
  std::string fill(char placeholder);
  std::string key(char type);
  std::string element();
  std::string index();
  std::string score();
  std::string time(int64_t units_per_second, TimePoint origin);
  std::string one_of(std::initializer_list<const char*> choices);

  std::mt19937_64 random_;
  size_t scale_;
  TimePoint start_;
};

}  // namespace tenure::test
