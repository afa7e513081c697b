#pragma once

// Files and the standard streams as stream buffers whose failures are exceptions that name the
// cause. "-" is standard input or output.

#include <filesystem>
#include <streambuf>
#include <string>

namespace tenure::cli {

// Only for reading blocks, with sgetn.
class InputFile final : public std::streambuf {
 public:
  // Throws InvalidArgument.
  explicit InputFile(const std::string& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile() override;

  const std::string& name() const { return name_; }

 private:
  std::streamsize xsgetn(char* bytes, std::streamsize most) override;

  std::string name_;
  int descriptor_;
};

// Only for writing blocks, with sputn. A regular file is written under another name, for its maker
// alone, and takes the place of `path` when it is finished. So a failure leaves `path` as it was.
class OutputFile final : public std::streambuf {
 public:
  // Throws Error.
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile() override;

  // Makes it durable, and gives it its name.
  void finish();

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize size) override;
  [[noreturn]] void fail() const;

  std::string name_;
  std::filesystem::path path_;
  std::string draft_;  // Empty for a device or a pipe, and once it has been renamed.
  int descriptor_ = -1;
};

}  // namespace tenure::cli
