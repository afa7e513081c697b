#include "support/reply_text.h"

namespace tenure::test {

std::string show(const Reply& reply) {
  const std::string text(reply.text());
  switch (reply.kind()) {
    case Reply::Kind::nil:
      return "nil";
    case Reply::Kind::integer:
      return std::to_string(reply.integer());
    case Reply::Kind::text:
      return "'" + text + "'";
    case Reply::Kind::status:
      return "+" + text;
    case Reply::Kind::error:
      return "-" + text;
    case Reply::Kind::array:
      break;
  }
  std::string items;
  for (const Reply& item : reply.items())
    items.append(items.empty() ? "" : ", ").append(show(item));
  return "[" + items + "]";
}

std::string show(const Replies& replies) {
  if (const auto guard = replies.failed_guard()) {
    return "guard " + std::to_string(*guard) + " found " + show(replies.found());
  }
  std::string all;
  for (size_t i = 0; i < replies.size(); ++i)
    all.append(i == 0 ? "" : "; ").append(show(replies[i]));
  return all;
}

std::string outcome(Store& store, const BatchView& batch) {
  Replies replies;
  store.execute(batch, replies);
  return show(replies);
}

}  // namespace tenure::test
