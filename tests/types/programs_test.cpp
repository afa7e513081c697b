// The example programs, and what the compiler says about mistakes.

#include "support/backend.h"
#include "support/errors.h"
#include "support/process.h"

namespace tenure::test {
namespace {

class Examples : public BackendTest {
 protected:
  std::string output_of(const std::string& program) {
    const ProcessResult result = run({program, url()});
    EXPECT_EQ(result.status, 0) << result.err;
    return result.out;
  }
};
// Not on "cold", whose memory limit leaves another process no room.
TENURE_ON_BACKENDS(Examples, "memory", "rocksdb", "attached", "served", "redis");

TEST_P(Examples, StandardTypesConvertOrNameWhatIsLost) {
  EXPECT_EQ(output_of(TENURE_STANDARD_TYPES), R"([[1,2],[3,300]]
at [1][1]: the requested type cannot hold 300 exactly
120 s
)");
}

TEST_P(Examples, CodecsStoreAColourAndACounter) {
  EXPECT_EQ(output_of(TENURE_CODECS), R"("teal"
2
{"__type__":"counter","counts":{"be":2,"not":1,"or":1,"to":2}}
)");
}

TEST_P(Examples, RecordsChangeByFieldAndAreValidated) {
  EXPECT_EQ(output_of(TENURE_RECORDS), R"(41
37
{"__type__":"person","age":37,"name":"Ada","tags":["vip"]}
the account would be overdrawn
)");
}

TEST(Mistakes, TheCompilerSaysWhatToDo) {
  const std::string source = R"(
    #include <tenure/record.h>
    struct Unknown {};
    struct Nameless {};
    template <> struct tenure::Codec<Nameless> { static std::string encode(const Nameless&); };
    struct Row {
      int listed, forgotten;
      std::vector<int> items;
      TENURE_RECORD(Row, "row", listed, items);
      void validate() const {}
    };
    struct Seats { int count; TENURE_RECORD(Seats, "table", count); };
    struct Later {};
    template <> struct tenure::Codec<Later> {
      static constexpr std::string_view name = "tenure.later";
      static std::string encode(const Later&);
      static Later decode(std::string_view);
    };
    tenure::Value later() { return Later(); }
    using Live = tenure::LiveRecord<Row>;
    void a(const tenure::Value& value) { value.as<Unknown>(); }
    tenure::Value b() { return std::vector<Unknown>(); }
    tenure::Value c() { return Nameless(); }
    void d(const Live& row) { row.get<&Row::forgotten>(); }
    void e(const Live& row) { row.child<&Row::items>(); }
    void f(const Live& row) { row.unvalidated_child<&Row::listed>(); }
  )";
  const std::string headers = TENURE_SOURCE "/include";
  const ProcessResult result = run({TENURE_COMPILER, "-std=c++20", "-fsyntax-only", "-I", headers,
                                    "-DTENURE_ACCEPT_FLAT_BRACES", "-xc++", "-"},
                                   {.input = source});
  EXPECT_NE(result.status, 0);
  EXPECT_MENTIONS(result.err, "cannot read this type", "cannot store this element's type",
                  "needs a `name`", "not among the fields", "escape validate()",
                  "Only a container field", "record's name is reserved",
                  "Codec's name is reserved");
}

}  // namespace
}  // namespace tenure::test
