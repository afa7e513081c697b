#include <bit>
#include <cstring>

#include "embedded/commands/commands.h"
#include "embedded/values/string_value.h"

namespace tenure::embedded {
namespace {

// Bit 0 is the highest bit of the first byte.
constexpr unsigned first_bit = 0x80;
constexpr unsigned all_bits = 0xFF;

StringValue string_at(const Call& call, size_t key = 0) {
  return {call.transaction, call.key(Type::string, key)};
}

size_t bit_offset(const Call& call) {
  constexpr const char* error = "ERR bit offset is not an integer or out of range";
  const size_t offset = call.count(1, error);
  if (offset / 8 >= longest_string) fail(error);
  return offset;
}

unsigned byte_at(const StringValue& string, size_t index) {
  return index < string.size() ? static_cast<uint8_t>(string.slice(index, 1)[0]) : 0;
}

void getbit(const Call& call) {
  const size_t offset = bit_offset(call);
  call.reply_flag((byte_at(string_at(call), offset / 8) & (first_bit >> (offset % 8))) != 0);
}

void setbit(const Call& call) {
  const size_t offset = bit_offset(call);
  if (call.args[2] != "0" && call.args[2] != "1") fail("ERR bit is not an integer or out of range");
  StringValue string = string_at(call);
  const unsigned old = byte_at(string, offset / 8);
  const unsigned mask = first_bit >> (offset % 8);
  const auto byte = static_cast<char>(call.args[2] == "1" ? old | mask : old & ~mask);
  string.write(offset / 8, {&byte, 1});
  call.reply_flag((old & mask) != 0);
}

// What indexes count.
enum class Unit : uint8_t { bit, byte };

// The unit that may stand at `arg`.
Unit unit_at(const Call& call, size_t arg) {
  if (arg >= call.args.size() || call.is(arg, "byte")) return Unit::byte;
  if (!call.is(arg, "bit")) fail(syntax_error);
  return Unit::bit;
}

// A run of a string's bits, which may begin and end within a byte.
class Bits {
 public:
  Bits(const StringValue& string, int64_t start, int64_t stop, Unit unit)
      : range_(Range::in_string(start, stop, string.size() * (unit == Unit::bit ? 8 : 1))) {
    if (unit == Unit::byte) range_ = {range_.first * 8, range_.count * 8};
    if (range_.count > 0)
      bytes_ = string.slice(range_.first / 8, ((end() + 7) / 8) - (range_.first / 8));
  }

  bool empty() const { return range_.count == 0; }
  size_t end() const { return range_.first + range_.count; }

  size_t count_ones() const {
    size_t ones = 0;
    for (size_t i = 0; i < bytes_.size();) {
      const std::optional<uint64_t> word = inner_word(i);
      ones += std::popcount(word ? *word : equal_bits(i, true));
      i += word ? sizeof *word : 1;
    }
    return ones;
  }

  std::optional<size_t> find(bool bit) const {
    const uint64_t without_it = bit ? 0 : ~uint64_t{0};
    for (size_t i = 0; i < bytes_.size(); ++i) {
      while (inner_word(i) == without_it) i += sizeof without_it;
      const uint8_t found = equal_bits(i, bit);
      if (found != 0) return (((range_.first / 8) + i) * 8) + std::countl_zero(found);
    }
    return std::nullopt;
  }

 private:
  // The eight bytes from `index`, unless the run's first or last is among them.
  std::optional<uint64_t> inner_word(size_t index) const {
    uint64_t word = 0;
    if (index == 0 || index + sizeof word >= bytes_.size()) return std::nullopt;
    std::memcpy(&word, &bytes_[index], sizeof word);
    return word;
  }

  // The bits of one byte that are in the run and equal `bit`.
  uint8_t equal_bits(size_t index, bool bit) const {
    unsigned byte = static_cast<uint8_t>(bytes_[index]) ^ (bit ? 0 : all_bits);
    if (index == 0) byte &= all_bits >> (range_.first % 8);
    if (index + 1 == bytes_.size()) byte &= all_bits << (7 - ((end() - 1) % 8));
    return static_cast<uint8_t>(byte);
  }

  Range range_;
  std::string_view bytes_;
};

size_t bitcount(const Call& call) {
  const StringValue string = string_at(call);
  if (!call.keys[0]->exists()) return 0;
  if (call.args.size() == 1) return Bits(string, 0, -1, Unit::byte).count_ones();
  if (call.args.size() == 2 || call.args.size() > 4) fail(syntax_error);
  const int64_t start = call.integer(1);
  const int64_t stop = call.integer(2);
  if (start < 0 && start > stop) return 0;
  return Bits(string, start, stop, unit_at(call, 3)).count_ones();
}

int64_t bitpos(const Call& call) {
  const int64_t bit = call.integer(1);
  if (bit != 0 && bit != 1) fail("ERR The bit argument must be 1 or 0.");
  const StringValue string = string_at(call);
  if (!call.keys[0]->exists()) return -bit;
  if (call.args.size() > 5) fail(syntax_error);
  const int64_t start = call.args.size() > 2 ? call.integer(2) : 0;
  const Unit unit = unit_at(call, 4);
  const bool has_stop = call.args.size() > 3;
  const Bits bits(string, start, has_stop ? call.integer(3) : -1, unit);
  if (const auto found = bits.find(bit == 1)) return static_cast<int64_t>(*found);
  // With no stop, zeros are taken to follow the string.
  return bit == 0 && !has_stop && !bits.empty() ? static_cast<int64_t>(bits.end()) : -1;
}

template <class Combine>
void combine(const Call& call, char initial, Combine operation) {
  size_t size = 0;
  for (size_t key = 1; key < call.keys.size(); ++key)
    size = std::max(size, string_at(call, key).size());
  char* result = call.transaction.scratch().allocate<char>(size);
  std::fill_n(result, size, initial);
  // Reading a string of many chunks copies it, so one that is named again is not read again.
  absl::flat_hash_map<const Slot*, std::string_view> texts;
  for (size_t key = 1; key < call.keys.size(); ++key) {
    const auto [entry, is_new] = texts.try_emplace(call.keys[key]);
    if (is_new) entry->second = string_at(call, key).text();
    const std::string_view text = entry->second;
    char* const rest = std::transform(text.begin(), text.end(), result, result, operation);
    std::transform(rest, result + size, rest, std::bind_front(operation, '\0'));
  }
  call.transaction.clear(*call.keys[0]);
  if (size > 0) string_at(call).assign({result, size});
  call.reply_count(size);
}

void bitop(const Call& call) {
  if (call.is(0, "and")) return combine(call, '\xFF', std::bit_and<char>());
  if (call.is(0, "or")) return combine(call, '\0', std::bit_or<char>());
  if (call.is(0, "xor")) return combine(call, '\0', std::bit_xor<char>());
  if (!call.is(0, "not")) fail(syntax_error);
  if (call.keys.size() != 2) fail("ERR BITOP NOT must be called with a single source key.");
  combine(call, '\xFF', std::bit_xor<char>());
}

}  // namespace

void run_bit_command(const Call& call) {
  switch (call.op) {
    case Op::setbit:
      return setbit(call);
    case Op::getbit:
      return getbit(call);
    case Op::bitcount:
      return call.reply_count(bitcount(call));
    case Op::bitpos:
      return call.replies.add_integer(bitpos(call));
    case Op::bitop:
      return bitop(call);
    default:
      fail("ERR unknown command");
  }
}

}  // namespace tenure::embedded
