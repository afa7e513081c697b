#include "redis/reply_reader.h"

#include <absl/cleanup/cleanup.h>
#include <hiredis.h>

#include <array>
#include <charconv>
#include <new>

#include "store/native_protocol.h"

namespace tenure::redis {
namespace {

// Bytes taken from the socket at a time.
constexpr size_t receive_size = size_t{32} << 10U;
// A connection keeps its buffer, since fresh pages cost more than filling them, unless a reply had
// more bytes than this.
constexpr size_t large_reply = size_t{2} << 20U;

// Takes a reply's parts in the order that they arrive. batch_script.h describes the script's reply.
class Builder {
 public:
  Builder(const Request& request, Replies& replies) : request_(request), replies_(replies) {}

  void array(const redisReadTask& task, size_t size) {
    if (task.parent == nullptr && request_.most_replies > 0) {
      if (size == 0 || size - 1 > request_.most_replies) throw_malformed();
      replies_.start(size - 1);
      verdict_is_next_ = true;
    } else if (task.parent == nullptr && request_.queued != nullptr) {
      if (size != request_.queued->commands + request_.queued->guards) throw_malformed();
      replies_.start(request_.queued->commands);
      request_.queued->guard_answers.start(request_.queued->guards);
    } else {
      next(task).add_array(size);
    }
  }

  void integer(const redisReadTask& task, int64_t number) {
    if (!verdict_is_next_) {
      next(task).add_integer(number);
      return;
    }
    verdict_is_next_ = false;
    // The script counts guards from one, and the native command from zero.
    const int64_t guard = request_.script_call != nullptr ? number - 1 : number;
    if (guard >= 0) replies_.refuse(guard);
  }

  void text(const redisReadTask& task, std::string_view text) {
    if (task.type == REDIS_REPLY_STRING) {
      next(task).add_text(text);
    } else if (task.type == REDIS_REPLY_ERROR) {
      next(task).add_error(text);
      is_error_ = task.parent == nullptr;
    } else if (text.starts_with(':')) {
      int64_t number = 0;
      std::from_chars(text.data() + 1, text.data() + text.size(), number);
      next(task).add_integer(number);
    } else {
      next(task).add_status(text);
    }
  }

  void nil(const redisReadTask& task) { next(task).add_nil(); }

  std::string_view error() const { return is_error_ ? replies_[0].text() : std::string_view(); }

  [[noreturn]] static void throw_malformed() {
    throw ConnectionLost("the reply is not what a Redis server would send");
  }

 private:
  Replies& next(const redisReadTask& task) {
    if (verdict_is_next_) throw_malformed();
    if (task.parent == nullptr) replies_.start(1);
    return answers_guard(task) ? request_.queued->guard_answers : replies_;
  }

  bool answers_guard(const redisReadTask& task) const {
    if (request_.queued == nullptr || task.parent == nullptr) return false;
    if (task.parent->parent != nullptr) return answers_guard(*task.parent);
    return static_cast<size_t>(task.idx) >= request_.queued->commands;
  }

  const Request& request_;
  Replies& replies_;
  bool verdict_is_next_ = false;
  bool is_error_ = false;
};

// hiredis wants any object back, or null for a failure. No exception may pass through it.
template <auto method, class... Args>
void* build(const redisReadTask* task, Args... args) noexcept {
  try {
    (static_cast<Builder*>(task->privdata)->*method)(*task, args...);
    return task->privdata;
  } catch (const std::exception&) {
    return nullptr;
  }
}

redisReplyObjectFunctions* builder_functions() {
  static redisReplyObjectFunctions functions = [] {
    redisReplyObjectFunctions table{};
    table.createString = [](const redisReadTask* task, char* start, size_t size) {
      return build<&Builder::text>(task, std::string_view(start, size));
    };
    table.createArray = [](const redisReadTask* task, auto size) {
      return build<&Builder::array>(task, static_cast<size_t>(size));
    };
    table.createInteger = build<&Builder::integer, long long>;
    table.createNil = build<&Builder::nil>;
    table.freeObject = [](void* /*object*/) {};
    return table;
  }();
  return &functions;
}

// Returns the reply's size in bytes.
size_t read_whole_reply(Socket& socket, redisReader& reader, Builder& builder) {
  reader.privdata = &builder;
  const absl::Cleanup forget_builder = [&] { reader.privdata = nullptr; };
  std::array<char, receive_size> buffer;
  size_t total = 0;
  while (true) {
    void* complete = nullptr;
    if (redisReaderGetReply(&reader, &complete) != REDIS_OK) Builder::throw_malformed();
    if (complete != nullptr) return total;
    const std::string_view bytes = socket.receive(buffer);
    total += bytes.size();
    if (redisReaderFeed(&reader, bytes.data(), bytes.size()) != REDIS_OK) {
      Builder::throw_malformed();
    }
  }
}

// Whether anything follows the reply. Only the goodbye may, or as much of it as has arrived.
bool goodbye_follows(const redisReader& reader) {
  const std::string_view rest(reader.buf + reader.pos, reader.len - reader.pos);
  if (rest.empty()) return false;
  if (!("-" + std::string(native::goodbye) + "\r\n").starts_with(rest)) Builder::throw_malformed();
  return true;
}

}  // namespace

void ReplyReader::Free::operator()(redisReader* reader) const { redisReaderFree(reader); }

std::string_view ReplyReader::read(Socket& socket, const Request& request, Replies& replies) {
  if (!reader_) reader_.reset(redisReaderCreateWithFunctions(builder_functions()));
  if (!reader_) throw std::bad_alloc();
  reader_->maxbuf = 0;
  if (request.queued != nullptr) {
    // If MULTI or a queued read is refused, so is the EXEC.
    const Request plain{request.words};
    for (size_t i = 0; i < 1 + request.queued->commands + request.queued->guards; ++i) {
      Builder receipt(plain, replies);
      read_whole_reply(socket, *reader_, receipt);
    }
  }
  Builder builder(request, replies);
  const size_t size = read_whole_reply(socket, *reader_, builder);
  if (builder.error() == native::goodbye) throw Goodbye();
  heard_goodbye_ = goodbye_follows(*reader_);
  if (size > large_reply) reader_.reset();
  return builder.error();
}

}  // namespace tenure::redis
