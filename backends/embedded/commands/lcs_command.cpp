#include "embedded/commands/commands.h"
#include "embedded/values/string_value.h"

namespace tenure::embedded {
namespace {

struct LcsOptions {
  explicit LcsOptions(const Call& call) {
    for (size_t i = 2; i < call.args.size(); ++i) {
      if (call.is(i, "idx")) {
        indexes = true;
      } else if (call.is(i, "len")) {
        length = true;
      } else if (call.is(i, "withmatchlen")) {
        match_lengths = true;
      } else if (call.is(i, "minmatchlen") && i + 1 < call.args.size()) {
        shortest_match = static_cast<size_t>(std::max<int64_t>(call.integer(++i), 0));
      } else {
        fail(syntax_error);
      }
    }
    if (indexes && length)
      fail("ERR If you want both the length and indexes, please just use IDX.");
  }

  bool indexes = false;
  bool length = false;
  bool match_lengths = false;
  size_t shortest_match = 0;
};

// A run of bytes that both strings have, and where it starts in each.
struct Match {
  size_t in_a;
  size_t in_b;
  size_t length;
};

// The runs of a longest common subsequence, last first.
std::vector<Match> find_matches(std::string_view a, std::string_view b) {
  const size_t width = b.size() + 1;
  if ((a.size() + 1) * width > longest_string / sizeof(uint32_t)) {
    fail("ERR Insufficient memory, transient memory for LCS exceeds proto-max-bulk-len");
  }
  // At (i, j), the answer's length for the first i bytes of `a` and the first j of `b`.
  std::vector<uint32_t> lengths((a.size() + 1) * width);
  for (size_t i = 1; i <= a.size(); ++i) {
    uint32_t* row = &lengths[i * width];
    const uint32_t* above = row - width;
    for (size_t j = 1; j < width; ++j) {
      row[j] = a[i - 1] == b[j - 1] ? above[j - 1] + 1 : std::max(above[j], row[j - 1]);
    }
  }
  std::vector<Match> matches;
  for (size_t i = a.size(), j = b.size(); i > 0 && j > 0;) {
    size_t length = 0;
    for (; i > 0 && j > 0 && a[i - 1] == b[j - 1]; --i, --j) ++length;
    if (length > 0) {
      matches.push_back({i, j, length});
    } else if (lengths[((i - 1) * width) + j] > lengths[(i * width) + j - 1]) {
      --i;
    } else {
      --j;
    }
  }
  return matches;
}

void reply_matches(const Call& call, const LcsOptions& options, std::vector<Match>& matches) {
  std::erase_if(matches, [&](const Match& match) { return match.length < options.shortest_match; });
  call.replies.add_array(matches.size());
  for (const Match& match : matches) {
    call.replies.add_array(options.match_lengths ? 3 : 2);
    for (const size_t start : {match.in_a, match.in_b}) {
      call.replies.add_array(2);
      call.reply_count(start);
      call.reply_count(start + match.length - 1);
    }
    if (options.match_lengths) call.reply_count(match.length);
  }
}

}  // namespace

void run_lcs(const Call& call) {
  for (const Slot* slot : call.keys) {
    if (slot->exists() && slot->value.type != Type::string) {
      fail("ERR The specified keys must contain string values");
    }
  }
  const LcsOptions options(call);
  const std::string_view a = StringValue(call.transaction, *call.keys[0]).text();
  std::vector<Match> matches = find_matches(a, StringValue(call.transaction, *call.keys[1]).text());
  std::string common;
  for (size_t i = matches.size(); i-- > 0;) common += a.substr(matches[i].in_a, matches[i].length);
  if (options.indexes) {
    call.replies.add_array(4, Reply::Form::map);
    call.replies.add_text("matches");
    reply_matches(call, options, matches);
    call.replies.add_text("len");
  }
  if (options.indexes || options.length) {
    call.reply_count(common.size());
  } else {
    call.replies.add_text(common);
  }
}

}  // namespace tenure::embedded
