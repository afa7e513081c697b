#pragma once

#include "graph/transaction.h"
#include "handles/binding.h"
#include "layout/space.h"

#include <absl/functional/function_ref.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace tenure::engine {

// What the copies of one public handle share. Thread-safe.
class Handle {
 public:
  enum class Follows : uint8_t { name, id };

  Handle(std::shared_ptr<Space> space, std::string_view name, Follows follows, Binding binding);

  const Space& space() const { return *space_; }
  const std::shared_ptr<Space>& shared_space() const { return space_; }
  const std::string& name() const { return name_; }
  bool follows_name() const { return id_.empty(); }

  // The binding as last seen, which may be stale. It must not outlive the handle.
  std::shared_ptr<const Binding> binding();
  // Reads the binding anew. Throws ObjectGone.
  std::shared_ptr<const Binding> look();

  // Queues the reads that find() is likely to need.
  void want(Reader& reader);
  // The object that the handle denotes now, or null.
  Node* find(Reader& reader);
  // The same, but it throws ObjectGone, or TypeError unless it has this type .
  Node& resolve(Reader& reader, std::optional<Type> type = any_type);

  // transact() on the resolved object.
  void transact(std::optional<Type> type, absl::FunctionRef<void(Transaction&, Node&)> body);

 private:
  std::shared_ptr<const Binding> remembered();
  void remember(std::shared_ptr<const Binding> binding);
  std::unique_lock<std::mutex> try_to_lock();

  const std::shared_ptr<Space> space_;
  const std::string name_;
  const std::string id_;  // Empty if it follows the name.
  std::mutex mutex_;
  std::shared_ptr<const Binding> later_;  // Guarded by mutex_.
  std::atomic<bool> has_later_ = false;
  // Most handles never need another, and this one takes no lock and no count to use.
  const Binding first_;
};

[[noreturn]] void throw_wrong_type(const Space& space, std::string_view name, Type actual,
                                   Type wanted);

Value live_value(std::shared_ptr<Handle> handle, Type type);
// A handle that stays with this node.
std::shared_ptr<Handle> handle_to(const std::shared_ptr<Space>& space, const Node& node);
// A handle that follows a name, which leads to this node.
std::shared_ptr<Handle> handle_to(const std::shared_ptr<Space>& space, const Record& named,
                                  const Node& node);

}  // namespace tenure::engine
