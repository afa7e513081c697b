#pragma once

// Expectations about errors and their messages.

#include <gtest/gtest.h>

#include <functional>
#include <initializer_list>
#include <string_view>

// Expects `statement` to throw an `error` whose message holds each of the further arguments.
#define EXPECT_ERROR(statement, error, ...) \
  EXPECT_TRUE(::tenure::test::throws<error>([&] { statement; }, {__VA_ARGS__}))

#define EXPECT_MENTIONS(text, ...) EXPECT_TRUE(::tenure::test::mentions(text, {__VA_ARGS__}))

namespace tenure::test {

inline testing::AssertionResult mentions(std::string_view message,
                                         std::initializer_list<std::string_view> words) {
  for (const std::string_view word : words) {
    if (message.find(word) == std::string_view::npos) {
      return testing::AssertionFailure() << "\"" << word << "\" is not in: " << message;
    }
  }
  return testing::AssertionSuccess();
}

template <class Expected>
testing::AssertionResult throws(const std::function<void()>& work,
                                std::initializer_list<std::string_view> words) {
  try {
    work();
  } catch (const Expected& error) {
    return mentions(error.what(), words);
  } catch (const std::exception& error) {
    return testing::AssertionFailure() << "it threw another error: " << error.what();
  }
  return testing::AssertionFailure() << "it threw nothing";
}

}  // namespace tenure::test
