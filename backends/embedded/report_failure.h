#pragma once

#include <absl/functional/function_ref.h>
#include <tenure/store.h>

#include <exception>

namespace tenure::embedded {

// Runs `work` and gives what it throws to the background error callback.
inline void report_failure_of(const StoreSettings& settings, absl::FunctionRef<void()> work) {
  try {
    work();
  } catch (const Error& error) {
    if (settings.on_background_error) settings.on_background_error(error);
  } catch (const std::exception& error) {
    if (settings.on_background_error) settings.on_background_error(Error(error.what()));
  }
}

}  // namespace tenure::embedded
