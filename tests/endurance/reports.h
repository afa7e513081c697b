#pragma once

// What script_runner writes to its standard output, a character for each event.

namespace tenure::test::report {

inline constexpr char opened = 'O';
inline constexpr char written = '.';
inline constexpr char refused = '-';
// The step's outcome is unknown, so the runner leaves that namespace for its next.
inline constexpr char in_doubt = '?';
inline constexpr char out_of_steps = 'Z';
inline constexpr char backed_up = 'B';
inline constexpr char backup_failed = 'F';

}  // namespace tenure::test::report
