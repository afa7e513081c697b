// Uses the types of colour.h and counter.h as it would built-in ones.

#include "colour.h"
#include "counter.h"

#include <tenure/tenure.h>

#include <iostream>

int main(int argc, char** argv) {
  try {
    const auto domain = tenure::Domain::open(argc > 1 ? argv[1] : "memory:", "examples");
    const tenure::Namespace ns = domain.ensure_namespace("codecs");

    const Colour teal = {0, 128, 128};
    ns.set("theme", teal);
    ns.set("names", tenure::Map{{teal, "teal"}});
    std::cout << ns.dict("names").get(ns.get("theme").as<Colour>()) << '\n';

    ns.set("words", Counter{}, tenure::Policy::sliding(std::chrono::hours(1)));
    const auto words = ns.get("words").as<LiveCounter>();
    for (const char* word : {"to", "be", "or", "not", "to", "be"}) words.add(word);
    std::cout << words.count("be") << '\n' << words.snapshot() << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
